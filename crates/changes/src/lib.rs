//! The files that differ between a commit and another commit, the index or the working tree.
//!
//! [`Changes::find`] takes a [`Range`] as a person writes it, and [`Changes::read`] gives both
//! versions of each file as text. The repository is only read, with gitoxide, and none of its
//! filters, hooks or other commands is run. Git's own plumbing would need three processes, which
//! take longer to start than a small `git diff` takes to finish.

mod changes;
mod differences;
mod error;
mod index;
mod range;
mod texts;
mod working_tree;

pub use changes::{Changes, Commit};
pub use error::{Error, Result};
pub use range::{End, Range};
pub use texts::{ChangedFile, Unread};
