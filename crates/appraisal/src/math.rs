//! The operations that keep every level in range, and the same ranges for stored values.

use serde::de::{Deserialize, Deserializer, Error};

/// Limits to [0, 1]. What is not a finite number counts as nothing.
#[inline]
pub(crate) fn clamp(value: f64) -> f64 {
    let positive = if value > 0.0 { value } else { 0.0 };
    if positive < f64::INFINITY { at_most(positive, 1.0) } else { 0.0 }
}

/// One instruction, where `f64::min` takes several to pass over a NaN.
#[inline]
pub(crate) fn at_most(value: f64, most: f64) -> f64 {
    if value > most { most } else { value }
}

/// Limits to [−1, 1], as [`clamp`] does to [0, 1].
#[inline]
pub(crate) fn clamp_signed(value: f64) -> f64 {
    if value.is_finite() { value.clamp(-1.0, 1.0) } else { 0.0 }
}

/// Fills the share `added` of the room that `level` leaves below 1. Both are from 0 to 1.
#[inline]
pub(crate) fn saturate(level: f64, added: f64) -> f64 {
    at_most(level + added * (1.0 - level), 1.0)
}

/// The share that survives from one time to another. Time that runs backwards takes nothing.
#[inline]
pub(crate) fn kept(from_ms: i64, to_ms: i64, half_life_ms: f64) -> f64 {
    if to_ms <= from_ms {
        return 1.0;
    }
    clamp((-(to_ms.abs_diff(from_ms) as f64) / half_life_ms).exp2())
}

pub(crate) fn stored_unit<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    within(0.0, f64::deserialize(deserializer)?)
}

pub(crate) fn stored_signed<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    within(-1.0, f64::deserialize(deserializer)?)
}

pub(crate) fn within<E: Error>(least: f64, value: f64) -> Result<f64, E> {
    if (least..=1.0).contains(&value) {
        return Ok(value);
    }
    Err(E::custom(format_args!("{value:?} is not from {least} to 1")))
}
