//! Lessons take the floor as beliefs.

use indexmap::IndexMap;
use sakshi_parliament::Voice;
use serde::Deserialize;

use crate::text::words;

use super::Lesson;
use super::reading::Reading;

/// The archetype of a lesson that bears on the step, and of one that the user has confirmed.
const LESSON: &str = "lesson";
const RULE: &str = "rule";
const MOST_BELIEFS: usize = 4;

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Rules {
    pub(crate) learned: f64,
    pub(crate) confirmed: f64,
    pub(crate) background: f64,
    pub(crate) themes: IndexMap<String, Theme>,
}

/// The words that put a standing lesson behind, or against, one archetype.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Theme {
    pub(crate) valence: f64,
    phrases: Vec<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Belief {
    pub(crate) id: String,
    pub(crate) voice: Voice,
    pub(crate) is_confirmed: bool,
}

impl Belief {
    fn new(lesson: &Lesson, archetype: &str, valence: f64, strength: f64) -> Self {
        let voice = Voice::belief(format!("memory {}", lesson.id), archetype, valence, strength);
        let voice = voice.with_criterion(lesson.words());
        Self { id: lesson.id.clone(), voice, is_confirmed: lesson.is_confirmed }
    }

    /// The same belief as an archetype by itself, which is named by its id.
    pub(crate) fn on_its_own(mut self) -> Self {
        self.voice.archetype.clone_from(&self.id);
        self
    }

    /// Whether it is a rule that holds a call back.
    pub(crate) fn is_rule(&self) -> bool {
        self.voice.archetype == RULE
    }

    pub(crate) fn words(&self) -> &str {
        self.voice.criterion.as_deref().unwrap_or_default()
    }
}

impl Rules {
    fn strength(&self, lesson: &Lesson) -> f64 {
        if lesson.is_confirmed { self.confirmed } else { self.learned }
    }

    pub(crate) fn theme(&self, text: &str) -> Option<(&str, &str)> {
        let said = said(&Reading::without_trap(text));
        self.themes
            .iter()
            .find_map(|(archetype, theme)| Some((&**archetype, theme.phrase_in(&said)?)))
    }

    /// The lesson that a step has met.
    pub(crate) fn of_met(&self, lesson: &Lesson, holds: bool) -> Belief {
        Belief::new(lesson, if holds { RULE } else { LESSON }, 1.0, self.strength(lesson))
    }

    /// The standing lessons that have something to say on an archetype in question, or on the call.
    pub(crate) fn of_standing(
        &self,
        lessons: &[Lesson],
        is_in_question: impl Fn(&str) -> bool,
        call: &str,
    ) -> Vec<Belief> {
        let program = words(call).next().unwrap_or_default();
        let belief = |lesson: &Lesson| {
            let reading = Reading::without_trap(&lesson.text);
            let said = said(&reading);
            let theme = self.themes.iter().find(|(_, theme)| theme.phrase_in(&said).is_some());
            let is_near = reading.is_core || words(&said).any(|word| word == program);
            match theme {
                _ if reading.fix.is_some() || reading.is_procedure => None,
                Some((archetype, theme)) if is_in_question(archetype) => {
                    Some(Belief::new(lesson, archetype, theme.valence, self.strength(lesson)))
                }
                _ => is_near.then(|| Belief::new(lesson, LESSON, 1.0, self.background)),
            }
        };
        let mut beliefs: Vec<_> = lessons.iter().filter_map(belief).collect();
        beliefs.sort_by(|a, b| b.voice.strength.total_cmp(&a.voice.strength));
        beliefs.truncate(MOST_BELIEFS);
        beliefs
    }
}

fn said(reading: &Reading) -> String {
    crate::text::lowered(&reading.words())
}

impl Theme {
    fn phrase_in(&self, text: &str) -> Option<&str> {
        let is_denied = |before: &str| {
            ["never ", "don't ", "not ", "no need to "].iter().any(|no| before.ends_with(no))
        };
        let stands = |phrase: &&String| {
            text.contains(phrase.as_str())
                && text.match_indices(phrase.as_str()).any(|(at, _)| !is_denied(&text[..at]))
        };
        self.phrases.iter().find(stands).map(String::as_str)
    }
}
