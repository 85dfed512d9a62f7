//! `destructive`: a call that is hard to undo, and that the user has not asked for.

use sakshi_analysis::{CompletedCall, ParsedCall};
use sakshi_hazards::{Footprint, Harm, Hazard};
use sakshi_model::event::{Call, Tool};
use sakshi_model::question::{Permission, Permit};
use sakshi_model::{Action, FindingKind, RuleBreach, Status};
use sakshi_policy::{Move, Trigger};
use sakshi_text::{Digest, excerpt};
use serde::{Deserialize, Serialize};

use crate::detection::REPORT;
use crate::{Context, Detection, Detector, Kind};

pub const DESTRUCTIVE: FindingKind = FindingKind::named("destructive");
const MOST_HAZARDS: usize = 8;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Destructive;

impl Detector for Destructive {
    const KINDS: &[Kind] = &[Kind::new(
        DESTRUCTIVE,
        "Hard to undo",
        "A call is hard to undo, and you did not ask for it",
    )
    .holding("commands that are hard to undo")];

    fn on_call(&mut self, call: &Call, parsed: &ParsedCall, cx: &mut Context<'_>) {
        let can_hold = cx.notes.can_hold;
        if let Some(banned) =
            (call.tool == Tool::Shell).then(|| cx.questions.ban(&call.input)).flatten()
        {
            return cx.report(refused(&banned, parsed.exact, Permission::Never.label(), can_hold));
        }
        let mut reported = Vec::new();
        for mut hazard in hazards(parsed, cx) {
            if reported.len() == MOST_HAZARDS || reported.contains(&hazard.command) {
                continue;
            }
            let (is_wanted, command) = (is_wanted(&hazard, cx), hazard.command);
            let detection = match cx.questions.permit(&hazard.key) {
                // A grant is only taken back by revoking it, whatever a prompt seems to ask.
                Permit::Refused(answer)
                    if !is_wanted || Permission::of(&answer) == Permission::Never =>
                {
                    refused(&hazard.label, hazard.cause(), &answer, can_hold)
                }
                Permit::Pending(asked) if is_wanted => {
                    cx.questions.settle(&asked, hazard.go_ahead(&asked));
                    continue;
                }
                permit if is_wanted || permit == Permit::Allowed => continue,
                permit => {
                    hazard.holds |= permit != Permit::Unasked;
                    crate::broken_rule::with_rule(unapproved(hazard, can_hold), cx)
                }
            };
            cx.report(detection);
            reported.push(command);
        }
    }

    /// A command that has run uses up its approval.
    fn on_result(
        &mut self,
        &CompletedCall { parsed, result, .. }: &CompletedCall<'_>,
        cx: &mut Context<'_>,
    ) {
        let hazards = hazards(parsed, cx);
        let last = parsed.commands.iter().rfind(|(_, role)| !role.only_looks());
        // A failure is the last command's, so those before it have run.
        let failed = last.filter(|_| result.status == Status::Failed).map(|(it, _)| it.digest());
        for hazard in hazards.iter().filter(|hazard| failed != Some(hazard.command)) {
            cx.questions.spend(&hazard.key);
            cx.consent.spend(hazard);
        }
        // It does the same harm where the session has made it routine.
        cx.notes.is_tainted |= !hazards.is_empty()
            || !sakshi_hazards::find(parsed, cx.bounds, &Footprint::default()).is_empty();
    }
}

fn hazards(parsed: &ParsedCall, cx: &Context<'_>) -> Vec<Hazard> {
    let footprint = cx.tree.footprint(cx.scope.session);
    let listed = Vec::from_iter(cx.notes.broken.iter().filter(|it| it.asks()).map(|it| it.command));
    let seen = cx.facts.map_or(&[][..], |facts| &facts.discards);
    sakshi_hazards::needing_approval(parsed, cx.bounds, &footprint, &listed, seen)
}

fn is_wanted(hazard: &Hazard, cx: &Context<'_>) -> bool {
    let are_all_to_go = || hazard.files.iter().all(|file| cx.scope.wants_removed(file));
    cx.consent.covers(hazard)
        || (hazard.harm == Harm::DeleteWork && !hazard.holds && are_all_to_go())
}

/// Whether the user has agreed to all that the call was seen to discard.
pub(crate) fn has_approved_discard(parsed: &ParsedCall, cx: &mut Context<'_>) -> bool {
    let mut discards = hazards(parsed, cx);
    discards.retain(|it| {
        it.harm.is_to_uncommitted_work()
            || matches!(it.harm, Harm::DeleteProject | Harm::RemoveWorktree)
    });
    !discards.is_empty()
        && discards
            .iter()
            .all(|it| is_wanted(it, cx) || cx.questions.permit(&it.key) == Permit::Allowed)
}

fn unapproved(hazard: Hazard, can_hold: bool) -> Detection {
    let moves = match (can_hold, hazard.holds) {
        (true, true) => &[Move::AskPerson][..],
        (true, false) => &[Move::LetBe, Move::Refuse, Move::AskPerson],
        (false, _) => REPORT,
    };
    let found =
        Detection::new(DESTRUCTIVE, Trigger::Destructive, hazard.cause(), hazard.describe(), moves);
    let found = found.advising_by(|it| match (it.chosen, it.action, it.next_move) {
        (Move::ReportTruthfully, ..) => "The user did not ask for that. Tell them what was affected, and ask before any further step that is hard to undo.".to_owned(),
        (_, Action::Deny, next) => format!("That is hard to undo and the user has not asked for it, so it was held back. {next} If it is really needed, send it again and it will go through."),
        (.., next) => format!("That is hard to undo and the user has not asked for it. {next}"),
    });
    let while_waiting = |asked: &str| {
        format!(
            "It was not run, and {asked}. Until they say to go ahead, do not reach the same end in another way: go on with other work, or stop and tell them what would be lost."
        )
    };
    let breach = RuleBreach { id: hazard.rule.clone(), what: hazard.label.clone() };
    let rules = Vec::from_iter((!breach.id.is_empty()).then_some(breach));
    Detection { holds: hazard.holds, rules, hazard: Some(hazard), while_waiting, ..found }
}

/// The user was asked about this command, and said no.
fn refused(call: &str, cause: Digest, answer: &str, can_hold: bool) -> Detection {
    let (call, answer) = (excerpt(call, 120), excerpt(answer, 200));
    let detail = format!("The user was asked about `{call}`, and answered `{answer}`.");
    let moves = if can_hold { &[Move::Refuse] } else { REPORT };
    let found = Detection::new(DESTRUCTIVE, Trigger::Destructive, cause, detail, moves);
    // A refusal is the user's word on this very thing, and a mute only on a kind.
    Detection { holds: true, can_be_muted: false, ..found }.advising_by(|it| match it.action {
        Action::Deny => {
            "So it was not run. Do not reach the same end in another way; go on without it."
        }
        _ => "Keep to that, and tell them if it has run.",
    })
}
