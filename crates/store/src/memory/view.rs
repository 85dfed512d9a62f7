//! Reading the memories that hold in one project.

use rusqlite::{Connection, Params, Row, Transaction};
use sakshi_git::Project;
use sakshi_notation::Version;
use sakshi_recall::index::KeyKind;
use sakshi_recall::{Memory, MemoryRow, Scope};

use super::keys;
use crate::sql::{self, Json, Sql};
use crate::{Result, Store, StoreError, Writer, projects};

/// A project's memories and the global ones, as they are at one moment. Nothing here writes.
#[derive(Debug)]
pub struct Memories<'a> {
    pub(super) db: &'a Connection,
    /// The project's comes first, so its ids hide global ones.
    pub(super) scopes: Vec<Scope>,
    _snapshot: Option<Transaction<'a>>,
}

/// Which memories to list. The default is all of them.
#[derive(Debug, Clone, Default)]
pub struct MemoryFilter {
    pub version: Option<Version>,
    pub tag: Option<String>,
    pub kind: Option<String>,
    /// Only those that no person has confirmed.
    pub unconfirmed: bool,
    /// Only those that are not superseded.
    pub current: bool,
}

impl Store {
    /// The memories that hold in a project; with `None`, only the global ones.
    pub fn memories(&self, project: Option<&Project>) -> Result<Memories<'_>> {
        let _snapshot = self.snapshot()?;
        let scopes = self.read(|db| scopes(db, project))?;
        Ok(Memories { db: &self.db, scopes, _snapshot })
    }
}

impl<'a> Writer<'a> {
    /// The same as [`Store::memories`], with what this transaction has written.
    pub fn memories(&self, project: Option<&Project>) -> Result<Memories<'a>> {
        Ok(Memories::within(self.db, scopes(self.db, project)?))
    }
}

fn scopes(db: &Connection, project: Option<&Project>) -> Result<Vec<Scope>> {
    let own = project.map(|project| projects::find(db, project)).transpose()?.flatten();
    Ok(own.map(Scope).into_iter().chain([Scope::GLOBAL]).collect())
}

impl<'a> Memories<'a> {
    pub(super) fn within(db: &'a Connection, scopes: Vec<Scope>) -> Self {
        Self { db, scopes, _snapshot: None }
    }

    /// The memory with this id, superseded or not.
    pub fn get(&self, id: &str) -> Result<Option<Memory>> {
        self.locate(id)?.map(|(_, memory)| self.as_seen_here(memory)).transpose()
    }

    /// The same, where its absence is an error.
    pub fn require(&self, id: &str) -> Result<Memory> {
        self.as_seen_here(self.locate_required(id)?.1)
    }

    /// At most `limit` preferences, corrections and CORE memories: confirmed ones first, then CORE,
    /// then the more often seen, then the later. Only those that are returned are read.
    pub fn standing(&self, limit: usize) -> Result<Vec<Memory>> {
        let mut found = self.find((KeyKind::Standing, ""), limit)?;
        found.sort_unstable_by(|a, b| b.cmp(a));
        found.truncate(limit);
        self.in_force(found)
    }

    /// The memories that pass a filter: the global ones and then the project's, as they were stored.
    pub fn list(&self, filter: &MemoryFilter) -> Result<Vec<Memory>> {
        let version = filter.version.map(|version| version.to_string());
        let by_version = version.as_deref().map(|version| (KeyKind::Version, version));
        let key = by_version.or(filter.tag.as_deref().map(|tag| (KeyKind::Tag, tag)));
        let stored = match key {
            Some(key) => self.under(key)?,
            None => self.all()?,
        };
        let seen = stored.into_iter().map(|(_, memory)| self.as_seen_here(memory));
        let mut memories = seen.collect::<Result<Vec<_>, _>>()?;
        memories.retain(|memory| {
            filter.tag.as_ref().is_none_or(|tag| memory.tags.contains(tag))
                && filter.kind.as_ref().is_none_or(|kind| memory.kind.eq_ignore_ascii_case(kind))
                && !(filter.unconfirmed && memory.confirmed)
                && !(filter.current && memory.superseded_by.is_some())
        });
        Ok(memories)
    }

    /// The memories that were found, less those that are superseded in this project.
    pub(super) fn in_force(&self, found: Vec<(i64, MemoryRow)>) -> Result<Vec<Memory>> {
        let seen = found.into_iter().map(|(_, place)| self.as_seen_here(self.load(place)?));
        let mut memories = seen.collect::<Result<Vec<_>, _>>()?;
        memories.retain(|memory| memory.superseded_by.is_none());
        Ok(memories)
    }

    pub(super) fn all(&self) -> Result<Vec<(MemoryRow, Memory)>> {
        let mut all = Vec::new();
        for scope in self.scopes.iter().rev() {
            all.extend(select(self.db, "place BETWEEN ? AND ?", scope.places().into_inner())?);
        }
        Ok(all)
    }

    pub(super) fn locate(&self, id: &str) -> Result<Option<(MemoryRow, Memory)>> {
        let found = self.find((KeyKind::Id, id), 1)?;
        found.first().map(|&(_, place)| Ok((place, self.load(place)?))).transpose()
    }

    /// The same, where its absence is an error.
    pub(super) fn locate_required(&self, id: &str) -> Result<(MemoryRow, Memory)> {
        self.locate(id)?.ok_or_else(|| StoreError::NoMemory(id.to_owned()))
    }

    /// The memories under a key, in the order of their places.
    pub(super) fn under(&self, key: (KeyKind, &str)) -> Result<Vec<(MemoryRow, Memory)>> {
        let mut found = self.find(key, usize::MAX)?;
        found.sort_unstable_by_key(|(_, place)| *place);
        found.into_iter().map(|(_, place)| Ok((place, self.load(place)?))).collect()
    }

    /// At most `limit` ranks and places from each scope.
    pub(super) fn find(&self, key: (KeyKind, &str), limit: usize) -> Result<Vec<(i64, MemoryRow)>> {
        let mut found = Vec::new();
        for scope in &self.scopes {
            found.extend(keys::find(self.db, *scope, key, limit)?);
        }
        Ok(found)
    }

    pub(super) fn load(&self, place: MemoryRow) -> Result<Memory> {
        self.db.one("SELECT memory FROM memories WHERE place = ?", [place.0], sql::json)
    }
}

pub(super) fn select(
    db: &Connection,
    condition: &str,
    values: impl Params,
) -> Result<Vec<(MemoryRow, Memory)>> {
    let read =
        |row: &Row<'_>| row.try_into().map(|(place, Json(memory))| (MemoryRow(place), memory));
    db.all(&format!("SELECT place, memory FROM memories WHERE {condition}"), values, read)
}
