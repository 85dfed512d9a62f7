//! Storing what the [ceremony](sakshi_recall::ceremony) has rewritten.
//!
//! ```
//! use sakshi_store::Store;
//! use sakshi_recall::{Author, Memory};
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

use jiff::Timestamp;
use sakshi_git::Project;
use sakshi_recall::ceremony::{Rewrite, Survey, Undoable};
use sakshi_recall::index::KeyKind;
use sakshi_recall::{Memory, MemoryRow, distinct};

use super::{Memories, MemoryFilter, index};
use crate::{Result, Writer};

impl Memories<'_> {
    /// Sorts the memories with these ids, or with none all of them.
    pub fn survey(&self, ids: &[String]) -> Result<Survey> {
        Ok(Survey::of(&self.chosen(ids)?))
    }

    /// The memories with these ids, each once, or with none all of them.
    pub fn chosen(&self, ids: &[String]) -> Result<Vec<Memory>> {
        match ids {
            [] => self.list(&MemoryFilter::default()),
            ids => distinct(ids).into_iter().map(|id| self.require(id)).collect(),
        }
    }

    /// A project's id may hide a global one, so the first with this id is not enough.
    fn one_of(
        &self,
        id: &str,
        fits: impl Fn(&Memory) -> bool,
    ) -> Result<Option<(MemoryRow, Memory)>> {
        Ok(self.under((KeyKind::Id, id))?.into_iter().find(|(_, memory)| fits(memory)))
    }
}

impl Writer<'_> {
    /// Stores a rewrite. False if its memory was changed or forgotten since the survey.
    pub fn convert(
        &mut self,
        project: Option<&Project>,
        rewrite: &Rewrite,
        now: Timestamp,
    ) -> Result<bool> {
        let is_unchanged = |memory: &Memory| rewrite.is_of(memory);
        let found = self.memories(project)?.one_of(rewrite.id(), is_unchanged)?;
        self.change(found, |memory| memory.convert(rewrite, now))
    }

    /// Takes a memory's conversion back, and leaves whatever was set, tagged or connected since.
    /// False unless it is [`Undoable::Yes`] as it is stored now.
    pub fn undo_conversion(&mut self, project: Option<&Project>, memory: &Memory) -> Result<bool> {
        let fits = |it: &Memory| it.global == memory.global && it.undoable() == Undoable::Yes;
        let found = self.memories(project)?.one_of(&memory.id, fits)?;
        self.change(found, Memory::undo_conversion)
    }

    fn change(
        &self,
        found: Option<(MemoryRow, Memory)>,
        change: impl FnOnce(&mut Memory),
    ) -> Result<bool> {
        let Some((place, before)) = found else { return Ok(false) };
        let mut after = before.clone();
        change(&mut after);
        after.prepare()?;
        index::update(self.db, place, &before, &after)?;
        Ok(true)
    }
}
