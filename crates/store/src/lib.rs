//! Where sakshi keeps runs, verdicts, seeds and [memories](memory): embedded SQLite.
//!
//! A [`Store`] lives in one folder. [`Store::write`] runs one transaction, in which a [`Writer`]
//! loads and saves runs, [`asks`], [memories](memory) and the [`outbox`]. Many processes may do so
//! at once. Text is redacted before it is written. Taking a step of the loop is `sakshi-live`'s job.
//!
//! ```
//! use std::time::Duration;
//!
//! use sakshi_detectors::{circles::LOOP, muting::mute};
//! use sakshi_store::Store;
//!
//! let folder = tempfile::tempdir()?;
//! let mut store = Store::open(folder.path(), Duration::from_secs(1))?;
//! store.write(|writer| writer.mute(None, &mute(LOOP, None)))?;
//! assert_eq!(store.mutes()?.len(), 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod asks;
mod callers;
mod database;
mod deleting;
mod error;
mod health;
mod history;
mod known_values;
mod maintenance;
pub mod memory;
mod mutes;
mod open_runs;
mod opening;
pub mod outbox;
mod projects;
mod queries;
pub mod restore;
mod retention;
mod rules_file;
mod salvage;
mod schema;
mod seeds;
mod sharing;
mod sql;
mod stand_in;
mod steps;
pub mod team;

pub use asks::questions::StoredQuestions;
pub use callers::{CallerHints, FoundBy, RunSnapshot};
pub use database::{FILE as DATABASE_FILE, Store, Writer};
pub use error::{Result, StoreError};
pub use health::Health;
pub use history::StoredVerdict;
pub use memory::lessons::StoredLessons;
pub use mutes::StoredMute;
pub use open_runs::Origin;
pub use opening::set_aside_files;
pub use queries::{RunSummary, Selection, StoredEvent};
pub use rules_file::FILE as RULES_FILE;
pub use schema::VERSION as SCHEMA_VERSION;
pub use seeds::StoredSeeds;
pub use steps::LoadedRun;
