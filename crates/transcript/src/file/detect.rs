//! Telling a file's format, and how its records are laid out, from its content.

use std::collections::VecDeque;
use std::io::{self, BufRead, Cursor, Read};
use std::path::Path;

use memchr::{memchr, memchr_iter, memmem};
use sakshi_text::decode;

use super::values::Splitter;
use super::{OpenError, Records, Text, Values, read_line};
use crate::archive;
use crate::builder::EventBuilder;
use crate::counting::Count;
use crate::format::{Format, Formats, Reader};
use crate::json::{self, Members};
use crate::lines::{Line, Lines};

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

/// Reads as much of the text as tells its format. What that holds goes into the builder.
pub(super) fn open(
    formats: Formats,
    mut rest: impl BufRead + Send + 'static,
    path: Option<&Path>,
    bytes_read: &Count,
    builder: &mut EventBuilder,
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
    if let Some((format, header, length)) = formats.0.iter().find_map(|it| as_document(*it, &head))
    {
        let mut reader = (format.reader)(path);
        // `as_document` has parsed the header, so it is not broken.
        let _ = reader.read(&header, builder);
        let splitter = Splitter::in_list(memchr_iter(b'\n', &head[..length]).count() as u64);
        let rest: Text = Box::new(Cursor::new(head.split_off(length)).chain(rest));
        let values = Values { ahead: VecDeque::new(), splitter, rest };
        return Ok((format, reader, Records::Values(values)));
    }

    // Whether a record is of a format that has one on each line.
    let is_line = |record: &Members| {
        formats.0.iter().any(|it| !it.is_trajectory() && (it.recognises)(record))
    };
    let first_line = decode(&head[..memchr(b'\n', &head).unwrap_or(head.len())]).text;
    let is_of_lines = json::record(&first_line).is_ok_and(|record| is_line(&record));
    let mut text: Text = Box::new(Cursor::new(head).chain(rest));
    let mut damage = None;
    if !is_of_lines {
        let mut rewindable = Rewindable { source: text, taken: Vec::new() };
        let (mut splitter, mut first) = (Splitter::default(), VecDeque::new());
        while first.len() < MOST_VALUES_TO_DETECT
            && !rewindable.is_full()
            && let Some(value) = splitter.next_value(&mut rewindable)?
        {
            let record = json::record(&value.text).unwrap_or_default();
            if is_line(&record) {
                break;
            }
            let format = formats.trajectory_of(&record);
            first.push_back(value);
            if let Some(format) = format {
                let values = Values { ahead: first, splitter, rest: rewindable.source };
                return Ok((format, (format.reader)(path), Records::Values(values)));
            }
        }
        let warning = first.front().and_then(|value| value.warnings.first());
        damage =
            warning.filter(|_| opens_like_trajectory(&rewindable.taken)).map(ToString::to_string);
        text = Box::new(Cursor::new(rewindable.taken).chain(rewindable.source));
    }
    let mut lines = Lines::new(text);
    match (read_until_known(formats, &mut lines, path, bytes_read, builder), damage) {
        (Err(OpenError::UnknownFormat(_)), Some(damage)) => Err(OpenError::Damaged(damage)),
        (known, _) => known.map(|(format, reader)| (format, reader, Records::Lines(lines))),
    }
}

fn opens_like_trajectory(text: &[u8]) -> bool {
    let head = text[..text.len().min(HEAD_BYTES as usize)].trim_ascii_start();
    let inner = head.strip_prefix(b"[").unwrap_or(head).trim_ascii_start();
    inner.starts_with(b"{")
        && TELLING_KEYS.iter().any(|key| memmem::find(head, key.as_bytes()).is_some())
}

/// If the file is one JSON document of this format: its text up to the bracket that opens its list
/// of records, closed to make an object, and how many bytes of the file that covers.
fn as_document(format: Format, head: &[u8]) -> Option<(Format, String, usize)> {
    let key = format!("\"{}\"", format.layout()?.document_list?);
    let after_key = &head[memmem::find(head, key.as_bytes())? + key.len()..];
    let value = after_key.trim_ascii_start().strip_prefix(b":")?.trim_ascii_start();
    let length = head.len() - value.strip_prefix(b"[")?.len();
    let header = decode(head[..length].trim_ascii_start()).text.into_owned() + "]}";
    (format.recognises)(&json::record(&header).ok()?).then_some((format, header, length))
}

/// Reads lines up to and including the first that tells the format.
fn read_until_known(
    formats: Formats,
    lines: &mut Lines<Text>,
    path: Option<&Path>,
    bytes_read: &Count,
    builder: &mut EventBuilder,
) -> Result<(Format, Box<dyn Reader>), OpenError> {
    let mut failure = OpenError::Empty;
    for _ in 0..MOST_LINES_TO_DETECT {
        let Some(line) = lines.next_line()? else { break };
        let mut known = None;
        read_line(&line, builder, |text, builder| {
            let record: Members = json::record(text)?;
            match formats.0.iter().find(|format| (format.recognises)(&record)) {
                Some(&format) => {
                    known.insert((format, (format.reader)(path))).1.read(text, builder)
                }
                None => Ok(()),
            }
        });
        if let Some(known) = known {
            return Ok(known);
        }
        if matches!(failure, OpenError::Empty) {
            let names = Vec::from_iter(formats.0.iter().map(|format| format.name)).join(", ");
            failure =
                mistyped_event(&line).map_or(OpenError::UnknownFormat(names), OpenError::Damaged);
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
struct Rewindable {
    source: Text,
    taken: Vec<u8>,
}

impl Rewindable {
    fn is_full(&self) -> bool {
        self.taken.len() as u64 >= MOST_BYTES_TO_DETECT
    }
}

impl Read for Rewindable {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(buffer)?;
        self.consume(length);
        Ok(length)
    }
}

impl BufRead for Rewindable {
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
