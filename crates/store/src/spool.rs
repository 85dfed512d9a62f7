//! Holds what could not be stored in time: one file each, so that no writer waits for another.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::Timestamp;

use crate::private;

/// A store that stays out of reach must not fill the disk.
const MOST_FILES: usize = 10_000;
/// No hook lives this long, so a partial file of this age has lost its writer.
const ABANDONED: Duration = Duration::from_secs(3600);

/// The spool of a store's folder.
#[derive(Debug, Clone)]
pub struct Spool {
    folder: PathBuf,
}

/// One waiting file.
#[derive(Debug)]
pub struct Spooled {
    path: PathBuf,
}

impl Spool {
    /// The spool beside the store in `folder`.
    pub fn of(folder: &Path) -> Self {
        Self { folder: folder.join("spool") }
    }

    /// Adds a file. It appears whole or not at all. The caller has redacted the content.
    pub fn put(&self, at: Timestamp, content: &[u8]) -> io::Result<()> {
        private::create_folder(&self.folder)?;
        if self.sweep()? >= MOST_FILES {
            return Err(io::Error::other(format!("{MOST_FILES} events are waiting already")));
        }
        let path =
            self.folder.join(format!("{:020}-{}.json", at.as_nanosecond(), std::process::id()));
        let partial = path.with_extension("partial");
        private::file().open(&partial)?.write_all(content)?;
        fs::rename(partial, path)
    }

    /// Deletes what killed hooks left half written, and counts what waits.
    fn sweep(&self) -> io::Result<usize> {
        let mut waiting = 0;
        for entry in fs::read_dir(&self.folder)?.flatten() {
            let path = entry.path();
            let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
            match path.extension().and_then(|it| it.to_str()) {
                Some("json") => waiting += 1,
                Some("partial") if age() > Some(ABANDONED) => drop(fs::remove_file(path)),
                _ => {}
            }
        }
        Ok(waiting)
    }

    /// Copies what is waiting, less what is taken in meanwhile.
    pub(crate) fn copy_to(&self, other: &Self) -> io::Result<()> {
        private::create_folder(&other.folder)?;
        for file in self.waiting() {
            match file.read() {
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                read => private::file().open(other.folder.join(file.name()))?.write_all(&read?)?,
            }
        }
        Ok(())
    }

    /// What is waiting, oldest first.
    pub fn waiting(&self) -> Vec<Spooled> {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut paths: Vec<_> = entries
            .map(|entry| entry.path())
            .filter(|path| path.extension() == Some("json".as_ref()))
            .collect();
        paths.sort();
        paths.into_iter().map(|path| Spooled { path }).collect()
    }
}

impl Spooled {
    /// Its name, for [`Writer::first_sight`](crate::Writer::first_sight).
    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Its content.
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
        private::create_folder(&spool.folder).unwrap();
        let long_ago = SystemTime::now() - 2 * ABANDONED;
        let files =
            [("a.partial", long_ago), ("b.partial", SystemTime::now()), ("c.rejected", long_ago)];
        for (name, written) in files {
            fs::File::create(spool.folder.join(name)).unwrap().set_modified(written).unwrap();
        }
        spool.put(Timestamp::UNIX_EPOCH, b"{}").unwrap();
        assert_eq!(files.map(|(name, _)| spool.folder.join(name).exists()), [false, true, true]);
        assert_eq!(spool.sweep().unwrap(), 1);
    }
}
