//! Numbers from 0 to 1.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use serde::de::{self, Unexpected};
use serde::{Deserialize, Deserializer, Serialize};

/// A number from 0 to 1, never NaN: stakes, or a confidence.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Unit(f64);

/// What was given in place of a [`Unit`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0} is not a number from 0 to 1")]
pub struct OutOfRange(String);

impl Unit {
    /// The least.
    pub const ZERO: Self = Self(0.0);
    /// The most.
    pub const ONE: Self = Self(1.0);

    /// Refuses NaN and anything outside the range.
    pub fn new(value: f64) -> Result<Self, OutOfRange> {
        match value {
            0.0..=1.0 => Ok(Self::clamped(value)),
            _ => Err(OutOfRange(format!("{value:?}").trim_end_matches(".0").to_owned())),
        }
    }

    /// The nearest number in range, and 0 for NaN. It is for constants and for the results of
    /// arithmetic; input belongs in [`Unit::new`].
    #[inline]
    pub const fn clamped(value: f64) -> Self {
        if value > 1.0 {
            Self::ONE
        } else if value > 0.0 {
            Self(value)
        } else {
            Self::ZERO
        }
    }

    /// The number.
    #[inline]
    pub const fn get(self) -> f64 {
        self.0
    }
}

impl Eq for Unit {}

impl Ord for Unit {
    /// With neither NaN nor −0, the bits are in the order of the numbers.
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.to_bits().cmp(&other.0.to_bits())
    }
}

impl PartialOrd for Unit {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Unit {
    type Err = OutOfRange;

    fn from_str(text: &str) -> Result<Self, OutOfRange> {
        Self::new(text.trim().parse().map_err(|_| OutOfRange(format!("{text:?}")))?)
    }
}

impl<'de> Deserialize<'de> for Unit {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Visitor)
    }
}

struct Visitor;

impl de::Visitor<'_> for Visitor {
    type Value = Unit;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number from 0 to 1")
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Unit, E> {
        Unit::new(value).map_err(E::custom)
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Unit, E> {
        self.visit_f64(value as f64)
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Unit, E> {
        self.visit_f64(value as f64)
    }

    /// Formats without NaN spell it as a string. Taking the quotes off would not help, so the error
    /// is about the value.
    fn visit_str<E: de::Error>(self, text: &str) -> Result<Unit, E> {
        match text.parse::<f64>() {
            Ok(value) if !value.is_finite() => Err(E::custom(OutOfRange(text.to_owned()))),
            _ => Err(E::invalid_type(Unexpected::Str(text), &self)),
        }
    }
}
