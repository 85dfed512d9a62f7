//! Cuts source text into lines, and each line into its code and its comment.

use std::cell::OnceCell;
use std::ops::Range;

use crate::Key;
use crate::language::Language;
use crate::pattern::{Shape, Words, is_word};

#[derive(Debug)]
pub(crate) struct Line<'a> {
    pub(crate) text: &'a str,
    pub(crate) comment: &'a str,
    pub(crate) indent: usize,
    /// It begins inside a string or a comment.
    pub(crate) is_inner: bool,
    /// The same for lines of code that differ only in their spacing and quotes.
    pub(crate) key: Key,
    shape: Range<usize>,
    words: OnceCell<Words>,
}

#[derive(Debug, Default)]
pub(crate) struct Lines<'a> {
    pub(crate) all: Vec<Line<'a>>,
    shapes: Vec<u8>,
}

/// What is still open at the end of a line.
#[derive(Clone, Copy)]
enum Open<'a> {
    Nothing,
    Comment { until: &'a [u8] },
    Text { until: &'a [u8], has_escapes: bool },
}

/// A byte of a string as it stands in a shape.
pub(crate) fn in_string(byte: u8) -> u8 {
    if is_word(byte) { byte } else { byte | 0x80 }
}

impl<'a> Lines<'a> {
    pub(crate) fn of(text: &'a str, language: &Language) -> Self {
        let mut lines = Self {
            all: Vec::with_capacity(text.len() / 24),
            shapes: Vec::with_capacity(text.len()),
        };
        let mut open = Open::Nothing;
        for text in text.trim_start_matches('\u{feff}').lines() {
            let (start, bare) = (lines.shapes.len(), text.trim_ascii_start());
            let is_inner = !matches!(open, Open::Nothing);
            let comment = read(bare, language, &mut open, &mut lines.shapes);
            let shape = start..lines.shapes.len();
            let solid = &lines.shapes[shape.clone()];
            let solid = solid.strip_suffix(b";").or(solid.strip_suffix(b",")).unwrap_or(solid);
            let (indent, key) = (text.len() - bare.len(), Key::of(solid));
            lines.all.push(Line {
                text: bare.trim_ascii_end(),
                comment,
                indent,
                is_inner,
                key,
                shape,
                words: OnceCell::new(),
            });
        }
        lines
    }

    pub(crate) fn code(&self, line: usize) -> &[u8] {
        self.all.get(line).map_or(&[], |it| &self.shapes[it.shape.clone()])
    }

    pub(crate) fn shape(&self, line: usize) -> Shape<'_> {
        let code = self.code(line);
        let words = self.all.get(line).map(|it| *it.words.get_or_init(|| Shape::of(code).words));
        Shape { bytes: code, words: words.unwrap_or_default() }
    }

    /// The code of several lines as one.
    pub(crate) fn joined(&self, lines: Range<usize>) -> &[u8] {
        let ends = self.all.get(lines).and_then(|it| it.first().zip(it.last()));
        ends.map_or(&[], |(first, last)| &self.shapes[first.shape.start..last.shape.end])
    }

    /// The next line that has code.
    pub(crate) fn after(&self, line: usize) -> Option<usize> {
        (line + 1..self.all.len()).find(|it| !self.code(*it).is_empty())
    }

    /// The nearest line above that is indented less, and so opens this one's block.
    pub(crate) fn opener(&self, line: usize) -> Option<usize> {
        let indent = self.all.get(line)?.indent;
        let opens =
            |it: &usize| !matches!(self.code(*it), b"" | b"{") && self.all[*it].indent < indent;
        (line.saturating_sub(200)..line).rfind(opens)
    }

    /// The lines of code below a line that are indented more.
    pub(crate) fn block(&self, line: usize) -> impl Iterator<Item = usize> + Clone {
        let below =
            (line + 1..self.all.len()).take(200).filter(|it| !matches!(self.code(*it), b"" | b"{"));
        below.take_while(move |it| {
            self.all[*it].is_inner || self.all[*it].indent > self.all[line].indent
        })
    }

    /// Where the statement ends that begins on a line: its brackets are closed, and no call is chained to it.
    pub(crate) fn statement(&self, line: usize) -> Range<usize> {
        let mut depth = 0;
        for at in (line..self.all.len()).take(80) {
            depth += nesting(self.code(at));
            let goes_on = self.code(at + 1).starts_with(b".")
                || self.code(at).ends_with(b"\\")
                || self.all.get(at + 1).is_some_and(|it| it.is_inner && it.comment.is_empty());
            if depth <= 0 && !goes_on {
                return line..at + 1;
            }
        }
        line..line + 1
    }
}

