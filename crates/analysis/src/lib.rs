//! Turns a call into what it is and does, and a report into how it went.

pub mod acts;
pub mod answers;
mod call;
pub mod check;
mod completed;
pub mod diff;
pub mod edits;
pub mod overwrites;
pub mod parts;
pub mod plan;
mod recent;
pub mod result;
pub mod role;
pub mod routes;
pub mod secret_files;
pub mod shipping;
pub mod signature;
mod transient;
pub mod writes;
mod written_scripts;

pub use call::ParsedCall;
pub use completed::{CompletedCall, took_effect};
pub use recent::RecentMap;
pub use written_scripts::WrittenScripts;
