//! Notices a run that looks at the same things again and again, and learns nothing: a `loop` of
//! calls that succeed.

use sakshi_analysis::role::Role;
use sakshi_analysis::{CompletedCall, RecentMap};
use sakshi_model::event::Tool;
use sakshi_text::{Digest, contains_any, head, tail};
use serde::{Deserialize, Serialize};

use super::detections::Round;

/// Of a long result, only this much of each end is compared.
const COMPARED_BYTES: usize = 16 << 10;

/// The looks since anything last changed. A compaction does not clear them.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Rereads {
    /// The tree's changes and the run's waits, which are the same for all of these looks.
    stretch: (u64, u64),
    /// By a look and its result, how often they came and the step of the first time.
    counts: RecentMap<(u32, u64), 24>,
    /// How many looks in a row have shown nothing new.
    idle: u32,
}

impl Rereads {
    /// Takes in a call that succeeded and is no poll.
    pub(crate) fn record(
        &mut self,
        &CompletedCall { step, parsed, report, .. }: &CompletedCall<'_>,
        stretch: (u64, u64),
        most: u32,
    ) -> Option<Round> {
        if std::mem::replace(&mut self.stretch, stretch) != stretch {
            (self.counts, self.idle) = Default::default();
        }
        // Other tools and logs tell of the world outside, which changes by itself.
        let is_poll = parsed.tool == Tool::Other || contains_any(&parsed.label, &[".log", ".out"]);
        if is_poll || !matches!(parsed.role, Role::Read | Role::Search) {
            return None;
        }
        let output = &report.output;
        let look = parsed.exact.and(head(output, COMPARED_BYTES)).and(tail(output, COMPARED_BYTES));
        let (earlier, since) = self.counts.take(look).unwrap_or((0, step));
        let count = earlier.saturating_add(1);
        self.counts.put(look, (count, since));
        self.idle = if earlier == 0 { 0 } else { self.idle.saturating_add(1) };
        // Going back to one file between new ones is research.
        (count >= most && self.idle >= most.saturating_sub(1)).then(|| Round {
            cause: Digest::of("reread").and_count(stretch.0).and_count(stretch.1),
            count,
            since,
        })
    }
}
