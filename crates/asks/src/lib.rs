//! Questions for the user as plain data, with all that can be decided without a database.
//!
//! An ask comes from the loop or from a [`Request`], and lives as an [`AskRecord`]. The budget
//! [judges](BudgetRequest) whether it may interrupt; if so, a [`Notification`] goes out. A
//! [`UserReply`] closes it, and may be kept as a [`Grant`]. People and scripts see it as a
//! [`StoredAsk`], and a team in its [`shared`] form.

mod admission;
mod budget;
mod calendar;
pub mod grants;
mod notification;
mod proposal;
mod record;
mod reply;
mod request;
pub mod shared;
mod view;

pub use admission::BudgetRequest;
pub use budget::{Budget, BudgetLevel, EXCLUSION_LIFETIME, Exclusion, ScopeBudget, Waiting};
pub use calendar::{Today, is_quiet, next_on_clock};
pub use grants::{Coverage, Effect, Grant};
pub use notification::{AskOptions, Notification};
pub use proposal::{MOST_PROPOSALS, ProposalRequest};
pub use record::{ANSWER_LIFETIME, AskError, AskRecord, NO_PROJECT, TeamLink, short_id};
pub use reply::{Answered, ParsedReply, UserReply};
pub use request::{AskOutcome, Request};
pub use view::{AskState, AskingRun, Proposal, Ruling, StoredAnswer, StoredAsk, TeamStatus};