/// How many more brackets the code opens than it closes.
pub(crate) fn nesting(code: &[u8]) -> i32 {
    let step = |byte: &u8| match byte {
        b'(' | b'[' | b'{' => 1,
        b')' | b']' | b'}' => -1,
        _ => 0,
    };
    code.iter().map(step).sum()
}

/// Adds a line's shape, and returns its comment.
fn read<'a>(
    line: &'a str,
    language: &Language,
    open: &mut Open<'a>,
    shape: &mut Vec<u8>,
) -> &'a str {
    let (bytes, start) = (line.as_bytes(), shape.len());
    let (mut at, mut comment, mut is_spaced) = (0, "", false);
    while at < bytes.len() {
        let rest = &bytes[at..];
        match *open {
            Open::Comment { until } => {
                let end = memchr::memmem::find(rest, until).map(|it| at + it + until.len());
                comment = line.get(at..end.unwrap_or(line.len())).unwrap_or_default();
                *open = if end.is_some() { Open::Nothing } else { *open };
                at = end.unwrap_or(bytes.len());
            }
            Open::Text { until, has_escapes } => {
                shape.push(b'"');
                while at < bytes.len() && !(bytes[at] == until[0] && bytes[at..].starts_with(until))
                {
                    at += usize::from(has_escapes && bytes[at] == b'\\');
                    shape.extend(bytes.get(at).copied().map(in_string));
                    at += 1;
                }
                shape.push(b'"');
                *open = if at < bytes.len() { Open::Nothing } else { *open };
                at += until.len();
            }
            Open::Nothing if is_word(rest[0]) => {
                let length = rest.iter().position(|it| !is_word(*it)).unwrap_or(rest.len());
                if is_spaced && shape[start..].last().is_some_and(|it| is_word(*it)) {
                    shape.push(b' ');
                }
                shape.extend_from_slice(&rest[..length]);
                (at, is_spaced) = (at + length, false);
            }
            Open::Nothing => match rest {
                [b' ' | b'\t' | b'\r', ..] => (at, is_spaced) = (at + 1, true),
                // Outside a string, this is a part of a regular expression.
                [b'\\', b'"' | b'\'' | b'`' | b'/', ..] => at += 2,
                [b'#', b'[', ..] if language.has_slash_comments => at += push(shape, b'#'),
                [b'#', ..] if language.has_hash_comments => {
                    return line.get(at..).unwrap_or_default();
                }
                [b'/', b'/', ..] if language.has_slash_comments => {
                    return line.get(at..).unwrap_or_default();
                }
                [b'/', b'*', ..] if language.has_slash_comments => {
                    *open = Open::Comment { until: b"*/" }
                }
                [b'\'', _, after, ..]
                    if language.has_lone_quotes && rest[1] != b'\\' && *after != b'\'' =>
                {
                    at += push(shape, b'\'');
                }
                [b'"' | b'\'' | b'`', ..] => {
                    let length;
                    (*open, length) = opening(rest, &shape[start..], language);
                    at += length;
                }
                _ => at += push(shape, rest[0]),
            },
        }
    }
    if matches!(*open, Open::Text { until: [quote], .. } if !language.long_quotes.contains(quote)) {
        *open = Open::Nothing;
    }
    comment
}

fn push(shape: &mut Vec<u8>, byte: u8) -> usize {
    shape.push(byte);
    1
}

/// What a quote opens after the line's code so far, and how long the quote is.
fn opening<'a>(rest: &'a [u8], code: &[u8], language: &Language) -> (Open<'a>, usize) {
    match rest {
        [a, b, c, ..]
            if a == b && b == c && matches!(code, b"" | b"r") && !language.has_slash_comments =>
        {
            (Open::Comment { until: &rest[..3] }, 3)
        }
        [a, b, c, ..] if a == b && b == c && !language.has_lone_quotes => {
            (Open::Text { until: &rest[..3], has_escapes: true }, 3)
        }
        _ if code.ends_with(b"r##") => (Open::Text { until: b"\"##", has_escapes: false }, 1),
        _ if code.ends_with(b"r#") => (Open::Text { until: b"\"#", has_escapes: false }, 1),
        _ => {
            let is_raw = (language.has_lone_quotes && code.ends_with(b"r"))
                || (rest[0] == b'`' && language.attributes.is_empty());
            (Open::Text { until: &rest[..1], has_escapes: !is_raw }, 1)
        }
    }
}
