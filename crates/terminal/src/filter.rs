//! The last step of all output, after which nothing can steer a terminal.

use std::io::{self, Write};

use sakshi_text::steers;

/// All that the styles of this program come to: plain, bold, dim, underlined, and the first colours.
const OWN_STYLES: [&str; 10] = ["0", "1", "2", "4", "31", "32", "33", "34", "35", "36"];
const BUFFERED: usize = 8 << 10;

/// Buffers text, and replaces all that [`steers`] but line ends, tabs and our own styles.
pub(crate) struct SafeWriter<W: Write> {
    out: W,
    pending: Vec<u8>,
}

impl<W: Write> SafeWriter<W> {
    pub(crate) fn new(out: W) -> Self {
        Self { out, pending: Vec::new() }
    }

    fn pass_on(&mut self, length: usize) -> io::Result<()> {
        let text = filtered(&sakshi_text::decode(&self.pending[..length]).text);
        self.pending.drain(..length);
        self.out.write_all(text.as_bytes())
    }
}

impl<W: Write> Write for SafeWriter<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.pending.extend_from_slice(bytes);
        // Only a line's end is sure not to lie inside a character or a style.
        if self.pending.len() > BUFFERED && bytes.ends_with(b"\n") {
            self.pass_on(self.pending.len())?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.pass_on(self.pending.len())?;
        self.out.flush()
    }
}

impl<W: Write> Drop for SafeWriter<W> {
    fn drop(&mut self) {
        // What was printed before an error still belongs on the screen.
        let _ = self.flush();
    }
}

fn filtered(text: &str) -> String {
    let begins_own_style = |rest: &str| {
        let code = rest.strip_prefix("\x1b[").unwrap_or_default();
        OWN_STYLES.iter().any(|own| code.strip_prefix(own).is_some_and(|it| it.starts_with('m')))
    };
    let keep = |(at, c): (usize, char)| {
        let stays = !steers(c) || matches!(c, '\n' | '\t') || begins_own_style(&text[at..]);
        if stays { c } else { char::REPLACEMENT_CHARACTER }
    };
    text.char_indices().map(keep).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_our_own_styles_pass_however_the_bytes_are_split() {
        let mut shown = Vec::new();
        let mut out = SafeWriter::new(&mut shown);
        for byte in "\x1b[1mé\x1b[0m\t\x1b[8m\x1b[1;8m\x1b]0;\x07\r\u{9b}\u{202e}\n\x1b".bytes() {
            out.write_all(&[byte]).unwrap();
        }
        drop(out);
        assert_eq!(String::from_utf8(shown).unwrap(), "\x1b[1mé\x1b[0m\t�[8m�[1;8m�]0;����\n�");
    }
}
