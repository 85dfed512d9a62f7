//! From values to positions, with round ticks.

use crate::text::number;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Axis {
    low: f64,
    high: f64,
    from: f64,
    to: f64,
}

impl Axis {
    /// Spans the finite `values`, with a margin, between two positions.
    pub(crate) fn spanning(values: impl Iterator<Item = f64>, from: f64, to: f64) -> Self {
        let widen = |(low, high): (f64, f64), value: f64| (low.min(value), high.max(value));
        let finite = values.filter(|value| value.is_finite());
        let (low, high) = finite.fold((f64::INFINITY, f64::NEG_INFINITY), widen);
        let (low, high) = if low <= high { (low, high) } else { (0.0, 1.0) };
        let size = low.abs().max(high.abs());
        let margin = match high - low {
            span if span > 1e-9 * size => 0.05 * span,
            _ if size > 0.0 => 0.1 * size,
            _ => 1.0,
        };
        Self { low: low - margin, high: high + margin, from, to }
    }

    pub(crate) fn place(&self, value: f64) -> f64 {
        let share = ((value - self.low) / (self.high - self.low)).clamp(0.0, 1.0);
        tenths(self.from + share * (self.to - self.from))
    }

    /// Up to seven positions, each with its label.
    pub(crate) fn ticks(&self) -> Vec<(f64, String)> {
        let rough = (self.high - self.low) / 6.0;
        let power = 10.0_f64.powi(rough.log10().floor() as i32);
        let steps = [1.0, 2.0, 5.0].map(|factor| factor * power);
        let step = steps.into_iter().find(|step| *step >= rough).unwrap_or(10.0 * power);
        let first = (self.low / step).ceil();
        let values = (0..7).map(|at| (first + f64::from(at)) * step);
        values.filter(|value| *value <= self.high).map(|it| (self.place(it), number(it))).collect()
    }
}

/// A position, rounded to keep the file short.
pub(crate) fn tenths(position: f64) -> f64 {
    (position * 10.0).round() / 10.0
}
