//! The library, through its public API.
#![cfg(test)]

mod absence;
mod choice;
mod intervals;
mod learning;
mod properties;
mod refusals;
mod selection;

use sakshi_inference::{Belief, Channel, Observation, Outcome};

fn belief(probabilities: &[f64]) -> Belief {
    Belief::new(probabilities).unwrap()
}

fn channel<const STATES: usize>(rows: &[[f64; STATES]]) -> Channel {
    Channel::from_rows(rows).unwrap()
}

fn seen(outcome: usize) -> Observation {
    Observation::Seen(Outcome(outcome))
}

/// The paper's absence model: (no event, event) given (safe, hazard).
fn alarm() -> Channel {
    channel(&[[0.9, 0.2], [0.1, 0.8]])
}

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected} ± {tolerance}");
}

#[track_caller]
fn assert_all_near(found: &[f64], expected: &[f64]) {
    assert_eq!(found.len(), expected.len());
    found.iter().zip(expected).for_each(|(found, expected)| assert_near(*found, *expected, 1e-12));
}
