//! The table `memory_keys`.

use rusqlite::types::FromSql;
use rusqlite::{Connection, params};
use sakshi_recall::index::{Key, KeyKind};
use sakshi_recall::{Place, Scope};

/// False if it was there already.
pub(super) fn insert(connection: &Connection, key: &Key, place: Place) -> rusqlite::Result<bool> {
    run(connection, "INSERT OR IGNORE INTO memory_keys VALUES (?, ?, ?, ?, ?)", key, place)
}

pub(super) fn delete(connection: &Connection, key: &Key, place: Place) -> rusqlite::Result<bool> {
    let delete = "DELETE FROM memory_keys WHERE (scope, kind, key, rank, place) = (?, ?, ?, ?, ?)";
    run(connection, delete, key, place)
}

fn run(connection: &Connection, sql: &str, key: &Key, place: Place) -> rusqlite::Result<bool> {
    let values = params![place.scope().0, key.kind as i64, key.text, key.rank, place.0];
    Ok(connection.prepare_cached(sql)?.execute(values)? == 1)
}

/// Notes the digest of a forgotten id or text.
pub(super) fn note_forgotten(
    connection: &Connection,
    scope: Scope,
    digest: &str,
) -> rusqlite::Result<()> {
    insert(connection, &Key::new(KeyKind::Forgotten, digest), scope.nowhere()).map(drop)
}

/// Every key of one kind in a scope, with its place.
pub(super) fn all<T: FromSql>(
    connection: &Connection,
    scope: Scope,
    kind: KeyKind,
) -> rusqlite::Result<Vec<(T, Place)>> {
    let select = "SELECT key, place FROM memory_keys WHERE scope = ? AND kind = ?";
    let read = |row: &rusqlite::Row<'_>| Ok((row.get(0)?, Place(row.get(1)?)));
    connection.prepare_cached(select)?.query_map([scope.0, kind as i64], read)?.collect()
}

/// At most `limit` ranks and places under a key, from the highest rank and the latest place down.
pub(super) fn find(
    connection: &Connection,
    scope: Scope,
    (kind, key): (KeyKind, &str),
    limit: usize,
) -> rusqlite::Result<Vec<(i64, Place)>> {
    let select = "SELECT rank, place FROM memory_keys WHERE scope = ? AND kind = ? AND key = ?
        ORDER BY rank DESC, place DESC";
    let mut select = connection.prepare_cached(select)?;
    let rows = select.query_map(params![scope.0, kind as i64, key], |row| {
        Ok((row.get(0)?, Place(row.get(1)?)))
    })?;
    rows.take(limit).collect()
}
