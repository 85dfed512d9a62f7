//! A bounded log of what went wrong where nobody could be told. It is a plain file, since the
//! fault is often the database's.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use sakshi_supervisor::redact_and_shorten;
use serde::{Deserialize, Serialize};

use crate::private;

/// The log is this file and the one before it.
const LONGEST_FILE: u64 = 64 << 10;

/// One thing that went wrong.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Fault {
    /// When.
    pub at: Timestamp,
    /// The part that failed, such as `payload`, `policy` or `store`.
    pub part: String,
    /// What happened.
    pub cause: String,
}

/// The fault log of a store's folder.
#[derive(Debug, Clone)]
pub struct Faults {
    folder: PathBuf,
}

impl Faults {
    /// The log beside the store in `folder`.
    pub fn of(folder: &Path) -> Self {
        Self { folder: folder.to_owned() }
    }

    fn files(&self) -> [PathBuf; 2] {
        ["faults.old.log", "faults.log"].map(|name| self.folder.join(name))
    }

    /// Adds a fault.
    pub fn record(&self, at: Timestamp, part: &str, cause: &str) -> io::Result<()> {
        let fault = Fault { at, part: part.to_owned(), cause: redact_and_shorten(cause, 300) };
        let [older, current] = self.files();
        private::create_folder(&self.folder)?;
        if fs::metadata(&current).is_ok_and(|file| file.len() > LONGEST_FILE) {
            fs::rename(&current, older).ok();
        }
        // One write, so that lines of different processes do not mix.
        private::file()
            .open(current)?
            .write_all(format!("{}\n", serde_json::to_string(&fault)?).as_bytes())
    }

    /// The faults on record, oldest first.
    pub fn read(&self) -> Vec<Fault> {
        let text =
            self.files().iter().filter_map(|file| fs::read(file).ok()).collect::<Vec<_>>().concat();
        text.split(|byte| *byte == b'\n')
            .filter_map(|line| serde_json::from_slice(line).ok())
            .collect()
    }

    /// Forgets them all.
    pub fn clear(&self) -> io::Result<()> {
        self.files().iter().filter(|file| file.exists()).try_for_each(fs::remove_file)
    }
}
