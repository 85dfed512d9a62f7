//! One number of a tuning, with its key and range.

use std::fmt;
use std::ops::RangeInclusive;

use serde::de::{self, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::InvalidTuning;

/// The upper end of a range that has none.
pub(super) const UNBOUNDED: f64 = f64::MAX;

#[derive(Clone, Debug)]
pub(crate) struct Setting {
    pub(crate) key: String,
    pub(crate) value: f64,
    pub(crate) range: RangeInclusive<f64>,
    #[cfg_attr(not(test), expect(dead_code, reason = "the reference page is written by a test"))]
    pub(crate) meaning: &'static str,
}

impl Setting {
    pub(crate) fn allowed(&self) -> String {
        match (*self.range.start(), *self.range.end()) {
            (least, UNBOUNDED) => format!("{least} or more"),
            (least, most) => format!("from {least} to {most}"),
        }
    }

    pub(super) fn check(&self) -> Result<(), InvalidTuning> {
        if self.range.contains(&self.value) {
            return Ok(());
        }
        let problem = format!("is {}; it must be {}", self.value, self.allowed());
        Err(InvalidTuning { key: self.key.clone(), problem })
    }
}

/// A choice between two behaviours. It is written as 0 or 1, so that a tuning holds only numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Switch {
    /// 0.
    Off,
    /// 1.
    On,
}

impl Switch {
    pub(crate) fn is_on(self) -> bool {
        self == Self::On
    }
}

impl Serialize for Switch {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_i64(*self as i64)
    }
}

impl<'de> Deserialize<'de> for Switch {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct ZeroOrOne;

        impl Visitor<'_> for ZeroOrOne {
            type Value = Switch;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("0 (off) or 1 (on)")
            }

            fn visit_bool<E: de::Error>(self, on: bool) -> Result<Switch, E> {
                Ok(if on { Switch::On } else { Switch::Off })
            }

            fn visit_i64<E: de::Error>(self, number: i64) -> Result<Switch, E> {
                match number {
                    0 | 1 => self.visit_bool(number == 1),
                    _ => Err(E::invalid_value(Unexpected::Signed(number), &self)),
                }
            }

            fn visit_u64<E: de::Error>(self, number: u64) -> Result<Switch, E> {
                self.visit_i64(i64::try_from(number).unwrap_or(i64::MAX))
            }
        }

        deserializer.deserialize_any(ZeroOrOne)
    }
}

/// A field of a section, as the number that its range is about.
pub(super) trait Number: Copy {
    fn number(self) -> f64;
}

impl Number for Switch {
    fn number(self) -> f64 {
        f64::from(self as u8)
    }
}

macro_rules! numbers {
    ($($type:ty),+) => {
        $(impl Number for $type {
            fn number(self) -> f64 {
                self as f64
            }
        })+
    };
}

numbers!(f64, u32, u64, usize);
