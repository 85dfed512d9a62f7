//! A call, before it runs and after.

use sakshi_analysis::{CompletedCall, ParsedCall, result};
use sakshi_detectors::{MindEffect, Notes, broken_rule, lessons};
use sakshi_memory::fixes::Experience;
use sakshi_model::event::{Call, Report, Tool};
use sakshi_model::{Action, Status, Step};
use sakshi_policy::Faculty;

use super::Stepping;
use crate::steps::Closed;
use crate::vote::Moment;

impl Stepping<'_, '_> {
    pub(super) fn before(&mut self, call: &Call, parsed: &ParsedCall) {
        let step = self.run.calls.steps() + 1;
        if !self.enforce_ceilings(step, true) {
            let mut notes = Notes { step, can_hold: true, ..Notes::default() };
            self.detect(&mut notes, |all, cx| {
                cx.notes.broken = broken_rule::find(call, parsed, cx);
                lessons::find(call, parsed, cx);
                all.on_call(call, parsed, cx);
                all.before_running(parsed, cx);
                all.on_tree(Some(parsed), cx);
            });
            self.decide(notes, Some((call, parsed)), Moment::BeforeCall);
        }
        self.run.calls.open(call, matches!(self.verdict.action, Action::Deny | Action::Ask));
        let (tool, label) = (parsed.tool, parsed.label.clone());
        self.verdict.step = Some(Step { number: step, tool, label, status: None, error: None });
    }

    pub(super) fn after(&mut self, call: &Call, report: &Report, parsed: &ParsedCall) {
        let mut result = result::read(parsed, report, self.shared.policy.has(Faculty::Evidence));
        let status = result.status;
        let Closed { step, announced, is_late } =
            self.run.calls.close(call, status == Status::Running);
        result.set_apart_if_unseen(report, step);
        let mut notes = Notes { step, ..Notes::default() };
        self.detect(&mut notes, |all, cx| {
            cx.notes.broken = broken_rule::find(call, parsed, cx);
            if !announced || cx.recall.has_asked {
                lessons::find(call, parsed, cx);
            }
            all.on_tree(Some(parsed), cx);
        });
        if !announced && status != Status::NotRun {
            self.detect(&mut notes, |all, cx| all.on_call(call, parsed, cx));
        }
        if parsed.is_own() {
            self.pass_over_own_call();
        } else if status != Status::NotRun {
            let completed = CompletedCall { step, call, report, parsed, result: &result, is_late };
            self.shared.tree.count_changes(&completed, self.facts);
            self.detect(&mut notes, |all, cx| all.on_result(&completed, cx));
            self.take_in(&completed, &mut notes);
            self.detect(&mut notes, |all, cx| all.after_result(&completed, cx));
            self.verdict.explanation = notes.explanation;
        } else {
            self.note_tree();
        }
        self.decide(notes, Some((call, parsed)), Moment::AfterCall);
        self.enforce_ceilings(step, false);
        self.verdict.outcome = result.outcome;
        let (tool, label, error) =
            (parsed.tool, parsed.label.clone(), result.error.map(|it| it.headline));
        self.verdict.step = Some(Step { number: step, tool, label, status: Some(status), error });
    }

    /// Brings a result to the mind, the session's footprint, the budget, the record and the memory.
    fn take_in(&mut self, completed: &CompletedCall<'_>, notes: &mut Notes) {
        let CompletedCall { call, report, parsed, result, .. } = *completed;
        let policy = self.shared.policy;
        let impact = self.run.affect.meet(
            policy,
            self.run.at_ms,
            (parsed, result, notes),
            self.shared.seeds,
        );
        let arousal = self.verdict.appraisal.insert(impact).feeling.arousal;
        for effect in notes.effects.drain(..) {
            match effect {
                MindEffect::Stir(trigger) => self.run.affect.stir(policy, self.run.at_ms, trigger),
                MindEffect::Recover(trigger) => {
                    self.run.affect.recover(policy, self.run.at_ms, trigger)
                }
            }
        }

        self.run.bounds.learn(parsed);
        if completed.has_edited() {
            self.run.written_scripts.learn(call, parsed);
        }
        // A command in the background is heard of again when it ends.
        if result.status != Status::Running || call.tool != Tool::Shell {
            self.shared.tree.add_to_footprint(self.run.scope.session, completed, &self.run.bounds);
        }
        if call.tool == Tool::Other && result.status == Status::Ok {
            self.note_answers(call, &report.output);
        }
        if self.run.pace.record(call, parsed, result, notes.is_transient) {
            notes.polishing_edits = self.run.polishing_edits(policy);
        }
        let record = &mut self.shared.tree.record;
        let clock = record.clock;
        notes.on_base = sakshi_evidence::results::note(
            completed,
            self.facts,
            record,
            &mut self.run.scope,
            &self.run.bounds,
        );
        // A pass that rests on a shortcut teaches nothing good.
        notes.is_tainted |= record
            .shortcuts
            .of(&self.run.scope)
            .any(|it| it.at > clock && !it.sign.rule.is_unfinished());
        self.mark_content(clock, Some(completed));
        self.note_passing(completed);

        let root = &self.run.bounds.root().unwrap_or_default().to_owned();
        let (is_tainted, is_poll) = (notes.is_tainted, notes.polling || notes.is_transient);
        let (recall, mut memory, verdict) = self.memory_context();
        let experience = Experience { completed, root, arousal, is_tainted, is_poll };
        notes.failure = recall.learn(&experience, &mut memory, verdict);
    }
}
