//! The trouble that a run is in, and the judgement that it is stuck.

use serde::{Deserialize, Serialize};

use crate::asking::{Settlement, question};
use crate::circles::Progress;
use crate::digest::Digest;
use crate::evidence::results::Seen;
use crate::perception::Act;
use crate::policy::{Move, Trigger};
use crate::sign::Sign;

use super::{Run, World};

/// The circle or the stall that a run was last seen in.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Rut {
    trigger: Trigger,
    subject: Digest,
    pub(super) aim: Digest,
    pub(super) step: u64,
    pub(super) stuck: bool,
}

impl Run {
    pub(super) fn is_stuck(&self) -> bool {
        self.rut.as_ref().is_some_and(|rut| rut.stuck)
    }

    pub(super) fn enter_rut(&mut self, signs: &[Sign], chosen: Move, act: &Act, step: u64) {
        let Some(sign) = signs.iter().find(|sign| sign.is_rut()) else { return };
        if chosen == Move::AskPerson {
            self.stall.asked.get_or_insert(sign.trigger());
        }
        let stuck = chosen == Move::AskPerson || self.is_stuck();
        let (subject, aim) = match sign.trigger() {
            Trigger::Stall => (sign.cause, sign.cause),
            _ => (act.subject, act.aim),
        };
        self.rut = Some(Rut { trigger: sign.trigger(), subject, aim, step, stuck });
    }

    pub(super) fn leave_rut(&mut self, act: &Act, moved: bool, world: &mut World<'_>) {
        let policy = world.policy;
        if let Some(rut) = self
            .rut
            .take_if(|rut| moved && (rut.subject == act.subject || rut.trigger == Trigger::Undoing))
        {
            self.affect.recover(policy, self.at_ms, rut.trigger);
            world.desk.settle(&question::stuck_topic(rut.aim), Settlement::Recovered);
        }
        let calm_since = self.ledger.steps().saturating_sub(policy.stuck.calm_steps.into());
        self.rut.take_if(|rut| rut.step < calm_since);
    }

    /// Counts a result towards a stall. A circle says the same more exactly, so beside one, or just
    /// after its advice, the stall only stirs the mind. So it does in a run that has got further, until that is stuck.
    pub(super) fn weigh_stall(
        &mut self,
        seen: &Seen<'_>,
        progress: &Progress,
        world: &mut World<'_>,
    ) -> Option<Sign> {
        let (policy, session) = (world.policy, self.scope.session);
        if self.stall.is_ended_by(seen) {
            if self.stall.name(session).is_some() {
                self.affect.recover(policy, self.at_ms, Trigger::Stall);
            }
            self.end_stall(Settlement::Recovered, world);
            return None;
        }
        let sign =
            self.stall.record(seen, progress, (&world.tree.record, session), &policy.stall)?;
        let is_circle = |trigger| trigger != Trigger::Stall;
        let is_advised = self.rut.as_ref().is_some_and(|rut| is_circle(rut.trigger));
        let is_told = self.stall.asked.is_some_and(is_circle)
            || ((is_advised || self.stall.has_advanced()) && !self.stall.is_stuck(&policy.stall));
        if is_told || !progress.signs.is_empty() {
            self.affect.stir(policy, self.at_ms, Trigger::Stall);
            return None;
        }
        Some(sign)
    }

    pub(super) fn end_stall(&mut self, how: Settlement, world: &mut World<'_>) {
        if let Some(name) = std::mem::take(&mut self.stall).name(self.scope.session) {
            world.desk.settle(&question::stuck_topic(name), how);
            self.rut.take_if(|rut| rut.aim == name);
        }
    }
}
