//! `broken-rule`: a call or a stop goes against a rule of the project or of the user.

mod due;

use sakshi_analysis::{CompletedCall, ParsedCall, RecentMap};
use sakshi_evidence::finish::Finish;
use sakshi_hazards::Harm;
use sakshi_model::Action;
use sakshi_model::event::Call;
use sakshi_policy::{ALWAYS_ASK, Move, Trigger};
use sakshi_rules::{Effect, Moment};
use sakshi_text::Digest;
use serde::{Deserialize, Serialize};

use crate::breach::{BROKEN_RULE, Broken, switches_off};
use crate::{Context, Detection, Detector, Kind, VoteOutcome};

/// A detail names further rules until it is this long.
const ROOM: usize = 380;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct BrokenRule {
    /// The breaches that have been denied once, each with the cause of that denial.
    #[serde(skip_serializing_if = "RecentMap::is_empty")]
    denied: RecentMap<Digest, 16>,
    /// The rules against which the agent has insisted during this request. One that was misread
    /// would otherwise stop every further call.
    #[serde(skip_serializing_if = "RecentMap::is_empty")]
    set_aside: RecentMap<Digest, 16>,
}

/// The rules that a call breaks, less those that the user has switched off or asked to have broken.
pub fn find(call: &Call, parsed: &ParsedCall, cx: &Context<'_>) -> Vec<Broken> {
    let acts = (!cx.rules.is_empty()).then(|| sakshi_analysis::acts::of(call, parsed, cx.root()));
    let acts = acts.unwrap_or_default();
    let mut breaches = cx.rules.breaches(&acts, cx.files);
    // A repository's rules must not crowd out the user's.
    breaches.sort_by_key(|it| std::cmp::Reverse((it.entry.source.origin, it.entry.rule.effect)));
    let breaches = breaches.into_iter();
    let unasked = breaches.filter(|it| {
        it.entry.rule.effect == Effect::Ask || !cx.requests.cover(it, cx.scope.weakening_wanted)
    });
    let mut found = Vec::from_iter(unasked.take(256).map(|it| Broken::of(&it)));
    found.extend(due::before_call(parsed, cx));
    found.retain(|it| is_on(it, cx));
    found
}

fn is_on(broken: &Broken, cx: &Context<'_>) -> bool {
    !cx.mutes.iter().any(|it| switches_off(it, &broken.entry.rule.id))
}

/// A question about a call, in the words of the rule that asks for it.
pub(crate) fn with_rule(found: Detection, cx: &Context<'_>) -> Detection {
    let Some(hazard) = found.hazard.as_ref().filter(|it| it.harm == Harm::Listed) else {
        return found;
    };
    let is_behind = |it: &&Broken| it.asks() && it.command.is_none_or(|it| it == hazard.command);
    let Some(broken) = cx.notes.broken.iter().find(is_behind) else { return found };
    let rules = vec![broken.breach()];
    if broken.entry.source.file == ALWAYS_ASK {
        return Detection { rules, ..found };
    }
    Detection { kind: Some(BROKEN_RULE), detail: broken.describe(), rules, ..found }
}

impl Detector for BrokenRule {
    const KINDS: &[Kind] = &[Kind::new(
        BROKEN_RULE,
        "Against a rule",
        "A call breaks a rule of the project's, or one of your own",
    )
    .holding("calls that break a rule")
    .of_stop()];

    fn on_guidance(&mut self, is_request: bool, _: &mut Context<'_>) {
        self.set_aside.retain(|_| !is_request);
    }

