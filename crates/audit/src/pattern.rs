//! Patterns over a line's shape. `^` is the line's start, `$` its end and `*` any text. A pattern
//! begins and ends at the edge of a word.

#[derive(Debug, Clone, Copy)]
pub(crate) struct Pattern {
    /// Without its `^` and `$`.
    text: &'static [u8],
    words: Words,
    is_at_start: bool,
    is_at_end: bool,
}

/// A set of words by their first letters, which rules most patterns out in one step.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Words(u128);

pub(crate) type Patterns = &'static [Pattern];

macro_rules! patterns {
    ($($text:literal),* $(,)?) => { &[$($crate::pattern::Pattern::new($text)),*] };
}
pub(crate) use patterns;

pub(crate) const fn is_word(byte: u8) -> bool {
    const TABLE: &[bool; 256] = &{
        let (mut table, mut byte) = ([true; 256], 0_u8);
        while byte < 0x80 {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
            byte += 1;
        }
        table
    };
    TABLE[byte as usize]
}

/// Where `part` stands in a line. A line is too short for a cleverer search to pay.
pub(crate) fn places(line: &[u8], part: &[u8]) -> impl Iterator<Item = usize> {
    let starts = 0..(line.len() + 1).saturating_sub(part.len());
    starts.filter(|at| {
        part.first().is_none_or(|first| line[*at] == *first && line[*at..].starts_with(part))
    })
}

impl Words {
    /// A word that touches a `*` may be part of a longer one, and counts only if its start is known.
    const fn of(text: &[u8], has_stars: bool) -> Self {
        let (mut bits, mut at) = (0, 0);
        while at < text.len() {
            let (start, mut hash) = (at, 0_u32);
            while at < text.len() && is_word(text[at]) {
                if at < start + 3 {
                    hash = hash * 31 + text[at] as u32;
                }
                at += 1;
            }
            let is_open = has_stars
                && ((start > 0 && text[start - 1] == b'*')
                    || (at < text.len() && text[at] == b'*' && at < start + 3));
            if at > start && !is_open {
                bits |= 1 << (hash.wrapping_mul(0x9E37_79B1) >> 25);
            }
            at += 1;
        }
        Self(bits)
    }
}

impl Pattern {
    pub(crate) const fn new(text: &'static str) -> Self {
        let (text, is_at_start) = match text.as_bytes() {
            [b'^', rest @ ..] => (rest, true),
            all => (all, false),
        };
        let (text, is_at_end) = match text {
            [rest @ .., b'$'] => (rest, true),
            all => (all, false),
        };
        Self { text, words: Words::of(text, true), is_at_start, is_at_end }
    }

    fn matches(&self, shape: &[u8]) -> bool {
        let Self { text, is_at_start, is_at_end, .. } = *self;
        if is_at_start && text.first().is_some_and(|it| *it != b'*' && Some(it) != shape.first()) {
            return false;
        }
        let splits_word = |at: usize| {
            at > 0 && is_word(shape[at - 1]) && shape.get(at).is_some_and(|it| is_word(*it))
        };
        let (mut parts, mut from, mut is_first) =
            (text.split(|it| *it == b'*').peekable(), 0, true);
        while let Some(part) = parts.next() {
            let is_last = parts.peek().is_none();
            let fits = |at: &usize| {
                let end = at + part.len();
                let starts = !is_first || part.is_empty() || !splits_word(*at);
                let ends = !is_last || part.is_empty() || !splits_word(end);
                starts && ends && (!is_last || !is_at_end || end == shape.len())
            };
            let found = match (is_first && is_at_start, is_last && is_at_end) {
                (true, _) => shape.starts_with(part).then_some(0).filter(fits),
                (_, true) => {
                    shape[from..].ends_with(part).then(|| shape.len() - part.len()).filter(fits)
                }
                _ => places(&shape[from..], part).map(|at| from + at).find(fits),
            };
            let Some(at) = found else { return false };
            (from, is_first) = (at + part.len(), false);
        }
        true
    }
}

/// Code without its comments and spacing. Every string has double quotes, and no mark in it can
/// be taken for code.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Shape<'a> {
    pub(crate) bytes: &'a [u8],
    pub(crate) words: Words,
}

impl<'a> Shape<'a> {
    pub(crate) fn of(bytes: &'a [u8]) -> Self {
        Self { bytes, words: Words::of(bytes, false) }
    }

    pub(crate) fn is(&self, patterns: Patterns) -> bool {
        patterns.iter().any(|it| it.words.0 & !self.words.0 == 0 && it.matches(self.bytes))
    }
}

/// Whether prose, whatever its case and spacing, holds one of the patterns.
pub(crate) fn says(prose: &str, patterns: Patterns) -> bool {
    !prose.is_empty() && Shape::of(prose.to_ascii_lowercase().as_bytes()).is(patterns)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_keeps_to_the_edges_of_words() {
        const ALL: Patterns = patterns!["it.skip", "^assert*(", "return*nil$", "x*y"];
        for shape in ["it.skip(", "a;it.skip", "assertEqual(1)", "return 1,nil", "x1y"] {
            assert!(Shape::of(shape.as_bytes()).is(ALL), "{shape}");
        }
        for shape in ["unit.skip(", "it.skipped", "self.assert(", "return nil,1", "ax1y", ""] {
            assert!(!Shape::of(shape.as_bytes()).is(ALL), "{shape}");
        }
    }
}
