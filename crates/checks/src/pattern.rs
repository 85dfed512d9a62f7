//! Patterns for one line of output. They are matched as written, so nothing is compiled.
//!
//! A pattern covers a whole line. A space stands for any run of blanks, `*` for any text, and a
//! word in braces for a number or a text that is kept. `\` makes the next character plain.

use crate::counts::Counts;

/// A longer line is data that a test printed, not a runner's own remark.
const LONGEST_LINE: usize = 600;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Token<'a> {
    Literal(&'a str),
    Blank,
    Number(Slot),
    Text(Keep),
    Unknown(&'a str),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Slot {
    Passed,
    Failed,
    Skipped,
    Total,
    Ignored,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Keep {
    Nothing,
    Name,
    Counts,
}

#[derive(Clone)]
struct Tokens<'a>(&'a str);

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let rest = self.0;
        let (token, length) = match rest.as_bytes().first()? {
            b' ' => (Token::Blank, rest.len() - rest.trim_start_matches(' ').len()),
            b'*' => (Token::Text(Keep::Nothing), 1),
            b'\\' => {
                let end = rest.ceil_char_boundary(2);
                (Token::Literal(&rest[1..end]), end)
            }
            b'{' => {
                let end =
                    rest.bytes().position(|byte| byte == b'}').map_or(rest.len(), |at| at + 1);
                (hole(&rest[..end]), end)
            }
            _ => {
                let is_special = |byte| matches!(byte, b' ' | b'*' | b'\\' | b'{');
                let end = rest.bytes().position(is_special).unwrap_or(rest.len());
                (Token::Literal(&rest[..end]), end)
            }
        };
        self.0 = &rest[length..];
        Some(token)
    }
}

fn hole(braced: &str) -> Token<'_> {
    match braced {
        "{passed}" => Token::Number(Slot::Passed),
        "{failed}" => Token::Number(Slot::Failed),
        "{skipped}" => Token::Number(Slot::Skipped),
        "{total}" => Token::Number(Slot::Total),
        "{n}" => Token::Number(Slot::Ignored),
        "{name}" => Token::Text(Keep::Name),
        "{counts}" => Token::Text(Keep::Counts),
        unknown => Token::Unknown(unknown),
    }
}

/// What a matching line gave.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Captures<'a> {
    pub(crate) counts: Counts,
    pub(crate) name: Option<&'a str>,
}

/// The first word in braces that means nothing.
pub(crate) fn unknown_hole(pattern: &str) -> Option<&str> {
    Tokens(pattern).find_map(|token| match token {
        Token::Unknown(braced) => Some(braced),
        _ => None,
    })
}

/// The longest text that every matching line holds.
pub(crate) fn keyword(pattern: &str) -> &str {
    let literals = Tokens(pattern).filter_map(|token| match token {
        Token::Literal(literal) => Some(literal),
        _ => None,
    });
    literals.max_by_key(|literal| literal.len()).unwrap_or_default()
}

/// Whether `occurs` holds for each two bytes that every matching line has side by side. A space
/// stands for any blank there, and `0` for any digit.
pub(crate) fn has_only_pairs(pattern: &str, occurs: impl Fn(u8, u8) -> bool) -> bool {
    // This runs for every rule and ends within a few bytes, so it does not wait for whole tokens.
    let (mut bytes, mut previous) = (pattern.as_bytes().iter(), None);
    while let Some(&byte) = bytes.next() {
        let shown = match byte {
            b'*' => None,
            b' ' if previous == Some(b' ') => continue,
            b'\\' => bytes.next().copied(),
            b'{' => {
                let is_text = matches!(bytes.as_slice(), [b'n', b'a', ..] | [b'c', ..]);
                bytes.find(|byte| **byte == b'}');
                (!is_text).then_some(b'0')
            }
            _ => Some(byte),
        };
        if previous.zip(shown).is_some_and(|(first, second)| !occurs(first, second)) {
            return false;
        }
        previous = shown;
    }
    true
}

