//! Why a computation was refused, and the checks that refuse it.

use thiserror::Error;

/// Input that has no answer.
#[derive(Debug, Clone, PartialEq, Error)]
#[non_exhaustive]
pub enum InferenceError {
    /// A number is outside the values that it may take.
    #[error("{name} must be {allowed}, not {value}")]
    OutOfRange {
        /// What the number stands for.
        name: &'static str,
        /// The values that it may take.
        allowed: &'static str,
        /// The number given.
        value: f64,
    },
    /// A distribution does not sum to 1.
    #[error("probabilities must sum to 1, not {sum}")]
    NotNormalised {
        /// What it does sum to.
        sum: f64,
    },
    /// One state's outcomes are not a distribution.
    #[error("the outcomes of state {state}: {cause}")]
    Column {
        /// The state's index.
        state: usize,
        /// What is wrong with its column.
        cause: Box<InferenceError>,
    },
    /// A distribution would have nothing in it with any weight.
    #[error("nothing has any weight")]
    NoSupport,
    /// Two things that must match in size do not.
    #[error("expected {expected} {name}, not {found}")]
    Mismatch {
        /// What was counted.
        name: &'static str,
        /// How many there must be.
        expected: usize,
        /// How many there are.
        found: usize,
    },
    /// An index is past the end.
    #[error("there is no {name} {index} among {count}")]
    NoSuch {
        /// What was asked for.
        name: &'static str,
        /// The index given.
        index: usize,
        /// How many there are.
        count: usize,
    },
    /// A sample is too small to have a variance.
    #[error("a sample needs a stratum, and each stratum at least 2 units")]
    TooFewUnits,
    /// Differences that a mechanism should have fixed are something else.
    #[error("every difference should be {expected}, but one is {found}")]
    NotExact {
        /// The constant.
        expected: f64,
        /// The first difference that misses it.
        found: f64,
    },
    /// Every state that is believed possible rules out what was observed.
    #[error("what was observed is impossible in every state that has any probability")]
    Impossible,
}

pub(crate) type Result<T> = std::result::Result<T, InferenceError>;

#[inline]
pub(crate) fn require(
    holds: bool,
    name: &'static str,
    allowed: &'static str,
    value: f64,
) -> Result<f64> {
    if holds { Ok(value) } else { Err(InferenceError::OutOfRange { name, allowed, value }) }
}

#[inline]
pub(crate) fn finite(name: &'static str, value: f64) -> Result<f64> {
    require(value.is_finite(), name, "finite", value)
}

#[inline]
pub(crate) fn non_negative(name: &'static str, value: f64) -> Result<f64> {
    require(value.is_finite() && value >= 0.0, name, "finite and at least 0", value)
}

#[inline]
pub(crate) fn positive(name: &'static str, value: f64) -> Result<f64> {
    require(value.is_finite() && value > 0.0, name, "finite and above 0", value)
}

#[inline]
pub(crate) fn fraction(name: &'static str, value: f64) -> Result<f64> {
    require((0.0..=1.0).contains(&value), name, "from 0 to 1", value)
}

/// Minus infinity is the logarithm of zero, and so is allowed.
#[inline]
pub(crate) fn logarithm(name: &'static str, value: f64) -> Result<f64> {
    require(value < f64::INFINITY, name, "a number below infinity", value)
}

#[inline]
pub(crate) fn same_size(name: &'static str, expected: usize, found: usize) -> Result<()> {
    if expected == found { Ok(()) } else { Err(InferenceError::Mismatch { name, expected, found }) }
}

#[inline]
pub(crate) fn index_within(name: &'static str, index: usize, count: usize) -> Result<usize> {
    if index < count { Ok(index) } else { Err(InferenceError::NoSuch { name, index, count }) }
}
