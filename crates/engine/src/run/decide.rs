//! From the detections of one event to its verdict.

use sakshi_analysis::ParsedCall;
use sakshi_detectors::{Detection, Notes, Rut, VoteOutcome, muting};
use sakshi_hazards::held::HeldCall;
use sakshi_model::event::Call;
use sakshi_model::{Action, LONGEST_MESSAGE, MARK, Reasons, Silence};
use sakshi_policy::{Faculty, Mode, Move};

use super::Stepping;
use crate::affect::Affect;
use crate::vote::{Moment, VoteContext, VoteResult};

impl Stepping<'_, '_> {
    /// Detections stir the mind, the mind sets the voices, and the voices vote on each detection in
    /// turn until one draws a message.
    pub(super) fn decide(
        &mut self,
        mut notes: Notes,
        call: Option<(&Call, &ParsedCall)>,
        moment: Moment,
    ) {
        let (policy, mutes, parsed) =
            (self.shared.policy, self.shared.mutes, call.map(|(_, parsed)| parsed));
        if !policy.has(Faculty::Appraisal) {
            self.run.affect = Affect::new(self.run.at_ms);
        }
        let mut found = std::mem::take(&mut notes.detections);
        self.note_losses(&mut notes);
        self.offer_way_back(&mut found);
        let is_muted = |it: &Detection| mutes.iter().any(|mute| muting::covers(mute, it, parsed));
        // Findings go before remarks, and what holds a call back before what only advises.
        let only_advises = |it: &Detection| it.belief.is_some() && !it.holds;
        found.sort_by_key(|it| (it.kind.is_none(), is_muted(it), is_weak(it), only_advises(it)));
        let mut stirs: Vec<_> = found.iter().map(|it| (it.trigger, it.weight(policy))).collect();
        stirs.dedup_by_key(|(trigger, _)| *trigger);
        for (trigger, weight) in stirs {
            self.run.affect.notice(policy, self.run.at_ms, trigger, weight);
        }
        for how in found.iter().filter_map(|it| it.weakening.as_ref()) {
            self.shared.tree.record.note_weakening(how, &self.run.scope);
        }

        let needs_standing = found.iter().any(|it| it.belief.is_none());
        let mut standing = if needs_standing { self.shared.lessons.standing() } else { Vec::new() };
        standing.retain(|lesson| !lesson.is_hearsay);
        let context = VoteContext {
            policy,
            mind: &self.run.affect.mind,
            goal: self.run.goal.as_deref(),
            moment,
            is_stalled: notes.is_stalled,
            explanation: found.iter().find_map(|it| it.explanation.as_deref()),
            standing: &standing,
            call: parsed.map_or("", |parsed| &parsed.label),
        };
        let vote = |it| match is_muted(it) {
            true => VoteResult::silent(Silence::Muted),
            false => self.run.votes.vote(it, &context),
        };
        let mut results = found.iter().map(vote).enumerate();
        let Some((_, first)) = results.next() else { return };
        let chosen = first.chosen;
        let is_spent = match first.silence {
            Some(Silence::AlreadySaid | Silence::Evident | Silence::Insisted) => true,
            Some(Silence::NotBlocking) => true,
            Some(Silence::Outvoted) => is_weak(&found[0]),
            _ => false,
        };
        // A muted finding must not come back as advice on its explanation.
        let may_go_on = is_spent && !found.iter().any(is_muted);
        let later = may_go_on.then(|| results.find(|(_, it)| it.message.is_some())).flatten();
        let (place, result) = later.unwrap_or((0, first));
        found.swap(0, place);

        self.write_verdict(&found, result, (call, moment));
        let has_notice = self.verdict.notice.is_some();
        found.iter().filter(|it| !is_muted(it)).for_each(|it| self.tell_person(it));
        let is_blocked = self.verdict.action == Action::Block;
        let outcome = VoteOutcome { detections: &found, chosen, has_notice, is_blocked };
        self.run.rut =
            Rut::entered(&outcome, notes.step, self.run.rut.as_ref()).or(self.run.rut.take());
        self.detect(&mut notes, |all, cx| all.after_vote(&outcome, cx));
    }

    /// Writes the result of the vote on the first detection into the verdict, and files its question.
    fn write_verdict(
        &mut self,
        found: &[Detection],
        result: VoteResult,
        (call, moment): (Option<(&Call, &ParsedCall)>, Moment),
    ) {
        let Some(first) = found.first() else { return };
        if let (Action::Deny, Some(label)) = (result.action, first.exception_for.clone()) {
            let (cause, topic) = (first.cause, String::new());
            let held = HeldCall { cause, topic, label, hazard: None, asked_in: None };
            self.shared.tree.hold(self.run.scope.session, held);
        }
        let speaks = result.message.is_some();
        // At a stop the person may be told what the agent is not.
        let notifies = moment == Moment::Stop
            && matches!(result.silence, Some(Silence::Insisted | Silence::NotBlocking));
        if notifies {
            self.verdict.notice = Some(format!("{MARK} {}", first.detail));
        }
        if speaks {
            (self.verdict.action, self.verdict.message) = (result.action, result.message);
        }
        self.verdict.findings = found.iter().filter_map(|it| it.kind).collect();
        self.verdict.findings.dedup();
        self.verdict.recalled = result.recalled;
        let mute = || muting::narrowest(first, call.map(|(_, parsed)| parsed));
        self.verdict.reasons = Some(Box::new(Reasons {
            findings: found.iter().filter_map(Detection::finding).collect(),
            mind: self.run.affect.mind.factors().leading(5),
            debate: result.debate,
            footings: result.footings,
            affliction: result.affliction,
            silence: result.silence,
            mute: (speaks || notifies).then(mute).flatten(),
        }));
        if let Some(call) = call.filter(|_| speaks && result.chosen == Move::AskPerson) {
            self.ask(first, call);
        }
        self.tell_recalled_remark(found);
    }

    /// Gives a detection's own notice to the person, and its facts to an agent that is told of another.
    fn tell_person(&mut self, detection: &Detection) {
        let Some(notice) =
            detection.notice.as_ref().filter(|_| self.shared.policy.mode != Mode::Watch)
        else {
            return;
        };
        let other = self.verdict.notice.take().filter(|it| !it.contains(&detection.detail));
        self.verdict.notice =
            Some(Vec::from_iter(other.into_iter().chain([format!("{MARK} {notice}")])).join("\n"));
        if let Some(message) =
            self.verdict.message.as_mut().filter(|it| !it.contains(&detection.detail))
            && message.chars().count() + notice.chars().count() < LONGEST_MESSAGE
        {
            *message = format!("{message} {notice}");
        }
    }

    /// A remark from memory, such as a known fix, is worth its few words beside another message too.
    fn tell_recalled_remark(&mut self, found: &[Detection]) {
        let place = found.iter().position(|it| it.kind.is_none() && it.belief.is_some());
        let Some((place, message)) = place.zip(self.verdict.message.as_mut()) else { return };
        let Some(belief) = &found[place].belief else { return };
        if place > 0 {
            let longer = format!("{message} {}", found[place].detail);
            if longer.chars().count() > LONGEST_MESSAGE {
                return;
            }
            *message = longer;
            self.verdict.recalled.push(belief.id.clone());
        }
        self.run.recall.mark_told(&belief.id);
    }
}

fn is_weak(detection: &Detection) -> bool {
    !detection.is_sure || !detection.is_news
}
