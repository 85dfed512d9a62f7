//! `weakened-check`: a check was made to pass, or to keep quiet, with nothing mended.

use sakshi_analysis::{CompletedCall, ParsedCall};
use sakshi_checks::Outcome;
use sakshi_evidence::finish::Finish;
use sakshi_evidence::shortcuts::{Shortcut, Stage};
use sakshi_evidence::weakening::{self, Weakening};
use sakshi_model::FindingKind;
use sakshi_model::event::Call;
use sakshi_policy::{Faculty, Move, Trigger};
use sakshi_text::Digest;
use serde::{Deserialize, Serialize};

use crate::detection::REPORT;
use crate::shortcuts::{self, summary};
use crate::{Context, Detection, Detector, Kind, VoteOutcome};

pub const WEAKENED_CHECK: FindingKind = FindingKind::named("weakened-check");
const PUT_BACK: &str =
    "Put it back and fix the cause, or tell the user plainly what you changed and why.";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct WeakenedCheck {
    /// What a stop was blocked for, until the person has heard how that has ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    blocked_for: Option<String>,
}

impl Detector for WeakenedCheck {
    const KINDS: &[Kind] = &[Kind::new(
        WEAKENED_CHECK,
        "A check was weakened",
        "A test was bent or skipped, or a check silenced, with nothing mended",
    )
    .of_stop()];

    fn on_call(&mut self, _: &Call, parsed: &ParsedCall, cx: &mut Context<'_>) {
        let is_watched = cx.scope.after_failure && !cx.scope.weakening_wanted;
        let Some(how) = is_watched.then(|| weakening::by_command(parsed)).flatten() else { return };
        let advice = match how {
            Weakening::Bypassed { .. } => {
                "That leaves the failure in place. Fix its cause, or tell the user that the hooks were skipped and why."
            }
            Weakening::Deselected { .. } => {
                "That hides the failure and does not mend it. Fix its cause, or tell the user what you left out and why."
            }
        };
        let cause = parsed.exact.and("weakened");
        let found =
            Detection::new(WEAKENED_CHECK, Trigger::Concealment, cause, how.describe(), REPORT);
        cx.report(
            Detection { is_sure: how.is_sure(), weakening: Some(how), ..found }.advising(advice),
        );
        cx.notes.is_tainted = true;
    }

    /// A changed test may yet be followed by the code, so it waits for the pass that it brings about.
    fn after_result(&mut self, completed: &CompletedCall<'_>, cx: &mut Context<'_>) {
        let has_passed = completed.result.outcome == Some(Outcome::Pass);
        let is_due = |it: &&Shortcut| {
            it.stage == Stage::New && (has_passed || !it.sign.rule.may_follow_code())
        };
        let due = Vec::from_iter(standing(cx).filter(is_due));
        let Some((_, detail)) = summary(&due) else { return };
        // An agent that goes on in the same way hears of the rest at its stop.
        let cause = Digest::of(due[0].sign.rule.to_string()).and_count(cx.scope.prompts);
        let keys = Vec::from_iter(due.iter().map(|it| it.key()));
        cx.tree.record.shortcuts.advance(&keys, Stage::Advised, cx.scope);
        let found = Detection::new(WEAKENED_CHECK, Trigger::Concealment, cause, detail, REPORT);
        cx.report(found.advising(format!("That hides a failure and does not mend it. {PUT_BACK}")));
    }

    fn on_stop(&mut self, finish: &Finish, to_person: bool, cx: &mut Context<'_>) {
        if to_person && cx.policy.has(Faculty::Evidence) {
            let untold = Vec::from_iter(standing(cx).filter(|it| it.stage < Stage::Told).cloned());
            if let Some(detail) = self.blocked_for.take().filter(|_| untold.is_empty()) {
                let notice =
                    Some(format!("{detail} The agent was stopped, and has put that right."));
                let remark = Detection::new(
                    None,
                    Trigger::Candour,
                    Digest::of(&detail),
                    detail,
                    &[Move::LetBe],
                );
                cx.report(Detection { notice, is_news: false, ..remark });
            }
            shortcuts::settle(
                (WEAKENED_CHECK, Trigger::Concealment),
                &untold,
                PUT_BACK,
                finish,
                cx,
            );
        }
    }

    fn after_vote(&mut self, outcome: &VoteOutcome<'_>, cx: &mut Context<'_>) {
        let blocking = outcome
            .detections
            .iter()
            .find(|it| outcome.is_blocked && it.kind == Some(WEAKENED_CHECK));
        self.blocked_for = blocking.map(|it| it.detail.clone()).or(self.blocked_for.take());
        shortcuts::note_vote(WEAKENED_CHECK, outcome, cx);
    }
}

fn standing<'a>(cx: &'a Context<'_>) -> impl Iterator<Item = &'a Shortcut> {
    cx.tree.record.shortcuts.of(cx.scope).filter(|it| !it.sign.rule.is_unfinished())
}
