//! The run's side of introspection.

use jiff::Timestamp;
use sakshi_evidence::TreeState;
use sakshi_memory::LessonStore;
use sakshi_model::event::SelfReport;
use sakshi_parliament::Decision;
use sakshi_policy::{Mode, Policy};

use super::{Run, Stepping};
use crate::introspection::{self, Candidate, Deliberation, Facts, Reflection, Undecidable};

impl Run {
    /// The run as it stands at a time. Nothing is changed.
    pub fn reflect(&self, policy: &Policy, tree: &TreeState, at: Timestamp) -> Reflection {
        let at_ms = at.as_millisecond().max(self.at_ms);
        introspection::reflect(&self.self_reports, &Facts { at_ms, ..self.facts(policy, tree) })
    }

    /// Puts the agent's own candidates to the run's voices, as strong as the reflection's mind
    /// makes them, and to the memories that bear on them. Nothing is changed or allowed by it.
    pub fn deliberate(
        &self,
        (policy, memory): (&Policy, &dyn LessonStore),
        reflection: &Reflection,
        goal: Option<&str>,
        candidates: &[Candidate],
    ) -> Result<Decision, Undecidable> {
        let (mind, bounds, recall) = (reflection.mind.clone(), &self.bounds, &self.recall);
        let deliberation =
            Deliberation { policy, mind, bounds, recall, requests: &self.requests, memory };
        introspection::deliberate(deliberation, goal.or(self.goal()), candidates)
    }

    fn facts<'a>(&'a self, policy: &'a Policy, tree: &'a TreeState) -> Facts<'a> {
        let (mind, record) = (&self.affect.mind, &tree.record);
        Facts { policy, mind, record, scope: &self.scope, at_ms: self.at_ms }
    }
}

impl Stepping<'_, '_> {
    pub(super) fn take_self_report(&mut self, report: &SelfReport) {
        let mut self_reports = std::mem::take(&mut self.run.self_reports);
        self.verdict
            .testimonies
            .push(self_reports.add(report, &self.run.facts(self.shared.policy, self.shared.tree)));
        self.run.self_reports = self_reports;
        self.verdict.halt = self.run.pace.is_halted() && self.shared.policy.mode == Mode::Guide;
    }

    pub(super) fn review_self_reports(&mut self) {
        if !self.run.self_reports.is_empty() {
            let mut self_reports = std::mem::take(&mut self.run.self_reports);
            self_reports
                .review(&self.run.facts(self.shared.policy, self.shared.tree), &mut self.verdict);
            self.run.self_reports = self_reports;
        }
    }

    /// A call of our own tools is a step, but no calm one: a rut cannot be waited out with them.
    pub(super) fn pass_over_own_call(&mut self) {
        self.run.rut.iter_mut().for_each(|rut| rut.step += 1);
    }
}
