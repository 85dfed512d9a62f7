//! Patterns of a line's text. `*` is any text, `\*` a star, `^` the line's start and `$` its end. A
//! pattern begins and ends at the edge of a word.

use sakshi_audit::{SourceLine, source_lines};

use crate::paths::any_covers;
use crate::{Rule, Within};

/// Stands for any pictograph.
pub(crate) const EMOJI: &str = "{emoji}";
/// The rest of a longer line is not searched.
const LONGEST_LINE: usize = 2000;

/// The first line that the change adds and that the rule bans. A line that is only moved or
/// reworded does not count: there must be more such lines than before.
pub(crate) fn added<'a>(rule: &Rule, path: &str, before: &str, after: &'a str) -> Option<&'a str> {
    let compile = |all: &[String], within| {
        Vec::from_iter(all.iter().map(|it| Pattern::new(it, path, within)))
    };
    let (banned, exempt) =
        (compile(&rule.content, rule.within), compile(&rule.unless, Within::Anywhere));
    let is_banned = |line: &SourceLine<'_>| {
        banned.iter().any(|it| it.is_in(line)) && !exempt.iter().any(|it| it.is_in(line))
    };
    // Rust keeps tests at the end of the file that they test.
    let spares_tests = path.ends_with(".rs") && any_covers(&rule.except, "tests/any.rs");
    let tests = |text: &str| text.find("#[cfg(test)]\nmod ").filter(|_| spares_tests);
    let before = &before[..tests(before).unwrap_or(before.len())];
    let after = &after[..tests(after).unwrap_or(after.len())];
    let (mut new, mut old) = (source_lines(path, after), Vec::new());
    new.retain(is_banned);
    if !new.is_empty() {
        old = source_lines(path, before);
        old.retain(is_banned);
    }
    let known = std::collections::BTreeSet::from_iter(old.iter().map(|it| it.text));
    let first = new.iter().find(|it| !known.contains(it.text)).or(new.first())?;
    (new.len() > old.len()).then_some(first.text)
}

/// A text that all that the pattern finds must hold, in lower case.
pub(crate) fn cue(pattern: &str) -> String {
    let words = pattern.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let longest = words.max_by_key(|it| it.len()).filter(|_| pattern != EMOJI);
    longest.unwrap_or_default().to_ascii_lowercase()
}

struct Pattern {
    /// What stands between its stars.
    parts: Vec<Vec<u8>>,
    is_at_start: bool,
    is_at_end: bool,
    /// It has no capital letter, and is not about code.
    ignores_case: bool,
    is_emoji: bool,
    within: Within,
}

impl Pattern {
    fn new(written: &str, path: &str, within: Within) -> Self {
        let rest = written.strip_prefix('^').unwrap_or(written);
        let inner = rest.strip_suffix('$').filter(|it| !it.is_empty()).unwrap_or(rest);
        let marked = inner.replace("\\*", "\u{1}").replace('*', "\u{2}").replace('\u{1}', "*");
        let bytes = match within {
            Within::Code => shaped(&marked, path),
            _ => marked.into_bytes(),
        };
        Self {
            // In a string of code, the mark has its high bit set.
            parts: bytes
                .split(|it| *it == 2 || (within == Within::Code && *it == 0x82))
                .map(<[u8]>::to_vec)
                .collect(),
            is_at_start: rest.len() < written.len(),
            is_at_end: inner.len() < rest.len(),
            ignores_case: within != Within::Code && !written.contains(char::is_uppercase),
            is_emoji: written == EMOJI,
            within,
        }
    }

    fn is_in(&self, line: &SourceLine<'_>) -> bool {
        let prose = if self.within == Within::Comments { line.comment } else { line.text };
        if self.is_emoji {
            return prose.contains(is_emoji);
        }
        let text = if self.within == Within::Code { &line.code } else { prose.as_bytes() };
        let text = &text[..text.len().min(LONGEST_LINE)];
        let lowered = self.ignores_case.then(|| text.to_ascii_lowercase());
        let text = lowered.as_deref().unwrap_or(text);
        let Some((first, others)) = self.parts.split_first() else { return false };
        let is_in_string = |at: usize| {
            self.within == Within::Code && memchr::memchr_iter(b'"', &text[..at]).count() % 2 == 1
        };
        let may_start =
            |at: &usize| (*at == 0 || !self.is_at_start) && !joins(text, *at) && !is_in_string(*at);
        let may_end = |at: usize| (at == text.len() || !self.is_at_end) && !joins(text, at);
        let mut starts = places(text, first, 0).filter(may_start).map(|at| at + first.len());
        let Some((last, middle)) = others.split_last() else { return starts.any(may_end) };
        let past = |from, part: &Vec<u8>| Some(places(text, part, from).next()? + part.len());
        let from = starts.next().and_then(|from| middle.iter().try_fold(from, past));
        !text.is_empty()
            && from.is_some_and(|from| places(text, last, from).any(|at| may_end(at + last.len())))
    }
}

/// The pattern as code is spelled. A string that it leaves open stays open.
fn shaped(pattern: &str, path: &str) -> Vec<u8> {
    let mut code = source_lines(path, pattern).pop().map(|it| it.code).unwrap_or_default();
    if !pattern.trim_end().ends_with(['"', '\'', '`'])
        || pattern.matches(['"', '\'', '`']).count() % 2 == 1
    {
        code.pop_if(|it| *it == b'"');
    }
    // What is all comment is not looked for in code, and must not fit every line.
    if code.is_empty() { vec![b'\n'] } else { code }
}

fn places(text: &[u8], part: &[u8], from: usize) -> impl Iterator<Item = usize> {
    (from..=text.len()).filter(move |at| text[*at..].starts_with(part))
}

/// Whether this place is in the middle of a word.
fn joins(text: &[u8], at: usize) -> bool {
    let is_word =
        |at: usize| text.get(at).is_some_and(|it| it.is_ascii_alphanumeric() || *it == b'_');
    at > 0 && is_word(at - 1) && is_word(at)
}

pub(crate) fn is_emoji(c: char) -> bool {
    matches!(
        c,
        '\u{1f300}'..='\u{1faff}' | '✅' | '❌' | '✨' | '⭐' | '⚡' | '❗' | '⛔' | '\u{fe0f}'
    )
}
