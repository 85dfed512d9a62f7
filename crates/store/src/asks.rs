//! Questions for a person: their budget, the inbox, the answers, and the answers that are kept.
//!
//! An ask comes from the loop, through [`StoredQuestions`](crate::StoredQuestions), or from a
//! [`Request`](sakshi_asks::Request). It is open if the budget admits it and deferred if not, and
//! stays in the inbox until it is answered or settles itself.
//!
//! | To | Call |
//! |---|---|
//! | ask, answer | [`Writer::ask`](crate::Writer::ask), [`Writer::answer`](crate::Writer::answer) |
//! | read | [`Store::inbox`](crate::Store::inbox), [`Store::ask`](crate::Store::ask), [`Store::budget`](crate::Store::budget) |
//! | use grants | [`Writer::cover`](crate::Writer::cover), [`Store::grants`](crate::Store::grants), [`Writer::revoke`](crate::Writer::revoke) |
//! | reconsider what is deferred | [`Store::reconsider_deferred`](crate::Store::reconsider_deferred) |
//!
//! ```
//! use std::time::Duration;
//!
//! use sakshi_asks::{Request, UserReply};
//! use sakshi_git::Project;
//! use sakshi_store::Store;
//! use sakshi_store::asks::AskFilter;
//! use sakshi_policy::Policy;
//!
//! let folder = tempfile::tempdir()?;
//! let mut store = Store::open(folder.path(), Duration::from_secs(1))?;
//! let (project, policy, now) = (Project::named("shop"), Policy::default(), jiff::Timestamp::now());
//!
//! let request = Request::choice("Drop the column `fax`?", ["Drop it", "Keep it"]);
//! let asked = store.write(|writer| writer.ask(&project, &request, &policy, now))?;
//! assert_eq!(store.inbox(AskFilter::Waiting, &policy)?.len(), 1);
//!
//! store.write(|writer| writer.answer(&asked.ask.id,  UserReply::new("keep"), now))?;
//! let again = store.write(|writer| writer.ask(&project, &request, &policy, now))?;
//! assert_eq!(again.ask.answer.map(|answer| answer.text).as_deref(), Some("Keep it"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod answering;
mod budget;
mod daily;
mod deferred;
mod filing;
mod grants;
mod inbox;
mod ledger;
pub(crate) mod preserved;
pub(crate) mod proposals;
pub(crate) mod questions;
mod requests;
mod rows;
pub(crate) mod team;

pub use daily::DailyBudget;
pub use inbox::AskFilter;
