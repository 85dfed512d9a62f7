//! The lines of a text, each with what its start marks it as.

use std::ops::Range;

use crate::kind::Kind;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role<'a> {
    /// Empty, or `---`.
    Blank,
    Fence,
    Hint(&'a str),
    Triplet(&'a str),
    Cite(&'a str),
    /// Starts with a TYPE tag.
    Typed,
    Unmarked,
}

impl Role<'_> {
    pub(crate) fn of(line: &str) -> Role<'_> {
        let line = line.trim();
        match bracket(line) {
            Some(("ε" | "e", rest)) => Role::Hint(rest),
            Some(("TRIPLET", rest)) => Role::Triplet(rest),
            Some(("CITE", rest)) => Role::Cite(rest),
            Some((tag, _)) if Kind::from_tag(tag).is_some() => Role::Typed,
            _ if line.is_empty() || line == "---" => Role::Blank,
            _ if is_fence(line) => Role::Fence,
            _ => Role::Unmarked,
        }
    }

    pub(crate) fn is_dropped(self) -> bool {
        matches!(self, Role::Blank | Role::Fence)
    }
}

fn is_fence(line: &str) -> bool {
    // Compilers underline with tildes and carets, which is no fence.
    line.starts_with("```") && !line.trim_start_matches('`').contains('`')
        || line.starts_with("~~~")
            && line.trim_start_matches('~').trim_start().chars().all(char::is_alphanumeric)
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Line<'a> {
    /// The offset of `indented` in the whole text.
    pub(crate) start: usize,
    /// The line without the white space at its end.
    pub(crate) indented: &'a str,
    pub(crate) role: Role<'a>,
}

impl<'a> Line<'a> {
    pub(crate) fn text(&self) -> &'a str {
        self.indented.trim_start()
    }

    pub(crate) fn indent(&self) -> usize {
        self.indented.len() - self.text().len()
    }

    /// Where [`Line::text`] is in the whole text.
    pub(crate) fn span(&self) -> Range<usize> {
        let end = self.start + self.indented.len();
        end - self.text().len()..end
    }
}

pub(crate) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let unmarked = text.trim_start_matches('\u{feff}');
    let mut next = text.len() - unmarked.len();
    unmarked.split_inclusive('\n').map(move |line| {
        let start = next;
        next += line.len();
        Line { start, indented: line.trim_end(), role: Role::of(line) }
    })
}

/// The word between the brackets that start `text`, and what follows them.
pub(crate) fn bracket(text: &str) -> Option<(&str, &str)> {
    let inner = text.strip_prefix('[')?;
    let end = inner.find(|c: char| c.is_whitespace() || matches!(c, '[' | ']'))?;
    let rest = inner[end..].strip_prefix(']')?;
    (end > 0).then(|| (&inner[..end], rest.trim_start()))
}

/// The first word of `text`, and what follows it.
pub(crate) fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace)
        .map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

/// What precedes the last word of `text`, and that word.
pub(crate) fn last_word(text: &str) -> (&str, &str) {
    text.rsplit_once(char::is_whitespace).map_or(("", text), |(rest, word)| (rest.trim_end(), word))
}

/// `text` on one line: a line break with the white space around it, or a control character, becomes
/// one space.
pub(crate) fn flattened(text: &str) -> String {
    let breaks = |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}');
    let pieces = text.split(breaks).map(str::trim).filter(|piece| !piece.is_empty());
    pieces.collect::<Vec<_>>().join(" ")
}
