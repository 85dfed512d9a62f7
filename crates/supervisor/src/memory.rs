//! Memory in the loop: what is learned from a run, and what is recalled into one.
//!
//! A lesson is only its text. Everything that the loop needs of it, such as the commands that it
//! warns of, is read from that text, so a lesson works the same whether it was learned, typed or
//! imported. A [`Memory`] only has to find texts again by their [`cues`].

pub(crate) mod belief;
pub(crate) mod briefing;
mod consolidation;
mod directive;
mod editing;
mod episode;
pub(crate) mod mending;
pub(crate) mod mindful;
mod notebook;
mod obstacle;
mod preference;
mod reading;
mod rewording;
mod sentence;
mod trap;
mod veil;
mod writing;

use std::fmt::{self, Debug};

use jiff::Timestamp;
use serde::Serialize;

pub use consolidation::keep;
pub use editing::reconcile;
pub use notebook::Notebook;
pub use reading::{Bans, bans, cues, forbids_its_items, is_order, plain_words, quotable, said};
pub use rewording::keep_warnings;
pub use veil::veil;
pub use writing::source_name;

/// The cue of every procedure.
pub const PROCEDURE: &str = "procedure";
/// How many lessons, the latest first, a [`Memory`] needs to give for one cue.
pub const MOST_CUED: usize = 24;
/// How many preferences and CORE memories are [standing](Memory::standing), at most.
pub const MOST_STANDING: usize = 20;
/// How many procedures follow them, at most.
pub const MOST_PROCEDURES: usize = 3;

/// One memory, as the loop sees it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Lesson {
    /// Its name in the store.
    pub id: String,
    /// Plain text or SSL.
    pub text: String,
    /// When it was last written or seen.
    pub at: Timestamp,
    /// How many runs have shown it.
    pub runs: u32,
    /// The user has made it their own rule.
    pub is_confirmed: bool,
    /// It is an agent's own word, which has no say in the loop's votes on that agent.
    pub is_hearsay: bool,
    /// It came from another machine of a team, and the user has not made it their own.
    pub is_teammates: bool,
    /// The command that it warns of has worked since.
    pub is_outlived: bool,
}

impl Lesson {
    /// A lesson that has been seen once.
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
        }
    }

    /// Its [`plain_words`], in which a teammate is never taken for the user.
    fn words(&self) -> String {
        let words = plain_words(&self.text);
        match words.strip_prefix("The user said") {
            _ if !self.is_teammates => words,
            Some(said) => format!("A teammate told their agent{said}"),
            None => format!("From a teammate: {words}"),
        }
    }
}

/// Something that a run has taught.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Note {
    /// The same wherever the same thing is learned, so that duplicates merge.
    pub id: String,
    /// Valid SSL v0.4.
    pub text: String,
    /// Its sort.
    pub kind: NoteKind,
    /// Whether the user meant it for all of their projects.
    pub is_global: bool,
    /// The run that taught it, as an SSL name.
    pub run: String,
    /// When.
    pub at: Timestamp,
}

/// The sorts of thing that are learned.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum NoteKind {
    /// A standing order of the user's.
    Preference,
    /// A failure and its fix.
    Episode,
    /// What recurring episodes have in common.
    Claim,
    /// What to do about one command, from its claims.
    Procedure,
}

impl fmt::Display for NoteKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// What a [`Memory`] knew of a note before.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sighting {
    /// Nothing, or it had been superseded.
    First,
    /// Another run had taught it.
    Again,
    /// This run had taught it, or the user has had it forgotten. Nothing has changed.
    Known,
}

/// The memories of one project and the global ones, less those that are superseded.
pub trait Memory: Debug {
    /// Whether it is sure to hold nothing, so that no cue need be made. It may always say no.
    fn is_blank(&self) -> bool {
        false
    }
    /// For each cue in turn, the lessons that have it among their [`cues`], the latest first.
    fn cued(&self, cues: &[String]) -> Vec<Lesson>;
    /// What every run should be told: preferences, CORE memories and procedures, the most important first.
    fn standing(&self) -> Vec<Lesson>;
    /// The few lessons that are clearly about this text, the best first.
    fn search(&self, text: &str) -> Vec<Lesson>;
    /// Stores a note, or counts one more run for it.
    fn sight(&mut self, note: &Note) -> Sighting;
    /// Stores a note that was drawn from others, in place of its earlier wording.
    fn derive(&mut self, note: &Note);
    /// Takes a lesson out of recall in favour of another.
    fn supersede(&mut self, old: &str, new: &str);
    /// Marks a lesson as outlived until it is sighted again.
    fn outlive(&mut self, id: &str);
}
