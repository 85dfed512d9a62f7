//! Telling a file's format, and how its records are laid out, from its content.

use std::cell::Cell;
use std::collections::VecDeque;
use std::io::{self, BufRead, Cursor, Read};
use std::path::Path;

use memchr::{memchr, memmem};

use crate::document::{Document, Opening};
use crate::format::{DIALECTS, Dialect, Format, Reader};
use crate::json::{self, Members};
use crate::ledger::Ledger;
use crate::text::{Line, Lines};
use crate::trajectory::skim::Skimmer;
use crate::transcript::{OpenError, Records, Text, Values, read_line};
use crate::{archive, trajectory};

/// How much of a file is looked at to tell a binary file or a single document.
const HEAD_BYTES: u64 = 8 << 10;
/// A file is no transcript if it has no telling record within this many lines or bytes.
const MOST_LINES_TO_DETECT: usize = 5_000;
const MOST_BYTES_TO_DETECT: u64 = 32 << 20;
/// A run that takes more than one line must be among this many first values of its file.
const MOST_VALUES_TO_DETECT: usize = 4;
/// Broken JSON with one of these near its start is taken for a damaged transcript.
const TELLING_KEYS: [&str; 8] = [
    "\"trajectory\"",
    "\"messages\"",
    "\"history\"",
    "\"exit_status\"",
    "\"model_stats\"",
    "\"role\"",
    "\"source\"",
    "\"ATIF-",
];

type Opened = (Format, Box<dyn Reader>, Records);

/// Reads as much of the text as tells its format. What that holds goes into the ledger.
pub(crate) fn open(
    mut rest: impl BufRead + 'static,
    path: Option<&Path>,
    bytes_read: &Cell<u64>,
    ledger: &mut Ledger,
) -> Result<Opened, OpenError> {
    let mut head = Vec::new();
    rest.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
    if archive::is_tar(&head) {
        return Err(OpenError::Archive);
    }
    // A crash can leave a run of zeros in a file that is otherwise good.
    if head.contains(&0) && !head.windows(3).any(|bytes| bytes == b"\":\"") {
        return Err(OpenError::Binary);
    }
    if let Some((dialect, opening)) = as_document(&head) {
        let mut reader = (dialect.reader)(path);
        // `as_document` has parsed the header, so it is not broken.
        let _ = reader.read(&opening.header, ledger);
        let text: Text = Box::new(Cursor::new(head.split_off(opening.length)).chain(rest));
        return Ok((dialect.format, reader, Records::Document(Document::new(text, &opening))));
    }

    let first_line = str::from_utf8(&head[..memchr(b'\n', &head).unwrap_or(head.len())]);
    let is_of_lines =
        first_line.ok().and_then(|it| json::record(it).ok()).is_some_and(|it| is_line(&it));
    let mut text: Text = Box::new(Cursor::new(head).chain(rest));
    let mut damage = None;
    if !is_of_lines {
        let mut tape = Tape { source: text, taken: Vec::new() };
        let (mut skimmer, mut first) = (Skimmer::default(), VecDeque::new());
        while first.len() < MOST_VALUES_TO_DETECT
            && !tape.is_full()
            && let Some(value) = skimmer.next_value(&mut tape)?
        {
            let record = json::record(&value.text).unwrap_or_default();
            if is_line(&record) {
                break;
            }
            let dialect = trajectory::dialect_of(&record);
            first.push_back(value);
            if let Some(dialect) = dialect {
                let values = Values { first, skimmer, rest: tape.source };
                return Ok((dialect.format, (dialect.reader)(path), Records::Values(values)));
            }
        }
        let warning = first.front().and_then(|value| value.warnings.first());
        damage = warning.filter(|_| opens_like_trajectory(&tape.taken)).map(ToString::to_string);
        text = Box::new(Cursor::new(tape.taken).chain(tape.source));
    }
    let mut lines = Lines::new(text);
    match (read_until_known(&mut lines, path, bytes_read, ledger), damage) {
        (Err(OpenError::UnknownFormat), Some(damage)) => Err(OpenError::Damaged(damage)),
        (known, _) => known.map(|(format, reader)| (format, reader, Records::Lines(lines))),
    }
}

/// Whether the record is of a format that has one on each line.
fn is_line(record: &Members) -> bool {
    DIALECTS.iter().any(|dialect| !dialect.format.is_trajectory() && (dialect.recognises)(record))
}

fn opens_like_trajectory(text: &[u8]) -> bool {
    let head = text[..text.len().min(HEAD_BYTES as usize)].trim_ascii_start();
    let inner = head.strip_prefix(b"[").unwrap_or(head).trim_ascii_start();
    inner.starts_with(b"{")
        && TELLING_KEYS.iter().any(|key| memmem::find(head, key.as_bytes()).is_some())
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
        if matches!(failure, OpenError::Empty) {
            failure = mistyped_event(&line).map_or(OpenError::UnknownFormat, OpenError::Damaged);
        }
        if line.text.is_some() && bytes_read.get() > MOST_BYTES_TO_DETECT {
            break;
        }
    }
    Err(failure)
}

/// What is wrong with a first line that was meant to be an event.
fn mistyped_event(line: &Line) -> Option<String> {
    let text = line.text.as_deref()?;
    let (opening, keys) = text.split_at(text.find(char::is_alphanumeric)?);
    if !opening.contains('{') || !keys.starts_with("kind") {
        return None;
    }
    // What goes on in the next line is a document of some other program's.
    let cause = json::record::<Members>(text).err().filter(|it| !it.contains("EOF while"))?;
    Some(format!("line {}: {cause}", line.number))
}

/// Text that keeps what is taken from it, so that it can be read again in another way.
struct Tape {
    source: Text,
    taken: Vec<u8>,
}

impl Tape {
    fn is_full(&self) -> bool {
        self.taken.len() as u64 >= MOST_BYTES_TO_DETECT
    }
}

impl Read for Tape {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(buffer)?;
        self.consume(length);
        Ok(length)
    }
}

impl BufRead for Tape {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.source.fill_buf()
    }

    fn consume(&mut self, length: usize) {
        let room = (MOST_BYTES_TO_DETECT as usize).saturating_sub(self.taken.len());
        if let Ok(bytes) = self.source.fill_buf() {
            self.taken.extend_from_slice(&bytes[..length.min(room).min(bytes.len())]);
        }
        self.source.consume(length);
    }
}
