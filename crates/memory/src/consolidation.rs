//! Keeping a lesson: a new preference replaces its opposite, recurring episodes become a claim, and
//! recurring claims a procedure.

use std::collections::BTreeSet;

use sakshi_model::NewLesson;
use sakshi_policy::Policy;

use crate::episode::{self, Cure, Fix};
use crate::parsed_lesson::{self, ParsedLesson};
use crate::trap::{Target, cues};
use crate::{Lesson, LessonStore, Novelty, writing};

const MOST_CURES: usize = 4;

/// Stores a lesson with all that follows from it. Doing so again changes nothing.
pub fn keep(learned: &NewLesson, memory: &mut dyn LessonStore, policy: &Policy) -> Novelty {
    let fuller = fuller_order(learned, memory);
    let learned = fuller.as_ref().unwrap_or(learned);
    let novelty = memory.record(learned);
    if novelty != Novelty::Known {
        let parsed = ParsedLesson::of(&learned.text);
        match &parsed.fix {
            Some(fix) => generalise(learned, fix, memory, policy.memory.recurrence),
            None => settle_contradictions(learned, &parsed, memory),
        }
    }
    novelty
}

/// "Never npm" says again what "use pnpm, never npm" has said.
fn fuller_order(learned: &NewLesson, memory: &dyn LessonStore) -> Option<NewLesson> {
    let new = ParsedLesson::of(&learned.text).trap;
    let is_plain = new.preferred.is_empty() && !new.is_qualified && !learned.is_global;
    let cue = cues::of_target(new.avoided.first().filter(|_| is_plain)?);
    let says_it = |lesson: &Lesson| {
        let old = ParsedLesson::of(&lesson.text);
        old.said.is_some() && !old.trap.is_qualified && old.trap.avoided == new.avoided
    };
    let lesson = memory.cued(&[cue]).into_iter().find(says_it)?;
    Some(NewLesson { id: lesson.id, text: lesson.text, ..learned.clone() })
}

fn settle_contradictions(learned: &NewLesson, new: &ParsedLesson, memory: &mut dyn LessonStore) {
    let bans = |one: &ParsedLesson, other: &ParsedLesson| {
        let is_preferred =
            |it: &Target| other.trap.preferred.iter().any(|words| words == it.text());
        !one.trap.is_qualified
            && !other.trap.is_qualified
            && one.trap.avoided.iter().any(is_preferred)
    };
    let against = new.trap.preferred.iter().map(|words| cues::of_command(words));
    let cues: Vec<_> = against
        .chain(new.trap.avoided.iter().map(|it| parsed_lesson::choice_cue(it.text())))
        .collect();
    let matter = new.said.as_deref().map(parsed_lesson::matter_cue);
    let cues: Vec<_> = cues.into_iter().chain(matter.clone()).collect();
    for lesson in memory.cued(&cues).into_iter().filter(|lesson| lesson.id != learned.id) {
        let old = ParsedLesson::of(&lesson.text);
        let is_reworded =
            old.said.as_deref().map(parsed_lesson::matter_cue) == matter && !lesson.is_confirmed;
        if old.said.is_some() && (is_reworded || bans(&old, new) || bans(new, &old)) {
            // An old transcript may be learned from after a newer word.
            let [earlier, later] = if lesson.at <= learned.at {
                [&lesson.id, &learned.id]
            } else {
                [&learned.id, &lesson.id]
            };
            memory.supersede(earlier, later);
        }
    }
}

/// A lesson about a fix, parsed.
pub(crate) struct FixLesson {
    pub(crate) lesson: Lesson,
    pub(crate) parsed: ParsedLesson,
    pub(crate) fix: Fix,
}

/// The most often seen first.
fn sources(memory: &dyn LessonStore, cue: String) -> Vec<FixLesson> {
    let read = |lesson: Lesson| {
        let mut parsed = ParsedLesson::of(&lesson.text);
        Some(FixLesson { fix: parsed.fix.take()?, lesson, parsed })
    };
    let mut found: Vec<_> = memory.cued(&[cue]).into_iter().filter_map(read).collect();
    found.sort_by_key(|it| {
        (std::cmp::Reverse(it.fix.runs.unwrap_or(it.lesson.runs)), it.lesson.id.clone())
    });
    found.dedup_by(|a, b| a.lesson.id == b.lesson.id);
    found
}

fn generalise(learned: &NewLesson, fix: &Fix, memory: &mut dyn LessonStore, recurrence: u32) {
    let episodes = sources(memory, episode::family_cue(fix.family()));
    // An episode names the run that taught it first, and only counts the later ones.
    let first_runs: BTreeSet<_> = episodes.iter().map(|it| it.parsed.first_source()).collect();
    let later_runs = episodes.iter().map(|it| it.lesson.runs.saturating_sub(1));
    let runs = later_runs.fold(first_runs.len() as u32, u32::saturating_add);
    let Some(commonest) = episodes.first().filter(|_| runs >= recurrence) else { return };
    let mut claim = Fix { runs: Some(runs), cures: Vec::new(), ..commonest.fix.clone() };
    for cure in episodes.iter().flat_map(|it| &it.fix.cures) {
        let is_general = episodes.len() == 1 || !matches!(cure, Cure::Wrote(_));
        if is_general && claim.cures.len() < MOST_CURES && !claim.cures.contains(cure) {
            claim.cures.push(cure.clone());
        }
    }
    let Some(written) = writing::claim(&claim, fix.family(), &episodes, learned) else { return };
    memory.derive(&written);

    let claims = sources(memory, episode::command_claims_cue(&claim.command));
    // One claim that has come true as often again recurs as well.
    if claims.len() >= 2 || (runs >= recurrence.saturating_mul(2) && !claims.is_empty()) {
        writing::procedure(&claims, learned).iter().for_each(|procedure| memory.derive(procedure));
    }
}
