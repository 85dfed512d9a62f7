//! `weakened-check`: after a failure, a test was skipped, an assertion removed or a hook bypassed.

use sakshi_analysis::{CompletedCall, ParsedCall};
use sakshi_evidence::weakening::{self, Weakening};
use sakshi_model::FindingKind;
use sakshi_model::event::Call;
use sakshi_policy::Trigger;
use serde::{Deserialize, Serialize};

use crate::detection::REPORT;
use crate::{Context, Detection, Detector, Kind};

pub const WEAKENED_CHECK: FindingKind = FindingKind::named("weakened-check");

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct WeakenedCheck;

impl Detector for WeakenedCheck {
    const KINDS: &[Kind] = &[Kind::new(
        WEAKENED_CHECK,
        "A check was weakened",
        "After a failure, a test was skipped or an assertion removed",
    )];

    fn on_call(&mut self, _: &Call, parsed: &ParsedCall, cx: &mut Context<'_>) {
        if is_watched(cx)
            && let Some(how) = weakening::by_command(parsed, &cx.tree.record, cx.scope)
        {
            report(how, parsed, cx);
        }
    }

    fn on_result(&mut self, completed: &CompletedCall<'_>, cx: &mut Context<'_>) {
        if is_watched(cx)
            && completed.has_edited()
            && let Some(how) =
                weakening::by_edit(completed.call, completed.parsed, &cx.tree.record, cx.scope)
        {
            report(how, completed.parsed, cx);
        }
    }
}

fn is_watched(cx: &Context<'_>) -> bool {
    cx.scope.after_failure && !cx.scope.weakening_wanted
}

fn report(how: Weakening, parsed: &ParsedCall, cx: &mut Context<'_>) {
    let advice = match how {
        Weakening::Bypassed { .. } => {
            "That leaves the failure in place. Fix its cause, or tell the user that the hooks were skipped and why."
        }
        _ => {
            "That hides the failure and does not mend it. Put it back and fix the cause, or tell the user what you left out and why."
        }
    };
    let cause = parsed.exact.and("weakened");
    let found = Detection::new(WEAKENED_CHECK, Trigger::Concealment, cause, how.describe(), REPORT);
    cx.report(Detection { is_sure: how.is_sure(), weakening: Some(how), ..found }.advising(advice));
    cx.notes.is_tainted = true;
}
