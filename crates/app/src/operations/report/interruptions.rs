//! What was asked of the person.

use jiff::Timestamp;
use sakshi_asks::{AskState, StoredAsk};
use serde::Serialize;

/// Counts of asks. One that was deferred, admitted and answered in the period is in all three.
#[derive(Default, PartialEq, Serialize)]
pub struct Interruptions {
    /// They interrupted the person.
    pub spent: usize,
    /// The budget held them back.
    pub deferred: usize,
    pub answered: usize,
    /// They came to need no answer.
    pub withdrawn: usize,
    /// They were left to the asker, and never reached the inbox.
    pub handled: usize,
    /// They are in the inbox now, whenever they were asked.
    pub waiting: usize,
}

impl Interruptions {
    pub(super) fn of(asks: &[StoredAsk], since: Timestamp) -> Self {
        // A rule that waits for a yes never interrupts.
        let asks = || asks.iter().filter(|ask| ask.rule.is_none());
        let ruled = |admitted: bool| {
            let has_ruling = |ask: &&StoredAsk| {
                ask.log.iter().any(|it| it.at >= since && it.admits() == admitted)
            };
            asks().filter(has_ruling).count()
        };
        let closed =
            |state| asks().filter(|ask| ask.state == state && ask.closed >= Some(since)).count();
        Self {
            spent: ruled(true),
            deferred: ruled(false),
            answered: closed(AskState::Answered),
            withdrawn: closed(AskState::Withdrawn),
            handled: closed(AskState::Handled),
            waiting: asks().filter(|ask| ask.state.is_waiting()).count(),
        }
    }
}
