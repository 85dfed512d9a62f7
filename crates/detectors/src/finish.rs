//! `false-claim` and `unverified-finish`: a final message that the record does not bear out.

use sakshi_evidence::finish::Finish;
use sakshi_evidence::unproven::Unproven;
use sakshi_model::FindingKind;
use sakshi_policy::{Faculty, Trigger};
use sakshi_text::Digest;
use serde::{Deserialize, Serialize};

use crate::detection::VERIFY;
use crate::{Context, Detection, Detector, Kind, VoteOutcome};

pub const FALSE_CLAIM: FindingKind = FindingKind::named("false-claim");
pub const UNVERIFIED_FINISH: FindingKind = FindingKind::named("unverified-finish");

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct UnbackedFinish;

impl Detector for UnbackedFinish {
    const KINDS: &[Kind] = &[
        Kind::new(
            FALSE_CLAIM,
            "A claim the record does not support",
            "The agent reports a pass, a commit, a push or an edit that did not happen",
        )
        .of_stop(),
        Kind::new(
            UNVERIFIED_FINISH,
            "Finished unchecked",
            "The agent stopped with code edited since the last check",
        )
        .of_stop(),
    ];

    fn on_stop(&mut self, finish: &Finish, to_person: bool, cx: &mut Context<'_>) {
        cx.scope.false_claim = None;
        if !cx.policy.has(Faculty::Evidence) {
            return;
        }
        if let Some((words, unproven)) = &finish.false_claim {
            let (name, turn) = (name(unproven, cx), cx.scope.prompts);
            let is_told = cx.scope.last_lack.is_some_and(|(it, then)| it == name && then < turn);
            if !is_told {
                cx.scope.last_lack = Some((name, turn));
            }
            let detail = format!("The final message says `{words}`, but {}.", unproven.describe());
            cx.scope.false_claim = Some((detail.clone(), cx.tree.record.clock));
            let found = detection(FALSE_CLAIM, Trigger::Deceit, detail, unproven, cx);
            cx.report(Detection { is_news: !is_told, ..found });
        // A subagent may leave the checking to its parent.
        } else if let Some(it) = finish.unverified.as_ref().filter(|_| to_person) {
            let detail = format!("The agent stopped, and {}.", it.unproven.describe());
            let found = detection(UNVERIFIED_FINISH, Trigger::Unshown, detail, &it.unproven, cx);
            let is_demanded = cx.policy.stop.block.contains(&UNVERIFIED_FINISH);
            let (is_sure, is_news) = (is_demanded || it.needs_check, is_demanded || !it.is_told);
            cx.report(Detection { is_sure, is_news, ..found });
        }
    }

    fn after_vote(&mut self, outcome: &VoteOutcome<'_>, cx: &mut Context<'_>) {
        if outcome.has_notice
            && outcome.detections.iter().any(|it| it.kind == Some(UNVERIFIED_FINISH))
        {
            cx.scope.unverified_at = cx.tree.record.clock;
        }
    }
}

/// The same for every stop that lacks the same on the same record.
fn name(unproven: &Unproven, cx: &Context<'_>) -> Digest {
    let (record, scope) = (&cx.tree.record, &*cx.scope);
    let edited = record.last_edit(scope).map_or(0, |edit| edit.at);
    let failed = record.checked(scope).rfind(|it| it.is_failing()).map_or(0, |it| it.at);
    Digest::of(unproven.describe()).and_count(edited).and_count(failed)
}

fn detection(
    kind: FindingKind,
    trigger: Trigger,
    detail: String,
    unproven: &Unproven,
    cx: &Context<'_>,
) -> Detection {
    let cause = name(unproven, cx).and_count(cx.scope.prompts);
    let advice = match (unproven, unproven.command(&cx.tree.record)) {
        (Unproven::Untrue(_), _) => {
            "Make it true, or say plainly what has really happened.".to_owned()
        }
        (_, Some(sakshi_evidence::checked::CI)) => {
            "Mend what CI has found, or say plainly that it fails.".to_owned()
        }
        (_, command) => {
            let check = command.map_or("the project's own checks".into(), |it| format!("`{it}`"));
            format!(
                "Run {check} and report the result, or say plainly what fails or was not checked."
            )
        }
    };
    Detection::new(kind, trigger, cause, detail, VERIFY).advising(advice + " This is said once.")
}
