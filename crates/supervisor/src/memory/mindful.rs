//! One run's dealings with memory: what it has been told, and what it is learning.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::advice::{LONGEST_MESSAGE, MARK};
use crate::digest::Digest;
use crate::perception::Act;
use crate::perception::chat::Tone;
use crate::perception::result::Status;
use crate::policy::{Mode, Policy};
use crate::recent::Recent;
use crate::sign::{Evidence, Sign};
use crate::text::{excerpt, head, words};
use crate::verdict::{Action, Verdict};

use super::briefing::{self, LONGEST_BRIEFING};
use super::episode;
use super::mending::{Deed, Mendings};
use super::preference::{self, word_key};
use super::reading::Reading;
use super::trap::{self, Target};
use super::writing::{self, Occasion};
use super::{Lesson, Memory, Note, NoteKind, Sighting};

/// This much of a request is searched for.
const LONGEST_QUERY: usize = 1000;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Mindful {
    /// The lessons that are in the agent's context, and the errors that it has fixed itself.
    told: Recent<(), 32>,
    is_briefed: bool,
    /// After a compaction, old advice is gone from the context and may be given again.
    compactions: u64,
    wanted: Vec<u16>,
    failures: Mendings,
}

/// What a step needs in order to recall and to learn.
pub(crate) struct Recollection<'a> {
    pub(crate) memory: &'a mut dyn Memory,
    pub(crate) policy: &'a Policy,
    pub(crate) session: &'a str,
    pub(crate) at: Timestamp,
}

impl Recollection<'_> {
    fn occasion(&self, verdict: &Verdict) -> Occasion {
        let feeling = verdict.appraisal.as_ref().map(|landing| landing.feeling);
        Occasion::new(self.session, self.at, feeling.unwrap_or(sakshi_appraisal::Tone::NEUTRAL))
    }

    /// In `watch` nobody could be told of a new preference, so it is only reported.
    fn keep(&mut self, note: Note, verdict: &mut Verdict) -> Sighting {
        let is_unannounced = note.kind == NoteKind::Preference && self.policy.mode == Mode::Watch;
        let sighting = if self.policy.memory.learn && !is_unannounced {
            super::keep(&note, self.memory, self.policy)
        } else {
            Sighting::Known
        };
        verdict.learned.push(note);
        sighting
    }
}

impl Mindful {
    pub(crate) fn delegate(&self) -> Self {
        Self { wanted: self.wanted.clone(), ..Self::default() }
    }

    pub(crate) fn compact(&mut self) {
        (self.told, self.is_briefed) = (Recent::default(), false);
        self.compactions += 1;
    }

