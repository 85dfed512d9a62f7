//! One run's use of memory: what it has been told, and what it is learning.

use std::collections::HashSet;

use jiff::Timestamp;
use sakshi_analysis::{CompletedCall, ParsedCall, RecentMap};
use sakshi_language::tone::Tone;
use sakshi_model::{Action, LONGEST_MESSAGE, LessonKind, MARK, NewLesson, Status, Verdict};
use sakshi_policy::{Mode, Policy};
use sakshi_rules::{Act, Breach, Effect, Entry, Files, Kind, Rule};
use sakshi_shell::Command;
use sakshi_text::{Digest, excerpt, head};
use serde::{Deserialize, Serialize};

use crate::belief::{self, Belief};
use crate::briefing::{self, LONGEST_BRIEFING};
use crate::episode::{self, Failure, Fix};
use crate::fixes::{Experience, OpenFailures};
use crate::parsed_lesson::ParsedLesson;
use crate::preference;
use crate::trap::{Ban, cues};
use crate::writing::{self, Origin};
use crate::{Bans, Lesson, LessonStore, Novelty};

/// This much of a request is searched for.
const LONGEST_QUERY: usize = 1000;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RecallState {
    /// The lessons that are in the agent's context, and the errors that it has fixed itself.
    told: RecentMap<(), 32>,
    is_briefed: bool,
    /// After a compaction, old advice is gone from the context and may be given again.
    compactions: u64,
    /// A call has met a rule that asks, so a result may use up an approval.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_asked: bool,
    failures: OpenFailures,
}

/// A lesson that applies to a call.
pub struct Recalled {
    /// The same for the same lesson, until the agent's context is compacted.
    pub cause: Digest,
    pub belief: Belief,
}

/// A call, as lessons are held against it.
#[derive(Clone, Copy)]
pub struct TrapContext<'a> {
    pub parsed: &'a ParsedCall,
    pub acts: &'a [Act<'a>],
    pub files: &'a dyn Files,
    /// Whether the user has just asked for this. No lesson stands against that.
    pub is_requested: &'a dyn Fn(&Breach<'_>) -> bool,
}

pub struct Traps {
    /// The lesson that the call goes against, the user's own rule before any other, and the part of
    /// the call that does.
    pub lesson: Option<(Recalled, String)>,
    /// The confirmed rules by which the user is to be asked about it.
    pub asking: Vec<Entry>,
}

/// The confirmed rules that require a command.
pub fn required(memory: &dyn LessonStore) -> Vec<Entry> {
    let lessons = memory.cued(&[cues::REQUIRE.to_owned()]);
    let entries = lessons.iter().filter(|lesson| lesson.is_confirmed).flat_map(|lesson| {
        let rules = lesson.rules().into_owned().into_iter();
        rules.filter(|rule| rule.kind() == Kind::Require).map(|rule| lesson.entry(rule))
    });
    entries.collect()
}

/// What a step needs in order to recall and to learn.
pub struct MemoryContext<'a> {
    pub memory: &'a mut dyn LessonStore,
    pub policy: &'a Policy,
    pub session: &'a str,
    pub at: Timestamp,
}

impl MemoryContext<'_> {
    fn origin(&self, verdict: &Verdict) -> Origin {
        let feeling = verdict.appraisal.as_ref().map(|impact| impact.feeling);
        Origin::new(self.session, self.at, feeling.unwrap_or(sakshi_appraisal::Tone::NEUTRAL))
    }

    /// In `watch` nobody could be told of a new preference, so it is only reported.
    fn keep(&mut self, note: NewLesson, verdict: &mut Verdict) -> Novelty {
        let is_unannounced = note.kind == LessonKind::Preference && self.policy.mode == Mode::Watch;
        let novelty = if self.policy.memory.learn && !is_unannounced {
            crate::keep(&note, self.memory, self.policy)
        } else {
            Novelty::Known
        };
        verdict.learned.push(note);
        novelty
    }
}

/// The lesson's fix, if one of the commands is word for word the one that it still warns of.
fn repeated<'a>(lesson: &Lesson, mut commands: impl Iterator<Item = &'a Command>) -> Option<Fix> {
    (lesson.rules.is_none() && !lesson.is_outlived).then_some(())?;
    let fix = ParsedLesson::without_trap(&lesson.text).fix?;
    (fix.condemns_its_command() && commands.any(|it| it.line() == fix.command)).then_some(fix)
}

