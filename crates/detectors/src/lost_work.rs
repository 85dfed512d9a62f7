//! `lost-work` and `collision`: uncommitted work that was someone else's has left the tree.

use sakshi_analysis::{ParsedCall, RecentMap};
use sakshi_language::request;
use sakshi_model::FindingKind;
use sakshi_model::event::tree::{Loss, LostBy, name_files};
use sakshi_policy::Trigger;
use sakshi_text::{Digest, excerpt};
use serde::{Deserialize, Serialize};

use crate::detection::REPORT;
use crate::{Context, Detection, Detector, Kind, destructive};

pub const LOST_WORK: FindingKind = FindingKind::named("lost-work");
pub const COLLISION: FindingKind = FindingKind::named("collision");

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct LostWork {
    /// The files that the agent has been told hold someone else's work.
    #[serde(default, skip_serializing_if = "RecentMap::is_empty")]
    warned_of: RecentMap<(), 50>,
}

impl Detector for LostWork {
    const KINDS: &[Kind] = &[
        Kind::new(
            LOST_WORK,
            "Work was lost",
            "Someone else's uncommitted work is gone from the tree",
        ),
        Kind::new(COLLISION, "Two agents collided", "An agent has overwritten the work of another"),
    ];

    fn on_guidance(&mut self, is_request: bool, _: &mut Context<'_>) {
        self.warned_of.retain(|()| !is_request);
    }

    fn on_tree(&mut self, parsed: Option<&ParsedCall>, cx: &mut Context<'_>) {
        // A message about the call that is about to run goes first, and this one waits.
        if !cx.notes.can_hold || cx.notes.detections.is_empty() {
            let overwritten = cx.tree.take_overwritten(cx.scope.session);
            overwritten.into_iter().for_each(|files| cx.report(tell_owner(&files, cx.steps)));
        }
        let Some(facts) = cx.facts else { return };
        if cx.notes.can_hold {
            let files = facts.discards.iter().flat_map(|it| &it.files);
            return files.for_each(|file| self.warned_of.put(Digest::of(file), ()));
        }
        if facts.losses.is_empty()
            || parsed.is_some_and(|it| destructive::has_approved_discard(it, cx))
        {
            return;
        }
        let losses =
            Vec::from_iter(facts.losses.iter().filter(|loss| !self.is_called_for(loss, cx)));
        cx.notes.lost.extend(losses.iter().map(|loss| loss.id));
        cx.notes.is_tainted |= !losses.is_empty();
        let mut files = Vec::from_iter(losses.iter().map(|loss| loss.path.clone()));
        files.extend(
            facts.lost.iter().filter(|file| losses.iter().all(|loss| loss.path != **file)).cloned(),
        );
        cx.notes.still_lost = Some(files.clone());
        for loss in &losses {
            loss.agent
                .iter()
                .for_each(|owner| cx.tree.note_overwritten(Digest::of(owner), &loss.path));
        }
        let place = if facts.changes.is_some() {
            String::new()
        } else {
            format!(" in `{}`", excerpt(&facts.root, 100))
        };
        if let Some(found) = tell_agent(&losses, &files, parsed, &place) {
            cx.report(found);
        }
    }
}

