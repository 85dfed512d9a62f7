//! Small SVG charts. Colour is never the only cue: rows have labels, lines dashes, sites shapes.

mod graph;
mod grid;
mod lines;
mod ranges;
mod scan;

use maud::{Markup, PreEscaped, html};

use crate::text::{sanitized, shortened};

pub use self::graph::{Edge, Node};
pub use self::lines::Series;
pub use self::ranges::Range;
pub use self::scan::Site;

pub(crate) const STYLE: &str = include_str!("chart.css");

/// About the width of a character, in pixels.
const CHARACTER: f64 = 6.8;

#[derive(Debug, Clone, PartialEq)]
pub struct Chart {
    title: String,
    width: f64,
    height: f64,
    /// Markup, already escaped.
    body: String,
}

impl Chart {
    fn new(title: &str, width: f64, height: f64, body: Markup) -> Self {
        Self { title: sanitized(title), width, height, body: body.into_string() }
    }

    /// The chart as a file of its own.
    pub fn svg(&self) -> String {
        self.markup(true).into_string() + "\n"
    }

    pub(crate) fn markup(&self, alone: bool) -> Markup {
        let Self { title, width, height, body } = self;
        html! {
            svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label=(title)
                width=(width) height=(height) viewBox={ "0 0 " (width) " " (height) } {
                @if alone { style { (PreEscaped(STYLE)) } }
                text.title x="4" y="12" { (shortened(title, (width / 7.5) as usize)) }
                (PreEscaped(body))
            }
        }
    }
}

/// The class that gives the colour of the group with this index.
fn colour_class(index: usize) -> String {
    format!("tone{}", index % 6)
}

fn polyline(points: impl Iterator<Item = (f64, f64)>) -> String {
    points.map(|(x, y)| format!("{x},{y}")).collect::<Vec<_>>().join(" ")
}