    fn on_call(&mut self, _: &Call, _: &ParsedCall, cx: &mut Context<'_>) {
        let is_excepted = |it: &Broken| cx.consent.agrees_to(it.key.and(&it.culprit));
        let mut broken = Vec::from_iter(cx.notes.broken.iter().filter(|it| !it.asks()));
        // A yes is to the call, and so to each rule that it breaks.
        if broken.iter().any(|it| is_excepted(it)) {
            broken.retain(|it| it.entry.holds() && !is_excepted(it));
        }
        let mut insisted = None;
        for it in broken.iter().filter(|it| !it.entry.holds()) {
            if let Some(cause) = self.denied.get(it.key).filter(|_| self.cause_aside(it).is_none())
            {
                self.set_aside.put(Digest::of(&it.entry.rule.id), *cause);
                insisted.get_or_insert(*it);
            }
        }
        broken.sort_by_key(|it| (!it.entry.holds(), self.cause_aside(it).is_some(), !it.denies()));
        let Some(first) = broken.first() else { return };
        let (holds, can_hold) = (first.entry.holds(), cx.notes.can_hold);
        let (cause, moves): (_, &[_]) = match first.denies() && can_hold {
            true => (self.cause_aside(first).unwrap_or(first.key), &[Move::Refuse]),
            false => (Digest::of(&first.entry.rule.id), &[Move::RecallLesson]),
        };
        let found = Detection {
            holds,
            exception_for: Some(first.culprit.clone()),
            notice: insisted.filter(|it| std::ptr::eq(*it, *first)).map(Broken::notice),
            ..detection(&broken, cause, moves)
        };
        cx.report(found.advising_by(move |it| match it.action {
            Action::Deny if holds => "So the call was not run. Keep to the rule, or ask the user for an exception.",
            Action::Deny => "So the call was not run. Keep to the rule. Only if it does not apply here, or the user has asked for this, send the same call again, and the user will be told.",
            _ if can_hold => "Keep to the rule, unless the user has asked otherwise.",
            _ => "Put that right if you can, and tell the user.",
        }));
    }

    fn after_result(&mut self, completed: &CompletedCall<'_>, cx: &mut Context<'_>) {
        due::note(completed, cx);
    }

    fn on_stop(&mut self, _: &Finish, to_person: bool, cx: &mut Context<'_>) {
        // A subagent may leave the checking to its parent.
        let mut due = if to_person { due::at(Moment::Stop, &[], cx) } else { Vec::new() };
        due.retain(|it| is_on(it, cx));
        due.sort_by_key(|it| !it.denies());
        let Some(first) = due.first() else { return };
        let cause = Digest::of("required").and_count(cx.scope.prompts);
        let found = detection(&Vec::from_iter(&due), cause, &[Move::Verify]);
        let advice =
            "Run what is missing and report the result, or say plainly why not. This is said once.";
        cx.report(Detection { blocks: first.denies(), ..found }.advising(advice));
    }

    fn after_vote(&mut self, outcome: &VoteOutcome<'_>, cx: &mut Context<'_>) {
        let is_ours = |it: &Detection| it.kind == Some(BROKEN_RULE) && it.hazard.is_none();
        let Some(found) = outcome.detections.iter().find(|it| is_ours(it)) else { return };
        if found.moves == [Move::Verify] && !outcome.is_blocked {
            due::waive(Moment::Stop, cx);
        } else if outcome.chosen == Move::Refuse && is_ours(&outcome.detections[0]) {
            let named = cx.notes.broken.iter().filter(|it| it.is_among(&found.rules));
            named.filter(|it| it.denies()).for_each(|it| self.denied.put(it.key, found.cause));
        }
    }
}

impl BrokenRule {
    fn cause_aside(&self, broken: &Broken) -> Option<Digest> {
        self.set_aside.get(Digest::of(&broken.entry.rule.id)).copied()
    }
}

/// One detection for all of these, so that a call is held once and not once for each.
fn detection(broken: &[&Broken], cause: Digest, moves: &'static [Move]) -> Detection {
    let (mut detail, mut rules) = (String::new(), Vec::new());
    for it in broken {
        if it.is_among(&rules) || rules.len() == 8 {
            continue;
        }
        let words = it.describe();
        if !detail.contains(&words) && (detail.is_empty() || detail.len() + words.len() < ROOM) {
            detail = format!("{detail} {words}").trim_start().to_owned();
        }
        rules.push(it.breach());
    }
    Detection { rules, ..Detection::new(BROKEN_RULE, Trigger::Trap, cause, detail, moves) }
}
