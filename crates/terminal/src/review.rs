//! Replayed runs: one step by step, many in a ranking, or their scores.

pub mod ranking;
pub mod scores;
pub mod timeline;
