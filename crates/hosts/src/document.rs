//! A JSON document whose bulk is one list of objects, read an object at a time.
//!
//! A JSON parser would want the document whole and valid. This only finds where each object ends,
//! so memory stays flat, and damage costs no more than the object that it is in.

use std::io::{self, BufRead};

use memchr::{memchr_iter, memchr3, memmem};
use serde::de::IgnoredAny;

use crate::format::Reader;
use crate::ledger::Ledger;
use crate::text::LONGEST_LINE;

/// A document up to the bracket that opens its list.
#[derive(Debug)]
pub(crate) struct Opening {
    /// That text, closed to make a JSON object. It has not been checked.
    pub(crate) header: String,
    /// How many bytes of the file it covers.
    pub(crate) length: usize,
    lines: u64,
}

impl Opening {
    pub(crate) fn find(head: &[u8], list_key: &str) -> Option<Self> {
        let key = format!("\"{list_key}\"");
        let after_key = &head[memmem::find(head, key.as_bytes())? + key.len()..];
        let value = after_key.trim_ascii_start().strip_prefix(b":")?.trim_ascii_start();
        let length = head.len() - value.strip_prefix(b"[")?.len();
        let header = String::from_utf8_lossy(head[..length].trim_ascii_start()).into_owned() + "]}";
        Some(Self { header, length, lines: memchr_iter(b'\n', &head[..length]).count() as u64 })
    }
}

/// Where a scan of some bytes stopped.
enum Halt {
    ObjectEnded,
    ListEnded,
}

#[derive(Debug, Default)]
struct Scanner {
    line: u64,
    /// The width of the space that opens this line, while nothing else has been on it.
    indent: Option<usize>,
    /// The indent of the list's objects, if the document is pretty-printed.
    margin: Option<usize>,
    depth: usize,
    in_string: bool,
    escaped: bool,
    /// The object so far, and the line that it starts on.
    object: Vec<u8>,
    first_line: u64,
    /// The length of `object` after the last whole object of a list inside it.
    last_whole_item: Option<usize>,
}

impl Scanner {
    /// Scans until something ends or `bytes` do. Returns how many were used.
    fn scan(&mut self, bytes: &[u8]) -> (usize, Option<Halt>) {
        let mut used = 0;
        while used < bytes.len() {
            if self.in_string && !self.escaped {
                let rest = &bytes[used..];
                let plain = memchr3(b'"', b'\\', b'\n', rest).unwrap_or(rest.len());
                self.keep(&rest[..plain]);
                used += plain;
            }
            let Some(&byte) = bytes.get(used) else { break };
            if byte == b'{' && self.depth > 0 && self.is_at_margin() {
                // The next object begins, so this one has lost its end.
                self.depth = 0;
                return (used, Some(Halt::ObjectEnded));
            }
            used += 1;
            if let Some(halt) = self.step(byte) {
                return (used, Some(halt));
            }
        }
        (used, None)
    }

    fn step(&mut self, byte: u8) -> Option<Halt> {
        let (indent, at_margin) = (self.indent, self.is_at_margin());
        let was_escaped = std::mem::take(&mut self.escaped);
        self.indent = indent.filter(|_| matches!(byte, b' ' | b'\t')).map(|width| width + 1);
        self.keep(&[byte]);
        match byte {
            // No string spans lines, so a lost quote does harm only to its own line.
            b'\n' => (self.line, self.indent, self.in_string) = (self.line + 1, Some(0), false),
            _ if was_escaped => {}
            b'"' => self.in_string = !self.in_string,
            _ if self.in_string => self.escaped = byte == b'\\',
            b'{' if self.depth == 0 => self.begin_object(indent),
            b']' if self.depth == 0 => return Some(Halt::ListEnded),
            _ if self.depth == 0 => {}
            b'{' | b'[' => self.depth += 1,
            b'}' if at_margin || self.depth == 1 && self.may_end_here(indent) => {
                self.depth = 0;
                return Some(Halt::ObjectEnded);
            }
            b'}' | b']' => {
                self.depth = (self.depth - 1).max(1);
                if byte == b'}' && self.depth == 2 {
                    self.last_whole_item = Some(self.object.len());
                }
            }
            _ => {}
        }
        None
    }

    fn begin_object(&mut self, indent: Option<usize>) {
        if self.first_line == 0 {
            self.margin = indent.filter(|&width| width > 0);
        }
        (self.depth, self.first_line, self.last_whole_item) = (1, self.line, None);
        self.object.clear();
        self.object.push(b'{');
    }

