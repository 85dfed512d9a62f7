//! Memory in the loop: what is learned from a run, and what is recalled into one.
//!
//! A lesson is only its text. Everything that the loop needs of it, such as the commands that it
//! warns of, is read from that text, so a lesson works the same whether it was learned, typed or
//! imported. A [`LessonStore`] only has to find texts again by their [`cues`].

mod bans;
pub mod belief;
pub mod briefing;
mod consolidation;
mod directive;
mod editing;
mod episode;
pub mod fixes;
mod in_memory;
mod lesson;
mod masking;
mod obstacle;
mod parsed_lesson;
mod preference;
pub mod recall;
mod rewording;
mod trap;
mod writing;

pub use bans::{Bans, bans, matched_rules, rules};
pub use episode::Failure;
pub use lesson::{Lesson, LessonStore, MOST_CUED, MOST_PROCEDURES, MOST_STANDING, Novelty};

pub use consolidation::keep;
pub use editing::reconcile;
pub use in_memory::InMemoryLessons;
pub use masking::mask_errors;
pub use parsed_lesson::{
    PROCEDURE, cues, forbids_its_items, is_order, is_tables, plain_words, quotable, said,
};
pub use rewording::keep_warnings;
pub use writing::{short_name, source_name};
