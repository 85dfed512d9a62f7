//! A store, its spool and the user's policy in one file, made and put back while agents are at work.
//!
//! [`NewBackup`] writes a gzipped tar, and [`restore`] reads one. The SQL of both is in
//! [`sakshi_store::restore`].

mod archive;
mod making;
mod policy;
mod restoring;
mod snapshot;
mod staging;

pub use archive::is_backup;
pub use making::NewBackup;
pub use restoring::{
    PolicyOutcome, RestoreReport, RestoreRequest, replaced_files, restore, runs_active_since,
};
pub use snapshot::Contents;
