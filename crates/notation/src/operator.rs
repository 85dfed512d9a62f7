//! Where the signs in a body are operators, and where they are plain text.

use std::ops::Range;

pub(crate) const ARROWS: [&str; 4] = ["→", "->", "=>", "\\rightarrow"];

/// A stretch of a body, beside the same stretch with its code masked.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Piece<'a, 'm> {
    pub(crate) text: &'a str,
    pub(crate) masked: &'m str,
}

impl Piece<'_, '_> {
    pub(crate) fn slice(self, range: Range<usize>) -> Self {
        let untrimmed = &self.masked[range.clone()];
        let start = range.end - untrimmed.trim_start().len();
        let range = start..start + untrimmed.trim().len();
        Piece { text: &self.text[range.clone()], masked: &self.masked[range] }
    }

    /// The pieces between the operators that `find` finds. Some may be empty.
    pub(crate) fn cut(self, find: fn(&str) -> Vec<Range<usize>>) -> Vec<Self> {
        let mut pieces = Vec::new();
        let mut start = 0;
        for operator in find(self.masked) {
            pieces.push(self.slice(start..operator.start));
            start = operator.end;
        }
        pieces.push(self.slice(start..self.masked.len()));
        pieces
    }

    /// As [`Piece::cut`], without the empty pieces.
    pub(crate) fn parts(self, find: fn(&str) -> Vec<Range<usize>>) -> impl Iterator<Item = Self> {
        self.cut(find).into_iter().filter(|piece| !piece.text.is_empty())
    }
}

pub(crate) fn arrows(text: &str) -> Vec<Range<usize>> {
    let arrow = |(at, _): (usize, &str)| {
        ARROWS
            .iter()
            .find(|arrow| text[at..].starts_with(**arrow))
            .map(|arrow| at..at + arrow.len())
    };
    text.match_indices(['→', '-', '=', '\\']).filter_map(arrow).collect()
}

/// Each `|` that parts a Tier 2 choice from a reason, or one reason from the next.
pub(crate) fn bars(text: &str) -> Vec<Range<usize>> {
    let single = |&at: &usize| is_single(&text[..at], '|', &text[at + 1..]);
    text.match_indices('|').map(|(at, _)| at).filter(single).map(|at| at..at + 1).collect()
}

/// Each `>` that means "was chosen over".
pub(crate) fn choices(text: &str) -> Vec<Range<usize>> {
    const NEIGHBOURS: [char; 4] = ['-', '=', '>', '&'];
    let digit = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
    let mut open = 0_usize;
    let mut found = Vec::new();
    for (at, sign) in text.match_indices(['<', '>']) {
        let (before, after) = (&text[..at], &text[at + 1..]);
        if sign == "<" {
            open += usize::from(!digit(after) && !after.starts_with([' ', '=']));
        } else if before.ends_with(['-', '=']) {
            // An arrow closes nothing.
        } else if open > 0 {
            open -= 1;
        } else if !(before.ends_with(NEIGHBOURS)
            || after.starts_with(NEIGHBOURS)
            || digit(after.trim_start()))
        {
            found.push(at..at + 1);
        }
    }
    found
}

/// Each `|` that means "or".
pub(crate) fn ors(text: &str) -> Vec<Range<usize>> {
    unnested(text, '|', |before, after| is_single(before, '|', after))
}

/// Each `+` that means "together", unlike those of `C++`, `chmod +x`, `n+1` and `x+=y`.
pub(crate) fn pluses(text: &str) -> Vec<Range<usize>> {
    unnested(text, '+', |before, after| {
        let is_sign = before.ends_with(' ') && !after.starts_with(' ');
        let is_sum = after.trim_start().starts_with(|c: char| c.is_ascii_digit())
            && !after
                .trim_start()
                .trim_start_matches(|c: char| c.is_ascii_digit() || c == '.')
                .starts_with(|c: char| c.is_alphabetic() || c == '-');
        is_single(before, '+', after) && !(is_sign || is_sum || after.starts_with('='))
    })
}

/// Each `,` between the members of a group, unlike that of `1,000`.
pub(crate) fn commas(text: &str) -> Vec<Range<usize>> {
    unnested(text, ',', |before, after| {
        let thousands = before.ends_with(|c: char| c.is_ascii_digit()) && after.starts_with("000");
        !thousands
    })
}

fn is_single(before: &str, sign: char, after: &str) -> bool {
    !before.ends_with(sign) && !after.starts_with(sign)
}

/// Each `sign` that stands between two texts, outside brackets and URLs, and passes `test`.
fn unnested(text: &str, sign: char, test: impl Fn(&str, &str) -> bool) -> Vec<Range<usize>> {
    let (mut depth, mut in_url) = (0_usize, false);
    let mut found = Vec::new();
    for (at, c) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
        match c {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            ':' if after.starts_with("//") => in_url = true,
            ' ' => in_url = false,
            _ if c != sign || depth > 0 || in_url || before.is_empty() || after.is_empty() => {}
            _ if test(before, after) => found.push(at..at + 1),
            _ => {}
        }
    }
    found
}
