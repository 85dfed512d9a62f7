//! What the person has decided about memories, carried across a restore: what is forgotten, what is
//! private, and their rules.

use std::collections::{BTreeSet, HashSet};

use rusqlite::Connection;
use sakshi_git::Project;
use sakshi_recall::index::{KeyKind, digest};
use sakshi_recall::{Author, Memory, Scope};

use super::index::Indexer;

use super::{Memories, keys, view};
use crate::team::rows::TeamSection;
use crate::{Result, Writer, projects};

/// The decisions of a store. Projects go by their keys, since a backup numbers them otherwise.
pub(crate) struct PreservedMemories(Vec<(Option<Project>, PreservedScope)>);

struct PreservedScope {
    /// The digests of the ids and texts that were forgotten, and have not been remembered again.
    forgotten: HashSet<String>,
    /// The rules and the private memories, each with what the team knows of it.
    kept: Vec<(Memory, Option<String>)>,
}

/// What [`PreservedMemories::reapply`] has done, as ids of memories.
#[derive(Default)]
pub(crate) struct ReappliedMemories {
    /// The backup has them, and they have been forgotten since.
    pub(crate) forgotten: Vec<String>,
    /// The backup lacks them, or has them otherwise.
    pub(crate) rules: Vec<String>,
}

impl PreservedMemories {
    pub(crate) fn of(db: &Connection) -> Result<Self> {
        let mut all = vec![(None, PreservedScope::of(db, Scope::GLOBAL)?)];
        for (id, project) in projects::all(db)?.into_iter().rev() {
            all.push((Some(project), PreservedScope::of(db, Scope(id))?));
        }
        all.retain(|(_, it)| !it.forgotten.is_empty() || !it.kept.is_empty());
        Ok(Self(all))
    }

    /// Writes these over a backup's memories. `with_forgotten` lets its forgotten ones stay.
    pub(crate) fn reapply(
        self,
        writer: &Writer<'_>,
        with_forgotten: bool,
    ) -> Result<ReappliedMemories> {
        let mut reapplied = ReappliedMemories::default();
        for (project, PreservedScope { forgotten, kept }) in self.0 {
            let scope = writer.scope(project.as_ref())?;
            let here = Memories::within(writer.db, vec![scope]);
            for (memory, replica) in kept {
                reapplied.rules.extend(keep(writer, scope, memory, replica)?);
            }
            let mut places = BTreeSet::new();
            for kind in [KeyKind::Id, KeyKind::Text] {
                for (key, place) in keys::all::<String>(writer.db, scope, kind)? {
                    let mark = if kind == KeyKind::Id { digest(&key) } else { key };
                    places.extend(forgotten.contains(&mark).then_some(place));
                }
            }
            for place in places {
                let memory = here.load(place)?;
                if !with_forgotten {
                    Indexer::batch(writer.db, |indexer| here.erase(indexer, place, &memory))?;
                }
                reapplied.forgotten.push(memory.id);
            }
            for mark in forgotten {
                keys::note_forgotten(writer.db, scope, &mark)?;
            }
        }
        Ok(reapplied)
    }
}

/// Puts a rule in the place of the backup's, or keeps its copy of a memory private. Returns the id
/// of a rule that the backup did not have so.
fn keep(
    writer: &Writer<'_>,
    scope: Scope,
    memory: Memory,
    replica: Option<String>,
) -> Result<Option<String>> {
    let (db, id, is_rule) = (writer.db, memory.id.clone(), memory.is_rule());
    let old = Memories::within(db, vec![scope]).locate(&id)?;
    let is_users = memory.confirmed || memory.author == Author::Learned;
    let after = match &old {
        Some((_, before)) if *before == memory => return Ok(None),
        Some((_, before)) if !is_rule => Memory { private: true, ..before.clone() },
        None if !is_rule || !is_users => return Ok(None),
        _ => memory,
    };
    if let Some(replica) = replica {
        TeamSection::Replicas.set(db, scope.0, &id, replica)?;
    }
    Indexer::batch(db, |indexer| match old {
        Some((place, before)) => indexer.replace(place, Some(&before), Some(&after)),
        None => indexer.append(scope, after).map(drop),
    })?;
    Ok(is_rule.then_some(id))
}

impl PreservedScope {
    fn of(db: &Connection, scope: Scope) -> Result<Self> {
        let keys =
            |kind| keys::all::<String>(db, scope, kind).map(|it| it.into_iter().map(|it| it.0));
        let mut forgotten = HashSet::from_iter(keys(KeyKind::Forgotten)?);
        if !forgotten.is_empty() {
            for mark in keys(KeyKind::Id)?.map(|id| digest(&id)).chain(keys(KeyKind::Text)?) {
                forgotten.remove(&mark);
            }
        }
        let candidates = "place BETWEEN ? AND ?
            AND (memory ->> 'confirmed' OR memory ->> 'private'
                OR memory ->> 'author' IN ('person', 'learned'))";
        let mut kept = Vec::new();
        for (_, memory) in view::select(db, candidates, scope.places().into_inner())? {
            if memory.private || memory.is_rule() {
                let replica = TeamSection::Replicas.text(db, scope.0, &memory.id)?;
                kept.push((memory, replica));
            }
        }
        Ok(Self { forgotten, kept })
    }
}
