//! The end of a transcript, where a host keeps what it does not tell its hooks.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};

use sakshi_model::event::Event;

use crate::builder::{EventBuilder, Item};
use crate::format::Reader;

/// Nearly always enough, and read in microseconds.
const FIRST_REACH: u64 = 32 << 10;
/// However large the file is, no more of it is looked at.
const LONGEST_REACH: u64 = 2 << 20;

/// The last lines of a file.
pub struct Tail {
    file: File,
    length: u64,
    bytes: Vec<u8>,
}

impl Tail {
    /// `None` unless the path is that of a regular file. Opening a pipe could wait for ever.
    pub fn open(path: &str) -> Option<Self> {
        let length = fs::metadata(path).ok().filter(fs::Metadata::is_file)?.len();
        let mut tail = Self { file: File::open(path).ok()?, length, bytes: Vec::new() };
        tail.reach(FIRST_REACH).then_some(tail)
    }

    /// Reads further back, and tells whether it could.
    pub fn widen(&mut self) -> bool {
        self.reach((self.bytes.len() as u64 * 4).min(LONGEST_REACH))
    }

    fn reach(&mut self, reach: u64) -> bool {
        let reach = reach.min(self.length);
        let missing = reach.saturating_sub(self.bytes.len() as u64);
        if missing == 0 {
            return false;
        }
        let mut bytes = Vec::with_capacity(reach as usize);
        bytes.resize(missing as usize, 0);
        let start = SeekFrom::Start(self.length - reach);
        if self.file.seek(start).and_then(|_| self.file.read_exact(&mut bytes)).is_err() {
            return false;
        }
        bytes.append(&mut self.bytes);
        self.bytes = bytes;
        true
    }

    /// The lines whose start has been read, the last one first.
    pub fn lines(&self) -> impl Iterator<Item = &[u8]> {
        let starts = memchr::memrchr_iter(b'\n', &self.bytes).map(|newline| newline + 1);
        let file_start = (self.bytes.len() as u64 == self.length).then_some(0);
        let mut end = self.bytes.len();
        let lines = starts
            .chain(file_start)
            .map(move |start| self.bytes[start..std::mem::replace(&mut end, start)].trim_ascii());
        lines.filter(|line| !line.is_empty())
    }
}

/// Whether a line holds these words, which is much cheaper to tell than what it says.
pub fn holds(line: &[u8], words: &str) -> bool {
    memchr::memmem::find(line, words.as_bytes()).is_some()
}

/// The events that a transcript's own reader finds in some of its lines, given the last one first.
pub fn events(mut reader: impl Reader, lines: &[&[u8]], cwd: Option<&str>) -> Vec<Event> {
    let mut builder = EventBuilder::default();
    builder.origin.cwd = cwd.map(str::to_owned);
    for line in lines.iter().rev() {
        // The host may be in the middle of writing its last line.
        reader.read(&sakshi_text::decode(line).text, &mut builder).ok();
    }
    reader.finish(&mut builder);
    let events = std::iter::from_fn(|| builder.next_item()).filter_map(|item| match item {
        Item::Event(event) => Some(event),
        Item::Warning(_) => None,
    });
    events.collect()
}
