//! A bounded log of what went wrong where nobody could be told. It is a plain file, since the
//! fault is often the database's.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use sakshi_supervisor::redact_and_shorten;
use serde::{Deserialize, Serialize};

use crate::{overflow, private};

/// The log is this file and the one before it.
const LONGEST_FILE: u64 = 64 << 10;
const FILES: [&str; 2] = ["faults.old.log", "faults.log"];
/// An empty file, which even a full disk takes. It says that a fault could not be logged.
const UNLOGGED: &str = "faults.lost";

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
    /// The part of a fault that has lost events, or that needs the person to mend the store.
    pub const OUTAGE: &str = "outage";

    /// The log beside the store in `folder`.
    pub fn of(folder: &Path) -> Self {
        Self { folder: folder.to_owned() }
    }

    fn files<const N: usize>(&self, names: [&'static str; N]) -> impl Iterator<Item = PathBuf> {
        overflow::places(&self.folder).flat_map(move |place| names.map(|name| place.join(name)))
    }

    /// Adds a fault.
    pub fn record(&self, at: Timestamp, part: &str, cause: &str) -> io::Result<()> {
        let fault = Fault { at, part: part.to_owned(), cause: redact_and_shorten(cause, 300) };
        let line = format!("{}\n", serde_json::to_string(&fault)?);
        let append = |place: &Path| {
            let [older, current] = FILES.map(|name| place.join(name));
            if fs::metadata(&current).is_ok_and(|file| file.len() > LONGEST_FILE) {
                fs::rename(&current, older).ok();
            }
            // One write, so that lines of different processes do not mix.
            private::file().open(current)?.write_all(line.as_bytes())
        };
        overflow::write(&self.folder, append).inspect_err(|_| {
            let mark = private::file().open(self.folder.join(UNLOGGED));
            mark.and_then(|file| file.set_modified(at.into())).ok();
        })
    }

    /// The faults on record, oldest first.
    pub fn read(&self) -> Vec<Fault> {
        let text =
            Vec::from_iter(self.files(FILES).filter_map(|file| fs::read(file).ok())).join(&b'\n');
        let logged =
            text.split(|byte| *byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok());
        let unlogged = self.files([UNLOGGED]).filter_map(|file| {
            let at = fs::metadata(file).ok()?.modified().ok()?.try_into().ok()?;
            let cause =
                "nothing could be written, as on a full disk, so events were lost".to_owned();
            Some(Fault { at, part: Self::OUTAGE.to_owned(), cause })
        });
        let mut faults: Vec<Fault> = logged.chain(unlogged).collect();
        faults.sort_by_key(|fault| fault.at);
        faults
    }

    /// Forgets them all.
    pub fn clear(&self) -> io::Result<()> {
        let files = self.files(FILES).chain(self.files([UNLOGGED]));
        files.filter(|file| file.exists()).try_for_each(fs::remove_file)
    }
}
