//! Tables and charts, as CSV, SVG and one self-contained HTML page.
//!
//! A [`Page`] holds [`Section`]s of text, [`Table`]s and [`Figure`]s, and a figure holds [`Chart`]s.
//! All of them take plain text from anyone: it never becomes markup in a page or a formula in a
//! spreadsheet. A page has no script, loads nothing, and follows the reader's light or dark theme.
//!
//! ```
//! use sakshi_report::{Cell, Table};
//!
//! let mut table = Table::new("Scores", &["Agent", "Mean"]);
//! table.push([Cell::from("=1+1"), Cell::from(-0.25)]);
//! assert_eq!(table.csv(), "Agent,Mean\n'=1+1,-0.25\n");
//! ```

mod axis;
mod chart;
mod page;
mod table;
mod text;

pub use chart::{Chart, Edge, Node, Range, Series, Site};
pub use page::{Figure, Page, Section};
pub use table::{Cell, Table};
pub use text::{number, slug};
