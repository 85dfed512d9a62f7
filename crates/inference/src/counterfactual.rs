//! The worth of a harm that did not come about.

use crate::error::{self, Result};

/// Expected harm avoided, less what avoiding it cost (equation 12).
///
/// It rests on declared numbers and is no observation, so nothing that changes a belief takes one:
///
/// ```compile_fail,E0308
/// # use sakshi_inference::{Belief, Channel, CounterfactualValue, Precision};
/// fn reassure(prior: &Belief, channel: &Channel, value: CounterfactualValue) {
///     let _ = prior.updated(channel, value, Precision::UNIT);
/// }
/// ```
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub struct CounterfactualValue(f64);

impl CounterfactualValue {
    /// `hazard` is the chance that the harm would have come, from 0 to 1.
    pub fn new(hazard: f64, harm_cost: f64, actual_cost: f64) -> Result<Self> {
        let avoided =
            error::fraction("a hazard", hazard)? * error::non_negative("a harm's cost", harm_cost)?;
        Ok(Self(avoided - error::non_negative("an actual cost", actual_cost)?))
    }

    /// The value, in the unit of the costs. It is negative if the precaution cost more than it saved.
    pub fn get(self) -> f64 {
        self.0
    }
}
