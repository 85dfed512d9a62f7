//! What sakshi shows in a terminal.
//!
//! The top level has styles, text that is fitted to a width, and the output streams. All output
//! passes a filter, after which other people's text cannot steer the terminal. The modules draw the
//! larger views as lines, and print nothing.

pub mod audit;
pub mod debate;
mod filter;
mod output;
pub mod reasons;
pub mod receipt;
pub mod report;
pub mod review;
mod table;
mod text;

pub use output::*;
pub use table::table_lines;
pub use text::*;
