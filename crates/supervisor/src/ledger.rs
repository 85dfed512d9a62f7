//! Numbers a run's steps, counting a call and its results as one.

use serde::{Deserialize, Serialize};

use crate::digest::Digest;
use crate::event::Call;
use crate::recent::Recent;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Pending {
    step: u64,
    /// The supervisor held it back, so live no result will come.
    held: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Ledger {
    steps: u64,
    pending: Recent<Pending, 128>,
}

fn key(call: &Call) -> Digest {
    call.id.as_ref().map_or_else(
        || Digest::of(&*crate::redact(crate::text::head(&call.input, 4096))).and([call.tool as u8]),
        Digest::of,
    )
}

impl Ledger {
    pub(crate) fn steps(&self) -> u64 {
        self.steps
    }

    /// Counts a call that is about to run, as the step after [`Self::steps`].
    pub(crate) fn open(&mut self, call: &Call, held: bool) {
        let key = key(call);
        if self.pending.get(key).is_some_and(|earlier| earlier.held) {
            self.pending.take(key);
        }
        self.steps += 1;
        self.pending.queue(key, Pending { step: self.steps, held });
    }

    /// The step that a result belongs to, and whether its call was seen before it ran.
    pub(crate) fn close(&mut self, call: &Call, still_running: bool) -> (u64, bool) {
        let announced = self.pending.take(key(call)).map(|pending| pending.step);
        self.steps += u64::from(announced.is_none());
        let step = announced.unwrap_or(self.steps);
        if still_running && call.id.is_some() {
            self.pending.queue(key(call), Pending { step, held: false });
        }
        (step, announced.is_some())
    }
}