/// What confirming a new preference would do.
fn prospect(bans: &Bans, id: &str) -> String {
    match (&bans.enforces[..], &bans.advises[..]) {
        ([], []) => "Agents will be told, but nothing in it can be checked.".to_owned(),
        ([], _) => "It has a condition that cannot be checked, so it only advises.".to_owned(),
        (rules, _) => format!(
            "As a rule: {} It only advises until you run `sakshi memory confirm {id}`, or agree in `sakshi inbox`.",
            rules.join(" ")
        ),
    }
}

impl RecallState {
    pub fn compact(&mut self) {
        (self.told, self.is_briefed) = (RecentMap::default(), false);
        self.compactions += 1;
    }

    pub fn mark_told(&mut self, id: &str) {
        self.told.put(Digest::of(id), ());
    }

    fn is_news(&self, lesson: &Lesson) -> bool {
        self.told.get(Digest::of(&lesson.id)).is_none()
    }

    /// Whether the agent has itself fixed this error, and still has that in its context.
    fn knows_fix_of(&self, error: &str) -> bool {
        self.told.get(episode::error_key(error)).is_some()
    }

    /// Tells the standing lessons once, and those that bear on the request.
    pub fn brief(&mut self, request: Option<&str>, it: &MemoryContext<'_>, verdict: &mut Verdict) {
        if it.policy.mode == Mode::Watch || !it.policy.memory.brief {
            return;
        }
        let was_briefed = std::mem::replace(&mut self.is_briefed, true);
        let mut lessons = if was_briefed { Vec::new() } else { it.memory.standing() };
        let found =
            request.map(|text| it.memory.search(head(text, LONGEST_QUERY))).unwrap_or_default();
        // An episode is of use when its error shows, and noise before.
        lessons.extend(
            found.into_iter().filter(|it| ParsedLesson::without_trap(&it.text).fix.is_none()),
        );
        lessons.retain(|lesson| self.is_news(lesson));
        let room = if was_briefed { LONGEST_MESSAGE } else { LONGEST_BRIEFING };
        if let Some((message, told)) = briefing::compose(&lessons, room) {
            told.iter().for_each(|id| self.mark_told(id));
            (verdict.action, verdict.message, verdict.recalled) =
                (Action::Advise, Some(message), told);
        }
    }

    /// Learns from a person's prompt, and tells them what was learned.
    pub fn note_prompt(
        &mut self,
        prompt: &str,
        tone: Tone,
        it: &mut MemoryContext<'_>,
        verdict: &mut Verdict,
    ) {
        let mut notices = Vec::from_iter(verdict.notice.take());
        for preference in &preference::read(prompt, tone) {
            let Some(note) = writing::preference(preference, &it.origin(verdict)) else {
                continue;
            };
            let (id, scope) =
                (note.id.clone(), if note.is_global { "all projects" } else { "this project" });
            let bans = crate::bans(&note.text);
            self.mark_told(&id);
            if it.keep(note, verdict) == Novelty::First {
                let said = excerpt(&preference.said, 200);
                notices.push(format!(
                    "{MARK} Learned for {scope}: `{said}` {} To undo: `sakshi memory forget {id}`",
                    prospect(&bans, &id)
                ));
            }
        }
        verdict.notice = Some(notices.join("\n")).filter(|text| !text.is_empty());
    }

