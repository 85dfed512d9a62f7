//! The randomness that resampling consumes.

/// A source of resampling indices and signs.
///
/// Mark implementations `#[inline(always)]`, and they are compiled for the instruction set of the
/// loop that calls them.
pub trait Draws {
    /// Fills `out` with independent indices, each uniform below `bound`, which is at least 1.
    fn indices(&mut self, bound: u32, out: &mut [u32]);

    /// Fills each entry of `out` with four fair signs in its lowest bits, where 1 keeps a sign.
    #[inline(always)]
    fn signs(&mut self, out: &mut [u32]) {
        self.indices(16, out);
    }
}

const LANES: usize = 16;

type Lanes = [u32; LANES];

/// Sixteen xoshiro128++ generators side by side, so that one vector step yields up to 64 indices.
///
/// An index is biased by at most `bound` in 2³². It is not for secrets.
#[derive(Debug, Clone)]
pub struct FastDraws([Lanes; 4]);

impl FastDraws {
    /// Different seeds give unrelated streams.
    pub fn new(mut seed: u64) -> Self {
        // SplitMix64, as the authors of xoshiro advise.
        let mut word = || {
            seed = seed.wrapping_add(0x9e37_79b9_7f4a_7c15);
            let mixed = (seed ^ (seed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
            let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
            (mixed >> 32) as u32
        };
        Self(std::array::from_fn(|_| std::array::from_fn(|_| word())))
    }

    #[inline(always)]
    fn step(&mut self) -> Lanes {
        let [a, b, c, d] = &mut self.0;
        let mut words = [0; LANES];
        for lane in 0..LANES {
            words[lane] = a[lane].wrapping_add(d[lane]).rotate_left(7).wrapping_add(a[lane]);
            let shifted = b[lane] << 9;
            c[lane] ^= a[lane];
            d[lane] ^= b[lane];
            b[lane] ^= c[lane];
            a[lane] ^= d[lane];
            c[lane] ^= shifted;
            d[lane] = d[lane].rotate_left(11);
        }
        words
    }

    /// Fills `out` in runs of `RUN`, each made from one step.
    #[inline(always)]
    fn fill<const RUN: usize>(
        &mut self,
        out: &mut [u32],
        spread: impl Fn(&Lanes, &mut [u32; RUN]),
    ) {
        let (runs, rest) = out.as_chunks_mut::<RUN>();
        for run in runs {
            spread(&self.step(), run);
        }
        if !rest.is_empty() {
            let mut run = [0; RUN];
            spread(&self.step(), &mut run);
            rest.copy_from_slice(&run[..rest.len()]);
        }
    }
}

impl Draws for FastDraws {
    #[inline(always)]
    fn indices(&mut self, bound: u32, out: &mut [u32]) {
        if bound.is_power_of_two() && bound <= 256 {
            // Each byte is an index.
            self.fill::<{ 4 * LANES }>(
                out,
                #[inline(always)]
                |words, run| {
                    for byte in 0..4 {
                        for lane in 0..LANES {
                            run[byte * LANES + lane] = (words[lane] >> (8 * byte)) & (bound - 1);
                        }
                    }
                },
            );
        } else {
            self.fill::<LANES>(
                out,
                #[inline(always)]
                |words, run| {
                    for lane in 0..LANES {
                        run[lane] = ((u64::from(words[lane]) * u64::from(bound)) >> 32) as u32;
                    }
                },
            );
        }
    }
}
