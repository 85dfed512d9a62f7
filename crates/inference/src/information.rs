//! An amount of information, whatever the unit.

use std::f64::consts::LN_2;

/// An entropy, a divergence or a gain. It is never negative.
#[derive(Debug, Clone, Copy, Default, PartialEq, PartialOrd)]
pub struct Information(f64);

impl Information {
    /// Rounding can leave a difference of entropies just below zero.
    pub(crate) fn from_nats(nats: f64) -> Self {
        Self(if nats > 0.0 { nats } else { 0.0 })
    }

    /// The amount in natural units.
    pub fn nats(self) -> f64 {
        self.0
    }

    /// The amount in bits.
    pub fn bits(self) -> f64 {
        self.0 / LN_2
    }
}
