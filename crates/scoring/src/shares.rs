//! Intervals for a share whose parts come in tasks.
//!
//! Each draw gives every task an exponential weight (the Bayesian bootstrap), and adds one
//! imaginary task that goes wholly against the end being found. With one run in each task, that is the
//! Clopper–Pearson interval, so 0 of n still has a width.

use sakshi_inference::intervals::{Confidence, Draws, FastDraws};
use serde::Serialize;

const DRAWS: usize = 3999;
const SEED: u64 = 1;

/// A share, or a difference of two, with its 95% interval.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Share {
    pub value: f64,
    pub low: f64,
    pub high: f64,
    /// Runs or steps counted.
    pub part: i64,
    /// Runs or steps in all.
    pub whole: i64,
}

/// What each task adds to the top of a share.
pub(crate) struct Parts {
    pub(crate) by_task: Vec<i64>,
    /// Whether it is a difference, which can be as low as -1.
    pub(crate) is_signed: bool,
}

/// Several shares of one whole, from the same draws. There are none of a whole that is 0.
pub(crate) fn estimate(wholes: &[i64], all_parts: &[Parts]) -> Vec<Option<Share>> {
    let tasks: Vec<usize> = (0..wholes.len()).filter(|task| wholes[*task] > 0).collect();
    if tasks.is_empty() {
        return vec![None; all_parts.len()];
    }
    let whole: i64 = wholes.iter().sum();
    // As large as the task that a run or step picked at random lies in.
    let imaginary = wholes.iter().map(|size| (*size as f64).powi(2)).sum::<f64>() / whole as f64;
    let terms = |amounts: &[i64]| -> Vec<(usize, f64)> {
        let all = tasks.iter().map(|task| amounts[*task] as f64).enumerate();
        all.filter(|(_, amount)| *amount != 0.0).collect()
    };
    let (bottom, tops) = (terms(wholes), all_parts.iter().map(|parts| terms(&parts.by_task)));
    let tops: Vec<_> = tops.collect();

    let mut ends = vec![(Vec::with_capacity(DRAWS), Vec::with_capacity(DRAWS)); tops.len()];
    let mut draws = FastDraws::new(SEED);
    let (mut uniform, mut weights) = (vec![0; tasks.len() + 1], vec![0.0; tasks.len() + 1]);
    for _ in 0..DRAWS {
        draws.indices(u32::MAX, &mut uniform);
        for (weight, uniform) in weights.iter_mut().zip(&uniform) {
            *weight = -libm::log((f64::from(*uniform) + 0.5) / f64::from(u32::MAX));
        }
        let weigh = |terms: &[(usize, f64)]| {
            terms.iter().fold(0.0, |sum, (task, amount)| sum + weights[*task] * amount)
        };
        let against = weights[tasks.len()] * imaginary;
        let bottom = weigh(&bottom) + against;
        for ((top, parts), (lows, highs)) in tops.iter().zip(all_parts).zip(&mut ends) {
            let top = weigh(top);
            lows.push(if parts.is_signed { top - against } else { top } / bottom);
            highs.push((top + against) / bottom);
        }
    }

    let outside = ((DRAWS + 1) as f64 * (1.0 - Confidence::USUAL.get()) / 2.0).round() as usize;
    let ranked = |mut draws: Vec<f64>, rank| *draws.select_nth_unstable_by(rank, f64::total_cmp).1;
    let share = |(parts, (lows, highs)): (&Parts, _)| {
        let part: i64 = parts.by_task.iter().sum();
        let (low, high) = (ranked(lows, outside - 1), ranked(highs, DRAWS - outside));
        Some(Share { value: part as f64 / whole as f64, low, high, part, whole })
    };
    all_parts.iter().zip(ends).map(share).collect()
}
