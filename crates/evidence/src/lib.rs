//! What has really been shown about the code, and what the agent says has been.

mod changed;
pub mod checked;
mod content;
mod elsewhere;
pub mod finish;
pub mod inquiry;
pub mod receipt;
pub mod record;
pub mod results;
mod scope;
pub mod seen;
pub mod tree;
pub mod unproven;
mod weakened;
pub mod weakening;

pub use scope::EvidenceScope;

pub use tree::TreeState;
