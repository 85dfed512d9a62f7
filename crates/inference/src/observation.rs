//! What came back from a look, and how much weight it gets.

use crate::error::{Result, positive};

/// One of a [`Channel`](crate::Channel)'s outcomes, by its index. "No event" is one like any other.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Outcome(pub usize);

/// A record, or the lack of one.
///
/// There is no default and no conversion from a number or an `Option`: the caller says which it is.
///
/// ```compile_fail,E0277
/// let unsure: sakshi_inference::Observation = None::<usize>.into();
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Observation {
    /// The channel worked and gave this outcome, which may be an observed absence.
    Seen(Outcome),
    /// There is no record. By convention that says nothing about the state; where the loss of a
    /// record does depend on the state, make it an outcome.
    Missing,
}

/// The power to which a likelihood is raised in an update.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub struct Precision(f64);

impl Precision {
    /// Ordinary Bayes.
    pub const UNIT: Self = Self(1.0);

    /// A precision, which must be finite and above 0.
    pub fn new(power: f64) -> Result<Self> {
        positive("a precision", power).map(Self)
    }

    /// The power.
    pub fn get(self) -> f64 {
        self.0
    }
}
