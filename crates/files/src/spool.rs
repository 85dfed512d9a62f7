//! Holds what could not be stored in time: one file each, so that no writer waits for another.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use jiff::Timestamp;

use crate::{overflow, private};

const SPOOL: &str = "spool";
/// Locked for as long as all events are to be spooled.
const DIVERSION: &str = "diversion";
/// A store that stays out of reach must not fill the disk.
const MOST_FILES: usize = 10_000;
/// No hook lives this long, so a partial file of this age has lost its writer.
const ABANDONED: Duration = Duration::from_secs(3600);

#[derive(Debug, Clone)]
pub struct Spool {
    folder: PathBuf,
}

/// How much the guard depends on an event.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Priority {
    /// A call that went through, or its result.
    Routine,
    /// A call that was held, or what the person or the agent said. A full spool still takes these.
    Important,
}

impl Priority {
    /// How the names of a session's files of this priority end. A backup takes only digits and dashes.
    fn ending(self, session: &str) -> String {
        let session = xxhash_rust::xxh3::xxh3_64(sakshi_secrets::redact(session).as_bytes());
        format!("-{session:020}-{}.json", self as u8)
    }
}

#[derive(Debug)]
pub struct SpoolFile {
    path: PathBuf,
}

impl Spool {
    pub fn of(folder: &Path) -> Self {
        Self { folder: folder.to_owned() }
    }

    /// Adds a file. It appears whole or not at all. The caller has redacted the content.
    pub fn put(
        &self,
        at: Timestamp,
        (session, priority): (&str, Priority),
        content: &[u8],
    ) -> io::Result<()> {
        if self.sweep() >= MOST_FILES * if priority == Priority::Important { 2 } else { 1 } {
            return Err(io::Error::other(format!("{MOST_FILES} events are waiting already")));
        }
        let (process, ending) = (std::process::id(), priority.ending(session));
        let name = format!("{:020}-{process}{ending}", at.as_nanosecond());
        overflow::write(&self.folder, |place| {
            private::create_folder(&place.join(SPOOL))?;
            private::replace(&place.join(SPOOL).join(&name), content)
        })
    }

    /// Has all events spooled, and none taken in, until the file is closed.
    pub fn divert(&self, deadline: Instant) -> io::Result<fs::File> {
        private::create_folder(&self.folder.join(SPOOL))?;
        private::lock(&self.folder.join(SPOOL).join(DIVERSION), deadline)
    }

    /// Whether a restore wants the store left as it is for now.
    pub fn is_diverting(&self) -> bool {
        let file = fs::File::open(self.folder.join(SPOOL).join(DIVERSION));
        file.is_ok_and(|it| matches!(it.try_lock_shared(), Err(fs::TryLockError::WouldBlock)))
    }

    fn entries(&self) -> impl Iterator<Item = fs::DirEntry> {
        let folders = overflow::places(&self.folder).flat_map(|it| fs::read_dir(it.join(SPOOL)));
        folders.flatten().flatten()
    }

    /// Deletes what killed hooks left half written, and counts what waits.
    fn sweep(&self) -> usize {
        let mut waiting = 0;
        for entry in self.entries() {
            let path = entry.path();
            let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
            match path.extension().and_then(|it| it.to_str()) {
                Some("json") => waiting += 1,
                Some("partial") if age() > Some(ABANDONED) => drop(fs::remove_file(path)),
                _ => {}
            }
        }
        waiting
    }

    /// Copies what is waiting, less what is taken in meanwhile.
    pub fn copy_to(&self, other: &Self) -> io::Result<()> {
        let folder = other.folder.join(SPOOL);
        private::create_folder(&folder)?;
        for file in self.waiting() {
            match file.read() {
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                read => private::file().open(folder.join(file.name()))?.write_all(&read?)?,
            }
        }
        Ok(())
    }

    /// What is waiting, oldest first.
    pub fn waiting(&self) -> Vec<SpoolFile> {
        let mut paths = Vec::from_iter(self.entries().map(|entry| entry.path()));
        paths.retain(|path| path.extension() == Some("json".as_ref()));
        paths.sort_by(|one, other| one.file_name().cmp(&other.file_name()));
        paths.into_iter().map(|path| SpoolFile { path }).collect()
    }

    /// At most `most` of a session's latest files of each priority, oldest first, and whether that is
    /// all of them.
    pub fn latest(&self, session: &str, most: usize) -> (Vec<SpoolFile>, bool) {
        let (mut files, mut is_whole) = (self.waiting(), true);
        let endings = [Priority::Routine, Priority::Important].map(|it| it.ending(session));
        let latest = endings.map(|ending| {
            let mut own = Vec::from_iter(files.extract_if(.., |it| it.name().ends_with(&ending)));
            is_whole &= own.len() <= most;
            own.split_off(own.len().saturating_sub(most))
        });
        let mut latest = Vec::from_iter(latest.into_iter().flatten());
        latest.sort_by_key(SpoolFile::name);
        (latest, is_whole)
    }
}

impl SpoolFile {
    /// Its name, by which the store knows that it has taken the file in.
    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn read(&self) -> io::Result<Vec<u8>> {
        fs::read(&self.path)
    }

    /// Deletes it, once the transaction that took it in is committed. If that fails, its receipt
    /// keeps it from counting again.
    pub fn remove(self) {
        fs::remove_file(self.path).ok();
    }

    /// Keeps a file that cannot be taken in, but out of the way.
    pub fn reject(self) {
        fs::rename(&self.path, self.path.with_extension("rejected")).ok();
    }
}

#[cfg(test)]
mod tests {
    use std::time::SystemTime;

    use super::*;

    #[test]
    fn leftovers_take_no_room_and_only_abandoned_ones_are_deleted() {
        let folder = tempfile::tempdir().unwrap();
        let spool = Spool::of(folder.path());
        let inner = folder.path().join(SPOOL);
        private::create_folder(&inner).unwrap();
        let long_ago = SystemTime::now() - 2 * ABANDONED;
        let files =
            [("a.partial", long_ago), ("b.partial", SystemTime::now()), ("c.rejected", long_ago)];
        for (name, written) in files {
            fs::File::create(inner.join(name)).unwrap().set_modified(written).unwrap();
        }
        spool.put(Timestamp::UNIX_EPOCH, ("s", Priority::Routine), b"{}").unwrap();
        assert_eq!(files.map(|(name, _)| inner.join(name).exists()), [false, true, true]);
        assert_eq!(spool.sweep(), 1);
    }
}
