//! Records in the table `asks`.

use jiff::Timestamp;
use rusqlite::{Connection, Params, params};
use sakshi_asks::{AskRecord, State, short_id};
use sakshi_parliament::Decision;

use crate::json::Json;
use crate::{Result, StoreError};

pub(super) const CLOSED: u8 = 0;
pub(super) const UNTOLD: u8 = 1;
pub(super) const DEFERRED: u8 = 2;
pub(super) const OPEN: u8 = 3;

/// The records that meet a condition, the oldest first.
pub(super) fn select(
    connection: &Connection,
    condition: &str,
    values: impl Params,
) -> rusqlite::Result<Vec<AskRecord>> {
    let query = format!("SELECT entry FROM asks WHERE {condition}");
    let mut statement = connection.prepare_cached(&query)?;
    let rows = statement.query_map(values, |row| row.get(0).map(|Json(record)| record))?;
    let mut records: Vec<AskRecord> = rows.collect::<Result<_, _>>()?;
    records.sort_by_key(|record| record.asked);
    Ok(records)
}

pub(super) fn in_force(
    connection: &Connection,
    project: i64,
    now: Timestamp,
) -> rusqlite::Result<Vec<AskRecord>> {
    select(connection, "project = ? AND until > ?", [project, now.as_millisecond()])
}

pub(super) fn exact(connection: &Connection, id: &str) -> rusqlite::Result<Option<AskRecord>> {
    Ok(select(connection, "id = ?", [id])?.pop())
}

/// The records whose id starts so; only those that wait, if there are any such.
pub(super) fn starting(connection: &Connection, start: &str) -> rusqlite::Result<Vec<AskRecord>> {
    let start = start.trim().to_lowercase();
    let mut found = select(connection, "?1 != '' AND substr(id, 1, length(?1)) = ?1", [&start])?;
    if found.is_empty() {
        // One that has joined a teammate's goes by that one's id too.
        found = select(connection, "entry ->> '$.team.standing.id' = ? LIMIT 1", [start])?;
    }
    if found.iter().any(|record| record.state.is_waiting()) {
        found.retain(|record| record.state.is_waiting());
    }
    Ok(found)
}

pub(super) fn only(mut found: Vec<AskRecord>, start: &str) -> Result<AskRecord> {
    if found.len() > 1 {
        return Err(ambiguous(start, found.iter().map(|record| record.id().to_string())));
    }
    found.pop().ok_or_else(|| StoreError::NoAsk(start.to_owned()))
}

/// The error for the start of several ids.
pub(super) fn ambiguous(start: &str, ids: impl Iterator<Item = String>) -> StoreError {
    let ids = Vec::from_iter(ids.take(2)).join(" and ");
    StoreError::Refused(format!("`{start}` starts several ids, such as {ids}; give more of it"))
}

/// Stores a new record, under another id if its own is taken.
pub(super) fn insert(
    connection: &Connection,
    record: &mut AskRecord,
    debate: Option<&Decision>,
) -> rusqlite::Result<()> {
    let insert = "INSERT OR IGNORE INTO asks (id, project, until, stage, topic, entry, debate)
        VALUES (?, ?, 0, 0, '', '', ?)";
    let row = |record: &AskRecord| {
        connection.execute(insert, params![record.id(), record.project, debate.map(Json)])
    };
    while row(record)? == 0 {
        record.ask.id = short_id('a', &format!("{} {}", record.id(), record.asked)).into();
    }
    save(connection, record)
}

/// Stores a record in the place of any with its id.
pub(super) fn overwrite(connection: &Connection, record: &AskRecord) -> rusqlite::Result<()> {
    let upsert =
        "INSERT INTO asks (id, project, until, stage, topic, entry) VALUES (?1, ?2, 0, 0, '', '')
        ON CONFLICT DO UPDATE SET project = ?2";
    connection.execute(upsert, params![record.id(), record.project])?;
    save(connection, record)
}

pub(super) fn save(connection: &Connection, record: &AskRecord) -> rusqlite::Result<()> {
    let stage = match record.state {
        State::Open => OPEN,
        State::Deferred => DEFERRED,
        _ if record.is_untold() => UNTOLD,
        _ => CLOSED,
    };
    let allows = record.command.as_ref().filter(|_| record.allows_once());
    let update =
        "UPDATE asks SET until = ?, stage = ?, topic = ?, allows = ?, entry = ? WHERE id = ?";
    let row = params![
        record.until().as_millisecond(),
        stage,
        record.topic,
        allows,
        Json(record),
        record.id()
    ];
    connection.prepare_cached(update)?.execute(row)?;
    super::team::note(connection, record)
}

/// Deletes the asks that ceased to matter before `limit`, except those that a grant came from.
pub(super) fn prune(connection: &Connection, limit: i64) -> rusqlite::Result<()> {
    let delete =
        "DELETE FROM asks WHERE until < ? AND id NOT IN (SELECT terms ->> 'ask' FROM grants)";
    connection.execute(delete, [limit]).map(drop)
}
