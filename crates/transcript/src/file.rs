//! One file, read as a stream of events.

mod detect;
mod repair;
mod values;

use std::borrow::Cow;
use std::collections::VecDeque;
use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, Read};
use std::path::{Path, PathBuf};

use sakshi_model::event::Event;

use self::values::{Splitter, Value};
use crate::builder::{EventBuilder, Item};
use crate::counting::{Count, CountingReader};
use crate::format::{Format, Formats, Kind, Reader};
use crate::lines::{self, LONGEST_LINE, LONGEST_SKIP, Line, Lines};
use crate::pieces::Piece;
use crate::{compression, json};

/// How many warnings may wait while the first event is looked for.
const MOST_EARLY_WARNINGS: usize = 4096;

/// Why a file cannot be read as a transcript. The message does not name the file.
#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error(transparent)]
    Io(#[from] io::Error),
    /// There is nothing in it but blank lines.
    #[error("not a transcript: it is empty")]
    Empty,
    #[error("not a transcript: it is a binary file")]
    Binary,
    #[error("not a transcript: it is in none of the known formats ({0})")]
    UnknownFormat(String),
    /// It is a tar archive, which `Archive` unpacks.
    #[error("it is a tar archive, which is unpacked only where its own path is given")]
    Archive,
    /// It may be a transcript, but breaks off before that can be told.
    #[error("too damaged to read: {0}")]
    Damaged(String),
}

impl OpenError {
    /// Whether the file is simply something else, and nothing is wrong with it.
    pub fn is_other_file(&self) -> bool {
        matches!(self, Self::Empty | Self::Binary | Self::UnknownFormat(_))
    }
}

type Text = Box<dyn BufRead + Send>;

enum Records {
    Lines(Lines<Text>),
    Values(Values),
}

/// The JSON values of a benchmark's file, or of the list in a document.
struct Values {
    /// Those that were read to tell what the file is.
    ahead: VecDeque<Value>,
    splitter: Splitter,
    rest: Text,
}

impl Values {
    /// Hands the next value to `reader`. Returns whether there may be another.
    fn read_next(
        &mut self,
        reader: &mut dyn Reader,
        builder: &mut EventBuilder,
    ) -> io::Result<bool> {
        self.read_ahead(1)?;
        let Some(mut value) = self.ahead.pop_front() else {
            builder.line = self.splitter.line();
            return Ok(false);
        };
        let mut outcome = value.read_by(reader, builder);
        if outcome.is_err() && self.splitter.repair(&mut value) {
            outcome = value.read_by(reader, builder);
        }
        outcome.unwrap_or_else(|cause| builder.warn(cause));
        Ok(true)
    }

    fn read_ahead(&mut self, count: usize) -> io::Result<()> {
        while self.ahead.len() < count
            && let Some(value) = self.splitter.next_value(&mut self.rest)?
        {
            self.ahead.push_back(value);
        }
        Ok(())
    }
}

/// The items of one file, read as they are asked for.
pub struct Transcript {
    pub format: Format,
    reader: Box<dyn Reader>,
    builder: EventBuilder,
    /// `None` once the file has ended.
    records: Option<Records>,
    bytes_read: Count,
    /// What has been unpacked since the last record ended.
    in_record: Count,
    /// What was unpacked before that.
    unpacked: u64,
    fault: compression::Fault,
}

impl Formats {
    /// Opens a file and tells its format from its content.
    pub fn open(self, path: impl AsRef<Path>) -> Result<Transcript, OpenError> {
        self.detect(File::open(&path)?, Some(path.as_ref()))
    }

    /// The same for a stream, such as standard input.
    pub fn read(self, source: impl Read + Send + 'static) -> Result<Transcript, OpenError> {
        self.detect(source, None)
    }

    /// The parts of one run, read as if they were one file.
    pub(crate) fn open_parts(self, paths: Vec<PathBuf>) -> Result<Transcript, OpenError> {
        self.read(JoinedFiles { paths: paths.into_iter(), open: Box::new(io::empty()) })
    }

