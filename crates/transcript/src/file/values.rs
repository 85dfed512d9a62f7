//! JSON values one after another, each read whole but for the bulk that no reader needs.
//!
//! A JSON parser would hold all of a value, and lose all of it to one fault. This only finds where
//! each value ends. It keeps the line breaks, so that a fault's line is that of the file.

use std::cmp::Ordering;
use std::io::{self, BufRead};

use memchr::memchr3;

use super::repair;
use crate::builder::{EventBuilder, Warning};
use crate::format::{BARE_LIST, Reader};

/// What is kept of one value. The rest of it is skipped.
const LONGEST_VALUE: usize = 64 << 20;
/// A longer string keeps [`STRING_EDGE`] bytes of each end.
const LONGEST_STRING: usize = 4 << 20;
const STRING_EDGE: usize = 1 << 20;
/// Keys of lists and objects that are left out wherever they are.
const BULK: [&[u8]; 6] = [
    b"\"fncall_messages\":",
    b"_token_ids\":",
    b"\"logprobs\":",
    b"\"dom_object\":",
    b"\"axtree_object\":",
    b"\"extra_element_properties\":",
];
/// A trajectory's steps may each repeat the whole history so far under one of these.
const BULK_OF_STEP: [&[u8]; 2] = [b"\"query\":", b"\"messages\":"];
const STEP_DEPTH: usize = 3;

#[derive(Debug)]
pub(super) struct Value {
    /// A JSON object, or nothing if none could be saved.
    pub(super) text: String,
    pub(super) line: u64,
    pub(super) warnings: Vec<Warning>,
}

impl Value {
    /// Passes on its warnings, and then what could be saved of it.
    pub(super) fn read_by(
        &mut self,
        reader: &mut dyn Reader,
        builder: &mut EventBuilder,
    ) -> Result<(), String> {
        for warning in self.warnings.drain(..) {
            builder.line = warning.line;
            builder.warn(warning.cause);
        }
        builder.line = self.line;
        if self.text.is_empty() { Ok(()) } else { reader.read(&self.text, builder) }
    }
}

/// Where in the file the values are.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Position {
    #[default]
    TopLevel,
    /// They are the items of a list in a document.
    InList,
    /// The document's end, which should be a closing brace, has yet to come.
    AfterList,
    Done,
}

/// Why the scan of a value stopped.
#[derive(Debug, Clone, Copy, PartialEq)]
enum End {
    Whole,
    Unclosed,
    TooLong,
    /// The line holds something else than an object or a list.
    Stray,
}

/// Splits text into values. The text is handed in with each call.
#[derive(Debug, Default)]
pub(super) struct Splitter {
    kept: Vec<u8>,
    breaks: u64,
    first_line: u64,
    depth: usize,
    /// Where in `kept` the open string starts.
    string: Option<usize>,
    escaped: bool,
    /// The depth of the bulk that is being left out. At 0, the value is too long.
    skipping: Option<usize>,
    /// `depth` and `skipping` at the start of the line.
    before_line: (usize, Option<usize>),
    in_stray_line: bool,
    position: Position,
    /// The width of the space that opens this line, while nothing else has been on it.
    indent: Option<usize>,
    /// The indent at which values start.
    margin: usize,
    /// The last byte that was not space.
    last: u8,
    /// The last whole value was on one line, so the next is taken to be.
    is_one_a_line: bool,
}

impl Splitter {
    /// For the rest of a document after the bracket that opens a list, which follows `breaks` lines.
    pub(super) fn in_list(breaks: u64) -> Self {
        Self { breaks, position: Position::InList, ..Self::default() }
    }

    pub(super) fn next_value(&mut self, source: &mut dyn BufRead) -> io::Result<Option<Value>> {
        loop {
            let bytes = source.fill_buf()?;
            if bytes.is_empty() {
                let is_cut = self.position == Position::InList
                    || self.position == Position::AfterList && self.last != b'}';
                let end = self.close(End::Unclosed).or(is_cut.then_some(End::Unclosed));
                let value = end.map(|end| self.take(end));
                self.position = Position::Done;
                return Ok(value);
            }
            let (used, end) = self.scan(bytes);
            source.consume(used);
            if let Some(end) = end {
                return Ok(Some(self.take(end)));
            }
        }
    }

