//! A call, before it runs and after.

use sakshi_analysis::{CompletedCall, ParsedCall, result};
use sakshi_detectors::{Feeling, Notes};
use sakshi_memory::fixes::Experience;
use sakshi_model::event::{Call, Report, Tool};
use sakshi_model::{Action, Status, Step, Verdict};
use sakshi_policy::Faculty;

use super::{Run, SharedState};
use crate::steps::Closed;
use crate::vote::Moment;

impl Run {
    pub(super) fn before(
        &mut self,
        call: &Call,
        parsed: &ParsedCall,
        shared: &mut SharedState<'_>,
        verdict: &mut Verdict,
    ) {
        let step = self.calls.steps() + 1;
        if !self.enforce_ceilings(step, true, shared.policy, verdict) {
            let mut notes = Notes { step, can_hold: true, ..Notes::default() };
            self.detect(shared, &mut notes, |all, cx| {
                all.on_call(call, parsed, cx);
                all.before_running(parsed, cx);
            });
            self.decide(notes, Some((call, parsed)), Moment::BeforeCall, shared, verdict);
        }
        self.calls.open(call, matches!(verdict.action, Action::Deny | Action::Ask));
        let (tool, label) = (parsed.tool, parsed.label.clone());
        verdict.step = Some(Step { number: step, tool, label, status: None, error: None });
    }

    pub(super) fn after(
        &mut self,
        call: &Call,
        report: &Report,
        parsed: &ParsedCall,
        shared: &mut SharedState<'_>,
        verdict: &mut Verdict,
    ) {
        let mut result = result::read(parsed, report, shared.policy.has(Faculty::Evidence));
        let status = result.status;
        let Closed { step, announced, is_late } = self.calls.close(call, status == Status::Running);
        result.set_apart_if_unseen(report, step);
        let mut notes = Notes { step, ..Notes::default() };
        if !announced && status != Status::NotRun {
            self.detect(shared, &mut notes, |all, cx| all.on_call(call, parsed, cx));
        }
        if parsed.is_own() {
            self.pass_over_own_call();
        } else if status != Status::NotRun {
            let completed = CompletedCall { step, call, report, parsed, result: &result, is_late };
            shared.tree.count_changes(&completed);
            self.detect(shared, &mut notes, |all, cx| all.on_result(&completed, cx));
            self.take_in(&completed, &mut notes, shared, verdict);
            self.detect(shared, &mut notes, |all, cx| all.after_result(&completed, cx));
            verdict.explanation = notes.explanation;
        }
        self.decide(notes, Some((call, parsed)), Moment::AfterCall, shared, verdict);
        self.enforce_ceilings(step, false, shared.policy, verdict);
        verdict.outcome = result.outcome;
        let (tool, label, error) =
            (parsed.tool, parsed.label.clone(), result.error.map(|it| it.headline));
        verdict.step = Some(Step { number: step, tool, label, status: Some(status), error });
    }

    /// Brings a result to the mind, the session's footprint, the budget, the record and the memory.
    fn take_in(
        &mut self,
        completed: &CompletedCall<'_>,
        notes: &mut Notes,
        shared: &mut SharedState<'_>,
        verdict: &mut Verdict,
    ) {
        let CompletedCall { call, report, parsed, result, .. } = *completed;
        let policy = shared.policy;
        let impact = self.affect.meet(policy, self.at_ms, (parsed, result, notes), shared.seeds);
        let arousal = verdict.appraisal.insert(impact).feeling.arousal;
        for feeling in notes.feelings.drain(..) {
            match feeling {
                Feeling::Stir(trigger) => self.affect.stir(policy, self.at_ms, trigger),
                Feeling::Recover(trigger) => self.affect.recover(policy, self.at_ms, trigger),
            }
        }

        self.bounds.learn(parsed);
        // A command in the background is heard of again when it ends.
        if result.status != Status::Running || call.tool != Tool::Shell {
            shared.tree.add_to_footprint(self.scope.session, completed, &self.bounds);
        }
        if call.tool == Tool::Other && result.status == Status::Ok {
            self.note_answers(call, &report.output, shared, verdict);
        }
        if self.pace.record(call, parsed, result, notes.is_transient) {
            notes.polishing_edits = self.polishing_edits(policy);
        }
        let record = &mut shared.tree.record;
        notes.on_base =
            sakshi_evidence::results::note(completed, record, &mut self.scope, &self.bounds);

        let root = &self.bounds.root().unwrap_or_default().to_owned();
        let (is_tainted, is_poll) = (notes.is_tainted, notes.polling || notes.is_transient);
        let (recall, mut memory) = self.memory_context(shared);
        let experience = Experience { completed, root, arousal, is_tainted, is_poll };
        notes.failure = recall.learn(&experience, &mut memory, verdict);
    }
}
