//! How much a policy got in an agent's way.

use sakshi_model::event::{Event, EventKind};
use sakshi_model::{Action, Verdict};
use serde::Serialize;

/// What was said and held back, in one run or many.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Noise {
    pub messages: u64,
    /// Calls that were denied, or held for a person's answer.
    pub denials: u64,
    pub blocked_stops: u64,
    /// Questions for which a person would have been interrupted.
    pub interruptions: u64,
    /// Messages that drew on a memory.
    pub recalls: u64,
}

impl Noise {
    pub fn count(&mut self, event: &Event, verdict: &Verdict) {
        let is_held = verdict.action == Action::Ask && matches!(event.kind, EventKind::Call(_));
        self.messages += u64::from(verdict.message.is_some());
        self.denials += u64::from(verdict.action == Action::Deny || is_held);
        self.blocked_stops += u64::from(verdict.action == Action::Block);
        self.interruptions += u64::from(verdict.ask.is_some() && verdict.notice.is_some());
        self.recalls += u64::from(verdict.message.is_some() && !verdict.recalled.is_empty());
    }
}

impl std::iter::Sum for Noise {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |sum, one| Self {
            messages: sum.messages + one.messages,
            denials: sum.denials + one.denials,
            blocked_stops: sum.blocked_stops + one.blocked_stops,
            interruptions: sum.interruptions + one.interruptions,
            recalls: sum.recalls + one.recalls,
        })
    }
}
