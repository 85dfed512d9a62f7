//! Faults and warnings, each with its place.

use std::fmt;
use std::ops::Range;

use serde::Serialize;

use crate::code;
use crate::line::flattened;

/// The rule of the notation that a [`Problem`] is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Rule {
    /// An annotation's value cannot be read, or is out of range.
    MalformedAnnotation,
    /// `G:`, `A:` or `src:` is given twice.
    RepeatedAnnotation,
    /// A triplet line has fewer than three parts.
    ShortTriplet,
    /// There is no `G:`.
    NoGranularity,
    /// There is no `A:`.
    NoAffect,
    /// There is no domain.
    NoDomain,
    /// The body is empty.
    EmptyBody,
    /// There is no `<=@`: a fault from `G:2` up, and a warning at `G:1`.
    NoProvenance,
    /// A Tier 2 record has a hint.
    HintOnTierTwo,
    /// The text is sentences, Markdown or something else that is not notation.
    Prose,
    /// A warning: a Tier 1 body has no arrow, or a Tier 2 body has no operator at all.
    NoArrow,
    /// A warning: there is no triplet line.
    NoTriplet,
}

/// Something wrong with a record. It displays as `line:column: message`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Problem {
    /// The rule that is broken.
    pub rule: Rule,
    /// The line, counted from 1.
    pub line: usize,
    /// The column in characters, counted from 1.
    pub column: usize,
    /// The bytes of the text that are at fault, all on one line. Empty where something is missing.
    pub span: Range<usize>,
    /// What is wrong and how to mend it. It holds no control characters.
    pub message: String,
}

impl Problem {
    /// A problem whose line and column are still to be filled in by [`locate`].
    pub(crate) fn new(rule: Rule, span: Range<usize>, message: impl Into<String>) -> Problem {
        Problem { rule, line: 0, column: 0, span, message: message.into() }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.line, self.column, self.message)
    }
}

/// Puts problems in reading order and numbers their places, in one pass over the text.
pub(crate) fn locate(text: &str, mut problems: Vec<Problem>) -> Vec<Problem> {
    problems.sort_by_key(|problem| problem.span.start);
    let (mut at, mut line, mut column) = (0, 1, 1);
    for problem in &mut problems {
        for c in text[at..problem.span.start].chars() {
            match c {
                '\n' => (line, column) = (line + 1, 1),
                '\u{feff}' => {}
                _ => column += 1,
            }
        }
        at = problem.span.start;
        (problem.line, problem.column) = (line, column);
    }
    problems
}

/// Someone's text, made short and harmless enough to stand in a message.
pub(crate) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 80;
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => code::quoted(&flattened(&text[..end])) + "…",
        None => code::quoted(&flattened(text)),
    }
}
