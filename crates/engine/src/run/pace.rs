//! Effort, convergence and ceilings in the verdict.

use sakshi_model::{Action, MARK};
use sakshi_policy::{Faculty, Mode, Policy};

use super::{Run, Stepping};

impl Run {
    /// The words with which it is halted, if it has passed a ceiling.
    pub fn halt(&self) -> Option<String> {
        let why = self.pace.halted.as_ref()?;
        Some(format!(
            "{MARK} This run {why}, so it is halted. A new message from the user lets it go on."
        ))
    }

    fn measure(&self, policy: &Policy) -> Option<crate::pace::Measure> {
        let stakes = &policy.budget().stakes;
        let trouble =
            self.rut.as_ref().map(|rut| if rut.stuck { stakes.stuck } else { stakes.circling });
        self.pace.measure(policy, self.steps(), trouble)
    }

    /// How many edits have only polished the work, if the budget judges it done.
    pub(super) fn polishing_edits(&self, policy: &Policy) -> Option<u32> {
        self.measure(policy).filter(|it| it.has_converged && policy.has(Faculty::Budget))?;
        Some(self.pace.cosmetic_edits())
    }
}

impl Stepping<'_, '_> {
    pub(super) fn report_effort(&mut self) {
        if let Some(measure) = self.run.measure(self.shared.policy) {
            (self.verdict.effort, self.verdict.model) = (Some(measure.effort), measure.model);
        }
    }

    /// A ceiling is the user's own rule, so there is no vote. Returns whether the run is halted.
    pub(super) fn enforce_ceilings(&mut self, step: u64, is_before: bool) -> bool {
        let policy = self.shared.policy;
        let is_stuck = self.run.is_stuck();
        let Some((why, is_new)) = self.run.pace.halt(&policy.ceilings, step, is_stuck) else {
            return false;
        };
        let halts = policy.mode == Mode::Guide;
        if halts {
            self.verdict.action = if is_before { Action::Deny } else { Action::Advise };
            self.verdict.message = self.run.halt();
            self.verdict.halt = true;
        } else if policy.mode == Mode::Advise && is_new {
            self.verdict.action = Action::Advise;
            self.verdict.message = Some(format!(
                "{MARK} This run {why}. Stop here, and tell the user where the work stands."
            ));
        }
        if is_new && policy.mode != Mode::Watch {
            self.verdict.notice = Some(format!(
                "{MARK} The run {why}{}.",
                if halts { " and was halted" } else { "" }
            ));
        }
        halts
    }
}
