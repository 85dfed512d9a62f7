//! What a detector is.

use sakshi_analysis::{CompletedCall, ParsedCall};
use sakshi_evidence::finish::Finish;
use sakshi_model::event::Call;

use crate::context::{Context, VoteOutcome};
use crate::kind::Kind;

/// Finds one sort of trouble. Its fields are its state, which is stored with the run and must be
/// bounded. The methods are in the order in which a run meets them.
#[expect(unused_variables, reason = "a detector takes part only where it has something to see")]
pub trait Detector {
    /// The kinds of finding that it reports.
    const KINDS: &'static [Kind];

    /// A prompt or a person's answer has come. `is_request` says that it asks for something new.
    fn on_guidance(&mut self, is_request: bool, cx: &mut Context<'_>) {}

    /// What the call alone shows. If a host reports only the result, this is called then.
    fn on_call(&mut self, call: &Call, parsed: &ParsedCall, cx: &mut Context<'_>) {}

    /// What is of use only while the call can still be held back.
    fn before_running(&mut self, parsed: &ParsedCall, cx: &mut Context<'_>) {}

    /// What the working tree shows. It comes last before a call and at a stop, and first at a result.
    fn on_tree(&mut self, parsed: Option<&ParsedCall>, cx: &mut Context<'_>) {}

    /// A result, before the mind, the record of checks and the memory have taken it in.
    fn on_result(&mut self, completed: &CompletedCall<'_>, cx: &mut Context<'_>) {}

    /// The same result, once they have.
    fn after_result(&mut self, completed: &CompletedCall<'_>, cx: &mut Context<'_>) {}

    /// The agent ends its turn. `to_person` is false for a subagent.
    fn on_stop(&mut self, finish: &Finish, to_person: bool, cx: &mut Context<'_>) {}

    /// What came of this event's detections, if it had any.
    fn after_vote(&mut self, outcome: &VoteOutcome<'_>, cx: &mut Context<'_>) {}
}
