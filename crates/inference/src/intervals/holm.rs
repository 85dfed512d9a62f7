//! Holm's correction, with decisions that allow for simulation error.

use super::{Confidence, Interval, SignFlip};

/// What a corrected test says of its null hypothesis.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Decision {
    /// The corrected p-value is below the level, whatever the simulation error.
    Reject,
    /// It is above. That does not show that there is no difference.
    Retain,
    /// Simulation error could put it on either side; more flips would tell.
    Unresolved,
}

/// One test of a family, corrected.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Adjusted {
    /// The corrected p-value.
    pub p: f64,
    /// Corrected Clopper–Pearson bounds on it, which hold for the whole family at once.
    pub bounds: Interval,
    /// What follows from the bounds.
    pub decision: Decision,
}

/// Corrects a family of tests at the level 1 − `confidence`. The answers are in the tests' order.
pub fn holm(tests: &[SignFlip], confidence: Confidence) -> Vec<Adjusted> {
    let tail = confidence.tail() / tests.len() as f64;
    let bounds: Vec<Interval> = tests.iter().map(|test| test.bounds(tail)).collect();
    let ps = stepped_down(tests.iter().map(|test| test.p()).collect());
    let lows = stepped_down(bounds.iter().map(|bounds| bounds.low).collect());
    let highs = stepped_down(bounds.iter().map(|bounds| bounds.high).collect());
    let level = 1.0 - confidence.get();
    let adjusted = |((p, low), high)| {
        let decision = match (high < level, low > level) {
            (true, _) => Decision::Reject,
            (_, true) => Decision::Retain,
            _ => Decision::Unresolved,
        };
        Adjusted { p, bounds: Interval { low, high }, decision }
    };
    ps.into_iter().zip(lows).zip(highs).map(adjusted).collect()
}

fn stepped_down(mut ps: Vec<f64>) -> Vec<f64> {
    let mut order: Vec<usize> = (0..ps.len()).collect();
    order.sort_by(|a, b| ps[*a].total_cmp(&ps[*b]));
    let mut highest = 0.0_f64;
    for (rank, at) in order.into_iter().enumerate() {
        highest = highest.max(ps[at] * (ps.len() - rank) as f64);
        ps[at] = highest.min(1.0);
    }
    ps
}
