//! The table `memory_keys`.

use rusqlite::types::FromSql;
use rusqlite::{Connection, Row, params};
use sakshi_recall::index::{Key, KeyKind};
use sakshi_recall::{MemoryRow, Scope};

use crate::sql::Sql;
use crate::{Result, Writer};

/// False if it was there already.
pub(super) fn insert(db: &Connection, key: &Key, place: MemoryRow) -> Result<bool> {
    run(db, "INSERT OR IGNORE INTO memory_keys VALUES (?, ?, ?, ?, ?)", key, place)
}

pub(super) fn delete(db: &Connection, key: &Key, place: MemoryRow) -> Result<bool> {
    let delete = "DELETE FROM memory_keys WHERE (scope, kind, key, rank, place) = (?, ?, ?, ?, ?)";
    run(db, delete, key, place)
}

fn run(db: &Connection, sql: &str, key: &Key, place: MemoryRow) -> Result<bool> {
    let values = params![place.scope().0, key.kind as i64, key.text, key.rank, place.0];
    Ok(db.prepare_cached(sql)?.execute(values)? == 1)
}

pub(super) fn note_forgotten(db: &Connection, scope: Scope, digest: &str) -> Result<()> {
    insert(db, &Key::new(KeyKind::Forgotten, digest), scope.nowhere()).map(drop)
}

impl Writer<'_> {
    /// Keeps a key that leads nowhere.
    pub(crate) fn mark(&self, scope: Scope, kind: KeyKind, key: &str) -> Result<()> {
        insert(self.db, &Key::new(kind, key), scope.nowhere()).map(drop)
    }

    pub(crate) fn is_marked(&self, scope: Scope, kind: KeyKind, key: &str) -> Result<bool> {
        Ok(!find(self.db, scope, (kind, key), 1)?.is_empty())
    }
}

/// Deletes a memory's cues, also those that another release has read in it.
pub(super) fn delete_cues(db: &Connection, place: MemoryRow) -> Result<()> {
    let delete = "DELETE FROM memory_keys WHERE scope = ? AND kind = ? AND place = ?";
    db.run(delete, [place.scope().0, KeyKind::Cue as i64, place.0])
}

/// Every key of one kind in a scope, with its place.
pub(super) fn all<T: FromSql>(
    db: &Connection,
    scope: Scope,
    kind: KeyKind,
) -> Result<Vec<(T, MemoryRow)>> {
    let select = "SELECT key, place FROM memory_keys WHERE scope = ? AND kind = ?";
    db.all(select, [scope.0, kind as i64], with_place)
}

/// At most `limit` ranks and places under a key, from the highest rank and the latest place down.
pub(super) fn find(
    db: &Connection,
    scope: Scope,
    (kind, key): (KeyKind, &str),
    limit: usize,
) -> Result<Vec<(i64, MemoryRow)>> {
    let select = "SELECT rank, place FROM memory_keys WHERE scope = ? AND kind = ? AND key = ?
        ORDER BY rank DESC, place DESC";
    let mut select = db.prepare_cached(select)?;
    let rows = select.query_map((scope.0, kind as i64, key), with_place)?;
    Ok(rows.take(limit).collect::<Result<_, _>>()?)
}

fn with_place<T: FromSql>(row: &Row<'_>) -> rusqlite::Result<(T, MemoryRow)> {
    Ok((row.get(0)?, MemoryRow(row.get(1)?)))
}
