//! What is wrong with a model, and where.

use std::fmt;

/// Where a part of a model came from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Location {
    /// This line of the text, from 1.
    Line(usize),
    /// A call of [`Model::set`](crate::Model::set).
    Override,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
#[error("{place}: {cause}")]
pub struct Problem {
    pub place: Location,
    /// It may quote the file.
    pub cause: String,
}

impl Problem {
    pub fn new(place: Location, cause: impl Into<String>) -> Self {
        Self { place, cause: cause.into() }
    }
}

/// At least one fault, in the order of the file.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}", Vec::from_iter(.0.iter().map(Problem::to_string)).join("\n"))]
pub struct Problems(Vec<Problem>);

impl Problems {
    pub(crate) fn unless_any<T>(mut problems: Vec<Problem>, value: T) -> Result<T, Self> {
        problems.sort();
        if problems.is_empty() { Ok(value) } else { Err(Self(problems)) }
    }

    pub fn all(&self) -> &[Problem] {
        &self.0
    }
}

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Self {
        Self(vec![problem])
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(line) => write!(f, "line {line}"),
            Self::Override => f.write_str("an override"),
        }
    }
}

/// The start of someone's text, between backticks.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((cut, _)) => format!("`{}…`", &text[..cut]),
        None => format!("`{text}`"),
    }
}
