//! NumPy's legacy generator, which the source notebook used.

use rand_mt::Mt;

/// What `numpy.random.seed` starts.
pub(crate) struct LegacyRng {
    twister: Mt,
    /// The polar method makes two normals at a time. The second waits, even across uniforms.
    spare: Option<f64>,
}

impl LegacyRng {
    pub(crate) fn new(seed: u32) -> Self {
        Self { twister: Mt::new(seed), spare: None }
    }

    pub(crate) fn uniform(&mut self) -> f64 {
        let (high, low) = (self.twister.next_u32() >> 5, self.twister.next_u32() >> 6);
        (u64::from(high) << 26 | u64::from(low)) as f64 / (1_u64 << 53) as f64
    }

    pub(crate) fn normal(&mut self) -> f64 {
        if let Some(spare) = self.spare.take() {
            return spare;
        }
        loop {
            let (x, y) = (2.0 * self.uniform() - 1.0, 2.0 * self.uniform() - 1.0);
            let square = x * x + y * y;
            if square > 0.0 && square < 1.0 {
                let scale = (-2.0 * libm::log(square) / square).sqrt();
                self.spare = Some(scale * x);
                return scale * y;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_begins_as_numpys_does() {
        let mut legacy = LegacyRng::new(42);
        let drawn = [legacy.uniform(), legacy.normal(), legacy.normal()];
        assert_eq!(drawn, [0.3745401188473625, -1.1118801180469204, 0.31890218468938336]);
    }
}
