//! What the person has yet to be told of sakshi's own faults, and what they have been told lately.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use sakshi_secrets::redact_and_shorten;

use crate::{overflow, private};

const UNTOLD: &str = "untold";
const TOLD: &str = "told";
/// The same notice reaches a session once in this many seconds.
const PAUSE: i64 = 3600;
const MOST_REMEMBERED: usize = 64;

/// The notices of a store's folder. They are plain files, since the fault is often the database's.
#[derive(Debug, Clone)]
pub struct Notices {
    folder: PathBuf,
}

impl Notices {
    pub fn of(folder: &Path) -> Self {
        Self { folder: folder.to_owned() }
    }

    fn read(&self, name: &str) -> impl Iterator<Item = String> {
        overflow::places(&self.folder).filter_map(move |it| fs::read_to_string(it.join(name)).ok())
    }

    /// Keeps a notice for the next hook that can show one, in place of any earlier notice.
    pub fn defer(&self, text: &str) -> io::Result<()> {
        overflow::write(&self.folder, |place| {
            private::replace(&place.join(UNTOLD), redact_and_shorten(text, 300).as_bytes())
        })
    }

    pub fn deferred(&self) -> Option<String> {
        self.read(UNTOLD).last()
    }

    pub fn clear(&self) {
        overflow::places(&self.folder).for_each(|place| drop(fs::remove_file(place.join(UNTOLD))));
    }

    /// Whether a session has heard of this subject lately.
    pub fn was_told(&self, session: &str, subject: &str, now: Timestamp) -> bool {
        let key = key(session, subject);
        let is_recent = |line: &str| {
            let then = line.strip_prefix(&key).and_then(|it| it.parse::<i64>().ok());
            then.is_some_and(|then| now.as_second().abs_diff(then) < PAUSE.unsigned_abs())
        };
        self.read(TOLD).any(|text| text.lines().any(is_recent))
    }

    /// Notes that a session has been told of this subject.
    pub fn note_told(&self, session: &str, subject: &str, now: Timestamp) -> io::Result<()> {
        let line = format!("{}{}\n", key(session, subject), now.as_second());
        overflow::write(&self.folder, |place| {
            let file = place.join(TOLD);
            let text = fs::read_to_string(&file).unwrap_or_default();
            let lines = Vec::from_iter(text.split_inclusive('\n'));
            if lines.len() > 2 * MOST_REMEMBERED {
                private::replace(
                    &file,
                    lines[lines.len() - MOST_REMEMBERED..].concat().as_bytes(),
                )?;
            }
            private::file().open(file)?.write_all(line.as_bytes())
        })
    }
}

fn key(session: &str, subject: &str) -> String {
    format!("{:016x} ", xxhash_rust::xxh3::xxh3_64(format!("{session}\n{subject}").as_bytes()))
}
