//! Removing a memory so that its words are gone from the disk.

use super::index::Indexer;
use super::keys::{self, Key, Kind};
use super::reading::Reading;
use super::{Memory, graph};
use crate::{Project, Store, StoreError, Writer};

impl Store {
    /// Removes a memory with its history, index entries, edges and vector, and returns it. Only
    /// digests stay, which keep it from being learned again. What it superseded returns to recall.
    ///
    /// SQLite leaves old copies of rows in free space and in its log, so the file is rewritten.
    pub fn forget(&mut self, project: Option<&Project>, id: &str) -> Result<Memory, StoreError> {
        self.forget_if(project, id, |_| Ok(()))
    }

    pub(super) fn forget_if(
        &mut self,
        project: Option<&Project>,
        id: &str,
        check: impl FnOnce(&Writer<'_>) -> Result<(), StoreError>,
    ) -> Result<Memory, StoreError> {
        let memory =
            self.write(|writer| check(writer).and_then(|()| writer.remove(project, id)))?;
        self.scrub().map_err(|error| {
            StoreError::Refused(format!(
                "`{id}` is forgotten, but traces stay in the file until the next forget: {error}"
            ))
        })?;
        Ok(memory)
    }
}

impl Writer<'_> {
    fn remove(&mut self, project: Option<&Project>, id: &str) -> Result<Memory, StoreError> {
        let memories = self.memories(project)?;
        let (place, memory) =
            memories.locate(id)?.ok_or_else(|| StoreError::NoMemory(id.to_owned()))?;
        let mut indexer = Indexer::new(self.connection);
        indexer.replace(place, Some(&memory), None)?;
        for (place, before) in memories.under((Kind::Node, id))? {
            let mut after = before.clone();
            after.connected.retain(|edge| !edge.touches(id));
            after.superseded_by.take_if(|heir| heir == id);
            indexer.replace(place, Some(&before), Some(&after))?;
        }
        indexer.finish()?;

        let texts = || memory.history.iter().map(|it| &it.text).chain([&memory.text]);
        let stated: Vec<_> = texts().flat_map(|text| Reading::of(text).stated()).collect();
        for (scope, edge) in memories.loose_edges()? {
            if edge.touches(id) || stated.contains(&edge) {
                graph::loose_key(&edge).delete(self.connection, keys::nowhere(scope))?;
            }
        }
        // What was said to agents quotes it. The record of the event stays, without those words.
        self.connection.execute(
            "UPDATE events SET verdict = json_set(json_remove(verdict, '$.reasons', '$.notice'), '$.message',
                iif(verdict ->> 'message' IS NULL, NULL, '[sakshi] (It quoted a memory that has been forgotten.)'))
            WHERE instr(verdict, json_quote(?1)) AND ?1 IN
                (SELECT value FROM json_each(verdict, '$.recalled') UNION SELECT value FROM json_each(verdict, '$.learned'))",
            [id],
        )?;
        for mark in texts().chain([&memory.id]) {
            Key::new(Kind::Forgotten, keys::digest(mark))
                .insert(self.connection, keys::nowhere(place.scope()))?;
        }
        Ok(memory)
    }
}
