//! A small symmetric matrix.

/// Its rows.
#[derive(Clone)]
pub(super) struct Matrix(pub(super) Vec<Vec<f64>>);

impl Matrix {
    fn map(&self, entry: impl Fn(usize, usize) -> f64) -> Self {
        let size = self.0.len();
        Self((0..size).map(|row| (0..size).map(|column| entry(row, column)).collect()).collect())
    }

    pub(super) fn is_symmetric(&self) -> bool {
        self.distance_to(&self.map(|row, column| self.0[column][row])) == 0.0
    }

    /// The largest difference between entries.
    pub(super) fn distance_to(&self, other: &Self) -> f64 {
        let pairs = self.0.iter().flatten().zip(other.0.iter().flatten());
        pairs.map(|(a, b)| (a - b).abs()).fold(0.0, f64::max)
    }

    /// Scaled to a diagonal of ones.
    pub(super) fn correlations(&self) -> Self {
        self.map(|row, column| {
            self.0[row][column] / (self.0[row][row] * self.0[column][column]).sqrt()
        })
    }

    /// By Gauss–Jordan elimination, whose pivots are all positive just when the matrix is positive
    /// definite. Any other gives `None`.
    pub(super) fn inverse(&self) -> Option<Self> {
        let mut rows = self.0.clone();
        for at in 0..rows.len() {
            let pivot =
                Some(std::mem::replace(&mut rows[at][at], 1.0)).filter(|pivot| *pivot > 0.0)?;
            rows[at].iter_mut().for_each(|entry| *entry /= pivot);
            let pivot_row = rows[at].clone();
            for (_, row) in rows.iter_mut().enumerate().filter(|(index, _)| *index != at) {
                let factor = std::mem::take(&mut row[at]);
                row.iter_mut().zip(&pivot_row).for_each(|(entry, above)| *entry -= factor * above);
            }
        }
        Some(Self(rows))
    }

    pub(super) fn eigenvalues_exceed(&self, bar: f64) -> bool {
        self.map(|row, column| self.0[row][column] - bar * f64::from(row == column))
            .inverse()
            .is_some()
    }

    /// With each pair of entries off the diagonal multiplied by its own factor.
    pub(super) fn with_edges_scaled(&self, mut factor: impl FnMut() -> f64) -> Self {
        let factors: Vec<Vec<f64>> =
            (0..self.0.len()).map(|row| (0..row).map(|_| factor()).collect()).collect();
        self.map(|row, column| {
            self.0[row][column] * factors[row.max(column)].get(row.min(column)).unwrap_or(&1.0)
        })
    }
}
