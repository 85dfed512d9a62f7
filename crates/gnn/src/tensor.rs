//! Numbers with a shape.

use crate::problem::Location;

/// A variable's value, in its declared shape. A transition's axes are (next, previous, action),
/// however it was written.
#[derive(Debug, Clone, PartialEq)]
pub struct Tensor {
    pub(crate) shape: Vec<usize>,
    pub(crate) numbers: Vec<f64>,
    pub(crate) place: Location,
}

impl Tensor {
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// Every entry, with the last axis running fastest.
    pub fn numbers(&self) -> &[f64] {
        &self.numbers
    }

    pub fn place(&self) -> Location {
        self.place
    }

    /// The length of the first axis.
    pub fn rows(&self) -> usize {
        self.shape.first().copied().unwrap_or(1)
    }

    /// The runs along the first axis, one for each combination of the others. For a likelihood,
    /// these are the distributions of outcomes.
    pub fn columns(&self) -> impl Iterator<Item = Vec<f64>> {
        let count = self.numbers.len() / self.rows();
        (0..count)
            .map(move |column| self.numbers[column..].iter().step_by(count).copied().collect())
    }
}

/// Such as `3×2`.
pub(crate) fn shown(shape: &[usize]) -> String {
    match shape {
        [] => "1".to_owned(),
        _ => shape.iter().map(usize::to_string).collect::<Vec<_>>().join("×"),
    }
}

/// A shape without its axes of length 1, which the two styles of literal write differently.
pub(crate) fn squeezed(shape: &[usize]) -> Vec<usize> {
    shape.iter().copied().filter(|length| *length != 1).collect()
}
