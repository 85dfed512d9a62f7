//! One file, read as a stream of events.

use std::cell::Cell;
use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, Cursor, Read};
use std::path::Path;
use std::rc::Rc;

use sakshi_supervisor::event::Event;

use crate::document::{Document, Opening};
use crate::format::{DIALECTS, Dialect, Format, Reader};
use crate::json::{self, Members};
use crate::ledger::Ledger;
use crate::text::{self, LONGEST_LINE, Line, Lines};

/// How much of a file is looked at to tell a binary file or a single document.
const HEAD_BYTES: u64 = 8 << 10;
/// A file is no transcript if it has no telling record within this many lines or bytes.
const MOST_LINES_TO_DETECT: usize = 5_000;
const MOST_BYTES_TO_DETECT: u64 = 32 << 20;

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
}

fn format_names() -> String {
    DIALECTS.iter().map(|dialect| dialect.name).collect::<Vec<_>>().join(", ")
}

type Text = Box<dyn BufRead>;

enum Records {
    Lines(Lines<Text>),
    Document(Document<Text>),
}

/// The entries of one file, read as they are asked for.
pub struct Transcript {
    format: Format,
    reader: Box<dyn Reader>,
    ledger: Ledger,
    /// `None` once the file has ended.
    records: Option<Records>,
    bytes_read: Rc<Cell<u64>>,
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
        let bytes_read = Rc::new(Cell::new(0));
        let mut rest = text::decode(Counted { source, count: Rc::clone(&bytes_read) });
        let mut head = Vec::new();
        rest.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
        // A crash can leave a run of zeros in a file that is otherwise good.
        if head.contains(&0) && !head.windows(3).any(|bytes| bytes == b"\":\"") {
            return Err(OpenError::Binary);
        }

        let mut ledger = Ledger::default();
        let (format, reader, records) = if let Some((dialect, opening)) = as_document(&head) {
            let mut reader = (dialect.reader)(path);
            // `as_document` has parsed the header, so it is not broken.
            let _ = reader.read(&opening.header, &mut ledger);
            let text: Text = Box::new(Cursor::new(head.split_off(opening.length)).chain(rest));
            (dialect.format, reader, Records::Document(Document::new(text, &opening)))
        } else {
            let mut lines = Lines::new(Box::new(Cursor::new(head).chain(rest)) as Text);
            let (format, reader) = read_until_known(&mut lines, path, &bytes_read, &mut ledger)?;
            (format, reader, Records::Lines(lines))
        };
        Ok(Self { format, reader, ledger, records: Some(records), bytes_read })
    }

    /// Reads one record into the ledger. Returns `None` if the file had ended before.
    fn advance(&mut self) -> Option<()> {
        let (reader, ledger) = (self.reader.as_mut(), &mut self.ledger);
        let more = match self.records.as_mut()? {
            Records::Document(document) => document.read_next(reader, ledger),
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

fn as_document(head: &[u8]) -> Option<(&'static Dialect, Opening)> {
    DIALECTS.iter().find_map(|dialect| {
        let opening = Opening::find(head, dialect.document_list?)?;
        let recognised = (dialect.recognises)(&json::record(&opening.header).ok()?);
        recognised.then_some((dialect, opening))
    })
}

/// Reads lines up to and including the first that tells the format.
fn read_until_known(
    lines: &mut Lines<Text>,
    path: Option<&Path>,
    bytes_read: &Cell<u64>,
    ledger: &mut Ledger,
) -> Result<(Format, Box<dyn Reader>), OpenError> {
    let mut failure = OpenError::Empty;
    for _ in 0..MOST_LINES_TO_DETECT {
        let Some(line) = lines.next_line()? else { break };
        let mut known = None;
        read_line(&line, ledger, |text, ledger| {
            let record: Members = json::record(text)?;
            match DIALECTS.iter().find(|dialect| (dialect.recognises)(&record)) {
                Some(dialect) => {
                    known.insert((dialect.format, (dialect.reader)(path))).1.read(text, ledger)
                }
                None => Ok(()),
            }
        });
        if let Some(known) = known {
            return Ok(known);
        }
        failure = OpenError::UnknownFormat;
        if line.text.is_some() && bytes_read.get() > MOST_BYTES_TO_DETECT {
            break;
        }
    }
    Err(failure)
}

/// Hands a line to `read`, and warns if it is broken.
fn read_line(
    line: &Line,
    ledger: &mut Ledger,
    read: impl FnOnce(&str, &mut Ledger) -> Result<(), String>,
) {
    ledger.line = line.number;
    let Some(text) = &line.text else {
        return ledger.warn(format!("skipped: longer than {} MiB", LONGEST_LINE >> 20));
    };
    match read(text, ledger) {
        Ok(()) => {}
        Err(cause) if line.complete || !cause.contains("EOF while parsing") => ledger.warn(cause),
        Err(_) => ledger.warn("the file ends in the middle of this line"),
    }
}

struct Counted<R> {
    source: R,
    count: Rc<Cell<u64>>,
}

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.source.read(buffer)?;
        self.count.set(self.count.get() + length as u64);
        Ok(length)
    }
}