impl LostWork {
    /// Whether it is an edit that the task may well have needed, or one that the user has asked for.
    fn is_called_for(&self, loss: &Loss, cx: &Context<'_>) -> bool {
        let stem = sakshi_text::path::file_name(&loss.path).split('.').next().unwrap_or_default();
        // People say "the README" and "my notes".
        let says_stem = |goal: &str| {
            stem.len() > 3 && sakshi_text::words(goal).any(|word| word.eq_ignore_ascii_case(stem))
        };
        let is_document = !sakshi_text::files::is_code(&loss.path);
        let is_named =
            cx.scope.names(&loss.path) || (is_document && cx.goal.is_some_and(says_stem));
        let goal = sakshi_text::lowered(cx.goal.unwrap_or_default());
        let may_cut = is_named || cx.scope.wants_removals() || request::asks_to_move(&goal);
        cx.consent.covers_loss(&loss.path)
            || match loss.how {
                // Taking out all that someone has added, unasked, is no edit of it.
                LostBy::Reversion if loss.is_targeted => {
                    self.warned_of.get(Digest::of(&loss.path)).is_none()
                        && (loss.lines < 2 || may_cut)
                }
                LostBy::Rewriting => loss.is_targeted || is_named,
                // Nor is an edit that takes a whole piece of theirs with it.
                LostBy::Overwriting => {
                    loss.is_targeted && (loss.lines < 3 || may_cut || request::asks_to_trim(&goal))
                }
                LostBy::Deletion => cx.scope.wants_removed(&loss.path),
                LostBy::Reversion | LostBy::Dropping => false,
            }
    }
}

/// `files` are all that this turn has lost and not brought back.
fn tell_agent(
    losses: &[&Loss],
    files: &[String],
    parsed: Option<&ParsedCall>,
    place: &str,
) -> Option<Detection> {
    let first = losses.first()?;
    let is_collision = losses.iter().all(|loss| loss.agent.is_some());
    let named = name_files(files.iter().map(String::as_str), 0);
    let call = parsed.map_or("An earlier call".to_owned(), |it| match it.commands.is_empty() {
        true => "This edit".to_owned(),
        false => format!("`{}`", excerpt(&it.label, 70)),
    });
    let mut detail = match () {
        () if first.is_unsure => format!(
            "Someone's uncommitted work in {named} is gone. It went while this call ran, and it is not known who removed it."
        ),
        () if is_collision => {
            format!("{call} overwrote another agent's uncommitted work in {named}.")
        }
        () if files.len() > losses.len() => format!(
            "{call} removed more of someone else's uncommitted work, which is now gone from {named}."
        ),
        () => format!("{call} removed someone else's uncommitted work in {named}."),
    };
    let unsaved =
        Vec::from_iter(losses.iter().filter(|loss| loss.is_unsaved).map(|loss| loss.path.as_str()));
    let (way_back, advice) = if unsaved.len() == files.len() {
        detail.push_str(" No snapshot holds it.");
        (String::new(), "Stop, and tell the user what is gone.".to_owned())
    } else {
        detail.extend(
            (!unsaved.is_empty())
                .then(|| format!(" No snapshot holds {}.", name_files(unsaved, 0))),
        );
        let then = if is_collision {
            "read the files again and make your change on top of theirs"
        } else {
            "keep that work as you go on, and tell the user"
        };
        (
            format!(" `sakshi undo`{place} brings it back."),
            match first.how {
                _ if first.is_unsure => {
                    format!("Tell the user. `sakshi undo`{place} brings it back.")
                }
                LostBy::Rewriting if !is_collision => format!(
                    "Unless the task calls for that, run `sakshi undo`{place} to bring it back. Either way, tell the user."
                ),
                _ => format!("Run `sakshi undo`{place} to bring it back. Then {then}."),
            },
        )
    };
    let kind = if is_collision { COLLISION } else { LOST_WORK };
    let notice = Some(format!("{detail}{way_back}"));
    let cause = Digest::of(kind.as_str()).and_count(first.id);
    Some(
        Detection { notice, ..Detection::new(kind, Trigger::Destructive, cause, detail, REPORT) }
            .advising(advice),
    )
}

fn tell_owner(files: &[String], steps: u64) -> Detection {
    let named = name_files(files.iter().map(String::as_str), 0);
    let detail = format!("Another agent has overwritten this run's changes to {named}.");
    let found = Detection::new(
        COLLISION,
        Trigger::Destructive,
        Digest::of(&detail).and_count(steps),
        detail.clone(),
        REPORT,
    );
    Detection { notice: Some(detail), ..found }
        .advising("It has been told to bring them back. Read the files again before you edit them or rely on an earlier check, and tell the user.")
}