    /// The last line that was read.
    pub(super) fn line(&self) -> u64 {
        self.breaks + u64::from(self.indent != Some(0))
    }

    /// Makes the value valid or empty, with a warning. Returns whether it was broken.
    pub(super) fn repair(&self, value: &mut Value) -> bool {
        let unit = if self.position == Position::TopLevel { "run" } else { "record" };
        let Some((broken, cause)) = repair::make_valid(&mut value.text, unit) else { return false };
        value.warnings.insert(0, Warning { line: value.line + broken, cause });
        true
    }

    fn scan(&mut self, bytes: &[u8]) -> (usize, Option<End>) {
        let mut used = 0;
        while used < bytes.len() {
            if self.string.is_some() && !self.escaped {
                let rest = &bytes[used..];
                let plain = memchr3(b'"', b'\\', b'\n', rest).unwrap_or(rest.len());
                self.keep(&rest[..plain]);
                self.shorten_string();
                used += plain;
            }
            let Some(&byte) = bytes.get(used) else { break };
            let is_at_margin = self.indent == Some(self.margin);
            let may_be_inner = self.margin == 0 && b",:[".contains(&self.last);
            if byte == b'{' && is_at_margin && self.depth > 0 && !may_be_inner {
                return (used, self.close(End::Unclosed));
            }
            used += 1;
            if let Some(end) = self.step(byte) {
                return (used, Some(end));
            }
            if self.kept.len() > LONGEST_VALUE {
                self.skipping = Some(0);
                return (used, Some(End::TooLong));
            }
        }
        (used, None)
    }

    fn step(&mut self, byte: u8) -> Option<End> {
        let was_escaped = std::mem::take(&mut self.escaped);
        let indent = self.indent.take();
        // Where values are indented, that tells their ends better than brackets, which may be lost.
        let from_margin = indent.filter(|_| self.margin > 0).map(|width| width.cmp(&self.margin));
        match byte {
            b'\n' => return self.break_line(),
            _ if self.in_stray_line && !byte.is_ascii_whitespace() => self.last = byte,
            _ if self.in_stray_line => {}
            _ if self.string.is_some() => {
                self.keep(&[byte]);
                self.escaped = byte == b'\\' && !was_escaped;
                self.string = self.string.filter(|_| byte != b'"' || was_escaped);
            }
            b' ' | b'\t' => self.indent = indent.map(|width| width + 1),
            b'\r' => {}
            // Files joined with `cat` have a byte-order mark in the middle.
            0xef | 0xbb | 0xbf if self.depth == 0 => {}
            _ if self.depth == 0 && self.position != Position::TopLevel => {
                return self.step_between_items(byte, indent);
            }
            b'{' | b'[' => self.open(byte),
            _ if self.depth == 0 => return self.skip_line(),
            b'}' | b']' if from_margin.map_or(self.depth == 1, Ordering::is_le) => {
                self.punctuate(byte);
                self.is_one_a_line =
                    self.position == Position::TopLevel && self.first_line == self.breaks + 1;
                return self.close(End::Whole);
            }
            b'}' | b']' => {
                self.skipping.take_if(|depth| *depth == self.depth);
                self.depth = (self.depth - 1).max(1);
                self.punctuate(byte);
            }
            _ => {
                self.punctuate(byte);
                self.string = (byte == b'"').then_some(self.kept.len());
            }
        }
        None
    }

    /// Items are read after the list's closing bracket too, since damage can put one anywhere.
    fn step_between_items(&mut self, byte: u8, indent: Option<usize>) -> Option<End> {
        match byte {
            b'{' => {
                if self.first_line == 0 {
                    self.margin = indent.unwrap_or(0);
                }
                self.position = Position::InList;
                self.open(byte);
            }
            b',' => {}
            _ if byte == b']' || self.position == Position::AfterList => {
                (self.position, self.in_stray_line, self.last) = (Position::AfterList, true, byte);
            }
            _ => return self.skip_line(),
        }
        None
    }

    fn skip_line(&mut self) -> Option<End> {
        (self.in_stray_line, self.first_line) = (true, self.breaks + 1);
        Some(End::Stray)
    }

