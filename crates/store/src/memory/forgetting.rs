//! Removing a memory so that its words are gone from the disk.

use std::collections::HashSet;

use rusqlite::Connection;

use super::index::Indexer;
use super::keys::{self, Key, Kind};
use super::place::Place;
use super::reading::Reading;
use super::{Memories, Memory, graph, merging};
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
        memories.erase(&mut indexer, place, &memory)?;
        indexer.finish()?;
        Ok(memory)
    }
}

impl Memories<'_> {
    pub(super) fn erase(
        &self,
        indexer: &mut Indexer<'_>,
        place: Place,
        memory: &Memory,
    ) -> Result<(), StoreError> {
        let id = &*memory.id;
        indexer.replace(place, Some(memory), None)?;
        merging::note_forgotten(self.connection, place.scope(), memory)?;
        for (place, before) in self.under((Kind::Node, id))? {
            let mut after = before.clone();
            after.connected.retain(|edge| !edge.touches(id));
            after.superseded_by.take_if(|heir| heir == id);
            indexer.replace(place, Some(&before), Some(&after))?;
        }

        let texts = || memory.history.iter().map(|it| &it.text).chain([&memory.text]);
        let stated: Vec<_> = texts().flat_map(|text| Reading::of(text).stated()).collect();
        for (scope, edge) in self.loose_edges()? {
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
        Ok(())
    }
}

/// What a store has forgotten, as digests by the key of their project.
pub(crate) struct Forgettings(HashSet<(Option<String>, String)>);

impl Forgettings {
    pub(crate) fn of(connection: &Connection) -> rusqlite::Result<Self> {
        let mut marks = HashSet::from_iter(keys_by_project(connection, Kind::Forgotten)?);
        // A person may have remembered the same again.
        for (project, id) in keys_by_project(connection, Kind::Id)? {
            marks.remove(&(project, keys::digest(&id)));
        }
        Ok(Self(marks))
    }

    /// The ids of those that another store has.
    pub(crate) fn undone(&self, connection: &Connection) -> rusqlite::Result<Vec<String>> {
        let mut ids = keys_by_project(connection, Kind::Id)?;
        ids.retain(|(project, id)| self.0.contains(&(project.clone(), keys::digest(id))));
        Ok(ids.into_iter().map(|(_, id)| id).collect())
    }
}

fn keys_by_project(
    connection: &Connection,
    kind: Kind,
) -> rusqlite::Result<Vec<(Option<String>, String)>> {
    let select = "SELECT projects.key, memory_keys.key FROM memory_keys
        LEFT JOIN projects ON id = scope WHERE kind = ?";
    connection.prepare(select)?.query_map([kind as i64], |row| row.try_into())?.collect()
}