/// Each wildcard takes as little as it can and is never tried again, so no pattern is slow.
pub(crate) fn matches<'a>(pattern: &str, line: &'a str) -> Option<Captures<'a>> {
    let ends_otherwise =
        |last: u8| !b" *}\\".contains(&last) && line.bytes().next_back() != Some(last);
    if line.len() > LONGEST_LINE || pattern.bytes().next_back().is_some_and(ends_otherwise) {
        return None;
    }
    let mut tokens = Tokens(pattern);
    let mut captures = Captures::default();
    let (mut at, mut wildcard) = stretch(&mut tokens, line, 0, &mut captures.counts)?;
    while let Some(keep) = wildcard {
        let first = if tokens.0.is_empty() { line.len() } else { at };
        let next = tokens.clone().next();
        let may_start = |start: &usize| match (next, line.as_bytes().get(*start)) {
            (Some(Token::Literal(literal)), byte) if !literal.is_empty() => {
                byte == literal.as_bytes().first()
            }
            (Some(Token::Blank), byte) => matches!(byte, Some(b' ' | b'\t')),
            (Some(Token::Number(_)), byte) => byte.is_some_and(u8::is_ascii_digit),
            _ => line.is_char_boundary(*start),
        };
        let mut starts = (first..=line.len()).filter(may_start);
        let (start, reached) = starts.find_map(|start| {
            let (mut ahead, mut counts) = (tokens.clone(), captures.counts);
            let reached = stretch(&mut ahead, line, start, &mut counts)?;
            (tokens, captures.counts) = (ahead, counts);
            Some((start, reached))
        })?;
        let text = line[at..start].trim();
        match keep {
            Keep::Nothing => {}
            Keep::Name if text.is_empty() => return None,
            Keep::Name => captures.name = Some(text),
            Keep::Counts => captures.counts = captures.counts.plus(Counts::listed(text)?),
        }
        (at, wildcard) = reached;
    }
    Some(captures)
}

/// Matches up to the next wildcard, or up to the end of both pattern and line.
fn stretch(
    tokens: &mut Tokens<'_>,
    line: &str,
    mut at: usize,
    counts: &mut Counts,
) -> Option<(usize, Option<Keep>)> {
    for token in tokens {
        let rest = line.get(at..)?;
        at += match token {
            Token::Text(keep) => return Some((at, Some(keep))),
            Token::Unknown(_) => return None,
            Token::Literal(literal) => rest.starts_with(literal).then_some(literal.len())?,
            Token::Blank => run_of(rest, |byte| matches!(byte, b' ' | b'\t'))?,
            Token::Number(Slot::Ignored) => {
                run_of(rest, |byte| byte.is_ascii_digit())?;
                run_of(rest, |byte| byte.is_ascii_digit() || byte == b'.')
                    .map(|length| rest[..length].trim_end_matches('.').len())?
            }
            Token::Number(slot) => {
                let length = run_of(rest, |byte| byte.is_ascii_digit())?;
                let count = match slot {
                    Slot::Passed => &mut counts.passed,
                    Slot::Failed => &mut counts.failed,
                    Slot::Skipped => &mut counts.skipped,
                    Slot::Total | Slot::Ignored => &mut counts.total,
                };
                crate::counts::add(count, rest[..length].parse().unwrap_or(u32::MAX));
                length
            }
        };
    }
    (at == line.len()).then_some((at, None))
}

fn run_of(text: &str, belongs: impl Fn(u8) -> bool) -> Option<usize> {
    Some(text.bytes().take_while(|byte| belongs(*byte)).count()).filter(|length| *length > 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_covers_the_whole_line() {
        for (pattern, line, expected) in [
            ("OK", "OK", true),
            ("OK", "OK then", false),
            ("ok *", "ok \t pkg", true),
            ("*.go:{n}:{n}: *", "a.go.go:1:2: no", true),
            ("* done", "a done done", true),
            ("in {n}s.", "in 0.25s.", true),
            ("took {n}.", "took 3.", true),
            (r"make: \*\*\* *", "make: *** stop", true),
            (r"make: \*\*\* *", "make: all stop", false),
            ("FAIL {name}", "FAIL ", false),
            ("{typo}", "{typo}", false),
        ] {
            assert_eq!(matches(pattern, line).is_some(), expected, "{pattern} on {line}");
        }
    }

    #[test]
    fn numbers_and_names_are_kept() {
        let found =
            matches("{name}: *{failed} bad, {failed} worse", "a b: 12 bad, 3 worse").unwrap();
        assert_eq!((found.name, found.counts.failed), (Some("a b"), Some(15)));
    }
}
