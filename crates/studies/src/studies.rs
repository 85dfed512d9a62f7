//! One module for each study. Each reads a `Design` from its declaration, and runs it.

pub(crate) mod absence;
pub(crate) mod attention;
pub(crate) mod blanket;
pub(crate) mod calibration;
pub(crate) mod encoding;
pub(crate) mod practice;
pub(crate) mod recall;
pub(crate) mod scene;
pub(crate) mod source_gaze;
pub(crate) mod transfer;

use sakshi_inference::{Belief, Channel, Observation, Outcome};

use crate::Result;

fn seen(outcome: usize) -> Observation {
    Observation::Seen(Outcome(outcome))
}

fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) =
        values.into_iter().fold((0.0, 0.0), |(sum, n), value| (sum + value, n + 1.0));
    sum / count
}

/// The least and the greatest.
fn extremes(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    let none = (f64::INFINITY, f64::NEG_INFINITY);
    values.into_iter().fold(none, |(low, high), value| (low.min(value), high.max(value)))
}

/// The belief that `state` is the one.
fn certain(state: usize, states: usize) -> Result<Belief> {
    Belief::uniform(states)?.restricted_to(&[state])
}

/// The same belief with its states' labels in the opposite order.
fn mirrored(belief: &Belief) -> Result<Belief> {
    Belief::new(belief.probabilities().iter().rev().copied().collect::<Vec<_>>())
}

/// The same channel with its states' labels in the opposite order.
fn mirrored_states(channel: &Channel) -> Result<Channel> {
    Channel::from_columns(
        &channel.columns().iter().rev().map(Belief::probabilities).collect::<Vec<_>>(),
    )
}

/// Whether two beliefs differ by no more than rounding.
fn alike(a: &Belief, b: &Belief) -> bool {
    a.probabilities().iter().zip(b.probabilities()).all(|(a, b)| (a - b).abs() < 1e-9)
}

/// Whether every state that the prior rules out is still ruled out.
fn kept_support(prior: &Belief, posterior: &Belief) -> bool {
    let mut pairs = prior.probabilities().iter().zip(posterior.probabilities());
    pairs.all(|(before, after)| *before > 0.0 || *after == 0.0)
}
