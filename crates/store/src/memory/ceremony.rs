//! The ceremony that brings memories to SSL v0.4. Whoever rewrites judges the meaning; this module
//! sorts, checks, stores and counts, and starts no process.
//!
//! A [`Survey`] holds a [`Task`] for each memory that needs work. A task gives a [`Rewrite`] by
//! [`Task::upgrade`] where that takes no judgement, or by [`Task::check`] from anybody's record. A
//! [`Parcel`] puts several tasks to a model and reads its reply. Only a `Rewrite` can be stored, by
//! [`Writer::convert`], and [`Writer::undo_conversion`] takes it back.
//!
//! ```
//! use sakshi_store::Store;
//! use sakshi_store::memory::{Author, Memory};
//!
//! let folder = tempfile::tempdir()?;
//! let mut store = Store::open(folder.path(), std::time::Duration::from_secs(1))?;
//! let now = jiff::Timestamp::now();
//! let note = Memory::new("We give up on the mirror after 3 tries.", Author::Person, now);
//! store.write(|writer| writer.remember(None, note))?;
//!
//! let task = store.memories(None)?.survey(&[])?.tasks.remove(0);
//! let record = |tries| format!("[net] {tries} tries→give up G:0 A:0,0\n[TRIPLET] mirror has limit");
//! assert!(task.check(&record(30)).is_err());
//! let rewrite = task.check(&record(3)).unwrap();
//! assert!(store.write(|writer| writer.convert(None, &rewrite, now))?);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod parcel;
mod reply;
mod tally;
mod task;

use jiff::Timestamp;
use sakshi_git::Project;
use sakshi_notation::Record;
use serde::{Deserialize, Serialize};

use super::index::Indexer;
use super::keys::Kind;
use super::place::Place;
use super::reading::Reading;
use super::{Affect, Earlier, Filter, Memories, Memory};
use crate::{StoreError, Writer};
pub use parcel::{Judgement, Parcel};
pub use tally::Tally;
pub use task::{Objection, Rewrite, Task};

/// The tags of a converted memory.
const TAGS: [&str; 2] = ["ε-processed", "ssl-v0.4"];

/// The domain that a mechanical upgrade gives a record which has none.
pub fn domain(project: Option<&Project>) -> String {
    let folder = project.and_then(|project| std::path::Path::new(project.name()).file_name());
    folder.map_or("general".into(), |folder| folder.to_string_lossy().into_owned())
}

/// What a ceremony has before it.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Survey {
    /// The memories that need work, as they were stored.
    pub tasks: Vec<Task>,
    /// All of the memories, with the tasks as remaining.
    pub tally: Tally,
}

/// What a conversion changed beside the text. It is kept with the text that it replaced, so it is
/// exported and forgotten with the memory.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Conversion {
    /// Each before and after.
    kind: (String, String),
    affect: (Option<Affect>, Option<Affect>),
    added_tags: Vec<String>,
}

/// Whether a memory's conversion can be taken back.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Undoable {
    /// It can.
    Yes,
    /// Its text has been edited since.
    Edited,
    /// It was never converted.
    Unconverted,
}

impl Memories<'_> {
    /// Sorts the memories with these ids, or with none all of them.
    pub fn survey(&self, ids: &[String]) -> Result<Survey, StoreError> {
        let mut survey = Survey::default();
        for memory in self.chosen(ids)? {
            let record = Record::parse(&memory.text);
            if record.is_valid() {
                survey.tally.already += 1;
            } else if record.skip().is_some() || memory.superseded_by.is_some() {
                survey.tally.skipped += 1;
            } else {
                survey.tally.remaining += 1;
                survey.tasks.push(Task::new(&memory, record));
            }
        }
        Ok(survey)
    }

    /// The memories with these ids, each once, or with none all of them.
    pub fn chosen(&self, ids: &[String]) -> Result<Vec<Memory>, StoreError> {
        match ids {
            [] => self.list(&Filter::default()),
            ids => super::model::distinct(ids).into_iter().map(|id| self.require(id)).collect(),
        }
    }

    /// A project's id may hide a global one, so the first with this id is not enough.
    fn one_of(
        &self,
        id: &str,
        fits: impl Fn(&Memory) -> bool,
    ) -> Result<Option<(Place, Memory)>, StoreError> {
        Ok(self.under((Kind::Id, id))?.into_iter().find(|(_, memory)| fits(memory)))
    }
}

impl Writer<'_> {
    /// Stores a rewrite. False if its memory was changed or forgotten since the survey.
    pub fn convert(
        &mut self,
        project: Option<&Project>,
        rewrite: &Rewrite,
        now: Timestamp,
    ) -> Result<bool, StoreError> {
        let is_unchanged = |memory: &Memory| task::fingerprint(memory) == rewrite.fingerprint;
        let found = self.memories(project)?.one_of(&rewrite.id, is_unchanged)?;
        self.change(found, |memory| memory.convert(rewrite.text(), now))
    }

    /// Takes a memory's conversion back, and leaves whatever was set, tagged or connected since.
    /// False unless it is [`Undoable::Yes`] as it is stored now.
    pub fn undo_conversion(
        &mut self,
        project: Option<&Project>,
        memory: &Memory,
    ) -> Result<bool, StoreError> {
        let fits = |it: &Memory| it.global == memory.global && it.undoable() == Undoable::Yes;
        let found = self.memories(project)?.one_of(&memory.id, fits)?;
        self.change(found, Memory::undo_conversion)
    }

    fn change(
        &self,
        found: Option<(Place, Memory)>,
        change: impl FnOnce(&mut Memory),
    ) -> Result<bool, StoreError> {
        let Some((place, before)) = found else { return Ok(false) };
        let mut after = before.clone();
        change(&mut after);
        after.prepare()?;
        let mut indexer = Indexer::new(self.connection);
        indexer.replace(place, Some(&before), Some(&after))?;
        indexer.finish()?;
        Ok(true)
    }
}

impl Memory {
    /// Whether its conversion can be taken back.
    pub fn undoable(&self) -> Undoable {
        match self.history.iter().rev().position(|earlier| earlier.conversion.is_some()) {
            Some(0) => Undoable::Yes,
            Some(_) => Undoable::Edited,
            None => Undoable::Unconverted,
        }
    }

    /// Its time stays, since other words make a memory no fresher. Its edges follow from the text.
    fn convert(&mut self, text: &str, now: Timestamp) {
        let (old, new) = (Reading::of(&self.text), Reading::of(text));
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
        self.history.push(Earlier { text, until: now, is_rival: false, conversion });
    }

    fn undo_conversion(&mut self) {
        let Some(Earlier { text, conversion: Some(conversion), .. }) = self.history.pop() else {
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
