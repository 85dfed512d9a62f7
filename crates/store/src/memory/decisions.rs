//! What the person has decided about memories, carried across a restore: what is forgotten, what is
//! private, and their rules.

use std::collections::{BTreeSet, HashSet};

use rusqlite::Connection;
use sakshi_git::Project;
use sakshi_supervisor::memory::{bans, is_order};

use super::index::Indexer;
use super::keeping::Keeper;
use super::keys::{self, Key, Kind};
use super::place::{Place, Scope};
use super::{Author, Memories, Memory, view};
use crate::team::books::{self, Book};
use crate::{StoreError, Writer, projects};

/// The decisions of a store. Projects go by their keys, since a backup numbers them otherwise.
pub(crate) struct Decisions(Vec<(Option<Project>, InScope)>);

struct InScope {
    /// The digests of the ids and texts that were forgotten, and have not been remembered again.
    forgotten: HashSet<String>,
    /// The rules and the private memories, each with what the team knows of it.
    kept: Vec<(Memory, Option<String>)>,
}

/// What [`Decisions::uphold`] has done, as ids of memories.
#[derive(Default)]
pub(crate) struct Upheld {
    /// The backup has them, and they have been forgotten since.
    pub(crate) forgotten: Vec<String>,
    /// The backup lacks them, or has them otherwise.
    pub(crate) rules: Vec<String>,
}

impl Decisions {
    pub(crate) fn of(connection: &Connection) -> rusqlite::Result<Self> {
        let mut all = vec![(None, InScope::of(connection, Scope::GLOBAL)?)];
        for (id, project) in projects::all(connection)?.into_iter().rev() {
            all.push((Some(project), InScope::of(connection, Scope(id))?));
        }
        all.retain(|(_, it)| !it.forgotten.is_empty() || !it.kept.is_empty());
        Ok(Self(all))
    }

    /// Lays these over a backup's memories. `with_forgotten` lets its forgotten ones stay.
    pub(crate) fn uphold(
        self,
        writer: &Writer<'_>,
        with_forgotten: bool,
    ) -> Result<Upheld, StoreError> {
        let mut upheld = Upheld::default();
        for (project, InScope { forgotten, kept }) in self.0 {
            let scope = writer.scope(project.as_ref())?;
            let here = Memories::within(writer.connection, vec![scope]);
            for (memory, replica) in kept {
                upheld.rules.extend(keep(writer, scope, memory, replica)?);
            }
            let mut places = BTreeSet::new();
            for kind in [Kind::Id, Kind::Text] {
                for (key, place) in keys_of(writer.connection, scope, kind)? {
                    let mark = if kind == Kind::Id { keys::digest(&key) } else { key };
                    places.extend(forgotten.contains(&mark).then_some(place));
                }
            }
            for place in places {
                let memory = here.load(place)?;
                if !with_forgotten {
                    let mut indexer = Indexer::new(writer.connection);
                    here.erase(&mut indexer, place, &memory)?;
                    indexer.finish()?;
                }
                upheld.forgotten.push(memory.id);
            }
            for mark in forgotten {
                Key::new(Kind::Forgotten, mark).insert(writer.connection, keys::nowhere(scope))?;
            }
        }
        Ok(upheld)
    }
}

/// Puts a rule in the place of the backup's, or keeps its copy of a memory private. Returns the id
/// of a rule that the backup did not have so.
fn keep(
    writer: &Writer<'_>,
    scope: Scope,
    memory: Memory,
    replica: Option<String>,
) -> Result<Option<String>, StoreError> {
    let (connection, id, is_rule) = (writer.connection, memory.id.clone(), is_rule(&memory));
    let old = Memories::within(connection, vec![scope]).locate(&id)?;
    let is_users = memory.confirmed || memory.author == Author::Learned;
    let after = match &old {
        Some((_, before)) if *before == memory => return Ok(None),
        Some((_, before)) if !is_rule => Memory { private: true, ..before.clone() },
        None if !is_rule || !is_users => return Ok(None),
        _ => memory,
    };
    if let Some(replica) = replica {
        books::set(connection, Book::Replicas, scope.0, &id, replica)?;
    }
    let mut keeper = Keeper::new(writer);
    match old {
        Some((place, before)) => keeper.indexer.replace(place, Some(&before), Some(&after))?,
        None => drop(keeper.add(scope, after)?),
    }
    keeper.indexer.finish()?;
    Ok(is_rule.then_some(id))
}

fn is_rule(memory: &Memory) -> bool {
    matches!(&*memory.kind, "preference" | "correction")
        || is_order(&memory.text)
        || !bans(&memory.text).targets.is_empty()
}

impl InScope {
    fn of(connection: &Connection, scope: Scope) -> rusqlite::Result<Self> {
        let keys = |kind| keys_of(connection, scope, kind).map(|it| it.into_iter().map(|it| it.0));
        let mut forgotten = HashSet::from_iter(keys(Kind::Forgotten)?);
        if !forgotten.is_empty() {
            for mark in keys(Kind::Id)?.map(|id| keys::digest(&id)).chain(keys(Kind::Text)?) {
                forgotten.remove(&mark);
            }
        }
        let select = "SELECT place, memory FROM memories WHERE place BETWEEN ? AND ?
            AND (memory ->> 'confirmed' OR memory ->> 'private'
                OR memory ->> 'author' IN ('person', 'learned'))";
        let mut kept = Vec::new();
        for row in
            connection.prepare_cached(select)?.query_map(scope.places().into_inner(), view::read)?
        {
            let (_, memory) = row?;
            if memory.private || is_rule(&memory) {
                let replica = books::get(connection, Book::Replicas, scope.0, &memory.id)?;
                kept.push((memory, replica));
            }
        }
        Ok(Self { forgotten, kept })
    }
}

fn keys_of(
    connection: &Connection,
    scope: Scope,
    kind: Kind,
) -> rusqlite::Result<Vec<(String, Place)>> {
    let select = "SELECT key, place FROM memory_keys WHERE scope = ? AND kind = ?";
    let read = |row: &rusqlite::Row<'_>| Ok((row.get(0)?, Place(row.get(1)?)));
    connection.prepare_cached(select)?.query_map([scope.0, kind as i64], read)?.collect()
}
