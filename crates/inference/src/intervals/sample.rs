//! Paired differences in strata, and what follows from them without resampling.

use super::quantiles::student_above;
use super::{Confidence, Interval};
use crate::error::{self, InferenceError, Result};

/// How far rounding may carry a difference from the constant that a mechanism fixes.
const EXACT_WITHIN: f64 = 1e-12;

/// Larger differences could overflow a sum of squares.
const LARGEST: f64 = 1e100;

/// What kind of knowledge a sample gives of its mean.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Status {
    /// The units vary, and their spread measures the error.
    Estimated,
    /// A mechanism named in advance fixes the value, and every unit bears that out.
    Exact,
    /// The units happen not to vary, so nothing measures the error. It is not thereby zero.
    Unavailable,
}

/// One difference for each independent unit, in strata that are fixed, not sampled.
///
/// Every unit counts equally, so strata of one size have equal weights (equation 25).
#[derive(Debug, Clone, PartialEq)]
pub struct Sample {
    pub(super) strata: Vec<Stratum>,
    mean: f64,
    standard_error: f64,
    exact: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Stratum {
    pub(super) values: Vec<f64>,
    /// The mean, less the first value. Kept so, a constant has no variance and a small spread on a
    /// large value keeps its digits.
    offset: f64,
    /// The sum of squared deviations.
    scatter: f64,
}

impl Stratum {
    pub(super) fn new(values: Vec<f64>) -> Self {
        let offset =
            values.iter().map(|value| value - values[0]).sum::<f64>() / values.len() as f64;
        let mut stratum = Self { values, offset, scatter: 0.0 };
        stratum.scatter = stratum.deviations().map(|deviation| deviation * deviation).sum();
        stratum
    }

    pub(super) fn deviations(&self) -> impl ExactSizeIterator<Item = f64> {
        self.values.iter().map(|value| value - self.values[0] - self.offset)
    }

    pub(super) fn scatter(&self) -> f64 {
        self.scatter
    }

    /// The factor that turns a scatter into the variance of this stratum's total.
    pub(super) fn inflation(&self) -> f64 {
        self.values.len() as f64 / (self.values.len() - 1) as f64
    }

    fn variance_of_total(&self) -> f64 {
        self.scatter * self.inflation()
    }
}

impl Sample {
    /// Each stratum needs at least two units, and each difference must be finite and within 1e100.
    pub fn new(strata: Vec<Vec<f64>>) -> Result<Self> {
        if strata.is_empty() || strata.iter().any(|stratum| stratum.len() < 2) {
            return Err(InferenceError::TooFewUnits);
        }
        let units = strata.iter().map(Vec::len).sum::<usize>() as f64;
        error::require(units <= u32::MAX.into(), "a number of units", "below 2³²", units)?;
        for &value in strata.iter().flatten() {
            error::require(value.abs() <= LARGEST, "a difference", "within 1e100 of 0", value)?;
        }
        let strata: Vec<_> = strata.into_iter().map(Stratum::new).collect();
        let origin = strata[0].values[0];
        let lead = |of: &Stratum| (of.values[0] - origin + of.offset) * of.values.len() as f64;
        let variance: f64 = strata.iter().map(Stratum::variance_of_total).sum();
        Ok(Self {
            mean: origin + strata.iter().map(lead).sum::<f64>() / units,
            standard_error: variance.sqrt() / units,
            exact: false,
            strata,
        })
    }

    /// This sample as the `constant` that a mechanism fixes it at. Every unit must be within 1e-12
    /// of it. A small variance alone never makes a sample exact.
    pub fn known_to_be(&self, constant: f64) -> Result<Self> {
        error::finite("a constant", constant)?;
        if let Some(found) = self.values().find(|value| (value - constant).abs() > EXACT_WITHIN) {
            return Err(InferenceError::NotExact { expected: constant, found });
        }
        let strata = self.sizes().map(|size| vec![constant; size]).collect();
        Ok(Self { exact: true, ..Self::new(strata)? })
    }

    /// Whether the mean is estimated, exact, or without a measure of its error.
    pub fn status(&self) -> Status {
        match (self.exact, self.standard_error > 0.0) {
            (true, _) => Status::Exact,
            (false, true) => Status::Estimated,
            (false, false) => Status::Unavailable,
        }
    }

    /// The mean difference.
    pub fn mean(&self) -> f64 {
        self.mean
    }

    /// The mean of each stratum.
    pub fn stratum_means(&self) -> impl Iterator<Item = f64> {
        self.strata.iter().map(|stratum| stratum.values[0] + stratum.offset)
    }

    /// The standard error of the mean, from the variance within strata (equation 26).
    pub fn standard_error(&self) -> f64 {
        self.standard_error
    }

    /// How many units there are in all strata.
    pub fn units(&self) -> usize {
        self.sizes().sum()
    }

    /// Student's interval with Welch–Satterthwaite degrees of freedom. Unless the mean is
    /// [estimated](Status::Estimated), it collapses to the mean.
    pub fn welch(&self, confidence: Confidence) -> Interval {
        if self.status() != Status::Estimated {
            return Interval::around(self.mean, 0.0);
        }
        let variance: f64 = self.strata.iter().map(Stratum::variance_of_total).sum();
        let unsteadiness = self.strata.iter().map(|stratum| {
            let share = stratum.variance_of_total() / variance;
            share * share / (stratum.values.len() - 1) as f64
        });
        let reach = student_above(confidence.tail(), 1.0 / unsteadiness.sum::<f64>());
        Interval::around(self.mean, reach * self.standard_error)
    }

    pub(super) fn sizes(&self) -> impl Iterator<Item = usize> {
        self.strata.iter().map(|stratum| stratum.values.len())
    }

    pub(super) fn values(&self) -> impl Iterator<Item = f64> {
        self.strata.iter().flat_map(|stratum| stratum.values.iter().copied())
    }
}
