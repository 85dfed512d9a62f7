//! Questions for a person: their budget, the inbox, the answers, and the answers that are kept.
//!
//! An ask comes from the loop, through [`StoredQuestions`](crate::StoredQuestions), or from a
//! [`Request`]. It is [open](State::Open) if the budget admits it and [deferred](State::Deferred)
//! if not, and stays in the inbox until it is answered or settles itself.
//!
//! | To | Call |
//! |---|---|
//! | ask, answer | [`Writer::ask`](crate::Writer::ask), [`Writer::answer`](crate::Writer::answer) |
//! | read | [`Store::inbox`](crate::Store::inbox), [`Store::ask`](crate::Store::ask), [`Store::budget`](crate::Store::budget) |
//! | use grants | [`Writer::cover`](crate::Writer::cover), [`Store::grants`](crate::Store::grants), [`Writer::revoke`](crate::Writer::revoke) |
//! | reconsider what is deferred | [`Store::move_on`](crate::Store::move_on) |
//!
//! ```
//! use std::time::Duration;
//!
//! use sakshi_store::asks::{Reply, Request, Shelf};
//! use sakshi_store::{Project, Store};
//! use sakshi_supervisor::Policy;
//!
//! let folder = tempfile::tempdir()?;
//! let mut store = Store::open(folder.path(), Duration::from_secs(1))?;
//! let (project, policy, now) = (Project::named("shop"), Policy::default(), jiff::Timestamp::now());
//!
//! let request = Request::choice("Drop the column `fax`?", ["Drop it", "Keep it"]);
//! let asked = store.write(|writer| writer.ask(&project, &request, &policy, now))?;
//! assert_eq!(store.inbox(Shelf::Waiting, &policy)?.len(), 1);
//!
//! store.write(|writer| writer.answer(&asked.ask.id, Reply::new("keep"), now))?;
//! let again = store.write(|writer| writer.ask(&project, &request, &policy, now))?;
//! assert_eq!(again.ask.answer.map(|answer| answer.text).as_deref(), Some("Keep it"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod answering;
mod calendar;
mod daily;
mod entry;
mod filing;
mod grants;
mod inbox;
mod ledger;
mod letters;
pub(crate) mod questions;
mod request;
mod rows;
mod ruling;
pub(crate) mod settled;
pub(crate) mod team;
mod tree;
mod upkeep;
mod view;

pub use answering::{Answered, Reply};
pub use calendar::{is_quiet, next_on_clock};
pub use daily::DailyBudget;
pub use entry::STANDING;
pub use grants::{Cover, Effect, Grant};
pub use inbox::{Shelf, Waiting};
pub use ledger::{Exclusion, LAPSE};
pub use request::{Asked, Request};
pub use tree::{Branch, Budget, Level};
pub use view::{Answer, Asker, Ruling, State, StoredAsk, TeamStanding};
