//! The pure loop of sakshi: events in, verdicts out.
//!
//! [`Run::step`] is the one function behind every hook, stream and review. It parses an event, lets
//! it reach the run's mind, and shows it to the detectors. What they find stirs the mind, the mind
//! sets the strength of the policy's voices, and their vote becomes the verdict. Nothing here reads
//! a clock, a file or the environment.
//!
//! [`Supervisor`] keeps any number of runs in memory:
//!
//! ```
//! use sakshi_detectors::circles::LOOP;
//! use sakshi_engine::Supervisor;
//! use sakshi_model::Action;
//! use sakshi_model::event::{Call, Event, EventKind, Report, Tool};
//! use sakshi_policy::Policy;
//!
//! let policy = Policy::default();
//! let mut supervisor = Supervisor::new(&policy);
//! let failure = Event::from(EventKind::Tool(
//!     Call::new(Tool::Shell, "make"),
//!     Report::new("main.c:3: error: unknown type", Some(2)),
//! ));
//!
//! assert_eq!(supervisor.observe(&failure).action, Action::Proceed);
//! assert_eq!(supervisor.observe(&failure).action, Action::Proceed);
//! let third = supervisor.observe(&failure);
//! assert_eq!((third.action, third.findings), (Action::Advise, vec![LOOP]));
//! ```

mod affect;
mod awareness;
pub mod introspection;
mod pace;
mod questions;
mod run;
mod steps;
mod supervisor;
mod vote;
mod wording;

pub use affect::SeedStore;
pub use questions::{InMemoryQuestions, with_error_signature};
pub use run::{Run, SharedState};
pub use supervisor::Supervisor;