    fn detect(
        self,
        source: impl Read + Send + 'static,
        path: Option<&Path>,
    ) -> Result<Transcript, OpenError> {
        let (bytes_read, in_record) = (Count::default(), Count::default());
        let fault = compression::Fault::default();
        let bytes = compression::unpacked(CountingReader::new(source, &bytes_read), &fault)?;
        let bytes = CountingReader::new(bytes, &in_record).up_to(LONGEST_SKIP, lines::endless);
        let (text, mut builder) = (lines::buffered_text(bytes), EventBuilder::default());
        let (format, reader, records) =
            detect::open(self, text, path, &bytes_read, &mut builder)
                .map_err(|error| fault.get().map_or(error, |it| OpenError::Damaged(it.clone())))?;
        let records = Some(records);
        Ok(Transcript {
            format,
            reader,
            builder,
            records,
            bytes_read,
            in_record,
            unpacked: 0,
            fault,
        })
    }
}

impl Transcript {
    /// How many bytes have been taken from the file. At the end, this is its size.
    pub fn bytes_read(&self) -> u64 {
        self.bytes_read.get()
    }

    /// How many bytes those have unpacked to.
    pub(crate) fn bytes_unpacked(&self) -> u64 {
        self.unpacked + self.in_record.get()
    }

    /// The first event, which stays to be read.
    pub(crate) fn peek_event(&mut self) -> Option<&Event> {
        while self.builder.peek_event().is_none() && self.builder.waiting() < MOST_EARLY_WARNINGS {
            self.advance()?;
        }
        self.builder.peek_event()
    }

    /// What the file is, if it holds a single sound record that may be only a part of a run.
    pub(crate) fn peek_piece(&mut self) -> Option<Piece> {
        let (Kind::Trajectory { piece: Some(piece_of) }, Some(Records::Values(values))) =
            (self.format.kind, &mut self.records)
        else {
            return None;
        };
        let first = values.ahead.front().filter(|value| value.warnings.is_empty())?;
        let piece = piece_of(&json::record(&first.text).ok()?)?;
        values.read_ahead(2).ok()?;
        (values.ahead.len() == 1 && self.fault.get().is_none()).then_some(piece)
    }

    /// Reads one record into the builder. Returns `None` if the file had ended before.
    fn advance(&mut self) -> Option<()> {
        let (reader, builder) = (self.reader.as_mut(), &mut self.builder);
        self.unpacked += self.in_record.get();
        self.in_record.set(0);
        let more = match self.records.as_mut()? {
            Records::Values(values) => values.read_next(reader, builder),
            Records::Lines(lines) => lines.next_line().map(|line| {
                line.inspect(|line| read_line(line, builder, |text, it| reader.read(text, it)))
                    .is_some()
            }),
        };
        if let Err(error) = &more {
            builder.line += 1;
            builder.warn(format!("cannot read from here on: {error}"));
        }
        if !more.unwrap_or(false) {
            self.fault.get().into_iter().for_each(|cause| builder.warn(cause));
            reader.finish(builder);
            builder.finish();
            self.records = None;
        }
        Some(())
    }
}

impl Iterator for Transcript {
    type Item = Item;

    fn next(&mut self) -> Option<Item> {
        loop {
            if let Some(item) = self.builder.next_item() {
                return Some(item);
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
fn read_line(
    line: &Line,
    builder: &mut EventBuilder,
    read: impl FnOnce(&str, &mut EventBuilder) -> Result<(), String>,
) {
    builder.line = line.number;
    let Some(text) = &line.text else {
        return builder.warn(format!("skipped: longer than {} MiB", LONGEST_LINE >> 20));
    };
    match read(text, builder) {
        Ok(()) if matches!(text, Cow::Owned(_)) && !builder.has_lost_characters => {
            builder.has_lost_characters = true;
            builder.warn("the text is not UTF-8, so some characters are read as \u{fffd}");
        }
        Ok(()) => {}
        Err(cause) if line.complete || !cause.contains("EOF while parsing") => builder.warn(cause),
        Err(_) => builder.warn("the file ends in the middle of this line"),
    }
}

/// Files as one text. Each is opened when the one before has ended.
struct JoinedFiles {
    paths: std::vec::IntoIter<PathBuf>,
    open: Box<dyn Read + Send>,
}

impl Read for JoinedFiles {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = self.open.read(buffer)?;
            if length > 0 || buffer.is_empty() {
                return Ok(length);
            }
            let Some(path) = self.paths.next() else { return Ok(0) };
            let bytes = compression::unpacked(File::open(path)?, &compression::Fault::default())?;
            self.open = Box::new(sakshi_text::decoding_reader(bytes).chain(&b"\n"[..]));
        }
    }
}
