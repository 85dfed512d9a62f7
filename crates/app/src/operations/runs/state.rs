//! What a run is doing now.

use jiff::{SignedDuration, Timestamp};
use sakshi_asks::{AskState, StoredAsk};
use sakshi_model::event::EventKind;
use sakshi_store::asks::AskFilter;
use sakshi_store::{RunSummary, Selection, Store};
use serde::Serialize;

use crate::{Context, Result};

/// No host says that a run has ended, so one that is silent for this long is taken to rest.
const WORKING_FOR: SignedDuration = SignedDuration::from_mins(10);
const STUCK_FOR: SignedDuration = SignedDuration::from_hours(24);

/// What a run is doing now, the most pressing first. The page's routes call it `standing`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum RunState {
    /// A question of its is open.
    Asking,
    /// It has passed a ceiling.
    Halted,
    Stuck,
    /// It took a step lately, and has not stopped.
    Working,
    /// It has stopped, or fallen silent.
    Resting,
}

/// Tells the state of any run at one time.
pub(super) struct RunStates<'a> {
    store: &'a Store,
    now: Timestamp,
    /// Those in the inbox.
    pub(super) asks: Vec<StoredAsk>,
}

impl<'a> RunStates<'a> {
    pub(super) fn load(cx: &Context<'_>, store: &'a Store) -> Result<Self> {
        // The page asks every second, and mostly nothing waits: then the policy is not read.
        let asks = match store.waiting()? == Default::default() {
            true => Vec::new(),
            false => store.inbox(AskFilter::Waiting, &cx.policy())?,
        };
        Ok(Self { store, now: cx.now, asks })
    }

    /// Of a teammate's run only the summary is known, so it is never seen to halt or stop.
    pub(super) fn of(&self, run: &RunSummary) -> Result<RunState> {
        let is_its_own = |ask: &StoredAsk| match &run.member {
            None => ask.askers.iter().any(|it| it.run == run.run && it.agent == run.agent),
            Some(member) => {
                let asker = ask.team.as_ref().and_then(|team| team.run.as_ref());
                ask.teammate() == Some(member) && asker == Some(&run.run)
            }
        };
        if self.asks.iter().any(|ask| ask.state == AskState::Open && is_its_own(ask)) {
            return Ok(RunState::Asking);
        }
        if self.now.duration_since(run.updated) >= if run.stuck { STUCK_FOR } else { WORKING_FOR } {
            return Ok(RunState::Resting);
        }
        let last = match run.member {
            Some(_) => return Ok(if run.stuck { RunState::Stuck } else { RunState::Working }),
            None => self.store.records(run, Selection::Events, 1)?.pop(),
        };
        let is_halted = last.as_ref().is_some_and(|last| last.verdict.halt);
        let has_stopped = last.is_none_or(|last| {
            matches!(last.event.kind, EventKind::Stop(_)) && last.verdict.message.is_none()
        });
        Ok(match run.stuck {
            true if is_halted => RunState::Halted,
            true => RunState::Stuck,
            false if has_stopped => RunState::Resting,
            false => RunState::Working,
        })
    }
}
