//! How hidden states show themselves, and what a look through a channel is worth.

use crate::error::{self, InferenceError, Result};
use crate::{Belief, Information, Outcome};

/// A likelihood: for each hidden state, a distribution over the same outcomes.
#[derive(Debug, Clone, PartialEq)]
pub struct Channel {
    columns: Vec<Belief>,
    outcomes: usize,
}

impl Channel {
    /// From a matrix written `[outcome][state]`, so that each column sums to 1.
    pub fn from_rows(rows: &[impl AsRef<[f64]>]) -> Result<Self> {
        Self::from_columns(&transposed(rows)?)
    }

    /// From each state's distribution over the outcomes.
    pub fn from_columns(columns: &[impl AsRef<[f64]>]) -> Result<Self> {
        Self::build(columns, |column| Belief::new(column))
    }

    pub(crate) fn build(
        columns: &[impl AsRef<[f64]>],
        read: impl Fn(&[f64]) -> Result<Belief>,
    ) -> Result<Self> {
        let outcomes = columns.first().ok_or(InferenceError::NoSupport)?.as_ref().len();
        let columns = columns.iter().map(AsRef::as_ref).enumerate().map(|(state, column)| {
            error::same_size("outcomes", outcomes, column.len())
                .and_then(|()| read(column))
                .map_err(|cause| InferenceError::Column { state, cause: Box::new(cause) })
        });
        Ok(Self { columns: columns.collect::<Result<_>>()?, outcomes })
    }

    /// How many hidden states there are.
    pub fn states(&self) -> usize {
        self.columns.len()
    }

    /// How many outcomes there are.
    pub fn outcomes(&self) -> usize {
        self.outcomes
    }

    /// Each state's distribution over the outcomes.
    pub fn columns(&self) -> &[Belief] {
        &self.columns
    }

    /// The chance of `outcome` in each state.
    pub fn likelihoods(&self, Outcome(outcome): Outcome) -> Result<impl Iterator<Item = f64>> {
        error::index_within("outcome", outcome, self.outcomes)?;
        Ok(self.columns.iter().map(move |column| column.probabilities()[outcome]))
    }

    /// The chance of each outcome, for one who holds `belief`.
    pub fn predict(&self, belief: &Belief) -> Result<Belief> {
        Belief::from_weights(self.joint_by_outcome(belief, |sum, joint| sum + joint)?)
    }

    /// How much one look is expected to teach about the state (equation 14).
    pub fn information_gain(&self, belief: &Belief) -> Result<Information> {
        let surprise = self.predict(belief)?.entropy().nats();
        let noise = belief.support().map(|(state, p)| p * self.columns[state].entropy().nats());
        Ok(Information::from_nats(surprise - noise.sum::<f64>()))
    }

    /// The chance of naming the wrong state after one look, with the best guess for each outcome.
    pub fn bayes_risk(&self, prior: &Belief) -> Result<f64> {
        let right: f64 = self.joint_by_outcome(prior, f64::max)?.iter().sum();
        Ok((1.0 - right).max(0.0))
    }

    /// This channel with its outcomes passed through `garbling`, whose states they are.
    pub fn followed_by(&self, garbling: &Self) -> Result<Self> {
        let columns = self.columns.iter().map(|column| garbling.predict(column));
        Ok(Self { columns: columns.collect::<Result<_>>()?, outcomes: garbling.outcomes })
    }

    /// For each outcome, its joint probabilities with the states, combined into one number.
    fn joint_by_outcome(&self, belief: &Belief, combine: fn(f64, f64) -> f64) -> Result<Vec<f64>> {
        error::same_size("states", self.states(), belief.states())?;
        let mut combined = vec![0.0; self.outcomes];
        for (state, probability) in belief.support() {
            for (so_far, chance) in combined.iter_mut().zip(self.columns[state].probabilities()) {
                *so_far = combine(*so_far, probability * chance);
            }
        }
        Ok(combined)
    }
}

/// The columns of a matrix written `[outcome][state]`.
pub(crate) fn transposed(rows: &[impl AsRef<[f64]>]) -> Result<Vec<Vec<f64>>> {
    let states = rows.first().map_or(0, |row| row.as_ref().len());
    for row in rows {
        error::same_size("states in each row", states, row.as_ref().len())?;
    }
    Ok((0..states).map(|state| rows.iter().map(|row| row.as_ref()[state]).collect()).collect())
}
