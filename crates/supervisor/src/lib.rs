//! The pure loop of sakshi: events in, verdicts out.
//!
//! This crate is internal to sakshi: any release may change its API.
//!
//! [`Run::step`] is the one function behind every hook, stream and review. It perceives an
//! [`Event`](event::Event), lets it land on the run's mind, and looks for findings. Findings stir
//! the mind, the mind sets the strength of the [`Policy`]'s voices, and their vote becomes the
//! [`Verdict`]. Nothing here reads a clock, a file or the environment.
//!
//! [`Supervisor`] keeps any number of runs in memory:
//!
//! ```
//! use sakshi_supervisor::event::{Call, Event, EventKind, Report, Tool};
//! use sakshi_supervisor::{Action, FindingKind, Policy, Supervisor};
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
//! assert_eq!((third.action, third.findings), (Action::Advise, vec![FindingKind::Loop]));
//! ```

mod advice;
mod affect;
pub mod asking;
mod awareness;
mod circles;
mod council;
mod digest;
pub mod event;
mod evidence;
mod guard;
mod hazard;
mod inquiry;
pub mod introspection;
mod ledger;
pub mod memory;
mod mute;
mod pace;
mod path;
mod perception;
pub mod policy;
mod recent;
mod rereads;
mod run;
mod secret_files;
mod secrets;
mod sed;
mod shell;
mod sign;
// Shared by the crates that read files, and no part of the API.
#[doc(hidden)]
pub mod slips;
mod stall;
mod supervisor;
mod text;
mod tree;
mod verdict;

pub use advice::MARK;
pub use evidence::receipt::{CheckLine, Receipt, RunOutcome};
pub use guard::Premises;
pub use inquiry::Explanation;
pub use mute::{Mute, MutedCall};
pub use perception::check::{CheckKind, Gap, Outcome};
pub use perception::result::Status;
pub use policy::Policy;
pub use run::{Run, World};
pub use secret_files::{KnownValues, redact_file_values};
pub use secrets::{redact, redact_and_shorten};
pub use shell::cut_out;
pub use supervisor::Supervisor;
pub use text::{escaped, excerpt, steers};
pub use tree::Tree;
pub use verdict::{
    Action, Asked, Finding, FindingKind, Footing, Glance, Landing, Reasons, Silence, Step, Support,
    Verdict,
};
