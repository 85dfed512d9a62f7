//! Finds the files that hold a project's rules, and keeps them as they were last read.
//!
//! A hook only compares the stamps of those files with the ones in its cache. When a file has changed,
//! all are read again, and what an agent has taken out of them stays in force.

mod authors;
mod cache;
mod places;
mod project;
mod reading;

pub use project::ProjectRules;
pub use reading::{Survey, Unchecked};
pub use sakshi_instructions::describe;
