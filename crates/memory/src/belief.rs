//! Lessons as voices in a debate.

use sakshi_parliament::Voice;
use sakshi_policy::{BeliefRules, Theme};
use sakshi_text::words;

use crate::Lesson;
use crate::parsed_lesson::ParsedLesson;

/// The archetype of a lesson that bears on the step, and of one that the user has confirmed.
const LESSON: &str = "lesson";
const RULE: &str = "rule";
const MOST_BELIEFS: usize = 4;

#[derive(Debug, Clone, PartialEq)]
pub struct Belief {
    pub id: String,
    pub voice: Voice,
    pub is_confirmed: bool,
}

impl Belief {
    fn new(lesson: &Lesson, archetype: &str, valence: f64, strength: f64) -> Self {
        let voice = Voice::belief(format!("memory {}", lesson.id), archetype, valence, strength);
        let voice = voice.with_criterion(lesson.words());
        Self { id: lesson.id.clone(), voice, is_confirmed: lesson.is_confirmed }
    }

    /// The same belief as an archetype by itself, which is named by its id.
    pub fn on_its_own(mut self) -> Self {
        self.voice.archetype.clone_from(&self.id);
        self
    }

    /// Whether it is a rule that holds a call back.
    pub fn is_rule(&self) -> bool {
        self.voice.archetype == RULE
    }

    pub fn words(&self) -> &str {
        self.voice.criterion.as_deref().unwrap_or_default()
    }
}

fn said(parsed: &ParsedLesson) -> String {
    sakshi_text::lowered(&parsed.words())
}

fn strength(rules: &BeliefRules, lesson: &Lesson) -> f64 {
    if lesson.is_confirmed { rules.confirmed } else { rules.learned }
}

/// The archetype that a standing memory with this text has a say on, and the phrase that gives it.
pub fn theme<'a>(rules: &'a BeliefRules, text: &str) -> Option<(&'a str, &'a str)> {
    let said = said(&ParsedLesson::without_trap(text));
    rules.themes.iter().find_map(|(name, theme)| Some((&**name, phrase_in(theme, &said)?)))
}

/// The belief of a lesson that applies to this very step. If it `holds`, it can deny the call.
pub fn of_met(rules: &BeliefRules, lesson: &Lesson, holds: bool) -> Belief {
    Belief::new(lesson, if holds { RULE } else { LESSON }, 1.0, strength(rules, lesson))
}

/// The standing lessons that have something to say on an archetype in question, or on the call.
pub fn of_standing(
    rules: &BeliefRules,
    lessons: &[Lesson],
    is_in_question: impl Fn(&str) -> bool,
    call: &str,
) -> Vec<Belief> {
    let program = words(call).next().unwrap_or_default();
    let belief = |lesson: &Lesson| {
        let parsed = ParsedLesson::without_trap(&lesson.text);
        let said = said(&parsed);
        let theme = rules.themes.iter().find(|(_, theme)| phrase_in(theme, &said).is_some());
        let is_near = parsed.is_core || words(&said).any(|word| word == program);
        match theme {
            _ if parsed.fix.is_some() || parsed.is_procedure => None,
            Some((archetype, theme)) if is_in_question(archetype) => {
                Some(Belief::new(lesson, archetype, theme.valence, strength(rules, lesson)))
            }
            _ => is_near.then(|| Belief::new(lesson, LESSON, 1.0, rules.background)),
        }
    };
    let mut beliefs: Vec<_> = lessons.iter().filter_map(belief).collect();
    beliefs.sort_by(|a, b| b.voice.strength.total_cmp(&a.voice.strength));
    beliefs.truncate(MOST_BELIEFS);
    beliefs
}

fn phrase_in<'a>(theme: &'a Theme, text: &str) -> Option<&'a str> {
    let is_denied = |before: &str| {
        ["never ", "don't ", "not ", "no need to "].iter().any(|no| before.ends_with(no))
    };
    let stands = |phrase: &&String| {
        text.contains(phrase.as_str())
            && text.match_indices(phrase.as_str()).any(|(at, _)| !is_denied(&text[..at]))
    };
    theme.phrases.iter().find(stands).map(String::as_str)
}
