//! Holds what could not be stored in time: one file each, so that no writer waits for another.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use jiff::Timestamp;

use crate::private;

/// A store that stays out of reach must not fill the disk.
const MOST_FILES: usize = 10_000;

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
        if fs::read_dir(&self.folder)?.nth(MOST_FILES).is_some() {
            return Err(io::Error::other(format!("{MOST_FILES} events are waiting already")));
        }
        let path =
            self.folder.join(format!("{:020}-{}.json", at.as_nanosecond(), std::process::id()));
        let partial = path.with_extension("partial");
        private::file().open(&partial)?.write_all(content)?;
        fs::rename(partial, path)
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