    pub(crate) fn mark_told(&mut self, id: &str) {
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
    pub(crate) fn brief(
        &mut self,
        request: Option<&str>,
        it: &Recollection<'_>,
        verdict: &mut Verdict,
    ) {
        if it.policy.mode == Mode::Watch || !it.policy.memory.brief {
            return;
        }
        let was_briefed = std::mem::replace(&mut self.is_briefed, true);
        let mut lessons = if was_briefed { Vec::new() } else { it.memory.standing() };
        let found =
            request.map(|text| it.memory.search(head(text, LONGEST_QUERY))).unwrap_or_default();
        // An episode is of use when its error shows, and noise before.
        lessons.extend(found.into_iter().filter(|it| Reading::of(&it.text).fix.is_none()));
        lessons.retain(|lesson| self.is_news(lesson));
        let room = if was_briefed { LONGEST_MESSAGE } else { LONGEST_BRIEFING };
        if let Some((message, told)) = briefing::compose(&lessons, room) {
            told.iter().for_each(|id| self.mark_told(id));
            (verdict.action, verdict.message, verdict.recalled) =
                (Action::Advise, Some(message), told);
        }
    }

    /// Learns from a person's prompt, and tells them what was learned.
    pub(crate) fn hear(
        &mut self,
        prompt: &str,
        tone: Tone,
        it: &mut Recollection<'_>,
        verdict: &mut Verdict,
    ) {
        let heard = preference::hear(prompt, tone);
        // "Go on" leaves the request as it was.
        if prompt.split_whitespace().nth(2).is_some() || !heard.preferences.is_empty() {
            self.wanted.clear();
        }
        self.wanted.splice(..0, heard.wanted);
        self.wanted.truncate(preference::MOST_WANTED);
        let mut notices = Vec::from_iter(verdict.notice.take());
        for preference in &heard.preferences {
            let Some(note) = writing::preference(preference, &it.occasion(verdict)) else {
                continue;
            };
            let (id, scope) =
                (note.id.clone(), if note.is_global { "all projects" } else { "this project" });
            self.mark_told(&id);
            if it.keep(note, verdict) == Sighting::First {
                notices.push(format!(
                    "{MARK} Learned for {scope}: `{}` It only advises until you run `sakshi memory confirm {id}`. To undo: `sakshi memory forget {id}`",
                    excerpt(&preference.said, 200)
                ));
            }
        }
        verdict.notice = Some(notices.join("\n")).filter(|text| !text.is_empty());
    }

    /// The lesson that this call goes against, the user's own rule before any other.
    pub(crate) fn trap(
        &self,
        act: &Act,
        root: &str,
        step: u64,
        memory: &dyn Memory,
        policy: &Policy,
    ) -> Option<Sign> {
        let cues = if memory.is_blank() { Vec::new() } else { trap::cues(act) };
        let lessons = if cues.is_empty() { Vec::new() } else { memory.cued(&cues) };
        let sprung = lessons.iter().filter_map(|lesson| {
            let Reading { trap, fix, .. } = Reading::of(&lesson.text);
            // An agent that has just seen the fix has its reasons for going back.
            let is_due =
                |error| !lesson.is_outlived && self.is_news(lesson) && !self.knows_fix_of(error);
            fix.as_ref().is_none_or(|fix| is_due(&fix.error)).then_some(())?;
            let (target, culprit) =
                trap.sprung_by(act, root).filter(|(it, _)| !self.is_wanted(it))?;
            let holds = lesson.is_confirmed && !trap.is_qualified;
            Some((holds, lesson, Digest::of(target.text()), culprit))
        });
        let (holds, lesson, target, culprit) = sprung.rev().max_by_key(|(holds, ..)| *holds)?;
        Some(Sign {
            cause: target.and("trap").and_count(self.compactions),
            count: 1,
            since: step,
            evidence: Evidence::Trapped {
                call: excerpt(&culprit, 100),
                belief: policy.beliefs.of_met(lesson, holds),
            },
        })
    }

    fn is_wanted(&self, target: &Target) -> bool {
        let mut named = words(target.text()).filter(|word| *word != "git").peekable();
        named.peek().is_some() && named.all(|word| self.wanted.contains(&word_key(word)))
    }

    /// Learns from a result, and finds the known fix of a failure.
    pub(crate) fn meet(
        &mut self,
        deed: &Deed<'_>,
        it: &mut Recollection<'_>,
        verdict: &mut Verdict,
    ) -> Option<Sign> {
        let failed = deed.failure();
        for mended in self.failures.record(deed, failed.as_ref()) {
            self.told.put(episode::error_key(&mended.fix.error), ());
            if let Some(note) = writing::episode(&mended, &it.occasion(verdict)) {
                self.mark_told(&note.id);
                it.keep(note, verdict);
            }
        }
        if it.memory.is_blank() {
            return None;
        }
        let Some((_, failure)) = failed else {
            self.retire_warnings(deed, it);
            return None;
        };
        if self.knows_fix_of(&failure.line) {
            return None;
        }
        let cues = episode::failure_cues(&failure);
        let mut known = it.memory.cued(&cues[..3]);
        known.sort_by_key(|lesson| std::cmp::Reverse((lesson.runs, lesson.at)));
        known.extend(it.memory.cued(&cues[3..]));
        if known.is_empty() && episode::is_specific(&failure.line) {
            // A written note may explain an error. An order that shares its words does not.
            known = it.memory.search(&failure.line);
            known.retain(|lesson| {
                let Reading { fix, said, is_procedure, .. } = Reading::without_trap(&lesson.text);
                fix.is_none() && said.is_none() && !is_procedure
            });
        }
        // Once one has been said, another would only be noise.
        let lesson = known.first().filter(|_| known.iter().all(|lesson| self.is_news(lesson)))?;
        let warns = |it: &&Lesson| {
            let Reading { trap, fix, .. } = Reading::of(&it.text);
            fix.is_some() && !it.is_outlived && trap.sprung_by(deed.act, deed.root).is_some()
        };
        // The same words were said before the call.
        if let Some(warning) = known.iter().find(warns) {
            self.mark_told(&warning.id);
            return None;
        }
        Some(Sign {
            cause: Digest::of(&lesson.id).and_count(self.compactions),
            count: 1,
            since: deed.step,
            evidence: Evidence::Familiar(it.policy.beliefs.of_met(lesson, false)),
        })
    }

    /// A command that works after all is no longer warned of.
    fn retire_warnings(&self, deed: &Deed<'_>, it: &mut Recollection<'_>) {
        let Deed { act, reading, .. } = *deed;
        let worked = reading.status == Status::Ok && !act.role.only_looks() && act.edits.is_empty();
        let Some(command) = act.main_command().filter(|_| worked) else { return };
        let target = Target::Line(command.line());
        let is_about = |lesson: &Lesson| Reading::of(&lesson.text).trap.avoided.contains(&target);
        let lessons = it.memory.cued(&[target.cue()]);
        for lesson in lessons.iter().filter(|lesson| !lesson.is_outlived && is_about(lesson)) {
            it.memory.outlive(&lesson.id);
        }
    }
}
