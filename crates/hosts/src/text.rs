//! Text as editors and shells really save it: with a byte-order mark, in UTF-16, with CRLF.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

/// The longest line that is kept in memory. Pasted images make lines of a few megabytes.
pub const LONGEST_LINE: usize = 24 << 20;
/// How far the end of one line or record is looked for. A device or a broken pipeline has none.
pub(crate) const LONGEST_SKIP: u64 = 1 << 30;

pub(crate) fn endless() -> io::Error {
    io::Error::other(format!("a line or record does not end within {} GiB", LONGEST_SKIP >> 30))
}

/// Turns UTF-16 with a byte-order mark into UTF-8, and drops the mark of either.
pub fn decode<R: Read>(source: R) -> impl BufRead {
    let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source);
    // Small, since every file of a folder is opened once only to see what it is.
    BufReader::with_capacity(16 << 10, decoded)
}

/// One line that is not blank.
#[derive(Debug)]
pub struct Line<'a> {
    /// Its place in the file, from 1.
    pub number: u64,
    /// Its text without surrounding space, or `None` if it is longer than [`LONGEST_LINE`]. It is
    /// owned only if bytes had to be replaced.
    pub text: Option<Cow<'a, str>>,
    /// Whether a line break ended it. The last line of a file that is being written has none.
    pub complete: bool,
}

/// Reads lines into one reused buffer.
#[derive(Debug)]
pub struct Lines<R> {
    source: R,
    buffer: Vec<u8>,
    number: u64,
    is_in_long_line: bool,
}

impl<R: BufRead> Lines<R> {
    /// Starts at line 1 of text that [`decode`] has opened.
    pub fn new(source: R) -> Self {
        Self { source, buffer: Vec::new(), number: 0, is_in_long_line: false }
    }

    /// The next line that is not blank. Bytes that are not UTF-8 become U+FFFD.
    pub fn next_line(&mut self) -> io::Result<Option<Line<'_>>> {
        if std::mem::take(&mut self.is_in_long_line) {
            let mut rest = self.source.by_ref().take(LONGEST_SKIP - LONGEST_LINE as u64);
            rest.skip_until(b'\n')?;
            if rest.limit() == 0 {
                return Err(endless());
            }
        }
        loop {
            self.buffer.clear();
            let mut bounded = self.source.by_ref().take(LONGEST_LINE as u64 + 1);
            if bounded.read_until(b'\n', &mut self.buffer)? == 0 {
                return Ok(None);
            }
            self.number += 1;
            let complete = self.buffer.ends_with(b"\n");
            if !complete && self.buffer.len() > LONGEST_LINE {
                self.is_in_long_line = true;
                return Ok(Some(Line { number: self.number, text: None, complete: true }));
            }
            if !content(&self.buffer).is_empty() {
                let bytes = content(&self.buffer);
                // The strict check is several times faster than the lossy one on valid text.
                let text = str::from_utf8(bytes)
                    .map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed);
                return Ok(Some(Line { number: self.number, text: Some(text), complete }));
            }
        }
    }
}

/// Files joined with `cat` have a byte-order mark in the middle, and `copy` ends them with Ctrl-Z.
fn content(line: &[u8]) -> &[u8] {
    let line = line.strip_suffix(b"\x1a").unwrap_or(line);
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii()
}
