//! The ceremony that brings memories to SSL v0.4. Whoever rewrites judges the meaning; this module
//! sorts, checks and counts, and starts no process.
//!
//! A [`Survey`] holds a [`Task`] for each memory that needs work. A task gives a [`Rewrite`] by
//! [`Task::upgrade`] where that takes no judgement, or by [`Task::check`] from anybody's record. A
//! [`TaskBatch`] puts several tasks to a model and reads its reply. Only a `Rewrite` can be applied,
//! by [`Memory::convert`], and [`Memory::undo_conversion`] takes it back.

mod batch;
mod reply;
mod tally;
mod task;

use jiff::Timestamp;
use sakshi_git::Project;
use sakshi_notation::Record;

use crate::model::Conversion;
use crate::parsed::ParsedText;
use crate::{EarlierText, Memory};

pub use batch::{Judgement, TaskBatch};
pub use tally::Tally;
pub use task::{Objection, Rewrite, Task};

/// The tags of a converted memory.
const TAGS: [&str; 2] = ["ε-processed", "ssl-v0.4"];

/// The domain that a mechanical upgrade gives a record which has none.
pub fn domain(project: Option<&Project>) -> String {
    let folder = project.and_then(|project| std::path::Path::new(project.name()).file_name());
    folder.map_or("general".into(), |folder| folder.to_string_lossy().into_owned())
}

/// The memories that a ceremony would rewrite, and counts of all.
#[derive(Debug, Clone, Default)]
pub struct Survey {
    /// The memories that need work, as they were stored.
    pub tasks: Vec<Task>,
    /// All of the memories, with the tasks as remaining.
    pub tally: Tally,
}

impl Survey {
    /// Sorts memories into those that need work and those that do not.
    pub fn of(memories: &[Memory]) -> Self {
        let mut survey = Self::default();
        for memory in memories {
            let record = Record::parse(&memory.text);
            if record.is_valid() {
                survey.tally.already += 1;
            } else if record.skip().is_some()
                || memory.superseded_by.is_some()
                || sakshi_memory::is_tables(&memory.text)
            {
                survey.tally.skipped += 1;
            } else {
                survey.tally.remaining += 1;
                survey.tasks.push(Task::new(memory, record));
            }
        }
        survey
    }
}

/// Whether a memory's conversion can be taken back.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Undoable {
    Yes,
    /// Its text has been edited since the conversion.
    Edited,
    Unconverted,
}

impl Memory {
    pub fn undoable(&self) -> Undoable {
        match self.history.iter().rev().position(|earlier| earlier.conversion.is_some()) {
            Some(0) => Undoable::Yes,
            Some(_) => Undoable::Edited,
            None => Undoable::Unconverted,
        }
    }

    /// Takes a rewrite as its text. Its time stays, since other words make a memory no fresher.
    pub fn convert(&mut self, rewrite: &Rewrite, now: Timestamp) {
        let text = rewrite.text();
        let (old, new) = (ParsedText::of(&self.text), ParsedText::of(text));
        let (kind, affect) = (self.kind.clone(), self.affect);
        if new.affect() != old.affect() || affect.is_none() {
            self.affect = new.affect();
        }
        // A type that someone chose decides whether a run is briefed with it.
        if matches!(&*kind, "episode" | "learn") {
            self.kind = new.kind().unwrap_or_else(|| kind.clone());
        }
        let added_tags: Vec<_> =
            TAGS.map(String::from).into_iter().filter(|tag| !self.tags.contains(tag)).collect();
        self.tags.extend_from_slice(&added_tags);
        let (kind, affect) = ((kind, self.kind.clone()), (affect, self.affect));
        let conversion = Some(Conversion { kind, affect, added_tags });
        let text = std::mem::replace(&mut self.text, text.to_owned());
        self.history.push(EarlierText { text, until: now, is_rival: false, conversion });
    }

    /// Takes the conversion back. Call it only if that is [`Undoable::Yes`].
    pub fn undo_conversion(&mut self) {
        let Some(EarlierText { text, conversion: Some(conversion), .. }) = self.history.pop()
        else {
            return;
        };
        self.text = text;
        restore(&mut self.kind, conversion.kind);
        restore(&mut self.affect, conversion.affect);
        self.tags.retain(|tag| !conversion.added_tags.contains(tag));
    }
}

fn restore<T: PartialEq>(value: &mut T, (before, after): (T, T)) {
    if *value == after {
        *value = before;
    }
}
