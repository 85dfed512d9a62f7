//! Whether to inquire, and where.

use crate::belief::zeros;
use crate::error::{self, Result};
use crate::{Belief, Information, Precision};

/// A look that could be taken.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Prospect {
    /// The expected worth of its outcome, apart from what it teaches.
    pub utility: f64,
    /// What it is expected to teach.
    pub gain: Information,
    /// What it costs, in the unit of `utility`.
    pub cost: f64,
}

impl Prospect {
    /// Utility, plus `worth_of_a_nat` times the gain, less the cost (the bracket of equation 15).
    #[inline]
    pub fn score(&self, worth_of_a_nat: f64) -> Result<f64> {
        let learning =
            error::non_negative("the worth of a nat", worth_of_a_nat)? * self.gain.nats();
        let utility = error::finite("a utility", self.utility)?;
        error::finite("a score", utility + learning - error::non_negative("a cost", self.cost)?)
    }
}

/// The index of the highest score, or `None` if no prospect beats doing nothing, which scores 0.
/// A tie goes to the first.
pub fn best_prospect(prospects: &[Prospect], worth_of_a_nat: f64) -> Result<Option<usize>> {
    let (mut best, mut to_beat) = (None, 0.0);
    for (index, prospect) in prospects.iter().enumerate() {
        let score = prospect.score(worth_of_a_nat)?;
        if score > to_beat {
            (best, to_beat) = (Some(index), score);
        }
    }
    Ok(best)
}

/// The chance of taking each prospect, for an agent that must take one (equation 15).
pub fn softmax_policy(
    prospects: &[Prospect],
    worth_of_a_nat: f64,
    precision: Precision,
) -> Result<Belief> {
    let mut scores = zeros(prospects.len());
    for (score, prospect) in scores.iter_mut().zip(prospects) {
        *score = prospect.score(worth_of_a_nat)?;
    }
    // Shifted before scaling, so that no precision overflows.
    let best = scores.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    scores.iter_mut().for_each(|score| *score = precision.get() * (*score - best));
    Belief::softmax(scores)
}

/// How readily an agent examines its own restriction.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Appetite {
    /// How sharply the choice follows the balance of worth and cost.
    pub precision: Precision,
    /// The worth of being able to look, whatever is found.
    pub preference: f64,
    /// The cost of looking.
    pub cost: f64,
    /// The worth of each nat that the last inquiry gained.
    pub gain_weight: f64,
}

impl Appetite {
    /// The chance of inquiring (equation 3). `last_gain` is the [gain](crate::Comparison::gain) of
    /// an inquiry already made, never of the one being considered.
    pub fn chance_of_inquiry(&self, last_gain: f64) -> Result<f64> {
        let encouragement = error::non_negative("a gain weight", self.gain_weight)?
            * error::non_negative("a gain", last_gain)?;
        let balance = error::non_negative("a preference", self.preference)?
            - error::non_negative("a cost", self.cost)?;
        Ok(1.0 / (1.0 + libm::exp(-self.precision.get() * (balance + encouragement))))
    }
}
