//! The hot loop: adding up the rows of a table that a resample picks.
//!
//! A row holds all that one unit contributes (a value and its square, or eight columns), so one
//! vector addition serves an index. Lanes never mix and the order of additions is fixed, so every
//! instruction set gives the same bits.

use fearless_simd::{Simd, SimdFloat};

/// Partial sums kept apart, so that an addition need not wait for the one before.
const CHAINS: usize = 4;

/// The bytes in a cache line. A vector that lies across two costs double to load or store.
const LINE: usize = 64;

fn first_on_a_line<T>(items: &[T]) -> usize {
    items.as_ptr().addr().wrapping_neg() % LINE / size_of::<T>()
}

/// Room in `store` for `count` indices, starting on a cache line.
pub(super) fn index_buffer(store: &mut Vec<u32>, count: usize) -> &mut [u32] {
    store.resize(count + LINE / size_of::<u32>(), 0);
    let start = first_on_a_line(store);
    &mut store[start..][..count]
}

/// Rows of `WIDTH` numbers, padded to a power of two so that a mask stands in for a bounds check.
#[derive(Debug)]
pub(super) struct Rows<const WIDTH: usize> {
    numbers: Vec<f64>,
    /// Where the first row starts, on a cache line.
    start: usize,
    mask: usize,
}

impl<const WIDTH: usize> Rows<WIDTH> {
    pub(super) fn new(rows: impl ExactSizeIterator<Item = [f64; WIDTH]>) -> Self {
        let padded = rows.len().next_power_of_two();
        let mut numbers = vec![0.0; padded * WIDTH + 7];
        let start = first_on_a_line(&numbers);
        numbers[start..].as_chunks_mut().0.iter_mut().zip(rows).for_each(|(to, row)| *to = row);
        Self { numbers, start, mask: padded - 1 }
    }

    /// The sum of the rows at `indices`, added as vectors of the type `V`.
    #[inline(always)]
    pub(super) fn sum<S, V>(&self, simd: S, indices: &[u32]) -> [f64; WIDTH]
    where
        S: Simd,
        V: SimdFloat<S, Element = f64, Array = [f64; WIDTH]>,
    {
        let mask = self.mask;
        let rows = &self.numbers[self.start..].as_chunks::<WIDTH>().0[..=mask];
        let mut sums = [V::splat(simd, 0.0); CHAINS];
        let (groups, rest) = indices.as_chunks::<{ 4 * CHAINS }>();
        for group in groups {
            for (at, index) in group.iter().enumerate() {
                let row = V::load_array_ref(simd, &rows[*index as usize & mask]);
                sums[at % CHAINS] += row;
            }
        }
        let mut total = (sums[0] + sums[1]) + (sums[2] + sums[3]);
        for index in rest {
            total += V::load_array_ref(simd, &rows[*index as usize & mask]);
        }
        total.to_array()
    }
}
