//! Percentile and studentised intervals from one set of resamples.

use fearless_simd::{Level, Simd, dispatch, f64x2};

use super::quantiles::interpolated;
use super::rows::{Rows, index_buffer};
use super::sample::Stratum;
use super::{Confidence, Draws, Interval, Sample, Status, draw_count};
use crate::error::Result;

/// A scatter below this share of the sum of squares has lost too many digits to be trusted.
const CANCELLED: f64 = 1e-6;

/// Two intervals from the same resamples.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Bootstrap {
    /// Between quantiles of the resampled means.
    pub percentile: Interval,
    /// The bootstrap-t interval (equation 26). It is unavailable if any resample has no variance:
    /// none is dropped, and no other interval stands in.
    pub studentised: Option<Interval>,
    /// How many resamples had no variance.
    pub degenerate: usize,
}

/// For each resample, how far its total is from the sample's, and the variance of that total.
struct Resamples {
    shifts: Vec<f64>,
    variances: Vec<f64>,
}

impl Sample {
    /// Resamples units within each stratum, taking indices in the order draw, stratum, unit.
    /// Unless the mean is [estimated](Status::Estimated), nothing is drawn and the percentile
    /// interval collapses to the mean.
    pub fn bootstrap(
        &self,
        confidence: Confidence,
        resamples: usize,
        draws: &mut impl Draws,
    ) -> Result<Bootstrap> {
        Ok(self.bootstrap_on(Level::new(), confidence, draw_count(resamples)?, draws))
    }

    fn bootstrap_on(
        &self,
        level: Level,
        confidence: Confidence,
        count: usize,
        draws: &mut impl Draws,
    ) -> Bootstrap {
        let mean = self.mean();
        if self.status() != Status::Estimated {
            let percentile = Interval::around(mean, 0.0);
            return Bootstrap { percentile, studentised: None, degenerate: count };
        }
        let Resamples { mut shifts, variances: mut roots } =
            dispatch!(level, simd => resample(simd, &self.strata, count, draws));
        let degenerate = roots.iter().filter(|variance| **variance == 0.0).count();
        let studentised = (degenerate == 0).then(|| {
            roots.iter_mut().zip(&shifts).for_each(|(root, shift)| *root = shift / root.sqrt());
            let Interval { low, high } = interpolated(&mut roots, confidence.tail());
            let error = self.standard_error();
            Interval { low: mean - high * error, high: mean - low * error }
        });
        let Interval { low, high } = interpolated(&mut shifts, confidence.tail());
        let units = self.units() as f64;
        let percentile = Interval { low: mean + low / units, high: mean + high / units };
        Bootstrap { percentile, studentised, degenerate }
    }
}

#[inline(always)]
fn resample<S: Simd>(
    simd: S,
    strata: &[Stratum],
    count: usize,
    draws: &mut impl Draws,
) -> Resamples {
    let prepare = |stratum: &Stratum| {
        let rows = Rows::new(stratum.deviations().map(|value| [value, value * value]));
        (rows, 1.0 / stratum.values.len() as f64, stratum.inflation())
    };
    let tables: Vec<_> = strata.iter().map(prepare).collect();
    let mut store = Vec::new();
    let indices =
        index_buffer(&mut store, strata.iter().map(|it| it.values.len()).max().unwrap_or(0));
    let (mut shifts, mut variances) = (vec![0.0; count], vec![0.0; count]);
    for (shift, variance) in shifts.iter_mut().zip(&mut variances) {
        for (stratum, (rows, share, inflation)) in strata.iter().zip(&tables) {
            let indices = &mut indices[..stratum.values.len()];
            draws.indices(indices.len() as u32, indices);
            let [sum, squares] = rows.sum::<S, f64x2<S>>(simd, indices);
            let mut scatter = squares - sum * sum * share;
            if scatter < CANCELLED * squares {
                scatter = careful_scatter(&stratum.values, indices);
            }
            *shift += sum;
            *variance += scatter * inflation;
        }
    }
    Resamples { shifts, variances }
}

/// In two passes from the resample's own first value, so that a constant one gives exactly 0.
#[cold]
fn careful_scatter(values: &[f64], indices: &[u32]) -> f64 {
    Stratum::new(indices.iter().map(|index| values[*index as usize % values.len()]).collect())
        .scatter()
}

#[cfg(test)]
mod tests {
    use super::super::{FastDraws, instruction_sets};
    use super::*;

    #[test]
    fn every_instruction_set_gives_the_same_bits() {
        let stratum = |size: usize| (0..size).map(|unit| libm::sin(unit as f64) / 3.0).collect();
        let sample = Sample::new(vec![stratum(64), stratum(37), stratum(1000)]).unwrap();
        let on = |level| sample.bootstrap_on(level, Confidence::USUAL, 199, &mut FastDraws::new(5));
        for level in instruction_sets() {
            assert_eq!(on(level), on(Level::baseline()), "{level:?}");
        }
    }
}
