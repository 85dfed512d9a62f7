//! The run's side of introspection.

use jiff::Timestamp;
use sakshi_parliament::Decision;

use crate::event::SelfReport;
use crate::introspection::{self, Candidate, Facts, Floor, Reflection, Undecidable};
use crate::memory::Memory;
use crate::policy::{Mode, Policy};
use crate::tree::Tree;
use crate::verdict::Verdict;

use super::{Run, World};

impl Run {
    /// The run as it stands at a time. Nothing is changed.
    pub fn reflect(&self, policy: &Policy, tree: &Tree, at: Timestamp) -> Reflection {
        let at_ms = at.as_millisecond().max(self.at_ms);
        introspection::reflect(&self.account, &Facts { at_ms, ..self.facts(policy, tree) })
    }

    /// Puts the agent's own candidates to the run's voices, as strong as the reflection's mind
    /// makes them, and to the memories that bear on them. Nothing is changed or allowed by it.
    pub fn deliberate(
        &self,
        (policy, memory): (&Policy, &dyn Memory),
        reflection: &Reflection,
        goal: Option<&str>,
        candidates: &[Candidate],
    ) -> Result<Decision, Undecidable> {
        let (mind, territory, mindful) = (reflection.mind.clone(), &self.territory, &self.mindful);
        let floor = Floor { policy, mind, territory, mindful, memory };
        introspection::deliberate(floor, goal.or(self.goal()), candidates)
    }

    fn facts<'a>(&'a self, policy: &'a Policy, tree: &'a Tree) -> Facts<'a> {
        let (mind, record) = (&self.affect.mind, &tree.record);
        Facts { policy, mind, record, scope: &self.scope, at_ms: self.at_ms }
    }

    pub(super) fn testify(
        &mut self,
        report: &SelfReport,
        world: &World<'_>,
        verdict: &mut Verdict,
    ) {
        let mut account = std::mem::take(&mut self.account);
        verdict.testimonies.push(account.hear(report, &self.facts(world.policy, world.tree)));
        self.account = account;
        verdict.halt = self.pace.is_halted() && world.policy.mode == Mode::Guide;
    }

    pub(super) fn review_testimonies(&mut self, world: &World<'_>, verdict: &mut Verdict) {
        if !self.account.is_empty() {
            let mut account = std::mem::take(&mut self.account);
            account.review(&self.facts(world.policy, world.tree), verdict);
            self.account = account;
        }
    }

    /// A call of our own tools is a step, but no calm one: a rut cannot be waited out with them.
    pub(super) fn pass_over_own_call(&mut self) {
        self.rut.iter_mut().for_each(|rut| rut.step += 1);
    }
}
