//! One file, read as a stream of events.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, Read};
use std::path::{Path, PathBuf};

use sakshi_supervisor::event::Event;

use crate::document::Document;
use crate::format::{DIALECTS, Format, Reader};
use crate::ledger::Ledger;
use crate::meter::{Count, Meter};
use crate::openhands::Piece;
use crate::text::{self, LONGEST_LINE, LONGEST_SKIP, Line, Lines};
use crate::trajectory::skim::{Skimmer, Value};
use crate::{detect, json, packing};

/// What reading a transcript yields.
#[derive(Debug, Clone, PartialEq)]
#[expect(clippy::large_enum_variant, reason = "nearly every entry is an event")]
pub enum Entry {
    /// Something that happened in the run.
    Event(Event),
    /// A part of the file that could not be read. Reading goes on after it.
    Warning(Warning),
}

/// A line that could not be read.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Warning {
    /// Its place in the file, from 1.
    pub line: u64,
    /// What is wrong with it.
    pub cause: String,
}

impl fmt::Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "line {}: {}", self.line, self.cause)
    }
}

/// Why a file cannot be read as a transcript. The message does not name the file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OpenError {
    /// The file could not be opened or read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// There is nothing in it but blank lines.
    #[error("not a transcript: it is empty")]
    Empty,
    /// It is not text.
    #[error("not a transcript: it is a binary file")]
    Binary,
    /// It is text in none of the known formats.
    #[error("not a transcript: it is in none of the known formats ({})", format_names())]
    UnknownFormat,
    /// It is a tar archive, which [`Archive`](crate::Archive) unpacks.
    #[error("it is a tar archive, which is unpacked only where its own path is given")]
    Archive,
    /// It may be a transcript, but breaks off before that can be told.
    #[error("too damaged to read: {0}")]
    Damaged(String),
}

impl OpenError {
    /// Whether the file is simply something else, and nothing is wrong with it.
    pub fn is_other_file(&self) -> bool {
        matches!(self, Self::Empty | Self::Binary | Self::UnknownFormat)
    }
}

fn format_names() -> String {
    DIALECTS.iter().map(|dialect| dialect.name).collect::<Vec<_>>().join(", ")
}

pub(crate) type Text = Box<dyn BufRead>;

pub(crate) enum Records {
    Lines(Lines<Text>),
    Document(Document<Text>),
    Values(Values),
}

/// The JSON values of a benchmark's file.
pub(crate) struct Values {
    /// Those that were read to tell the format.
    pub(crate) first: VecDeque<Value>,
    pub(crate) skimmer: Skimmer,
    pub(crate) rest: Text,
}

impl Values {
    fn next_value(&mut self) -> io::Result<Option<Value>> {
        match self.first.pop_front() {
            None => self.skimmer.next_value(&mut self.rest),
            first => Ok(first),
        }
    }

    /// Hands the next value to `reader`. Returns whether there may be another.
    fn read_next(&mut self, reader: &mut dyn Reader, ledger: &mut Ledger) -> io::Result<bool> {
        let Some(Value { text, line, warnings }) = self.next_value()? else {
            ledger.line = self.skimmer.line();
            return Ok(false);
        };
        for warning in warnings {
            ledger.line = warning.line;
            ledger.warn(warning.cause);
        }
        ledger.line = line;
        if !text.is_empty()
            && let Err(cause) = reader.read(&text, ledger)
        {
            ledger.warn(cause);
        }
        Ok(true)
    }
}

/// The entries of one file, read as they are asked for.
pub struct Transcript {
    format: Format,
    reader: Box<dyn Reader>,
    ledger: Ledger,
    /// `None` once the file has ended.
    records: Option<Records>,
    bytes_read: Count,
    /// What has been unpacked since the last record ended.
    in_record: Count,
    fault: packing::Fault,
}

