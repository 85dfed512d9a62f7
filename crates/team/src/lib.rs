//! Lessons, one interrupt budget and one inbox for a team, through an ordinary PostgreSQL database.
//!
//! Agents only ever use their machine's own [store](sakshi_store). A [`Team`] syncs that with the
//! database, in steps that can each be cut short or repeated. [`SyncSchedule`] says when one is due, and
//! [`TeamBudget`] is the budget kernel's store seam on the same database.
//!
//! ```no_run
//! use std::time::Duration;
//!
//! use sakshi_git::Project;
//! use sakshi_store::Store;
//! use sakshi_policy::Layers;
//! use sakshi_team::{SyncScope, Team};
//!
//! let mut layers = sakshi_detectors::policy_layers();
//! layers.set_team_url(std::env::var("SAKSHI_TEAM_URL")?, "SAKSHI_TEAM_URL");
//! let folder = std::path::Path::new("store");
//! let mut store = Store::open(folder, Duration::from_secs(10))?;
//!
//! let team = Team::new(folder, layers.policy());
//! team.join(&mut store, Some("ci"))?;
//! store.write(|writer| writer.share(&Project::named("shop"), "github.com/acme/shop"))?;
//! println!("{} lessons came", team.sync(&mut store, SyncScope::Work)?.memories_received);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod address;
mod asks;
mod connecting;
mod database;
mod error;
mod feed;
mod ledger;
mod memories;
mod overview;
mod schedule;
mod schema;
mod session;
mod settings;
mod team;
mod tls;
mod upkeep;

pub use error::{Result, TeamError};
pub use ledger::TeamBudget;
pub use schedule::{SyncPriority, SyncSchedule, SyncStatus};
pub use schema::Migrated;
pub use team::{Joined, SyncReport, SyncScope, Team};
pub use tls::Protection;
