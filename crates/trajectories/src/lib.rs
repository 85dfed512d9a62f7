//! Readers of the trajectories that coding benchmarks publish.
//!
//! A record is a JSON value that holds a whole run, in any layout and order of keys, so one run at
//! a time is held in memory. Benchmarks also run agents that have formats of their own. The caller
//! describes each as an [`Agent`], so that its tools and results are read as they are there.

mod agent;
mod atif;
mod chat;
mod mini;
mod openhands;
mod recorder;
mod results;
mod runs;
mod swe_agent;
mod task;
mod time;
mod tools;

pub use agent::{Agent, Catalog, RecordedResult, ResultReader};
pub use atif::format as atif;
pub use results::plain as plain_report;
use sakshi_transcript::Format;

/// Every format of this crate, in the order that they are tried.
pub const fn formats<C: Catalog>() -> [Format; 4] {
    [swe_agent::format::<C>(), mini::format::<C>(), openhands::format::<C>(), atif::<C>()]
}
