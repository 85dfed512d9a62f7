//! Numbers a run's steps, counting a call and its results as one.

use sakshi_analysis::RecentMap;
use sakshi_model::event::Call;
use sakshi_text::Digest;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Pending {
    step: u64,
    /// The supervisor held it back, so live no result will come.
    held: bool,
    #[serde(default)]
    running: bool,
}

/// What is known of the call that a result belongs to.
pub(crate) struct Closed {
    pub(crate) step: u64,
    /// The call was seen before it ran.
    pub(crate) announced: bool,
    /// It has been reported as running.
    pub(crate) is_late: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct CallCounter {
    steps: u64,
    pending: RecentMap<Pending, 128>,
}

fn key(call: &Call) -> Digest {
    call.id.as_ref().map_or_else(
        || {
            Digest::of(&*sakshi_secrets::redact(sakshi_text::head(&call.input, 4096)))
                .and([call.tool as u8])
        },
        Digest::of,
    )
}

impl CallCounter {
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
        self.pending.queue(key, Pending { step: self.steps, held, running: false });
    }

    pub(crate) fn close(&mut self, call: &Call, still_running: bool) -> Closed {
        let pending = if self.pending.is_empty() { None } else { self.pending.take(key(call)) };
        self.steps += u64::from(pending.is_none());
        let step = pending.map_or(self.steps, |pending| pending.step);
        if still_running && call.id.is_some() {
            self.pending.queue(key(call), Pending { step, held: false, running: true });
        }
        Closed { step, announced: pending.is_some(), is_late: pending.is_some_and(|it| it.running) }
    }
}
