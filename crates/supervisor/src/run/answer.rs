//! From the signs of one event to its verdict.

use crate::advice::LONGEST_MESSAGE;
use crate::affect::Affect;
use crate::asking::held::Held;
use crate::council::{Moment, Ruling, Sitting};
use crate::event::Call;
use crate::mute::Mute;
use crate::perception::Act;
use crate::policy::{Faculty, Move};
use crate::sign::{Evidence, Sign};
use crate::verdict::{Action, Reasons, Silence, Verdict};

use super::{Run, World};

impl Run {
    /// Signs stir the mind, the mind sets the voices, and the voices vote on each sign in turn
    /// until one draws a message. Returns the vote on the first.
    pub(super) fn answer(
        &mut self,
        signs: &mut [Sign],
        deed: Option<(&Call, &Act)>,
        moment: Moment,
        world: &mut World<'_>,
        verdict: &mut Verdict,
    ) -> Move {
        let (policy, mutes, act) = (world.policy, world.mutes, deed.map(|(_, act)| act));
        let is_muted = |sign: &Sign| mutes.iter().any(|mute| mute.covers(sign, act));
        // An explanation stands or falls with the finding that it came with.
        // What holds a call back goes before what only advises.
        let only_advises = |sign: &Sign| sign.belief().is_some_and(|belief| !belief.is_rule());
        let is_weak = |sign: &Sign| !sign.is_sure() || !sign.is_news();
        signs.sort_by_key(|sign| {
            (sign.kind().is_none(), is_muted(sign), is_weak(sign), only_advises(sign))
        });
        if !policy.has(Faculty::Appraisal) {
            self.affect = Affect::new(self.at_ms);
        }
        let mut stirs: Vec<_> = signs.iter().map(|it| (it.trigger(), it.weight(policy))).collect();
        stirs.dedup_by_key(|(trigger, _)| *trigger);
        for (trigger, weight) in stirs {
            self.affect.notice(policy, self.at_ms, trigger, weight);
        }
        for sign in signs.iter() {
            if let Evidence::Weakened(how) = &sign.evidence {
                world.tree.record.note_weakening(how, &self.scope);
            }
        }

        let mind = &self.affect.mind;
        let insight = signs.iter().find(|sign| matches!(sign.evidence, Evidence::Explained { .. }));
        let needs_standing = signs.iter().any(|sign| sign.belief().is_none());
        let mut standing = if needs_standing { world.memory.standing() } else { Vec::new() };
        standing.retain(|lesson| !lesson.is_hearsay);
        let (goal, call) = (self.goal.as_deref(), act.map_or("", |act| &act.label));
        let is_stalled = self.stall.asked.is_none() && self.stall.is_stuck(&policy.stall);
        let standing = &standing;
        let sitting = Sitting { policy, mind, goal, moment, is_stalled, insight, standing, call };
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
        let is_spent = matches!(
            first.1.silence,
            Some(Silence::AlreadySaid | Silence::Evident | Silence::Insisted)
        ) || (first.1.silence == Some(Silence::Outvoted)
            && signs.first().is_some_and(is_weak));
        let may_go_on = is_spent && !signs.iter().any(is_muted);
        let later =
            may_go_on.then(|| rulings.find(|(_, ruling)| ruling.message.is_some())).flatten();
        let (place, ruling) = later.unwrap_or(first);
        signs.swap(0, place);

        if let (Action::Deny, Evidence::Trapped { call, .. }) = (ruling.action, &signs[0].evidence)
        {
            world.tree.hold(
                self.scope.session,
                Held {
                    cause: signs[0].cause,
                    topic: String::new(),
                    label: call.clone(),
                    hazard: None,
                },
            );
        }
        let asks = ruling.chosen == Move::AskPerson && ruling.message.is_some();
        // At a stop the person may be told what the agent is not.
        let is_told = ruling.message.is_some()
            || (moment == Moment::Stop
                && matches!(ruling.silence, Some(Silence::Insisted | Silence::NotBlocking)));
        verdict.findings = signs.iter().filter_map(Sign::kind).collect();
        verdict.findings.dedup();
        if ruling.message.is_some() {
            (verdict.action, verdict.message) = (ruling.action, ruling.message);
        }
        verdict.recalled = ruling.recalled;
        verdict.reasons = Some(Box::new(Reasons {
            findings: signs.iter().filter_map(Sign::finding).collect(),
            mind: mind.factors().leading(5),
            debate: ruling.debate,
            footings: ruling.footings,
            affliction: ruling.affliction,
            silence: ruling.silence,
            mute: is_told.then(|| Mute::narrowest(&signs[0], act)).flatten(),
        }));
        if let Some(deed) = deed.filter(|_| asks) {
            self.ask(&signs[0], deed, world, verdict);
        }
        self.tell_known_fix(signs, verdict);
        chosen
    }

    /// A known fix is worth its few words beside another finding's message, too.
    fn tell_known_fix(&mut self, signs: &[Sign], verdict: &mut Verdict) {
        let is_fix = |sign: &Sign| matches!(sign.evidence, Evidence::Familiar(_));
        let Some((place, message)) = signs.iter().position(is_fix).zip(verdict.message.as_mut())
        else {
            return;
        };
        let Some(belief) = signs[place].belief() else { return };
        if place > 0 {
            let longer = format!("{message} {}", signs[place].detail());
            if longer.chars().count() > LONGEST_MESSAGE {
                return;
            }
            *message = longer;
            verdict.recalled.push(belief.id.clone());
        }
        self.mindful.mark_told(&belief.id);
    }
}
