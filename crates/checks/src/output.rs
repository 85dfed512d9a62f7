//! Brings a program's output into the shape that patterns are matched against.

use std::borrow::Cow;

use sakshi_text::{head, tail};

/// Of a longer output only the two ends are read, so it cannot show a pass by itself.
pub const LONGEST_OUTPUT: usize = 4 << 20;
/// Compilers lead with their errors and runners end with their summary.
const HEAD_BYTES: usize = 64 << 10;
const TAIL_BYTES: usize = 256 << 10;

/// The output without colour codes and carriage returns, and without the middle of a flood.
pub fn readable(output: &str) -> Cow<'_, str> {
    let mut text = Cow::from(output);
    if output.len() > LONGEST_OUTPUT {
        let head = head(output, HEAD_BYTES).rsplit_once('\n').map_or("", |(lines, _)| lines);
        let tail = tail(output, TAIL_BYTES).split_once('\n').map_or("", |(_, lines)| lines);
        text = format!("{head}\n{tail}").into();
    }
    if memchr::memchr2(b'\x1b', b'\r', text.as_bytes()).is_none() {
        return text;
    }
    let mut pieces = text.split('\x1b');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    plain.extend(pieces.map(after_escape));
    plain.replace("\r\n", "\n").replace('\r', "\n").into()
}

fn after_escape(piece: &str) -> &str {
    let Some(code) = piece.strip_prefix(['[', '(']) else { return piece };
    // A code that was cut short ends with its numbers, and not at the next letter of the output.
    let last = code.trim_start_matches(|c| matches!(c, '0'..='?'));
    last.strip_prefix(|c: char| c.is_ascii_alphabetic()).unwrap_or(last)
}

/// A line without its indentation and the rule of `=` that some runners draw around it.
pub(crate) fn bare(line: &str) -> &str {
    line.trim_matches(|c: char| c == '=' || c.is_ascii_whitespace())
}

/// Each line that holds `needle`, with the offset of its end. An empty needle is in every line.
pub(crate) fn lines_with<'a, 'n>(
    text: &'a str,
    needle: &'n str,
) -> impl Iterator<Item = (usize, &'a str)> + use<'a, 'n> {
    // Building a finder takes longer than one search of a usual output.
    let finder = text.contains(needle).then(|| memchr::memmem::Finder::new(needle));
    let bytes = text.as_bytes();
    let mut from = 0;
    std::iter::from_fn(move || {
        let hit = from + finder.as_ref()?.find(bytes.get(from..)?)?;
        let start = memchr::memrchr(b'\n', &bytes[..hit]).map_or(0, |at| at + 1);
        let end = memchr::memchr(b'\n', &bytes[hit..]).map_or(bytes.len(), |at| hit + at);
        from = end + 1;
        Some((end, text.get(start..end)?))
    })
}

/// Where the last so many lines begin.
pub(crate) fn start_of_last(text: &str, lines: usize) -> usize {
    let mut breaks = memchr::memrchr_iter(b'\n', text.as_bytes());
    breaks.nth(lines.saturating_sub(1)).map_or(0, |at| at + 1)
}
