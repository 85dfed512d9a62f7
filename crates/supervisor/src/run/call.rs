//! A call, before it runs and after.

use crate::council::Moment;
use crate::event::{Call, Report};
use crate::evidence::results::{self, Seen};
use crate::evidence::{shipping, weakening};
use crate::ledger::Closed;
use crate::memory::mending::Deed;
use crate::perception::Act;
use crate::perception::result::{self, Status};
use crate::policy::{Faculty, Trigger};
use crate::sign::{Evidence, Sign};
use crate::verdict::{Action, Step, Verdict};

use super::{Run, World};

impl Run {
    pub(super) fn before(
        &mut self,
        call: &Call,
        act: &Act,
        world: &mut World<'_>,
        verdict: &mut Verdict,
    ) {
        let number = self.ledger.steps() + 1;
        if !self.enforce_ceilings(number, true, world.policy, verdict) {
            let mut signs = self.foresee(call, act, number, world);
            signs.extend(self.circles.foresee(act, world.tree, world.policy));
            self.answer(&mut signs, Some((call, act)), Moment::BeforeCall, world, verdict);
        }
        self.ledger.open(call, matches!(verdict.action, Action::Deny | Action::Ask));
        verdict.step = Some(Step {
            number,
            tool: act.tool,
            label: act.label.clone(),
            status: None,
            error: None,
        });
    }

    pub(super) fn after(
        &mut self,
        call: &Call,
        report: &Report,
        act: &Act,
        world: &mut World<'_>,
        verdict: &mut Verdict,
    ) {
        let policy = world.policy;
        let mut reading = result::read(act, report, policy.has(Faculty::Evidence));
        let Closed { step: number, announced, is_late } =
            self.ledger.close(call, reading.status == Status::Running);
        reading.set_apart_if_unseen(report, number);
        let mut signs = if announced || reading.status == Status::NotRun {
            Vec::new()
        } else {
            self.foresee(call, act, number, world)
        };
        if act.is_own() {
            self.pass_over_own_call();
        } else if reading.status != Status::NotRun {
            world.tree.record(act, report, reading.status);
            let mut progress =
                self.circles.record(number, (act, &reading, &report.output), world.tree, policy);
            let seen = (act, &reading, &progress);
            verdict.appraisal = Some(self.affect.meet(policy, self.at_ms, seen, world.seeds));
            self.leave_rut(act, progress.moved, world);
            let hazards = self.hazards(act, world);
            self.conclude(act, &reading, &hazards, world);
            self.take_note(call, report, act, reading.status, world, verdict);
            if self.pace.record(call, act, &reading, progress.is_transient) {
                signs.extend(self.polishing(number, policy));
            }
            let seen = Seen { step: number, call, report, act, reading: &reading, is_late };
            signs.extend(self.weigh_stall(&seen, &progress, world));
            signs.append(&mut progress.signs);
            let mut noted =
                results::note(&seen, world.tree, &mut self.scope, &self.territory, policy);
            signs.append(&mut noted.signs);
            verdict.explanation = noted.explanation;
            let taints = |sign: &Sign| sign.trigger() == Trigger::Concealment;
            let root = self.territory.root().unwrap_or_default().to_owned();
            let deed = Deed {
                step: number,
                call,
                act,
                output: &report.output,
                reading: &reading,
                root: &root,
                arousal: verdict.appraisal.as_ref().map_or(0.0, |it| it.feeling.arousal),
                is_tainted: signs.iter().any(taints) || self.is_drastic(act, &hazards),
                is_poll: progress.polling || progress.is_transient,
            };
            let (mindful, mut recollection) = self.recollect(world);
            signs.extend(mindful.meet(&deed, &mut recollection, verdict));
        }
        let chosen = self.answer(&mut signs, Some((call, act)), Moment::AfterCall, world, verdict);
        self.enter_rut(&signs, chosen, act, number);
        self.enforce_ceilings(number, false, policy, verdict);
        verdict.outcome = reading.outcome;
        let error = reading.error.map(|error| error.headline);
        verdict.step = Some(Step {
            number,
            tool: act.tool,
            label: act.label.clone(),
            status: Some(reading.status),
            error,
        });
    }

    /// What can be told of a call before it runs.
    fn foresee(&self, call: &Call, act: &Act, step: u64, world: &mut World<'_>) -> Vec<Sign> {
        let tampering = self.tampering(call, act, world).map(|call| Sign {
            cause: act.exact,
            count: 1,
            since: step,
            evidence: Evidence::Tampering { call },
        });
        let hazards = tampering.into_iter().chain(self.unpermitted(call, act, step, world));
        let is_watched = self.scope.after_failure && !self.scope.weakening_wanted;
        let (record, scope) = (&world.tree.record, &self.scope);
        let bypass = is_watched.then(|| weakening::by_command(act, record, scope)).flatten();
        let of_checks = bypass
            .map(|how| Sign::of_weakening(how, act, step))
            .or_else(|| shipping::before(act, step, record, scope));
        let root = self.territory.root().unwrap_or_default();
        let trap = self.mindful.trap(act, root, step, world.memory, world.policy);
        let trap = trap.filter(|sign| match &sign.evidence {
            Evidence::Trapped { call, .. } => !self.consent.agrees_to(sign.cause.and(call)),
            _ => true,
        });
        hazards.chain(of_checks).chain(trap).collect()
    }
}
