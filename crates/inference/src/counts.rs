//! Learning a channel by counting.

use crate::belief::SAFE_SUM;
use crate::channel::transposed;
use crate::error::{self, Result};
use crate::{Belief, Channel, Observation, Outcome};

/// How fast [`Counts`] learn and forget.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Learning {
    rate: f64,
    retention: f64,
}

impl Learning {
    /// Each observation keeps the share `retention` of the old counts, then adds `rate` in all.
    pub fn new(rate: f64, retention: f64) -> Result<Self> {
        let valid = retention > 0.0 && retention <= 1.0;
        Ok(Self {
            rate: error::positive("a learning rate", rate)?,
            retention: error::require(valid, "a retention", "above 0 and at most 1", retention)?,
        })
    }
}

/// Pseudocounts of each outcome in each state: a channel, and how firmly it is held.
#[derive(Debug, Clone, PartialEq)]
pub struct Counts {
    columns: Vec<Vec<f64>>,
    channel: Channel,
}

impl Counts {
    /// From a matrix written `[outcome][state]`. Every state needs a count above 0.
    pub fn from_rows(rows: &[impl AsRef<[f64]>]) -> Result<Self> {
        Self::from_columns(transposed(rows)?)
    }

    /// Counts in the shape of `channel` that sum to `concentration` in each state.
    pub fn concentrated(channel: &Channel, concentration: f64) -> Result<Self> {
        error::positive("a concentration", concentration)?;
        let scaled =
            |column: &Belief| column.probabilities().iter().map(|p| p * concentration).collect();
        Self::from_columns(channel.columns().iter().map(scaled).collect())
    }

    fn from_columns(columns: Vec<Vec<f64>>) -> Result<Self> {
        let channel = Channel::build(&columns, |column| Belief::from_weights(column))?;
        Ok(Self { columns, channel })
    }

    /// The counts of each state's outcomes.
    pub fn columns(&self) -> &[Vec<f64>] {
        &self.columns
    }

    /// The counts, normalised within each state (equation 9).
    pub fn channel(&self) -> &Channel {
        &self.channel
    }

    /// Forgets a little, then shares the observation among the states by `posterior` (equation 11).
    /// A missing observation, like an error, leaves the counts as they were.
    pub fn learn(
        &mut self,
        observation: Observation,
        posterior: &Belief,
        learning: Learning,
    ) -> Result<()> {
        error::same_size("states", self.channel.states(), posterior.states())?;
        let Observation::Seen(Outcome(outcome)) = observation else { return Ok(()) };
        error::index_within("outcome", outcome, self.channel.outcomes())?;
        let add_to = |columns: &mut [Vec<f64>]| {
            for (column, share) in columns.iter_mut().zip(posterior.probabilities()) {
                column.iter_mut().for_each(|count| *count *= learning.retention);
                column[outcome] += learning.rate * share;
            }
        };
        let is_safe = |column: &Vec<f64>| {
            let kept = learning.retention * column.iter().sum::<f64>();
            kept >= SAFE_SUM && kept + learning.rate < f64::MAX / 2.0
        };
        if self.columns.iter().all(is_safe) {
            add_to(&mut self.columns);
            self.channel.renormalise(&self.columns);
        } else {
            // This may fail, so it works on a copy.
            let mut columns = self.columns.clone();
            add_to(&mut columns);
            *self = Self::from_columns(columns)?;
        }
        Ok(())
    }
}
