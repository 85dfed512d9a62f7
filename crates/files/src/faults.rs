//! A bounded log of what went wrong where nobody could be told. It is a plain file, since the
//! fault is often the database's.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use sakshi_secrets::redact_and_shorten;
use serde::{Deserialize, Serialize};

use crate::{Notices, overflow, private};

/// The log is this file and the one before it.
const LONGEST_FILE: u64 = 64 << 10;
const FILES: [&str; 2] = ["faults.old.log", "faults.log"];
/// An empty file, which even a full disk takes. It says that a fault could not be logged.
const UNLOGGED: &str = "faults.lost";

/// One thing that went wrong.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault {
    pub at: Timestamp,
    /// Its [`FaultKind`], by name. Another release may have written one that we do not know.
    pub part: String,
    pub cause: String,
}

/// What failed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FaultKind {
    /// The hook's command line.
    Command,
    /// The hook's payload.
    Payload,
    /// The store was out of reach for a while.
    Store,
    /// The store needs mending, or something is lost.
    Outage,
    /// The hook took too long.
    Time,
    Bug,
    Outbox,
    Team,
}

serde_plain::derive_display_from_serialize!(FaultKind);

impl FaultKind {
    /// The kind that a [`Fault::part`] names.
    pub fn of_id(id: &str) -> Option<Self> {
        serde_plain::from_str(id).ok()
    }

    /// Whether such a fault has lost an event, or let a call pass unjudged, or soon may.
    pub fn is_grave(self) -> bool {
        matches!(self, Self::Command | Self::Payload | Self::Outage | Self::Bug)
    }

    /// Logs a fault that the user cannot be shown now. The next hook shows it, if it is grave.
    pub fn log(self, folder: &Path, cause: &str) {
        // If even this cannot be written, `doctor` finds that out by trying.
        FaultLog::of(folder).record(Timestamp::now(), self, cause).ok();
        if self.is_grave() {
            Notices::of(folder).defer(cause).ok();
        }
    }
}

#[derive(Debug, Clone)]
pub struct FaultLog {
    folder: PathBuf,
}

impl FaultLog {
    pub fn of(folder: &Path) -> Self {
        Self { folder: folder.to_owned() }
    }

    fn files<const N: usize>(&self, names: [&'static str; N]) -> impl Iterator<Item = PathBuf> {
        overflow::places(&self.folder).flat_map(move |place| names.map(|name| place.join(name)))
    }

    pub fn record(&self, at: Timestamp, kind: FaultKind, cause: &str) -> io::Result<()> {
        let fault = Fault { at, part: kind.to_string(), cause: redact_and_shorten(cause, 300) };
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
            Some(Fault { at, part: FaultKind::Outage.to_string(), cause })
        });
        let mut faults: Vec<Fault> = logged.chain(unlogged).collect();
        faults.sort_by_key(|fault| fault.at);
        faults
    }

    pub fn clear(&self) -> io::Result<()> {
        let files = self.files(FILES).chain(self.files([UNLOGGED]));
        files.filter(|file| file.exists()).try_for_each(fs::remove_file)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fault_log_is_bounded_and_keeps_the_latest() {
        let at = |second| Timestamp::from_second(second).unwrap();
        let folder = tempfile::tempdir().unwrap();
        let faults = FaultLog::of(folder.path());
        (0..2000).for_each(|n| faults.record(at(n), FaultKind::Store, &"x".repeat(5000)).unwrap());
        let size: u64 = folder
            .path()
            .read_dir()
            .unwrap()
            .map(|file| file.unwrap().metadata().unwrap().len())
            .sum();
        assert!(size < 140_000);
        assert_eq!(faults.read().last().unwrap().at, at(1999));
    }
}
