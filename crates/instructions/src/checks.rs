//! The checks that some words name.

use crate::limits::is_boundary;
use crate::literal;
use crate::vocabulary::{CONCEPTS, WORDS};
use crate::words::{Word, starts};

/// The patterns of the commands among the words, or else the sorts of check that they speak of.
/// Sorts count only if nothing else is said: "the tests" are one, and "tests for new code" not.
pub(crate) fn named(words: &[Word<'_>], is_run: bool) -> Vec<String> {
    let lines = command_lines(words, is_run);
    if !lines.is_empty() {
        return lines.iter().flat_map(|it| literal::required_commands(it).0).collect();
    }
    let (mut sorts, mut rest) = (Vec::new(), words);
    while !rest.is_empty() {
        if let Some((check, length)) = CONCEPTS.checks.at(rest) {
            sorts.push(check.means.clone());
            rest = &rest[length..];
            continue;
        }
        let lists =
            [&WORDS.running, &WORDS.passing, &WORDS.determiners, &WORDS.whole, &WORDS.nouns];
        let skipped = lists.into_iter().find_map(|it| it.strip(rest));
        match skipped
            .or(rest[0].is(", and or / first with is are fail fails failing").then(|| &rest[1..]))
        {
            Some(after) => rest = after,
            None => return Vec::new(),
        }
    }
    sorts.dedup();
    sorts
}

/// The commands among the words, as they are written. `is_run` says that the first may be any program.
pub(crate) fn command_lines(mut words: &[Word<'_>], mut is_run: bool) -> Vec<String> {
    let mut lines = Vec::new();
    while let Some(word) = words.first() {
        // "Run the `lint` script" names no program.
        let is_whole = is_run && !starts(&words[1..], "script task target job step suite tests");
        let found = literal::command_at(words, is_whole);
        // "Python tests" and "pre-commit hooks" are no commands.
        let ends = |rest| {
            is_boundary(rest) || WORDS.passing.opens(rest) || starts(rest, "command commands then")
        };
        let found = found.filter(|it| {
            word.is_code || (ends(&words[it.1..]) && (is_run || !word.is("make go just")))
        });
        is_run = word.is("run running execute pass")
            || (is_run && (found.is_some() || word.is(", and")));
        words = &words[found.as_ref().map_or(1, |it| it.1)..];
        lines.extend(found.map(|it| it.0));
    }
    lines
}
