//! The trouble that a run is in, and the judgement that it is stuck.

use sakshi_analysis::ParsedCall;
use sakshi_model::question::Settlement;
use sakshi_model::question::key::stuck_topic;
use sakshi_policy::{Move, Trigger};
use sakshi_text::Digest;
use serde::{Deserialize, Serialize};

use crate::{Context, MindEffect, VoteOutcome};

/// The circle or the stall that a run was last seen in.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Rut {
    pub(crate) trigger: Trigger,
    subject: Digest,
    pub aim: Digest,
    pub step: u64,
    /// The vote was to ask a person.
    pub stuck: bool,
}

impl Rut {
    /// The rut of the first detection that has an impasse, which follows the `earlier` one.
    pub fn entered(outcome: &VoteOutcome<'_>, step: u64, earlier: Option<&Self>) -> Option<Self> {
        let mut impasses = outcome.detections.iter().map(|it| (it.trigger, &it.impasse));
        let (trigger, impasse) =
            impasses.find_map(|(trigger, it)| Some((trigger, it.as_ref()?)))?;
        let stuck = outcome.chosen == Move::AskPerson || earlier.is_some_and(|rut| rut.stuck);
        Some(Self { trigger, subject: impasse.subject, aim: impasse.aim, step, stuck })
    }
}

/// Ends the rut if this call has got further, or if nothing has been seen of it for a while.
pub(crate) fn leave(parsed: &ParsedCall, cx: &mut Context<'_>) {
    let is_over = |rut: &mut Rut| rut.subject == parsed.subject || rut.trigger == Trigger::Undoing;
    if let Some(rut) = cx.rut.take_if(|rut| cx.notes.moved && is_over(rut)) {
        cx.notes.effects.push(MindEffect::Recover(rut.trigger));
        cx.questions.settle(&stuck_topic(rut.aim), Settlement::Recovered);
    }
    let calm_since = cx.steps.saturating_sub(cx.policy.stuck.calm_steps.into());
    cx.rut.take_if(|rut| rut.step < calm_since);
}
