//! Source text as lines of code and comments, for others to search.

use crate::language;
use crate::lines::Lines;

/// One line of a source file.
#[derive(Debug)]
pub struct SourceLine<'a> {
    pub text: &'a str,
    /// Its code, with a space only between two words. Every string stands between double quotes,
    /// and holds none.
    pub code: Vec<u8>,
    pub comment: &'a str,
}

/// The lines of a file. A language that is not known is taken to have the comments of C.
pub fn source_lines<'a>(path: &str, text: &'a str) -> Vec<SourceLine<'a>> {
    let lines = Lines::of(text, language::of(path).unwrap_or(&language::PLAIN));
    let line = |(at, line): (usize, &crate::lines::Line<'a>)| SourceLine {
        text: line.text,
        code: lines.code(at).to_vec(),
        comment: line.comment,
    };
    lines.all.iter().enumerate().map(line).collect()
}
