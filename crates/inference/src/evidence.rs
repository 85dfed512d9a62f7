//! What a run of observations says for each candidate, apart from any prior.

use libm::{exp, log, log1p};

use crate::error::{self, InferenceError, Result};
use crate::{Belief, Channel, Observation, Outcome, Precision};

/// The log likelihood of the observations under each candidate (equation 1).
///
/// It is kept apart from a belief so that a candidate which one prior excludes can still be judged
/// under another.
#[derive(Debug, Clone, PartialEq)]
pub struct Evidence(Vec<f64>);

impl Evidence {
    /// Nothing observed yet.
    pub fn none(candidates: usize) -> Self {
        Self(vec![0.0; candidates])
    }

    /// From natural logarithms. Minus infinity means that a candidate is refuted.
    pub fn from_log_likelihoods(logs: impl Into<Vec<f64>>) -> Result<Self> {
        let logs = logs.into();
        logs.iter().try_for_each(|log| error::logarithm("a log likelihood", *log).map(drop))?;
        Ok(Self(logs))
    }

    /// From how often each of the channel's outcomes was seen, in some one order.
    pub fn from_counts(channel: &Channel, counts: &[u32]) -> Result<Self> {
        error::same_size("counts", channel.outcomes(), counts.len())?;
        let mut evidence = Self::none(channel.states());
        // An outcome that never came must not refute a candidate that forbids it.
        for (outcome, &count) in counts.iter().enumerate().filter(|(_, count)| **count > 0) {
            evidence.add(channel, Outcome(outcome), count.into())?;
        }
        Ok(evidence)
    }

    /// One for each candidate.
    pub fn log_likelihoods(&self) -> &[f64] {
        &self.0
    }

    /// Takes in one more observation. A missing one adds nothing.
    pub fn observe(&mut self, channel: &Channel, observation: Observation) -> Result<()> {
        error::same_size("candidates", self.0.len(), channel.states())?;
        match observation {
            Observation::Seen(outcome) => self.add(channel, outcome, 1.0),
            Observation::Missing => Ok(()),
        }
    }

    /// What one who started from `prior` should now believe.
    pub fn posterior(&self, prior: &Belief) -> Result<Belief> {
        prior.reweighted(&self.0, Precision::UNIT)
    }

    /// The log probability of the observations under `prior`: minus the free energy (equation 2).
    pub fn log_marginal(&self, prior: &Belief) -> Result<f64> {
        error::same_size("candidates", self.0.len(), prior.states())?;
        let best = prior.best_supported(&self.0);
        if best == f64::NEG_INFINITY {
            return Ok(best);
        }
        let shifted = prior.support().map(|(candidate, p)| p * exp(self.0[candidate] - best));
        Ok(best + log(shifted.sum()))
    }

    /// Allows for a world that changes: with probability `chance` the true candidate has been drawn
    /// afresh from `prior`, so the posterior moves that share of the way back to it. Afterwards only
    /// the differences between log likelihoods have meaning. This is not from the paper.
    pub fn fade(&mut self, prior: &Belief, chance: f64) -> Result<()> {
        error::fraction("a chance of change", chance)?;
        let marginal = self.log_marginal(prior)?;
        if marginal == f64::NEG_INFINITY {
            return Err(InferenceError::Impossible);
        }
        let (kept, fresh) = (log1p(-chance), log(chance));
        // Capped, since the difference of two extreme logarithms can overflow.
        let relative = |log: f64| (log - marginal).min(f64::MAX);
        self.0.iter_mut().for_each(|log| *log = log_sum(kept + relative(*log), fresh));
        Ok(())
    }

    fn add(&mut self, channel: &Channel, outcome: Outcome, times: f64) -> Result<()> {
        for (sum, likelihood) in self.0.iter_mut().zip(channel.likelihoods(outcome)?) {
            *sum += times * log(likelihood);
        }
        Ok(())
    }
}

/// ln(eᵃ + eᵇ), without overflow.
pub(crate) fn log_sum(a: f64, b: f64) -> f64 {
    let (low, high) = (a.min(b), a.max(b));
    if low == f64::NEG_INFINITY { high } else { high + log1p(exp(low - high)) }
}
