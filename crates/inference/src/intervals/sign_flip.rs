//! The two-sided sign-flip test.

use fearless_simd::{Level, dispatch};

use super::quantiles::{binomial_at_least, rate_bounds};
use super::{Draws, Interval, Sample, draw_count};
use crate::error::Result;

/// Totals this close, as a share of the summed magnitudes, differ only by rounding and are tied.
const TIE: f64 = 32.0 * f64::EPSILON;

/// The most non-zero differences whose signs are enumerated.
const MOST_ENUMERATED: usize = 20;

/// About how many groups of signs are drawn at a time.
const BATCH: usize = 2048;

/// How often flipping signs at random gives a mean at least as far from 0 as the one observed.
///
/// The null hypothesis is that each difference is symmetric about 0. Strata play no part.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SignFlip(Tail);

#[derive(Debug, Clone, Copy, PartialEq)]
enum Tail {
    Exact(f64),
    Simulated { hits: usize, flips: usize },
}

impl SignFlip {
    /// The p-value. A simulated one is (hits + 1)/(flips + 1), so never 0.
    pub fn p(self) -> f64 {
        match self.0 {
            Tail::Exact(p) => p,
            Tail::Simulated { hits, flips } => (hits + 1) as f64 / (flips + 1) as f64,
        }
    }

    /// Whether every pattern of signs was counted.
    pub fn is_exact(self) -> bool {
        matches!(self.0, Tail::Exact(_))
    }

    /// Where the exact p-value lies, but for the chance `tail` on each side.
    pub(super) fn bounds(self, tail: f64) -> Interval {
        match self.0 {
            Tail::Exact(p) => Interval::around(p, 0.0),
            Tail::Simulated { hits, flips } => rate_bounds(hits, flips, tail),
        }
    }
}

impl Sample {
    /// Simulates the test, taking signs in the order flip, stratum, unit.
    pub fn sign_flip(&self, flips: usize, draws: &mut impl Draws) -> Result<SignFlip> {
        let flips = draw_count(flips)?;
        let values: Vec<f64> = self.values().collect();
        let (groups, bar) = (signed_sums(&values), bar_to_reach(&values));
        let hits = dispatch!(Level::new(), _simd => count_hits(&groups, bar, flips, draws));
        Ok(SignFlip(Tail::Simulated { hits, flips }))
    }

    /// The test without simulation, where that is quick: for up to 20 differences that are not 0,
    /// or for any number of one magnitude, as passes and failures give. That is McNemar's exact test.
    pub fn exact_sign_flip(&self) -> Option<SignFlip> {
        let values: Vec<f64> = self.values().filter(|value| *value != 0.0).collect();
        let p = if values.len() <= MOST_ENUMERATED {
            let (groups, bar) = (signed_sums(&values), bar_to_reach(&values));
            let total = |signs: usize| -> f64 {
                groups.iter().enumerate().map(|(at, sums)| sums[(signs >> (4 * at)) % 16]).sum()
            };
            let patterns = 1 << values.len();
            (0..patterns).filter(|signs| total(*signs).abs() >= bar).count() as f64
                / patterns as f64
        } else if values.iter().all(|value| value.abs() == values[0].abs()) {
            let gains = values.iter().filter(|value| **value > 0.0).count();
            let majority = gains.max(values.len() - gains);
            (2.0 * binomial_at_least(majority, values.len(), 0.5)).min(1.0)
        } else {
            return None;
        };
        Some(SignFlip(Tail::Exact(p)))
    }
}

/// For each four values, their sum under each pattern of signs, so that one look-up serves four.
fn signed_sums(values: &[f64]) -> Vec<[f64; 16]> {
    let sums = |group: &[f64]| {
        std::array::from_fn(|signs| {
            let signed =
                |(at, value): (usize, &f64)| if signs >> at & 1 == 1 { *value } else { -value };
            group.iter().enumerate().map(signed).sum()
        })
    };
    values.chunks(4).map(sums).collect()
}

/// The magnitude from which a flipped total is a hit. Its slack does not shrink with the observed
/// total, which may itself be a 0 that rounding has missed.
fn bar_to_reach(values: &[f64]) -> f64 {
    values.iter().sum::<f64>().abs() - TIE * values.iter().map(|value| value.abs()).sum::<f64>()
}

#[inline(always)]
fn count_hits(groups: &[[f64; 16]], bar: f64, flips: usize, draws: &mut impl Draws) -> usize {
    let at_once = (BATCH / groups.len()).max(1);
    let mut signs = vec![0; at_once * groups.len()];
    let (quads, last_groups) = groups.as_chunks::<4>();
    let mut hits = 0;
    for done in (0..flips).step_by(at_once) {
        let signs = &mut signs[..at_once.min(flips - done) * groups.len()];
        draws.signs(signs);
        for flip in signs.chunks_exact(groups.len()) {
            let (picks, last_picks) = flip.as_chunks::<4>();
            let mut sums = [0.0; 4];
            for (quad, picks) in quads.iter().zip(picks) {
                for chain in 0..4 {
                    sums[chain] += quad[chain][picks[chain] as usize % 16];
                }
            }
            let mut total = (sums[0] + sums[1]) + (sums[2] + sums[3]);
            for (group, pick) in last_groups.iter().zip(last_picks) {
                total += group[*pick as usize % 16];
            }
            hits += usize::from(total.abs() >= bar);
        }
    }
    hits
}
