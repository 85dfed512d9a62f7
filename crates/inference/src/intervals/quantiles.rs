//! Quantiles of draws, and of the Student, beta and binomial laws.

use std::f64::consts::SQRT_2;

use statrs::function::beta::{beta_reg, inv_beta_reg};
use statrs::function::erf::erfc_inv;
use statrs::function::factorial::ln_binomial;

use super::{Confidence, Interval, draw_count};
use crate::error::{self, Result};

/// The quantiles `tail` and 1 − `tail`, each interpolated at (n − 1)·p of the sorted `draws`,
/// which are left in another order.
pub(super) fn interpolated(draws: &mut [f64], tail: f64) -> Interval {
    let last = draws.len() - 1;
    let position = last as f64 * tail;
    let (rank, share) = (position as usize, position.fract());
    let inner = (rank + 1).min(last);
    // Each tail is set apart first, so that the outer neighbour is found in a short slice.
    let (below, &mut low, _) = draws.select_nth_unstable_by(inner, f64::total_cmp);
    let lower = below.iter().copied().reduce(f64::max).unwrap_or(low);
    let (_, &mut high, above) = draws.select_nth_unstable_by(last - inner, f64::total_cmp);
    let higher = above.iter().copied().reduce(f64::min).unwrap_or(high);
    Interval { low: lower + share * (low - lower), high: higher + share * (high - higher) }
}

/// The value that Student's t exceeds with the chance `tail`, which is below a half.
pub(super) fn student_above(tail: f64, freedom: f64) -> f64 {
    if freedom < 60.0 {
        let beta = inv_beta_reg(freedom / 2.0, 0.5, 2.0 * tail);
        return (freedom * (1.0 - beta) / beta).sqrt();
    }
    // The inverse beta loses digits as freedom grows, where the Cornish–Fisher series gains them.
    let z = SQRT_2 * erfc_inv(2.0 * tail);
    let square = z * z;
    let terms = [
        ((((79.0 * square + 776.0) * square + 1482.0) * square - 1920.0) * square - 945.0)
            / 92160.0,
        (((3.0 * square + 19.0) * square + 17.0) * square - 15.0) / 384.0,
        ((5.0 * square + 16.0) * square + 3.0) / 96.0,
        (square + 1.0) / 4.0,
    ];
    z * (1.0 + terms.iter().fold(0.0, |sum, term| (sum + term) / freedom))
}

/// The chance of exactly `hits` in `trials`, when each has the chance `rate`.
pub fn binomial_chance(hits: usize, trials: usize, rate: f64) -> Result<f64> {
    error::fraction("a rate", rate)?;
    error::index_within("count", hits, trials.saturating_add(1))?;
    let times = |count: usize, log: f64| if count == 0 { 0.0 } else { count as f64 * log };
    let sequence = times(hits, libm::log(rate)) + times(trials - hits, libm::log1p(-rate));
    Ok(libm::exp(ln_binomial(trials as u64, hits as u64) + sequence))
}

/// The chance of `hits` or more in `trials`.
pub(super) fn binomial_at_least(hits: usize, trials: usize, rate: f64) -> f64 {
    match hits {
        0 => 1.0,
        _ if hits > trials => 0.0,
        _ => beta_reg(hits as f64, (trials - hits + 1) as f64, rate),
    }
}

/// The least count whose cumulative binomial chance reaches `chance`.
pub(super) fn binomial_quantile(chance: f64, trials: usize, rate: f64) -> usize {
    let (mut low, mut high) = (0, trials);
    while low < high {
        let middle = low.midpoint(high);
        if 1.0 - binomial_at_least(middle + 1, trials, rate) >= chance {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    low
}

/// The exact interval for a rate, given `hits` in up to a million `trials`.
pub fn clopper_pearson(hits: usize, trials: usize, confidence: Confidence) -> Result<Interval> {
    error::index_within("count", hits, draw_count(trials)? + 1)?;
    Ok(rate_bounds(hits, trials, confidence.tail()))
}

pub(super) fn rate_bounds(hits: usize, trials: usize, tail: f64) -> Interval {
    let least = |hits: usize| {
        let (mut low, mut high) = (0.0_f64, hits as f64 / trials as f64);
        for _ in 0..64 {
            let middle = low.midpoint(high);
            *if binomial_at_least(hits, trials, middle) < tail { &mut low } else { &mut high } =
                middle;
        }
        low
    };
    Interval { low: least(hits), high: 1.0 - least(trials - hits) }
}
