//! Bounds that hold for a whole family of means at once (equation 28).

use fearless_simd::{Level, Simd, dispatch, f64x8};

use super::quantiles::binomial_quantile;
use super::rows::{Rows, index_buffer};
use super::{Confidence, Draws, Interval, Sample, Status, draw_count};
use crate::error::{self, Result};

/// How many columns one vector holds.
const WIDTH: usize = 8;

/// How a joint region is to be found: [resample](Self::maxima) each block of samples that share
/// their units, with independent draws and in any order, then [combine](Self::region) the blocks.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct JointPlan {
    resamples: usize,
    rank: usize,
    bracket: (usize, usize),
}

/// For each resample of one block, the largest shift of a mean in units of its standard error.
#[derive(Debug, Clone, PartialEq)]
pub struct Maxima(Vec<f64>);

/// A number of standard errors that bounds every estimated mean of a family at once.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct JointRegion {
    /// That number. It is 0 if no member is estimated.
    pub critical: f64,
    /// Where unlimited resamples would have put it. With too few, the upper end is infinite.
    pub bracket: Interval,
}

/// What a joint region says of one member.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Bounds {
    /// The mean lies here.
    Estimated(Interval),
    /// A mechanism fixes the mean.
    Exact(f64),
    /// The region does not cover this member.
    Unavailable,
}

impl JointPlan {
    /// A region at `confidence`, whose own simulation error is bracketed at `bracket`.
    pub fn new(confidence: Confidence, resamples: usize, bracket: Confidence) -> Result<Self> {
        let resamples = draw_count(resamples)?;
        let quantile = |chance| binomial_quantile(chance, resamples, confidence.get());
        Ok(Self {
            resamples,
            // Less a little, or a product that should be whole could round up a rank.
            rank: (confidence.get() * resamples as f64 - 1e-9).ceil() as usize,
            bracket: (quantile(bracket.tail()), quantile(1.0 - bracket.tail()) + 1),
        })
    }

    /// The ranks, from 1, of the bracket's lower end, the critical value and the upper end.
    pub fn ranks(&self) -> [usize; 3] {
        [self.bracket.0, self.rank, self.bracket.1]
    }

    /// Resamples one block. All its samples must have strata of the same sizes, and get the same
    /// indices, in the order draw, stratum, unit. Those that are not estimated are left out.
    pub fn maxima<'a>(
        &self,
        block: impl IntoIterator<Item = &'a Sample>,
        draws: &mut impl Draws,
    ) -> Result<Maxima> {
        let mut columns: Vec<&Sample> = block.into_iter().collect();
        for pair in columns.windows(2) {
            error::same_size("strata", pair[0].strata.len(), pair[1].strata.len())?;
            for (expected, found) in pair[0].sizes().zip(pair[1].sizes()) {
                error::same_size("units in a stratum", expected, found)?;
            }
        }
        columns.retain(|column| column.status() == Status::Estimated);
        Ok(Maxima(dispatch!(Level::new(), simd => resample(simd, &columns, self.resamples, draws))))
    }

    /// The region for all the blocks together.
    pub fn region(&self, blocks: &[Maxima]) -> Result<JointRegion> {
        let mut largest = vec![0.0_f64; self.resamples];
        for Maxima(block) in blocks {
            error::same_size("resamples", self.resamples, block.len())?;
            largest.iter_mut().zip(block).for_each(|(so_far, next)| *so_far = so_far.max(*next));
        }
        // From the lowest rank up, each search goes on where the last one stopped.
        let mut settled = 0;
        let [low, critical, high] = self.ranks().map(|rank| match rank {
            0 => 0.0,
            _ if rank > self.resamples => f64::INFINITY,
            _ => {
                let from = settled.min(rank - 1);
                settled = rank - 1;
                *largest[from..].select_nth_unstable_by(settled - from, f64::total_cmp).1
            }
        });
        Ok(JointRegion { critical, bracket: Interval { low, high } })
    }
}

impl JointRegion {
    /// The bounds on a member of the family.
    pub fn bounds(&self, member: &Sample) -> Bounds {
        let reach = self.critical * member.standard_error();
        match member.status() {
            Status::Estimated => Bounds::Estimated(Interval::around(member.mean(), reach)),
            Status::Exact => Bounds::Exact(member.mean()),
            Status::Unavailable => Bounds::Unavailable,
        }
    }
}

/// One stratum of up to [`WIDTH`] columns, scaled so that a sum of rows is in standard errors.
fn standardised(columns: &[&Sample], stratum: usize) -> Rows<WIDTH> {
    let mut rows = vec![[0.0; WIDTH]; columns[0].strata[stratum].values.len()];
    for (lane, column) in columns.iter().enumerate() {
        let scale = 1.0 / (column.standard_error() * column.units() as f64);
        let deviations = column.strata[stratum].deviations();
        rows.iter_mut().zip(deviations).for_each(|(row, deviation)| row[lane] = deviation * scale);
    }
    Rows::new(rows.into_iter())
}

#[inline(always)]
fn resample<S: Simd>(
    simd: S,
    columns: &[&Sample],
    count: usize,
    draws: &mut impl Draws,
) -> Vec<f64> {
    let mut maxima = vec![0.0; count];
    let Some(first) = columns.first() else { return maxima };
    let prepare = |(stratum, size)| -> (usize, Vec<_>) {
        (size, columns.chunks(WIDTH).map(|columns| standardised(columns, stratum)).collect())
    };
    let strata: Vec<_> = first.sizes().enumerate().map(prepare).collect();
    let mut store = Vec::new();
    let indices = index_buffer(&mut store, first.sizes().max().unwrap_or(0));
    let mut shifts = vec![[0.0; WIDTH]; columns.len().div_ceil(WIDTH)];
    for maximum in &mut maxima {
        for (size, tables) in &strata {
            let indices = &mut indices[..*size];
            draws.indices(*size as u32, indices);
            for (shifts, rows) in shifts.iter_mut().zip(tables) {
                let sums = rows.sum::<S, f64x8<S>>(simd, indices);
                for lane in 0..WIDTH {
                    shifts[lane] += sums[lane];
                }
            }
        }
        for shifts in &mut shifts {
            for shift in std::mem::take(shifts) {
                // Not `max`, whose care for NaN costs more than the rest of this loop.
                *maximum = if shift.abs() > *maximum { shift.abs() } else { *maximum };
            }
        }
    }
    maxima
}

#[cfg(test)]
mod tests {
    use super::super::{FastDraws, instruction_sets};
    use super::*;

    #[test]
    fn every_instruction_set_gives_the_same_bits() {
        let column = |column: usize| {
            let stratum = |size| (0..size).map(|at| libm::sin((at * column) as f64)).collect();
            Sample::new(vec![stratum(64), stratum(21)]).unwrap()
        };
        let columns: Vec<Sample> = (1..=11).map(column).collect();
        let columns: Vec<&Sample> = columns.iter().collect();
        let on = |level: Level| dispatch!(level, simd => resample(simd, &columns, 99, &mut FastDraws::new(5)));
        for level in instruction_sets() {
            assert_eq!(on(level), on(Level::baseline()), "{level:?}");
        }
    }
}
