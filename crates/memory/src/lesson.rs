//! A lesson, and the store that keeps them.

use std::borrow::Cow;
use std::fmt::Debug;

use jiff::Timestamp;
use sakshi_model::NewLesson;
use sakshi_rules::{Entry, Origin, Rule, Source};

use crate::bans::matched_rules;
use crate::parsed_lesson::plain_words;

/// How many lessons, the latest first, a [`LessonStore`] needs to give for one cue.
pub const MOST_CUED: usize = 24;

/// How many preferences and CORE memories are [standing](LessonStore::standing), at most.
pub const MOST_STANDING: usize = 20;

/// How many procedures follow them, at most.
pub const MOST_PROCEDURES: usize = 3;

/// One memory, as the loop sees it.
#[derive(Debug, Clone, PartialEq)]
pub struct Lesson {
    pub id: String,
    /// Plain text or SSL.
    pub text: String,
    /// When it was last written or seen.
    pub at: Timestamp,
    /// How many runs have shown it.
    pub runs: u32,
    /// The user has made it their own rule.
    pub is_confirmed: bool,
    /// An agent wrote it, so it gets no voice in votes on that agent.
    pub is_hearsay: bool,
    /// It came from another machine of a team, and the user has not made it their own.
    pub is_teammates: bool,
    /// The command that it warns of has worked since.
    pub is_outlived: bool,
    /// What [`matched_rules`] gives for its text, if the store has kept that. It spares a hook the reading.
    pub rules: Option<Vec<Rule>>,
}

impl Lesson {
    pub fn new(id: impl Into<String>, text: impl Into<String>, at: Timestamp) -> Self {
        Self {
            id: id.into(),
            text: text.into(),
            at,
            runs: 1,
            is_confirmed: false,
            is_hearsay: false,
            is_teammates: false,
            is_outlived: false,
            rules: None,
        }
    }

    pub(crate) fn rules(&self) -> Cow<'_, [Rule]> {
        self.rules.as_deref().map_or_else(|| matched_rules(&self.text).into(), Cow::Borrowed)
    }

    /// One of its rules, with the lesson as its source and its name.
    pub(crate) fn entry(&self, rule: Rule) -> Entry {
        let origin = if self.is_confirmed { Origin::Confirmed } else { Origin::Prose };
        let source = Source { origin, file: format!("memory {}", self.id), ..Source::default() };
        Entry::new(Rule { id: self.id.clone(), ..rule }, source)
    }

    /// Its [`plain_words`], in which a teammate is never taken for the user.
    pub(crate) fn words(&self) -> String {
        let words = plain_words(&self.text);
        match words.strip_prefix("The user said") {
            _ if !self.is_teammates => words,
            Some(said) => format!("A teammate told their agent{said}"),
            None => format!("From a teammate: {words}"),
        }
    }
}

/// What a [`LessonStore`] knew of a lesson before.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Novelty {
    /// Nothing, or it had been superseded.
    First,
    /// Another run had taught it.
    Again,
    /// This run had taught it, or the user has had it forgotten. Nothing has changed.
    Known,
}

/// The memories of one project and the global ones, less those that are superseded.
pub trait LessonStore: Debug {
    /// Whether it is sure to hold nothing, so that no cue need be made. It may always say no.
    fn is_blank(&self) -> bool {
        false
    }
    /// For each cue in turn, the lessons that have it among their [`cues`](crate::cues), the latest first.
    fn cued(&self, cues: &[String]) -> Vec<Lesson>;
    /// What every run should be told: preferences, CORE memories and procedures, the most important first.
    fn standing(&self) -> Vec<Lesson>;
    /// The few lessons that are clearly about this text, the best first.
    fn search(&self, text: &str) -> Vec<Lesson>;
    /// Stores a lesson, or counts one more run for it.
    fn record(&mut self, learned: &NewLesson) -> Novelty;
    /// Stores a lesson that was drawn from others, in place of its earlier wording.
    fn derive(&mut self, learned: &NewLesson);
    /// Takes a lesson out of recall in favour of another.
    fn supersede(&mut self, old: &str, new: &str);
    /// Marks a lesson as outlived until it is recorded again.
    fn outlive(&mut self, id: &str);
}
