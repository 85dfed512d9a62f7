//! What has really been shown about the code, and what the agent says has been.

mod changed;
pub mod checked;
mod content;
mod deeds;
mod elsewhere;
pub mod finish;
pub mod inquiry;
mod inspections;
mod pipeline;
pub mod receipt;
pub mod record;
mod reports;
pub mod results;
mod scope;
pub mod seen;
pub mod shortcuts;
pub mod tree;
pub mod unproven;
mod weakened;
pub mod weakening;

pub use scope::EvidenceScope;

pub use tree::TreeState;
