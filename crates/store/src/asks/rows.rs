//! Records in the table `asks`.

use jiff::Timestamp;
use rusqlite::{Connection, Params, params};
use sakshi_asks::{AskRecord, AskState, Notification, short_id};
use sakshi_parliament::Decision;

use crate::sql::{self, Json, Sql};
use crate::{Result, StoreError, outbox};

pub(super) const CLOSED: u8 = 0;
pub(super) const UNTOLD: u8 = 1;
pub(super) const DEFERRED: u8 = 2;
pub(super) const OPEN: u8 = 3;

/// The records that meet a condition, the oldest first.
pub(super) fn select(
    db: &Connection,
    condition: &str,
    values: impl Params,
) -> Result<Vec<AskRecord>> {
    let query = format!("SELECT entry FROM asks WHERE {condition}");
    let mut records: Vec<AskRecord> = db.all(&query, values, sql::json)?;
    records.sort_by_key(|record| record.asked);
    Ok(records)
}

pub(super) fn in_force(db: &Connection, project: i64, now: Timestamp) -> Result<Vec<AskRecord>> {
    select(db, "project = ? AND until > ?", [project, now.as_millisecond()])
}

pub(super) fn exact(db: &Connection, id: &str) -> Result<Option<AskRecord>> {
    Ok(select(db, "id = ?", [id])?.pop())
}

/// The records whose id starts so; only those that wait, if there are any such.
pub(super) fn starting(db: &Connection, start: &str) -> Result<Vec<AskRecord>> {
    let start = start.trim().to_lowercase();
    let mut found = select(db, "?1 != '' AND substr(id, 1, length(?1)) = ?1", [&start])?;
    if found.is_empty() {
        // One that has joined a teammate's goes by that one's id too.
        found = select(db, "entry ->> '$.team.standing.id' = ? LIMIT 1", [start])?;
    }
    if found.iter().any(|record| record.state.is_waiting()) {
        found.retain(|record| record.state.is_waiting());
    }
    Ok(found)
}

/// The record whose id is, or alone starts with, `id`.
pub(super) fn named(db: &Connection, id: &str) -> Result<AskRecord> {
    only(starting(db, id)?, id)
}

pub(super) fn only(mut found: Vec<AskRecord>, start: &str) -> Result<AskRecord> {
    if found.len() > 1 {
        return Err(ambiguous(start, found.iter().map(|record| record.id().to_string())));
    }
    found.pop().ok_or_else(|| StoreError::NoAsk(start.to_owned()))
}

pub(super) fn ambiguous(start: &str, ids: impl Iterator<Item = String>) -> StoreError {
    let ids = Vec::from_iter(ids.take(2)).join(" and ");
    StoreError::Refused(format!("`{start}` starts several ids, such as {ids}; give more of it"))
}

/// Stores a new record, under another id if its own is taken.
pub(super) fn insert(
    db: &Connection,
    record: &mut AskRecord,
    debate: Option<&Decision>,
) -> Result<()> {
    let insert = "INSERT OR IGNORE INTO asks (id, project, until, stage, topic, entry, debate)
        VALUES (?, ?, 0, 0, '', '', ?)";
    let row = |record: &AskRecord| {
        db.execute(insert, params![record.id(), record.project, debate.map(Json)])
    };
    while row(record)? == 0 {
        record.ask.id = short_id('a', &format!("{} {}", record.id(), record.asked)).into();
    }
    save(db, record)
}

/// Stores a record in the place of any with its id.
pub(super) fn overwrite(db: &Connection, record: &AskRecord) -> Result<()> {
    let upsert =
        "INSERT INTO asks (id, project, until, stage, topic, entry) VALUES (?1, ?2, 0, 0, '', '')
        ON CONFLICT DO UPDATE SET project = ?2";
    db.execute(upsert, params![record.id(), record.project])?;
    save(db, record)
}

pub(super) fn save(db: &Connection, record: &AskRecord) -> Result<()> {
    let stage = match record.state {
        AskState::Open => OPEN,
        AskState::Deferred => DEFERRED,
        _ if record.is_untold() => UNTOLD,
        _ => CLOSED,
    };
    let allows = record.command.as_ref().filter(|_| record.allows_once());
    let update =
        "UPDATE asks SET until = ?, stage = ?, topic = ?, allows = ?, entry = ? WHERE id = ?";
    let until = record.until().as_millisecond();
    db.run(update, (until, stage, &record.topic, allows, Json(record), record.id()))?;
    super::team::note(db, record)
}

/// Saves a record that has left the inbox, and cancels its notification.
pub(super) fn save_closed(db: &Connection, record: &AskRecord) -> Result<()> {
    save(db, record)?;
    outbox::cancel(db, &Notification::subject_of(record))
}

/// Deletes the asks that ceased to matter before `limit`, except those that a grant came from.
pub(super) fn prune(db: &Connection, limit: i64) -> Result<()> {
    let delete = "DELETE FROM asks WHERE until < ? AND stage < ?
        AND id NOT IN (SELECT terms ->> 'ask' FROM grants)";
    db.run(delete, (limit, DEFERRED))
}
