//! Removing a memory so that its words are gone from the disk.

use sakshi_git::Project;
use sakshi_recall::index::{KeyKind, digest, loose_key};
use sakshi_recall::{FORGOTTEN_SUCCESSOR, Memory, MemoryRow, stated_edges};

use super::index::Indexer;
use super::{Memories, keys, merging, quotes};
use crate::{Result, Store, StoreError, Writer};

impl Store {
    /// Removes a memory with its history, index entries, edges and vector, and returns it. Only
    /// digests stay, which keep it from being learned again. What it superseded stays out of recall.
    ///
    /// SQLite leaves old copies of rows in free space and in its log, so the file is rewritten.
    pub fn forget(&mut self, project: Option<&Project>, id: &str) -> Result<Memory> {
        self.forget_if(project, id, |_| Ok(()))
    }

    pub(super) fn forget_if(
        &mut self,
        project: Option<&Project>,
        id: &str,
        check: impl FnOnce(&Writer<'_>) -> Result<()>,
    ) -> Result<Memory> {
        let memory = self.write(|writer| {
            check(writer)?;
            let memories = writer.memories(project)?;
            let (place, memory) = memories.locate_required(id)?;
            Indexer::batch(writer.db, |indexer| memories.erase(indexer, place, &memory))?;
            Ok(memory)
        })?;
        self.erase_quotes().and_then(|()| self.scrub()).map_err(|error| {
            StoreError::Refused(format!(
                "`{id}` is forgotten, but traces stay in the file until the next forget: {error}"
            ))
        })?;
        Ok(memory)
    }
}

impl Memories<'_> {
    pub(super) fn erase(
        &self,
        indexer: &mut Indexer<'_>,
        place: MemoryRow,
        memory: &Memory,
    ) -> Result<()> {
        let id = &*memory.id;
        indexer.replace(place, Some(memory), None)?;
        merging::note_forgotten(self.db, place.scope(), memory)?;
        quotes::note(self.db, place.scope(), memory)?;
        for (place, before) in self.under((KeyKind::Node, id))? {
            let mut after = before.clone();
            after.connected.retain(|edge| !edge.touches(id));
            if after.superseded_by.as_deref() == Some(id) {
                after.superseded_by = Some(FORGOTTEN_SUCCESSOR.to_owned());
            }
            indexer.replace(place, Some(&before), Some(&after))?;
        }

        let stated: Vec<_> = memory.texts().flat_map(|text| stated_edges(text)).collect();
        for (scope, edge) in self.loose_edges()? {
            if edge.touches(id) || stated.contains(&edge) {
                keys::delete(self.db, &loose_key(&edge), scope.nowhere())?;
            }
        }
        for mark in memory.texts().chain([&memory.id]) {
            keys::note_forgotten(self.db, place.scope(), &digest(mark))?;
        }
        Ok(())
    }
}
