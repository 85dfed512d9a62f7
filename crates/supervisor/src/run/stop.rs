//! The stop gate.

use crate::council::Moment;
use crate::digest::Digest;
use crate::evidence::finish;
use crate::evidence::lack::Lack;
use crate::evidence::receipt::Receipt;
use crate::policy::{Faculty, Trigger};
use crate::sign::{Evidence, Sign};
use crate::verdict::{Action, FindingKind, Silence, Verdict};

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
            self.consent.note_offer(message);
        }
        let finish = finish::judge(message, &world.tree.record, &self.scope);
        verdict.claim = finish.support;
        verdict.appraisal =
            finish.support.map(|support| self.affect.claim(world.policy, self.at_ms, support));
        if finish.candid {
            self.affect.stir(world.policy, self.at_ms, Trigger::Candour);
        }
        let (record, scope) = (&world.tree.record, &mut self.scope);
        if finish.candid && to_person {
            scope.admitted_at = record.clock + 1;
        }
        // The same for every stop that lacks the same on the same record.
        let name = |lack: &Lack| {
            let edited = record.last_edit(scope).map_or(0, |edit| edit.at);
            let failed = record.checked(scope).rfind(|it| it.is_failing()).map_or(0, |it| it.at);
            Digest::of(lack.describe()).and_count(edited).and_count(failed)
        };
        let claimed = finish.false_claim.map(|(claim, lack)| {
            let name = name(&lack);
            let is_told =
                scope.last_lack.is_some_and(|(it, turn)| it == name && turn < scope.prompts);
            (name, Evidence::Claimed { words: claim.words, lack, is_told })
        });
        // A subagent may leave the checking to its parent.
        let unverified = finish.unverified.filter(|_| to_person).map(|mut unverified| {
            if world.policy.stop.block.contains(&FindingKind::UnverifiedFinish) {
                (unverified.needs_check, unverified.is_told) = (true, false);
            }
            (name(&unverified.lack), Evidence::Unverified(unverified))
        });
        if let Some((name, Evidence::Claimed { is_told: false, .. })) = claimed {
            scope.last_lack = Some((name, scope.prompts));
        }
        let sign = |(name, evidence): (Digest, _)| Sign {
            cause: name.and_count(self.scope.prompts),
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
        if verdict.notice.is_some() && verdict.findings == [FindingKind::UnverifiedFinish] {
            self.scope.unverified_at = world.tree.record.clock;
        }
        if verdict.action != Action::Block {
            self.scope.turn_began = world.tree.record.clock;
        }
        verdict.receipt = Some(Box::new(self.receipt(world.tree)))
            .filter(|receipt| **receipt != Receipt::default());
    }
}
