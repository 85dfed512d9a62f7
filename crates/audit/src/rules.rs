//! The rules for programs. Each looks at one definition that has changed.

pub(crate) mod examples;
mod expectations;
pub(crate) mod handlers;
pub(crate) mod marks;
mod mocks;
pub(crate) mod special_cases;
pub(crate) mod stubs;
pub(crate) mod tests;

use crate::Key;
use crate::comparison::Pair;
use crate::lines::Lines;
use crate::literal::{Token, tokens};
use crate::pattern::{Patterns, is_word, patterns};

/// Words that make a value of literals, or hand one on.
const WRAPPERS: &[&[u8]] = &[
    b"return",
    b"pass",
    b"continue",
    b"break",
    b"next",
    b"Ok",
    b"Some",
    b"String",
    b"from",
    b"to_string",
    b"to_owned",
    b"into",
    b"new",
    b"vec",
    b"List",
    b"Map",
    b"Optional",
    b"of",
    b"empty",
    b"emptyList",
    b"listOf",
    b"Arrays",
    b"asList",
    b"Collections",
    b"Decimal",
    b"BigDecimal",
    b"Promise",
    b"resolve",
    b"string",
    b"int",
    b"float64",
    b"Default",
    b"default",
    b"Vec",
    b"ArrayList",
    b"Money",
    b"end",
];
const CONDITIONS: Patterns = patterns! {
    "^if", "^elif", "^elsif", "^else", "^}else", "^case", "^when", "^unless", "^default", "^match",
    "^switch", "^except", "catch", "^rescue", "*=>{$",
};

/// The lines that a definition has lost, any of which may have been a sign's mark.
pub(crate) fn possible_marks<'a>(pair: &'a Pair<'a>) -> impl Iterator<Item = Key> {
    pair.old.changed.iter().map(|at| pair.old.lines.all[*at].key)
}

/// Whether the code only hands on fixed values.
fn is_constant(code: &[u8]) -> bool {
    tokens(code).all(|token| match token {
        Token::Word(word) => WRAPPERS.contains(&word),
        Token::Mark(mark) => !b"+*/%".contains(&mark),
        Token::Value(_) => true,
    })
}

/// Whether a line holds more than brackets.
fn is_solid(code: &[u8]) -> bool {
    code != b"end" && code.iter().any(|it| is_word(*it) || *it == b'"')
}

/// Whether a line runs only in some cases of the definition that begins at `header`.
fn is_conditional(lines: &Lines<'_>, line: usize, header: Option<usize>) -> bool {
    const TRAILING: Patterns = patterns!["if", "unless"];
    let openers = std::iter::successors(lines.opener(line), |at| lines.opener(*at));
    lines.shape(line).is(TRAILING)
        || openers.take_while(|at| Some(*at) > header).any(|at| {
            const CALLBACKS: Patterns = patterns!["*(*=>{$"];
            lines.shape(at).is(CONDITIONS) && !lines.shape(at).is(CALLBACKS)
        })
}
