//! Snapshots of a working tree: who changed what, whose work is at risk, and how to take it back.
//!
//! Each tree has one SQLite database in sakshi's folder. It holds the tree as it was last seen, a
//! journal of every change with its author, and the content that Git does not have. An earlier
//! snapshot is the present one with the journal played backwards. Git's files are only read, and
//! no program is run.
//!
//! [`Worktree::witness`] looks at the tree for one event. [`Worktree::diff`] and [`Worktree::undo`]
//! work from the journal.

mod author;
mod blobs;
mod calls;
mod database;
mod diff;
pub mod disk;
mod entry;
mod error;
mod facts;
mod git;
mod inspecting;
mod journal;
mod lines;
mod listing;
mod loss;
mod merge;
mod moment;
mod owners;
mod parallel;
mod place;
mod preparing;
mod products;
mod recording;
mod repositories;
mod retention;
mod risk;
mod scan;
mod shelves;
mod shipping;
mod snapshots;
mod staging;
mod stat;
mod state;
mod survival;
mod undo;
mod witness;

pub use database::Worktree;
pub use diff::{FileDiff, RunDiff};
pub use error::{Error, Result};
pub use moment::{Conclusion, Moment};
pub use place::{Place, Settings};
pub use preparing::{HOOK_TIME, Health};
pub use snapshots::{Reason, Snapshot};
pub use undo::{Action, Obstacle, Requester, Restored, Undo, UndoTarget, Undone};
pub use witness::Sight;
