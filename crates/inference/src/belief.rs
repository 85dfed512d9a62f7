//! A categorical distribution, and its update.

use libm::{exp, log};
use smallvec::{SmallVec, smallvec};

use crate::error::{self, InferenceError, Result};
use crate::{Channel, Information, Observation, Precision};

/// A sum that misses 1 by this much is a mistake, not rounding.
const SUM_TOLERANCE: f64 = 1e-8;

/// Weights that sum to this or more lose nothing that matters to underflow.
pub(crate) const SAFE_SUM: f64 = 1e-30;

/// One number for each state. Small models, which are most, never touch the heap.
pub(crate) type Numbers = SmallVec<[f64; INLINE]>;

const INLINE: usize = 16;

#[inline]
pub(crate) fn zeros(length: usize) -> Numbers {
    if length <= INLINE {
        Numbers::from_buf_and_len([0.0; INLINE], length)
    } else {
        Numbers::from_vec(vec![0.0; length])
    }
}

/// A probability for each of at least one state. It also serves for outcomes and actions.
#[derive(Debug, Clone, PartialEq)]
pub struct Belief(Numbers);

impl Belief {
    /// Takes probabilities as they are. Their sum must be within 1e-8 of 1.
    pub fn new(probabilities: impl Into<Vec<f64>>) -> Result<Self> {
        let probabilities = probabilities.into();
        let checked = probabilities.iter().map(|p| error::non_negative("a probability", *p));
        let sum = checked.sum::<Result<f64>>()?;
        if (sum - 1.0).abs() >= SUM_TOLERANCE {
            return Err(InferenceError::NotNormalised { sum });
        }
        Ok(Self(Numbers::from_slice(&probabilities)))
    }

    /// The same probability for every state.
    pub fn uniform(states: usize) -> Result<Self> {
        Self::from_weights(vec![1.0; states])
    }

    /// Probabilities in proportion to `weights`.
    pub fn from_weights(weights: impl Into<Vec<f64>>) -> Result<Self> {
        let mut weights = Numbers::from_slice(&weights.into());
        let mut largest = 0.0_f64;
        for weight in &weights {
            largest = largest.max(error::non_negative("a weight", *weight)?);
        }
        if largest == 0.0 {
            return Err(InferenceError::NoSupport);
        }
        // Scaled first, so that the sum cannot overflow.
        let sum: f64 = weights.iter().map(|weight| weight / largest).sum();
        weights.iter_mut().for_each(|weight| *weight = *weight / largest / sum);
        Ok(Self(weights))
    }

    /// The softmax of `logs`. Minus infinity gives exactly zero.
    pub fn from_log_weights(logs: impl Into<Vec<f64>>) -> Result<Self> {
        Self::softmax(Numbers::from_vec(logs.into()))
    }

    pub(crate) fn softmax(mut logs: Numbers) -> Result<Self> {
        let mut largest = f64::NEG_INFINITY;
        for log in &logs {
            largest = largest.max(error::logarithm("a log weight", *log)?);
        }
        if largest == f64::NEG_INFINITY {
            return Err(InferenceError::NoSupport);
        }
        logs.iter_mut().for_each(|log| *log = exp(*log - largest));
        Ok(Self::normalised(logs))
    }

    /// For weights whose sum is known to be finite and at least [`SAFE_SUM`].
    #[inline]
    pub(crate) fn normalised(mut weights: Numbers) -> Self {
        let sum: f64 = weights.iter().sum();
        weights.iter_mut().for_each(|weight| *weight /= sum);
        Self(weights)
    }

    /// [`Self::normalised`] in place, from as many weights as there are states.
    pub(crate) fn renormalise(&mut self, weights: &[f64]) {
        let sum: f64 = weights.iter().sum();
        self.0.iter_mut().zip(weights).for_each(|(p, weight)| *p = weight / sum);
    }

    /// The probabilities, in the order of the states.
    #[inline]
    pub fn probabilities(&self) -> &[f64] {
        &self.0
    }

    /// How many states there are, with or without probability.
    #[inline]
    pub fn states(&self) -> usize {
        self.0.len()
    }

    /// The most probable state. A tie goes to the first.
    pub fn most_probable(&self) -> usize {
        (1..self.states()).fold(0, |best, at| if self.0[at] > self.0[best] { at } else { best })
    }

