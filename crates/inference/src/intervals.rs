//! How sure one can be of a mean of paired differences (equations 25 to 28).
//!
//! A [`Sample`] holds one difference for each independent unit, in fixed strata.
//!
//! | Question | Procedure |
//! |---|---|
//! | How large is the mean? | [`Sample::welch`], and the two intervals of [`Sample::bootstrap`] |
//! | Could its sign be chance? | [`Sample::sign_flip`], [`Sample::exact_sign_flip`] |
//! | The same for several tests at once | [`holm`] |
//! | Bounds on several means at once | [`JointPlan`] |
//!
//! A sample's [`Status`] keeps apart a mean that is estimated, one that a mechanism makes exact, and
//! one whose units merely happen to agree. Randomness is passed in as [`Draws`]. The same draws give
//! the same bits on every instruction set.
//!
//! ```
//! use sakshi_inference::intervals::{Confidence, FastDraws, Sample, Status};
//!
//! let gains = Sample::new(vec![vec![0.3, -0.1, 0.4, 0.2, 0.5, 0.1, 0.6, 0.3]])?;
//! assert_eq!(gains.status(), Status::Estimated);
//! assert!(gains.welch(Confidence::USUAL).low > 0.0);
//!
//! let resampled = gains.bootstrap(Confidence::USUAL, 1023, &mut FastDraws::new(1))?;
//! assert!(resampled.percentile.contains(gains.mean()));
//! # Ok::<(), sakshi_inference::InferenceError>(())
//! ```

mod bootstrap;
mod draws;
mod holm;
mod joint;
mod quantiles;
mod rows;
mod sample;
mod sign_flip;

pub use bootstrap::Bootstrap;
pub use draws::{Draws, FastDraws};
pub use holm::{Adjusted, Decision, holm};
pub use joint::{Bounds, JointPlan, JointRegion, Maxima};
pub use quantiles::{binomial_chance, clopper_pearson};
pub use sample::{Sample, Status};
pub use sign_flip::SignFlip;

use crate::error::{self, Result};

/// The most resamples or sign flips that one procedure takes.
pub const MOST_DRAWS: usize = 1_000_000;

/// The share of experiments in which an interval should hold the truth.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub struct Confidence(f64);

impl Confidence {
    /// 95%.
    pub const USUAL: Self = Self(0.95);

    /// A share from 0.5 to 0.9999.
    pub fn new(share: f64) -> Result<Self> {
        let valid = (0.5..=0.9999).contains(&share);
        error::require(valid, "a confidence", "from 0.5 to 0.9999", share).map(Self)
    }

    /// The share.
    pub fn get(self) -> f64 {
        self.0
    }

    /// What is left outside on each side.
    fn tail(self) -> f64 {
        (1.0 - self.0) / 2.0
    }
}

/// The numbers from `low` to `high`, both included.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Interval {
    /// The lower end.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

impl Interval {
    /// Whether `value` is inside or at an end.
    pub fn contains(self, value: f64) -> bool {
        self.low <= value && value <= self.high
    }

    fn around(centre: f64, reach: f64) -> Self {
        Self { low: centre - reach, high: centre + reach }
    }
}

fn draw_count(count: usize) -> Result<usize> {
    let valid = (1..=MOST_DRAWS).contains(&count);
    error::require(valid, "a number of draws", "from 1 to 1000000", count as f64).map(|_| count)
}

/// Every instruction set that this processor has.
#[cfg(test)]
fn instruction_sets() -> Vec<fearless_simd::Level> {
    use fearless_simd::Level;
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let between = [best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)];
    #[cfg(not(target_arch = "x86_64"))]
    let between = [None];
    [Level::baseline()].into_iter().chain(between.into_iter().flatten()).chain([best]).collect()
}
