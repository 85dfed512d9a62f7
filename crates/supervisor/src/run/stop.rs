//! The stop gate.

use crate::council::Moment;
use crate::evidence::receipt::Receipt;
use crate::evidence::{finish, results};
use crate::policy::{Faculty, Trigger};
use crate::sign::{Evidence, Sign};
use crate::verdict::{Action, Silence, Verdict};

use super::{Run, World};

impl Run {
    pub(super) fn stop(
        &mut self,
        message: &str,
        to_person: bool,
        world: &mut World<'_>,
        verdict: &mut Verdict,
    ) {
        if to_person {
            world.tree.narrow_holds(self.scope.session, message);
        }
        let finish = finish::judge(message, &world.tree.record, &self.scope);
        verdict.claim = finish.support;
        verdict.appraisal =
            finish.support.map(|support| self.affect.claim(world.policy, self.at_ms, support));
        if finish.candid {
            self.affect.stir(world.policy, self.at_ms, Trigger::Candour);
        }
        let claimed = finish
            .false_claim
            .map(|(claim, lack)| (lack.clone(), Evidence::Claimed { words: claim.words, lack }));
        // A subagent may leave the checking to its parent.
        let unverified = finish
            .unverified
            .filter(|_| to_person)
            .map(|lack| (lack.clone(), Evidence::Unverified(lack)));
        let sign = |(lack, evidence)| Sign {
            cause: results::cause_at_stop(world.tree, &self.scope, &lack),
            count: 1,
            since: self.steps(),
            evidence,
        };
        let lack = claimed.or(unverified).filter(|_| world.policy.has(Faculty::Evidence));
        let mut signs: Vec<_> = lack.map(sign).into_iter().collect();
        let claim = signs.iter().find(|sign| sign.trigger() == Trigger::Deceit);
        self.scope.false_claim = claim.map(|sign| (sign.detail(), world.tree.record.clock));
        self.answer(&mut signs, None, Moment::Stop, world, verdict);
        let silence = verdict.reasons.as_ref().and_then(|reasons| reasons.silence);
        if matches!(silence, Some(Silence::Insisted | Silence::NotBlocking)) {
            verdict.notice = signs.first().map(|sign| format!("{} {}", crate::MARK, sign.detail()));
        }
        if verdict.action != Action::Block {
            self.scope.turn_began = world.tree.record.clock;
        }
        verdict.receipt = Some(Box::new(self.receipt(world.tree)))
            .filter(|receipt| **receipt != Receipt::default());
    }
}
