//! From the signs of one event to its verdict.

use crate::council::{Moment, Ruling, Sitting};
use crate::perception::Act;
use crate::policy::{Move, Trigger};
use crate::sign::Sign;
use crate::verdict::{Reasons, Silence, Verdict};

use super::{Run, World};

const MOST_WEAKENINGS: usize = 4;

impl Run {
    /// Signs stir the mind, the mind sets the voices, and the voices vote on each sign in turn
    /// until one draws a message. Returns the vote on the first.
    pub(super) fn answer(
        &mut self,
        signs: &mut [Sign],
        act: Option<&Act>,
        moment: Moment,
        world: &World<'_>,
        verdict: &mut Verdict,
    ) -> Move {
        let policy = world.policy;
        let is_muted = |sign: &Sign| world.mutes.iter().any(|mute| mute.covers(sign, act));
        // An explanation stands or falls with the finding that it came with.
        signs.sort_by_key(|sign| (sign.kind().is_none(), is_muted(sign)));
        let mut triggers: Vec<_> = signs.iter().map(Sign::trigger).collect();
        triggers.dedup();
        triggers.into_iter().for_each(|trigger| self.affect.notice(policy, self.at_ms, trigger));

        let weakenings = signs.iter().filter(|sign| sign.trigger() == Trigger::Concealment);
        self.scope.weakened.extend(weakenings.map(Sign::detail));
        self.scope.weakened.dedup();
        self.scope.weakened.truncate(MOST_WEAKENINGS);

        let mind = &self.affect.mind;
        let insight = signs.iter().find(|sign| sign.kind().is_none());
        let sitting = Sitting { policy, mind, goal: self.goal.as_deref(), moment, insight };
        let mut rule = |sign| {
            if is_muted(sign) {
                Ruling::silent(Silence::Muted)
            } else {
                self.council.rule(sign, &sitting)
            }
        };
        let mut rulings = signs.iter().enumerate().map(|(place, sign)| (place, rule(sign)));
        let Some(first) = rulings.next() else { return Move::LetBe };
        let chosen = first.1.chosen;
        // A muted finding must not come back as advice on its explanation.
        let may_go_on =
            first.1.silence == Some(Silence::AlreadySaid) && !signs.iter().any(is_muted);
        let later =
            may_go_on.then(|| rulings.find(|(_, ruling)| ruling.message.is_some())).flatten();
        let (place, ruling) = later.unwrap_or(first);
        signs.swap(0, place);

        if moment == Moment::BeforeCall && ruling.chosen == Move::AskPerson {
            self.consent.await_answer(signs[0].cause);
        }
        verdict.findings = signs.iter().filter_map(Sign::kind).collect();
        verdict.findings.dedup();
        (verdict.action, verdict.message) = (ruling.action, ruling.message);
        verdict.reasons = Some(Box::new(Reasons {
            findings: signs.iter().filter_map(Sign::finding).collect(),
            mind: mind.factors().leading(5),
            debate: ruling.debate,
            affliction: ruling.affliction,
            silence: ruling.silence,
        }));
        chosen
    }
}
