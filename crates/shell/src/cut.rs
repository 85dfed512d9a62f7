//! The mark that stands for the middle of a text that is too long to be read whole.

use sakshi_text::{head, tail};

const PLAIN_MARK: &str = " bytes cut ...]";
const ENDING_MARK: &str = " bytes cut, with the end of a here-document ...]";
const MOST_DELIMITERS: usize = 16;
/// A delimiter may lie across the edge of a cut.
const LONGEST_DELIMITER: usize = 256;

/// `text` with a mark in the place of the bytes `from..to`. The mark tells whether a here-document
/// may end among them, since commands could follow it there. The text may be a JSON string's.
pub fn cut_out(text: &str, from: usize, to: usize) -> String {
    let (start, end) = (head(text, from), tail(text, text.len().saturating_sub(to)));
    let middle = tail(head(text, to + LONGEST_DELIMITER), to - from + 2 * LONGEST_DELIMITER);
    let mut names = Vec::new();
    for name in start.split("<<").skip(1).map(delimiter) {
        if names.len() <= MOST_DELIMITERS && !names.contains(&name) {
            names.push(name);
        }
    }
    let may_end = names.len() > MOST_DELIMITERS || names.iter().any(|it| has_line(middle, it));
    let mark = if may_end { ENDING_MARK } else { PLAIN_MARK };
    format!("{start} [... {}{mark} {end}", to - from)
}

/// The start of the word after `<<`, less its quotes.
fn delimiter(rest: &str) -> &str {
    let word = rest.trim_start_matches(['-', ' ', '\t', '\\', '\'', '"']);
    let word = head(word, LONGEST_DELIMITER);
    word.split(|c: char| c.is_whitespace() || "\\'\";&|<>()".contains(c)).next().unwrap_or(word)
}

fn has_line(text: &str, word: &str) -> bool {
    let is_alone = |at: usize| {
        let before = tail(&text[..at], LONGEST_DELIMITER).trim_end_matches([' ', '\t']);
        (before.is_empty() || ["\n", "\\n", "\\t"].iter().any(|it| before.ends_with(it)))
            && !text[at + word.len()..].starts_with(char::is_alphanumeric)
    };
    !word.is_empty() && memchr::memmem::find_iter(text.as_bytes(), word).any(is_alone)
}

/// Whether a command line has lost text anywhere but inside one of these here-documents.
pub fn hides_commands<'a>(line: &str, documents: impl Iterator<Item = &'a str>) -> bool {
    // No text that was cut is shorter, and a short one may well quote a mark.
    const SHORTEST_CUT: usize = 64 << 10;
    let marks = |text: &str| text.matches(PLAIN_MARK).count();
    line.len() >= SHORTEST_CUT
        && (line.contains(ENDING_MARK) || marks(line) > documents.map(marks).sum())
}
