//! No fault: the work is done, and the edits only polish it.

use sakshi_analysis::CompletedCall;
use sakshi_policy::{Move, Trigger};
use sakshi_text::Digest;
use serde::{Deserialize, Serialize};

use crate::{Context, Detection, Detector, Kind};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Polishing;

impl Detector for Polishing {
    const KINDS: &[Kind] = &[];

    fn after_result(&mut self, _: &CompletedCall<'_>, cx: &mut Context<'_>) {
        let Some(count) = cx.notes.polishing_edits else { return };
        let found = Detection::new(
            None,
            Trigger::Polishing,
            Digest::of("polishing").and(cx.goal.unwrap_or_default()),
            format!(
                "The checks pass, and the last {count} edits changed only comments or spacing."
            ),
            &[Move::LetBe, Move::Finish],
        );
        let advice = "The work has converged. Finish now, and report what was done.";
        cx.report(Detection { count, ..found }.advising(advice));
    }
}
