//! The paper's random streams: NumPy's `SeedSequence` feeding PCG64.

use rand_pcg::Pcg64;
use rand_pcg::rand_core::Rng;
use sakshi_inference::intervals::Draws;

const POOL: usize = 4;

/// What `numpy.random.default_rng` gives for the same list of seeds: the same uniform numbers, and
/// the same indices below a power of two.
#[derive(Debug, Clone)]
pub struct Stream {
    generator: Pcg64,
    /// The high half of an output whose low half has been used.
    spare: Option<u32>,
}

/// One of `SeedSequence`'s two hashes, whose key moves on at each use.
struct Hash {
    key: u32,
    multiplier: u32,
}

impl Hash {
    fn of(&mut self, word: u32) -> u32 {
        let mixed = word ^ self.key;
        self.key = self.key.wrapping_mul(self.multiplier);
        let mixed = mixed.wrapping_mul(self.key);
        mixed ^ (mixed >> 16)
    }

    fn mix_into(&mut self, target: &mut u32, word: u32) {
        let mixed =
            target.wrapping_mul(0xca01_f9dd).wrapping_sub(self.of(word).wrapping_mul(0x4973_f715));
        *target = mixed ^ (mixed >> 16);
    }
}

impl Stream {
    /// The stream of the list that starts with `seed` and goes on with `path`.
    pub fn new(seed: u64, path: &[usize]) -> Self {
        Self::seeded(&words(seed, path))
    }

    /// One of the streams that the same list spawns.
    pub(crate) fn child(seed: u64, path: &[usize], child: u32) -> Self {
        let mut words = words(seed, path);
        words.resize(words.len().max(POOL), 0);
        words.push(child);
        Self::seeded(&words)
    }

    fn seeded(words: &[u32]) -> Self {
        let mut hash = Hash { key: 0x43b0_d7e5, multiplier: 0x931e_8875 };
        let mut pool: [u32; POOL] =
            std::array::from_fn(|at| hash.of(words.get(at).copied().unwrap_or(0)));
        for from in 0..POOL {
            for to in (0..POOL).filter(|to| *to != from) {
                let word = pool[from];
                hash.mix_into(&mut pool[to], word);
            }
        }
        for word in words.iter().skip(POOL) {
            pool.iter_mut().for_each(|target| hash.mix_into(target, *word));
        }
        let mut hash = Hash { key: 0x8b51_f9dd, multiplier: 0x58f3_8ded };
        let [a, b, c, d] = std::array::from_fn(|at| {
            let low = hash.of(pool[2 * at % POOL]);
            u128::from(hash.of(pool[(2 * at + 1) % POOL])) << 32 | u128::from(low)
        });
        Self { generator: Pcg64::new(a << 64 | b, c << 64 | d), spare: None }
    }

    /// A number from 0 up to 1.
    #[inline]
    pub fn uniform(&mut self) -> f64 {
        (self.generator.next_u64() >> 11) as f64 / (1_u64 << 53) as f64
    }

    pub(crate) fn uniforms(&mut self, count: usize) -> Vec<f64> {
        (0..count).map(|_| self.uniform()).collect()
    }

    /// A fresh stream as it will be after so many indices, found in logarithmic time. So contrasts
    /// that the paper resamples one after another can be resampled side by side.
    pub(crate) fn after_indices(mut self, indices: usize) -> Self {
        self.generator.advance(indices as u128 / 2);
        self.words(&mut [0][..indices % 2], |word| word);
        self
    }

    /// For drawing from other laws, and for seeding.
    pub(crate) fn generator(&mut self) -> &mut Pcg64 {
        &mut self.generator
    }

    /// Fills `out` from 32-bit words: each output's low half, then its high half.
    #[inline(always)]
    fn words(&mut self, mut out: &mut [u32], read: impl Fn(u32) -> u32) {
        if !out.is_empty()
            && let Some(spare) = self.spare.take()
        {
            out[0] = read(spare);
            out = &mut out[1..];
        }
        let (pairs, last) = out.as_chunks_mut::<2>();
        for pair in pairs {
            let output = self.generator.next_u64();
            *pair = [read(output as u32), read((output >> 32) as u32)];
        }
        if let [last] = last {
            let output = self.generator.next_u64();
            (*last, self.spare) = (read(output as u32), Some((output >> 32) as u32));
        }
    }
}

impl Draws for Stream {
    /// NumPy redraws about `bound` words in 2³² to be exactly uniform. This never does, so that a
    /// stream's place follows from the number of indices.
    #[inline(always)]
    fn indices(&mut self, bound: u32, out: &mut [u32]) {
        self.words(out, |word| word);
        // A pass of its own, which is vectorised as the generator cannot be.
        out.iter_mut()
            .for_each(|word| *word = ((u64::from(*word) * u64::from(bound)) >> 32) as u32);
    }

    /// A sign is the top bit of a byte, and the product gathers four of them.
    #[inline(always)]
    fn signs(&mut self, out: &mut [u32]) {
        self.words(out, |word| (word & 0x8080_8080).wrapping_mul(0x0020_4081) >> 28);
    }
}

/// A list entry is one word, or two if it needs them.
fn words(seed: u64, path: &[usize]) -> Vec<u32> {
    let entries = [seed].into_iter().chain(path.iter().map(|step| *step as u64));
    entries
        .flat_map(|entry| [Some(entry as u32), Some((entry >> 32) as u32).filter(|high| *high > 0)])
        .flatten()
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn streams_begin_as_numpys_do() {
        let first = Stream::child(20_261_015, &[0, 0], 0).uniforms(2);
        assert_eq!(first, [0.7933052415405413, 0.43548723949437196]);
        assert_eq!(Stream::new(620_715, &[1, 2, 2, 511]).uniform(), 0.2308682823762369);
        let mut indices = [0; 4];
        Stream::new(20_261_116, &[]).indices(1024, &mut indices);
        assert_eq!(indices, [319, 200, 1004, 428]);
    }

    #[test]
    fn a_jump_lands_where_drawing_would() {
        let mut drawn = [0; 12];
        Stream::new(1, &[]).indices(1000, &mut drawn);
        for skipped in [0, 4, 7] {
            let mut next = [0; 5];
            Stream::new(1, &[]).after_indices(skipped).indices(1000, &mut next);
            assert_eq!(next, drawn[skipped..][..5]);
        }
    }
}