    /// What the lessons have against a call.
    pub fn traps(
        &self,
        call: &TrapContext<'_>,
        memory: &dyn LessonStore,
        policy: &Policy,
    ) -> Traps {
        let TrapContext { parsed, acts, files, is_requested } = *call;
        let (mut seen, mut sprung, mut asking) = (HashSet::new(), Vec::new(), Vec::new());
        let lessons = memory.cued(&cues::of_acts(acts));
        for lesson in lessons.iter().filter(|lesson| seen.insert(&lesson.id)) {
            // An agent that has just seen the fix has its reasons for going back.
            let is_due = |fix: &Fix| self.is_news(lesson) && !self.knows_fix_of(&fix.error);
            if let Some(Fix { command: line, .. }) =
                repeated(lesson, parsed.each_command()).filter(is_due)
            {
                let entry = &lesson.entry(Rule::default());
                let mut runs =
                    acts.iter().filter(|it| it.command().is_some_and(|it| it.line() == line));
                if !runs.any(|act| is_requested(&Breach { entry, act, culprit: line.clone() })) {
                    sprung.push((false, lesson, Digest::of(&line), line));
                }
            }
            for ban in lesson.rules().iter().flat_map(Ban::all_of) {
                for (act, culprit) in ban.broken_by(acts, files) {
                    let entry = lesson.entry(ban.rule.clone());
                    if lesson.is_confirmed && ban.rule.effect == Effect::Ask {
                        asking.push(entry);
                        break;
                    }
                    let breach = Breach { entry: &entry, act, culprit };
                    if !is_requested(&breach) {
                        sprung.push((entry.holds(), lesson, Digest::of(&ban.name), breach.culprit));
                        break;
                    }
                }
            }
        }
        let first = sprung.into_iter().rev().max_by_key(|(holds, ..)| *holds);
        let lesson = first.map(|(holds, lesson, target, culprit)| {
            let cause = target.and("trap").and_count(self.compactions);
            let belief = belief::of_met(&policy.beliefs, lesson, holds);
            (Recalled { cause, belief }, excerpt(&culprit, 100))
        });
        Traps { lesson, asking }
    }

    /// Learns from a result, and returns its failure if it has one.
    pub fn learn(
        &mut self,
        experience: &Experience<'_>,
        it: &mut MemoryContext<'_>,
        verdict: &mut Verdict,
    ) -> Option<Failure> {
        let failed = experience.failure();
        for fixed in self.failures.record(experience, failed.as_ref()) {
            self.told.put(episode::error_key(&fixed.fix.error), ());
            if let Some(note) = writing::episode(&fixed, &it.origin(verdict)) {
                self.mark_told(&note.id);
                it.keep(note, verdict);
            }
        }
        if failed.is_none() && !it.memory.is_blank() {
            self.retire_warnings(experience, it);
        }
        failed.map(|(_, failure)| failure)
    }

    /// The lesson that says how this failure was fixed before, unless the agent knows it.
    pub fn known_fix(
        &mut self,
        (parsed, failure): (&ParsedCall, &Failure),
        memory: &dyn LessonStore,
        policy: &Policy,
    ) -> Option<Recalled> {
        if memory.is_blank() || self.knows_fix_of(&failure.line) {
            return None;
        }
        let cues = episode::failure_cues(failure);
        let mut known = memory.cued(&cues[..3]);
        known.sort_by_key(|lesson| std::cmp::Reverse((lesson.runs, lesson.at)));
        known.extend(memory.cued(&cues[3..]));
        if known.is_empty() && episode::is_specific(&failure.line) {
            // A written note may explain an error. An order that shares its words does not.
            known = memory.search(&failure.line);
            known.retain(|lesson| {
                let ParsedLesson { fix, said, is_procedure, .. } =
                    ParsedLesson::without_trap(&lesson.text);
                fix.is_none() && said.is_none() && !is_procedure
            });
        }
        // Once one has been said, another would only be noise.
        let lesson = known.first().filter(|_| known.iter().all(|lesson| self.is_news(lesson)))?;
        let warns = |it: &&Lesson| repeated(it, parsed.each_command()).is_some();
        // The same words were said before the call.
        if let Some(warning) = known.iter().find(warns) {
            self.mark_told(&warning.id);
            return None;
        }
        let cause = Digest::of(&lesson.id).and_count(self.compactions);
        Some(Recalled { cause, belief: belief::of_met(&policy.beliefs, lesson, false) })
    }

    /// A command that works after all is no longer warned of.
    fn retire_warnings(&self, experience: &Experience<'_>, it: &mut MemoryContext<'_>) {
        let CompletedCall { parsed, result, .. } = *experience.completed;
        let worked =
            result.status == Status::Ok && !parsed.role.only_looks() && parsed.edits.is_empty();
        let Some(command) = parsed.main_command().filter(|_| worked) else { return };
        let lessons = it.memory.cued(&[cues::of_command(&command.line())]);
        for lesson in lessons.iter().filter(|it| repeated(it, [command].into_iter()).is_some()) {
            it.memory.outlive(&lesson.id);
        }
    }
}