impl Transcript {
    /// Opens a file and tells its format from its content.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, OpenError> {
        Self::detect(File::open(&path)?, Some(path.as_ref()))
    }

    /// The same for a stream, such as standard input.
    pub fn from_reader(source: impl Read + 'static) -> Result<Self, OpenError> {
        Self::detect(source, None)
    }

    /// The format that was detected.
    pub fn format(&self) -> Format {
        self.format
    }

    /// How many bytes have been taken from the file. At the end, this is its size.
    pub fn bytes_read(&self) -> u64 {
        self.bytes_read.get()
    }

    fn detect(source: impl Read + 'static, path: Option<&Path>) -> Result<Self, OpenError> {
        let (bytes_read, in_record) = (Count::default(), Count::default());
        let fault = packing::Fault::default();
        let bytes = packing::unpacked(Meter::new(source, &bytes_read), &fault)?;
        let bytes = Meter::new(bytes, &in_record).up_to(LONGEST_SKIP, text::endless);
        let mut ledger = Ledger::default();
        let (format, reader, records) =
            detect::open(text::decode(bytes), path, &bytes_read, &mut ledger).map_err(|error| {
                fault.get().map_or(error, |cause| OpenError::Damaged(cause.clone()))
            })?;
        Ok(Self { format, reader, ledger, records: Some(records), bytes_read, in_record, fault })
    }

    /// The parts of one run, read as if they were one file.
    pub(crate) fn of_parts(paths: Vec<PathBuf>) -> Result<Self, OpenError> {
        Self::detect(Parts { paths: paths.into_iter(), open: Box::new(io::empty()) }, None)
    }

    /// What the file is, if it holds a single sound record that may be only a part of a run.
    pub(crate) fn into_piece(self) -> Option<Piece> {
        let Records::Values(mut values) = self.records? else { return None };
        let value = values.next_value().ok()??;
        let piece = Piece::of(&json::record(&value.text).ok()?)?;
        let is_alone = values.next_value().ok()?.is_none();
        (is_alone && value.warnings.is_empty() && self.fault.get().is_none()).then_some(piece)
    }

    /// Reads one record into the ledger. Returns `None` if the file had ended before.
    fn advance(&mut self) -> Option<()> {
        let (reader, ledger) = (self.reader.as_mut(), &mut self.ledger);
        self.in_record.set(0);
        let more = match self.records.as_mut()? {
            Records::Document(document) => document.read_next(reader, ledger),
            Records::Values(values) => values.read_next(reader, ledger),
            Records::Lines(lines) => lines.next_line().map(|line| {
                line.map(|line| read_line(&line, ledger, |text, ledger| reader.read(text, ledger)))
                    .is_some()
            }),
        };
        if let Err(error) = &more {
            ledger.line += 1;
            ledger.warn(format!("cannot read from here on: {error}"));
        }
        if !more.unwrap_or(false) {
            self.fault.get().into_iter().for_each(|cause| ledger.warn(cause));
            reader.finish(ledger);
            ledger.finish();
            self.records = None;
        }
        Some(())
    }
}

impl Iterator for Transcript {
    type Item = Entry;

    fn next(&mut self) -> Option<Entry> {
        loop {
            if let Some(entry) = self.ledger.next_entry() {
                return Some(entry);
            }
            self.advance()?;
        }
    }
}

impl fmt::Debug for Transcript {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Transcript").field("format", &self.format).finish_non_exhaustive()
    }
}

/// Hands a line to `read`, and warns if it is broken.
pub(crate) fn read_line(
    line: &Line,
    ledger: &mut Ledger,
    read: impl FnOnce(&str, &mut Ledger) -> Result<(), String>,
) {
    ledger.line = line.number;
    let Some(text) = &line.text else {
        return ledger.warn(format!("skipped: longer than {} MiB", LONGEST_LINE >> 20));
    };
    match read(text, ledger) {
        Ok(()) if matches!(text, Cow::Owned(_)) && !ledger.has_lost_characters => {
            ledger.has_lost_characters = true;
            ledger.warn("the text is not UTF-8, so some characters are read as \u{fffd}");
        }
        Ok(()) => {}
        Err(cause) if line.complete || !cause.contains("EOF while parsing") => ledger.warn(cause),
        Err(_) => ledger.warn("the file ends in the middle of this line"),
    }
}

/// Files as one text. Each is opened when the one before has ended.
struct Parts {
    paths: std::vec::IntoIter<PathBuf>,
    open: Box<dyn Read>,
}

impl Read for Parts {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = self.open.read(buffer)?;
            if length > 0 || buffer.is_empty() {
                return Ok(length);
            }
            let Some(path) = self.paths.next() else { return Ok(0) };
            let bytes = packing::unpacked(File::open(path)?, &packing::Fault::default())?;
            self.open = Box::new(text::decode(bytes).chain(&b"\n"[..]));
        }
    }
}
