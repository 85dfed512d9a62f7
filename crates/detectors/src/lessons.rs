//! `known-trap`: a call that a lesson warns of. Also remarks on an error whose fix is known.

use sakshi_analysis::{CompletedCall, ParsedCall};
use sakshi_memory::recall::{Recalled, TrapContext, Traps};
use sakshi_model::event::Call;
use sakshi_model::{Action, FindingKind};
use sakshi_policy::{Move, Trigger};
use sakshi_rules::{Breach, Rulebook};
use serde::{Deserialize, Serialize};

use crate::breach::Broken;
use crate::{Context, Detection, Detector, Kind};

pub const KNOWN_TRAP: FindingKind = FindingKind::named("known-trap");
const RECALL: &[Move] = &[Move::LetBe, Move::RecallLesson];

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Lessons;

/// Notes what the lessons have against a call. A confirmed rule that asks goes with the project's own.
pub fn find(call: &Call, parsed: &ParsedCall, cx: &mut Context<'_>) {
    if cx.memory.is_blank() {
        return;
    }
    let acts = &sakshi_analysis::acts::of(call, parsed, cx.root());
    let is_requested = &|breach: &Breach<'_>| cx.requests.cover(breach, cx.scope.weakening_wanted);
    let call = TrapContext { parsed, acts, files: cx.files, is_requested };
    let Traps { lesson, asking } = cx.recall.traps(&call, cx.memory, cx.policy);
    cx.recall.has_asked |= !asking.is_empty();
    cx.notes.trap = lesson;
    cx.notes.broken.extend(Rulebook::new(&asking).breaches(acts, cx.files).iter().map(Broken::of));
}

impl Detector for Lessons {
    const KINDS: &[Kind] = &[Kind::new(
        KNOWN_TRAP,
        "A known trap",
        "A call repeats what a lesson or your correction warns of",
    )
    .holding("calls that break your confirmed rules")];

    fn on_call(&mut self, _: &Call, _: &ParsedCall, cx: &mut Context<'_>) {
        let Some((Recalled { cause, belief }, call)) = cx.notes.trap.take() else { return };
        if cx.consent.agrees_to(cause.and(&call)) {
            return;
        }
        let holds = belief.is_rule();
        let moves = match holds && cx.notes.can_hold {
            true => &[Move::LetBe, Move::RecallLesson, Move::Refuse],
            false => RECALL,
        };
        let detail = format!("`{call}` goes against a note from earlier work. {}", belief.words());
        let found = Detection::new(KNOWN_TRAP, Trigger::Trap, cause, detail, moves);
        let found = Detection { holds, belief: Some(belief), exception_for: Some(call), ..found };
        cx.report(found.advising_by(|it| match it.action {
            Action::Deny => "The user has made that a rule, so the call was not run. Do it their way, or ask them for an exception.",
            _ => "Keep to that from here on, unless the user has asked otherwise.",
        }));
    }

    fn after_result(&mut self, completed: &CompletedCall<'_>, cx: &mut Context<'_>) {
        let Some(failure) = &cx.notes.failure else { return };
        let fix = cx.recall.known_fix((completed.parsed, failure), cx.memory, cx.policy);
        let Some(Recalled { cause, belief }) = fix else { return };
        let detail = format!("This error is known here. {}", belief.words());
        let found = Detection::new(None, Trigger::Recognition, cause, detail, RECALL);
        let advice = "Check that it applies before you use it.";
        cx.report(Detection { belief: Some(belief), ..found }.advising(advice));
    }
}
