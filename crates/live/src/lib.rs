//! Supervising a run as it happens: the hook, `observe`, notifications and syncs with a team.
//!
//! Start at [`pipeline`], which takes one event from a host's payload to the reply. [`hook`] is the
//! process around it, which must answer in time whatever fails. What cannot be stored goes to the
//! [`backlog`]. Nothing here reads an environment variable: the binary passes in an [`Environment`].
//!
//! ```
//! use sakshi_git::Project;
//! use sakshi_store::{Origin, Store};
//! use sakshi_policy::Policy;
//! use sakshi_model::event::{Event, EventKind};
//!
//! let (mut store, project) = (Store::in_memory()?, Project::named("shop"));
//! let origin = Origin::new("session-1", &project, jiff::Timestamp::now());
//! let event = Event::from(EventKind::Prompt("Fix the cart".into()));
//!
//! store.write(|writer| sakshi_live::step(writer, &origin, &event, &Policy::default()))?;
//! assert_eq!(store.runs(None, 10)?[0].goal.as_deref(), Some("Fix the cart"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod background;
pub mod backlog;
mod environment;
pub mod hook;
pub mod membership;
pub mod notify;
mod observe;
mod outage;
pub mod pipeline;
pub mod policy;
pub mod process;
mod saved_variables;
mod storage;
mod sync;
mod witness;

pub use environment::{Environment, TEAM_URL, Variables};
pub use observe::Observer;
pub use pipeline::step;