    /// Generalised Bayes (equation 10): this belief times the outcome's likelihood raised to
    /// `precision`, normalised. A missing observation gives the belief back unchanged.
    #[inline]
    pub fn updated(
        &self,
        channel: &Channel,
        observation: Observation,
        precision: Precision,
    ) -> Result<Self> {
        error::same_size("states", channel.states(), self.states())?;
        let Observation::Seen(outcome) = observation else { return Ok(self.clone()) };
        if precision == Precision::UNIT {
            // Plain Bayes needs no logarithms, unless the outcome is all but impossible.
            let mut joint = zeros(self.states());
            let factors = self.0.iter().zip(channel.likelihoods(outcome)?);
            joint.iter_mut().zip(factors).for_each(|(to, (p, likelihood))| *to = p * likelihood);
            if joint.iter().sum::<f64>() >= SAFE_SUM {
                return Ok(Self::normalised(joint));
            }
        }
        let logs: Numbers = channel.likelihoods(outcome)?.map(log).collect();
        self.reweighted(&logs, precision)
    }

    /// This belief, given that the state is one of `states`.
    pub fn restricted_to(&self, states: &[usize]) -> Result<Self> {
        let mut weights = vec![0.0; self.states()];
        for &state in states {
            error::index_within("state", state, self.states())?;
            weights[state] = self.0[state];
        }
        Self::from_weights(weights)
    }

    /// The mean of one value for each state.
    #[inline]
    pub fn expectation(&self, values: &[f64]) -> Result<f64> {
        error::same_size("values", self.states(), values.len())?;
        values.iter().try_for_each(|value| error::finite("a value", *value).map(drop))?;
        Ok(self.0.iter().zip(values).map(|(p, value)| p * value).sum())
    }

    /// The state that a uniform number from 0 up to 1 picks: the first whose cumulative probability
    /// is above it.
    #[inline]
    pub fn draw(&self, uniform: f64) -> Result<usize> {
        let valid = (0.0..1.0).contains(&uniform);
        error::require(valid, "a uniform number", "at least 0 and below 1", uniform)?;
        let (mut picked, mut cumulative) = (0, 0.0);
        for (state, probability) in self.support() {
            picked = state;
            cumulative += probability;
            if cumulative > uniform {
                break;
            }
        }
        Ok(picked)
    }

    /// Shannon entropy.
    pub fn entropy(&self) -> Information {
        Information::from_nats(self.support().map(|(_, p)| -p * log(p)).sum())
    }

    /// The expected surprise of one who believes `other`, when this belief is the truth.
    pub fn cross_entropy(&self, other: &Self) -> Result<Information> {
        error::same_size("states", self.states(), other.states())?;
        Ok(Information::from_nats(self.support().map(|(state, p)| -p * log(other.0[state])).sum()))
    }

    /// KL(self ‖ other): infinite if `other` rules out a state that this belief allows.
    pub fn divergence_from(&self, other: &Self) -> Result<Information> {
        error::same_size("states", self.states(), other.states())?;
        let terms = self.support().map(|(state, p)| p * (log(p) - log(other.0[state])));
        Ok(Information::from_nats(terms.sum()))
    }

    /// The states that have any probability, each with it.
    pub(crate) fn support(&self) -> impl Iterator<Item = (usize, f64)> {
        self.0.iter().copied().enumerate().filter(|(_, probability)| *probability > 0.0)
    }

    /// The greatest of one log likelihood for each state, among the states that are possible.
    pub(crate) fn best_supported(&self, logs: &[f64]) -> f64 {
        self.support().map(|(state, _)| logs[state]).fold(f64::NEG_INFINITY, f64::max)
    }

    pub(crate) fn reweighted(&self, logs: &[f64], precision: Precision) -> Result<Self> {
        error::same_size("states", self.states(), logs.len())?;
        // Shifted before scaling, so that no precision makes every state underflow.
        let best = self.best_supported(logs);
        if best == f64::NEG_INFINITY {
            return Err(InferenceError::Impossible);
        }
        let mut posterior: Numbers = smallvec![f64::NEG_INFINITY; self.states()];
        for (state, probability) in self.support() {
            posterior[state] = log(probability) + precision.get() * (logs[state] - best);
        }
        Self::softmax(posterior)
    }
}
