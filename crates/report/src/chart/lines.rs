//! Curves on shared axes.

use maud::html;

use super::{Chart, colour_class, polyline};
use crate::axis::Axis;
use crate::text::shortened;

const WIDTH: f64 = 440.0;
const LEFT: f64 = 70.0;
const TOP: f64 = 28.0;
const BOTTOM: f64 = 210.0;
const DASHES: [&str; 6] = ["none", "7 3", "2 3", "9 3 2 3", "4 4", "12 4"];

/// One curve of [`Chart::lines`].
#[derive(Debug, Clone, PartialEq)]
pub struct Series {
    pub name: String,
    /// Its points, from left to right.
    pub points: Vec<(f64, f64)>,
}

impl Chart {
    /// Curves, with a key if there are several.
    pub fn lines(title: &str, x_label: &str, y_label: &str, series: &[Series]) -> Self {
        let points = || series.iter().flat_map(|series| &series.points);
        let across = Axis::spanning(points().map(|point| point.0), LEFT, WIDTH - 14.0);
        let up = Axis::spanning(points().map(|point| point.1), BOTTOM, TOP);
        let key_rows = if series.len() > 1 { series.len().div_ceil(2) } else { 0 };
        let body = html! {
            @for (y, label) in up.ticks() {
                line.grid x1=(LEFT) x2=(WIDTH - 14.0) y1=(y) y2=(y) {}
                text.faint.end x=(LEFT - 6.0) y=(y) { (label) }
            }
            @for (x, label) in across.ticks() {
                line.grid x1=(x) x2=(x) y1=(TOP) y2=(BOTTOM) {}
                text.faint.middle x=(x) y=(BOTTOM + 10.0) { (label) }
            }
            text.faint.middle x=(LEFT.midpoint(WIDTH)) y=(BOTTOM + 28.0) { (shortened(x_label, 54)) }
            text.faint.middle transform=(format!("translate(9,{}) rotate(-90)", TOP.midpoint(BOTTOM))) {
                (shortened(y_label, 32))
            }
            @for (at, curve) in series.iter().enumerate() {
                @let dashes = DASHES[at % DASHES.len()];
                @let finite = curve.points.iter().filter(|(x, y)| x.is_finite() && y.is_finite());
                @let points = polyline(finite.map(|(x, y)| (across.place(*x), up.place(*y))));
                g class=(colour_class(at)) {
                    polyline.stroke stroke-dasharray=(dashes) points=(points) {}
                    @if key_rows > 0 {
                        @let x = LEFT + 180.0 * (at % 2) as f64;
                        @let y = BOTTOM + 50.0 + 17.0 * (at / 2) as f64;
                        line.stroke stroke-dasharray=(dashes) x1=(x) x2=(x + 26.0) y1=(y) y2=(y) {}
                        text x=(x + 32.0) y=(y) { (shortened(&curve.name, 22)) }
                    }
                }
            }
        };
        Self::new(title, WIDTH, BOTTOM + 44.0 + 17.0 * key_rows as f64, body)
    }
}
