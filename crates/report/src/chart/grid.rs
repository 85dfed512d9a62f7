//! Numbers in shaded cells.

use maud::html;

use super::{Chart, colour_class};
use crate::axis::tenths;
use crate::text::{number, shortened};

const LEFT: f64 = 70.0;
const TOP: f64 = 28.0;
const CELL: (f64, f64) = (72.0, 30.0);

impl Chart {
    /// `values` by row and column, shaded by size and coloured by sign. `across` and `down` each
    /// name an axis and give its steps.
    pub fn grid(
        title: &str,
        across: (&str, &[f64]),
        down: (&str, &[f64]),
        values: &[Vec<f64>],
    ) -> Self {
        let largest =
            values.iter().flatten().fold(f64::MIN_POSITIVE, |most, it| it.abs().max(most));
        let x = |column: usize| LEFT + CELL.0 * column as f64;
        let y = |row: usize| TOP + CELL.1 * row as f64;
        let (right, bottom) = (x(across.1.len()), y(down.1.len()));
        let body = html! {
            @for (row, (step, values)) in down.1.iter().zip(values).enumerate() {
                text.faint.end x=(LEFT - 8.0) y=(y(row) + CELL.1 / 2.0) { (number(*step)) }
                @for (column, value) in values.iter().enumerate() {
                    rect class={ "solid " (colour_class(usize::from(*value > 0.0))) } x=(x(column)) y=(y(row))
                        width=(CELL.0 - 2.0) height=(CELL.1 - 2.0)
                        opacity={ (tenths(45.0 * value.abs() / largest)) "%" } {}
                    text.middle x=(x(column) + CELL.0 / 2.0) y=(y(row) + CELL.1 / 2.0) { (number(*value)) }
                }
            }
            @for (column, step) in across.1.iter().enumerate() {
                text.faint.middle x=(x(column) + CELL.0 / 2.0) y=(bottom + 10.0) { (number(*step)) }
            }
            text.faint.middle x=(LEFT.midpoint(right)) y=(bottom + 28.0) { (shortened(across.0, 40)) }
            text.faint.middle transform=(format!("translate(9,{}) rotate(-90)", TOP.midpoint(bottom))) {
                (shortened(down.0, 24))
            }
        };
        Self::new(title, (right + 10.0).max(440.0), bottom + 42.0, body)
    }
}
