//! How hidden states show themselves, and what a look through a channel is worth.

use std::sync::OnceLock;

use crate::belief::{Numbers, zeros};
use crate::error::{self, InferenceError, Result};
use crate::{Belief, Information, Outcome};

/// A likelihood: for each hidden state, a distribution over the same outcomes.
#[derive(Debug, Clone)]
pub struct Channel {
    columns: Vec<Belief>,
    outcomes: usize,
    /// Each column's entropy, worked out when a gain is first asked for.
    noise: OnceLock<Vec<f64>>,
}

impl PartialEq for Channel {
    fn eq(&self, other: &Self) -> bool {
        self.columns == other.columns
    }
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
        Ok(Self { columns: columns.collect::<Result<_>>()?, outcomes, noise: OnceLock::new() })
    }

    /// Takes the shape of `counts`, which has this channel's size and safe sums.
    pub(crate) fn renormalise(&mut self, counts: &[Vec<f64>]) {
        self.columns.iter_mut().zip(counts).for_each(|(column, counts)| column.renormalise(counts));
        self.noise.take();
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
    #[inline]
    pub fn predict(&self, belief: &Belief) -> Result<Belief> {
        Ok(Belief::normalised(self.joint_by_outcome(belief, |sum, joint| sum + joint)?))
    }

    /// How much one look is expected to teach about the state (equation 14).
    pub fn information_gain(&self, belief: &Belief) -> Result<Information> {
        let surprise = self.predict(belief)?.entropy().nats();
        let entropies = || self.columns.iter().map(|column| column.entropy().nats()).collect();
        let entropies = self.noise.get_or_init(entropies);
        let noise = belief.support().map(|(state, p)| p * entropies[state]);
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
        let columns = columns.collect::<Result<_>>()?;
        Ok(Self { columns, outcomes: garbling.outcomes, noise: OnceLock::new() })
    }

    /// For each outcome, its joint probabilities with the states, combined into one number.
    #[inline]
    fn joint_by_outcome(
        &self,
        belief: &Belief,
        combine: impl Fn(f64, f64) -> f64,
    ) -> Result<Numbers> {
        error::same_size("states", self.states(), belief.states())?;
        let mut combined = zeros(self.outcomes);
        let mut rest = &mut combined[..];
        // In runs of a fixed length, which stay in registers while the states go by.
        while !rest.is_empty() {
            let first = self.outcomes - rest.len();
            rest = match rest.len() {
                1 => self.combine_run::<1>(belief, first, rest, &combine),
                2 | 4 => self.combine_run::<2>(belief, first, rest, &combine),
                _ => self.combine_run::<3>(belief, first, rest, &combine),
            };
        }
        Ok(combined)
    }

    /// Fills the start of `out` for the outcomes from `first` on, and gives the rest of it.
    #[inline]
    fn combine_run<'a, const RUN: usize>(
        &self,
        belief: &Belief,
        first: usize,
        out: &'a mut [f64],
        combine: impl Fn(f64, f64) -> f64,
    ) -> &'a mut [f64] {
        let mut combined = [0.0; RUN];
        for (probability, column) in belief.probabilities().iter().zip(&self.columns) {
            let chances = &column.probabilities()[first..first + RUN];
            for at in 0..RUN {
                combined[at] = combine(combined[at], probability * chances[at]);
            }
        }
        let (run, rest) = out.split_at_mut(RUN);
        run.copy_from_slice(&combined);
        rest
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
