//! What a project's CI will say, and what it has said.
//!
//! [`learn`] finds the project's checks in its workflows, task files and manifests, and
//! [`ProjectChecks`] compares them with the commands that were run. [`fetched`] reads a result
//! that `gh` or `glab` has printed. Nothing here opens a file or runs a command.

mod call;
mod expand;
mod fetched;
mod files;
mod filters;
mod github;
mod holes;
mod languages;
mod learn;
mod manifests;
mod node;
mod part;
mod pipelines;
mod project;
mod started;
mod step;
mod taskfiles;
mod tools;

pub use fetched::{Fetched, fetched};
pub use files::Files;
pub use learn::{is_source, learn};
pub use project::{ProjectCheck, ProjectChecks};
pub use started::{is_task_file, started_by};
