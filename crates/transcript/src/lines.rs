//! A stream of text as lines of bounded length.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read};

use sakshi_text::decoding_reader;

/// The longest line that is kept in memory. Pasted images make lines of a few megabytes.
pub const LONGEST_LINE: usize = 24 << 20;
/// How far the end of one line or record is looked for. A device or a broken pipeline has none.
pub(crate) const LONGEST_SKIP: u64 = 1 << 30;

pub(crate) fn endless() -> io::Error {
    io::Error::other(format!("a line or record does not end within {} GiB", LONGEST_SKIP >> 30))
}

/// The stream as UTF-8, ready to be cut into lines.
pub fn buffered_text<R: Read>(source: R) -> impl BufRead {
    // Small, since most files of a folder are opened only to see what they are.
    BufReader::with_capacity(16 << 10, decoding_reader(source))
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
    /// Starts at line 1 of text that [`buffered_text`] has opened.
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
            if !is_blank(self.buffer.trim_ascii()) {
                let text = sakshi_text::decode(self.buffer.trim_ascii()).text;
                return Ok(Some(Line { number: self.number, text: Some(text), complete }));
            }
        }
    }
}

/// In files that were joined with `cat`, a line may hold nothing but a byte-order mark.
fn is_blank(line: &[u8]) -> bool {
    line.len() <= 3 && sakshi_text::decode(line).text.is_empty()
}