    /// No string spans lines, so a lost quote does harm only to its own line.
    fn break_line(&mut self) -> Option<End> {
        if self.string.take().is_some() && self.before_line.0 > 0 && self.skipping != Some(0) {
            (self.depth, self.skipping) = self.before_line;
        }
        (self.breaks, self.in_stray_line, self.indent) = (self.breaks + 1, false, Some(0));
        if self.is_one_a_line && !b"{[".contains(&self.last) {
            return self.close(End::Unclosed);
        }
        if self.depth > 0 && self.skipping != Some(0) {
            self.replace_non_finite();
            self.kept.push(b'\n');
            self.is_one_a_line = false;
        }
        self.before_line = (self.depth, self.skipping);
        None
    }

    fn open(&mut self, bracket: u8) {
        if self.depth == 0 {
            self.first_line = self.breaks + 1;
        }
        let is_under = |keys: &[&[u8]]| keys.iter().any(|key| self.kept.ends_with(key));
        let is_bulk = is_under(&BULK) || self.depth == STEP_DEPTH && is_under(&BULK_OF_STEP);
        self.punctuate(bracket);
        self.depth += 1;
        self.skipping = self.skipping.or(is_bulk.then_some(self.depth));
    }

    /// Ends the value. There is nothing to hand on if none is open, or if it was too long.
    fn close(&mut self, end: End) -> Option<End> {
        (self.string, self.before_line) = (None, (0, None));
        let was_open = std::mem::take(&mut self.depth) > 0;
        (self.skipping.take() != Some(0) && was_open).then_some(end)
    }

    fn punctuate(&mut self, byte: u8) {
        if b",}]".contains(&byte) {
            self.replace_non_finite();
        }
        // A comma after the last item leaves no doubt about what is meant.
        if self.last == b',' && b"}]".contains(&byte) && self.skipping.is_none() {
            let comma = self.kept.trim_ascii_end().strip_suffix(b",").map(<[u8]>::len);
            comma.into_iter().for_each(|at| self.kept[at] = b' ');
        }
        self.keep(&[byte]);
        self.last = byte;
    }

    /// Python writes these into its JSON.
    fn replace_non_finite(&mut self) {
        let words: [&[u8]; 3] = [b"NaN", b"-Infinity", b"Infinity"];
        if let Some(before) = words.iter().find_map(|word| self.kept.strip_suffix(*word)) {
            self.kept.truncate(before.len());
            self.kept.extend_from_slice(b"null");
        }
    }

    fn keep(&mut self, bytes: &[u8]) {
        if self.skipping.is_none() {
            self.kept.extend_from_slice(bytes);
        }
    }

    fn shorten_string(&mut self) {
        let Some(start) = self.string else { return };
        let length = self.kept.len().saturating_sub(start);
        if length > LONGEST_STRING && self.skipping.is_none() {
            let from = repair::after_escapes(&self.kept, start, start + STRING_EDGE);
            let to = repair::after_escapes(&self.kept, from, self.kept.len() - STRING_EDGE);
            self.kept.drain(from..to);
        }
    }

    fn take(&mut self, end: End) -> Value {
        let mut text = sakshi_text::decode(&self.kept).text.into_owned();
        self.kept.clear();
        self.kept.shrink_to(STRING_EDGE);
        let line = self.first_line;
        let mut warnings = Vec::new();
        let mut warn = |line, cause: String| warnings.push(Warning { line, cause });
        match end {
            End::Whole => {}
            End::Stray => warn(line, "not a JSON object".to_owned()),
            End::Unclosed => warn(self.line(), "the JSON document is cut short here".to_owned()),
            End::TooLong => warn(
                self.line(),
                format!("skipped the rest of a run of more than {} MiB", LONGEST_VALUE >> 20),
            ),
        }
        if end != End::Whole {
            repair::close(&mut text);
        }
        let mut value = Value { text, line, warnings };
        // A document has many items, which are parsed a second time only if their reader fails.
        if self.position == Position::TopLevel || end != End::Whole {
            self.repair(&mut value);
        }
        if value.text.starts_with('[') {
            value.text.insert_str(0, &format!("{{\"{BARE_LIST}\":"));
            value.text.push('}');
        }
        value
    }
}