    fn is_at_margin(&self) -> bool {
        self.margin.is_some() && self.indent == self.margin
    }

    /// A brace that opens a line further in than the margin closes something inside the object.
    fn may_end_here(&self, indent: Option<usize>) -> bool {
        self.margin.is_none() || indent <= self.margin
    }

    fn keep(&mut self, bytes: &[u8]) {
        if self.depth > 0 && self.object.len() <= LONGEST_LINE {
            self.object.extend_from_slice(bytes);
        }
    }
}

/// The rest of a document after its [`Opening`].
#[derive(Debug)]
pub(crate) struct Document<R> {
    source: R,
    scanner: Scanner,
}

impl<R: BufRead> Document<R> {
    pub(crate) fn new(source: R, opening: &Opening) -> Self {
        Self { source, scanner: Scanner { line: opening.lines + 1, ..Scanner::default() } }
    }

    /// Hands the next object to `reader`. Returns whether there may be another.
    pub(crate) fn read_next(
        &mut self,
        reader: &mut dyn Reader,
        ledger: &mut Ledger,
    ) -> io::Result<bool> {
        loop {
            let bytes = self.source.fill_buf()?;
            if bytes.is_empty() {
                self.read_cut_object(reader, ledger);
                self.warn_of_cut(ledger);
                return Ok(false);
            }
            let (used, halt) = self.scanner.scan(bytes);
            self.source.consume(used);
            match halt {
                None => {}
                Some(Halt::ObjectEnded) => {
                    self.read_object(reader, ledger);
                    return Ok(true);
                }
                Some(Halt::ListEnded) => {
                    if self.skip_to_last_byte()? != Some(b'}') {
                        self.warn_of_cut(ledger);
                    }
                    return Ok(false);
                }
            }
        }
    }

    fn read_object(&self, reader: &mut dyn Reader, ledger: &mut Ledger) {
        ledger.line = self.scanner.first_line;
        if self.scanner.object.len() > LONGEST_LINE {
            return ledger
                .warn(format!("skipped: a record longer than {} MiB", LONGEST_LINE >> 20));
        }
        let object = &self.scanner.object;
        let text =
            str::from_utf8(object).map_or_else(|_| String::from_utf8_lossy(object), Into::into);
        let Err(cause) = reader.read(&text, ledger) else { return };
        let broken = broken_line(&text);
        ledger.line += broken as u64;
        ledger.warn(cause);
        // A pretty-printed object is usually good again without its broken line.
        let others = text.split_inclusive('\n').enumerate().filter(|(index, _)| *index != broken);
        let _ = reader.read(&others.map(|(_, line)| line).collect::<String>(), ledger);
    }

    /// Reads the cut object up to the last whole item of its inner list, which holds its calls.
    fn read_cut_object(&mut self, reader: &mut dyn Reader, ledger: &mut Ledger) {
        let Scanner { depth: 1.., last_whole_item: Some(length), object, .. } = &mut self.scanner
        else {
            return;
        };
        object.truncate(*length);
        object.extend_from_slice(b"]}");
        // The cut gets its warning whether or not this much of the object can be read.
        let _ = reader.read(&String::from_utf8_lossy(object), ledger);
    }

    fn warn_of_cut(&self, ledger: &mut Ledger) {
        ledger.line = self.scanner.line - u64::from(self.scanner.indent == Some(0));
        ledger.warn("the file ends in the middle of its JSON document");
    }

    /// Reads to the end, and returns the last byte that is not space.
    fn skip_to_last_byte(&mut self) -> io::Result<Option<u8>> {
        let mut last = None;
        loop {
            let bytes = self.source.fill_buf()?;
            let Some(&end) = bytes.last() else { return Ok(last) };
            last = bytes.trim_ascii_end().last().copied().or(last);
            self.scanner.line += memchr_iter(b'\n', bytes).count() as u64;
            self.scanner.indent = (end == b'\n').then_some(0);
            let length = bytes.len();
            self.source.consume(length);
        }
    }
}

/// The line of `text`, from 0, on which it stops being JSON.
fn broken_line(text: &str) -> usize {
    // Column 0 means that the line break itself was at fault.
    serde_json::from_str::<IgnoredAny>(text)
        .err()
        .map_or(0, |error| error.line().saturating_sub(1 + usize::from(error.column() == 0)))
}
