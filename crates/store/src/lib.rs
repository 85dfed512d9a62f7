//! Where sakshi keeps runs, verdicts, seeds and [memories](memory): embedded SQLite.
//!
//! This crate is internal to sakshi: any release may change its API.
//!
//! A [`Store`] lives in one folder, which also holds the [`Spool`] of events that could not be
//! stored in time and the [`Faults`] log. [`Store::write`] runs one transaction, in which a
//! [`Writer`] passes events through the supervisor's loop and keeps what comes of them. Many
//! processes may do so at once. Text is redacted before it is written.
//!
//! ```
//! use std::time::Duration;
//!
//! use sakshi_store::{Origin, Project, Store};
//! use sakshi_supervisor::Policy;
//! use sakshi_supervisor::event::{Event, EventKind};
//!
//! let folder = tempfile::tempdir()?;
//! let mut store = Store::open(folder.path(), Duration::from_secs(1))?;
//! let project = Project::named("shop");
//! let origin = Origin::new("session-1", &project, jiff::Timestamp::now());
//! let event = Event::from(EventKind::Prompt("Fix the cart".into()));
//!
//! store.write(|writer| writer.observe(&origin, &event, &Policy::default()))?;
//! assert_eq!(store.runs(None, 10)?[0].goal.as_deref(), Some("Fix the cart"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod asks;
pub mod backup;
mod checkouts;
mod database;
mod deleting;
mod error;
mod faults;
mod health;
mod history;
mod inward;
mod json;
mod known_values;
mod maintenance;
pub mod memory;
mod mutes;
mod notices;
pub mod outbox;
mod overflow;
mod private;
mod project;
mod queries;
mod retention;
mod salvage;
mod schema;
mod seeds;
mod spool;
mod stand_in;
pub mod team;
mod writer;

pub use database::{Store, lock};
pub use error::StoreError;
pub use faults::{Fault, Faults};
pub use health::{Health, set_aside_files};
pub use history::Passage;
pub use inward::{Clues, Found, Mirror};
pub use mutes::StoredMute;
pub use notices::Notices;
pub use overflow::overflow_folder;
pub use private::{create_folder as private_folder, file as private_file};
pub use project::Project;
pub use queries::{Record, RunSummary, Selection};
pub use spool::{Spool, Spooled, Weight};
pub use writer::{Origin, Writer};
