//! Deletes what is past its time or its number, a little at a time, so that no hook pays for much of it.

use jiff::Timestamp;
use rusqlite::{Connection, params};
use sakshi_policy::Policy;

use crate::sql::{self, Sql};
use crate::{Result, Store, seeds};

/// Pruning happens with each new run and once in this many events.
pub(crate) const EVERY: i64 = 128;
const MOST_EVENTS: i64 = 8 * EVERY;
const MOST_RUNS: i64 = 16;
/// A prime, so that the moving window comes by every run.
const STRIDE: i64 = 7919;

/// The value of `book` in the ledger that has the latest days on which the store was used.
const USED: &str = "used";
/// A jump of the clock is believed once the store has been used on this many days since.
const DAYS_TO_BELIEVE: usize = 7;
const DAY: i64 = 86_400_000;

/// The time by which ages are measured, in milliseconds. A wrong clock looks like a long pause,
/// so time is taken to stand still at a pause until the clock has gone on from there for a week.
fn trusted_now(db: &Connection, now: Timestamp) -> Result<i64> {
    let (now, today) = (now.as_millisecond(), now.as_millisecond().div_euclid(DAY));
    let select = "SELECT number FROM ledger WHERE book = ? AND number <= ? ORDER BY number DESC";
    let mut days: Vec<i64> = db.all(select, (USED, today), sql::value)?;
    if days.first() != Some(&today) {
        days.insert(0, today);
        days.truncate(DAYS_TO_BELIEVE + 1);
        let others = "DELETE FROM ledger WHERE book = ? AND number NOT BETWEEN ? AND ?";
        db.execute(others, params![USED, days.last(), today])?;
        db.execute("INSERT OR REPLACE INTO ledger VALUES (?1, ?2, ?2)", params![USED, today])?;
    }
    let before_pause = days.windows(2).rfind(|pair| pair[0] - pair[1] > 1).map(|pair| pair[1]);
    Ok(match before_pause {
        _ if days.len() <= DAYS_TO_BELIEVE => i64::MIN / 2,
        Some(day) => day * DAY,
        None => now,
    })
}

/// [`Store::age_limit`] in milliseconds.
pub(crate) fn age_limit(db: &Connection, days: u32, now: Timestamp) -> Result<i64> {
    Ok(trusted_now(db, now)? - i64::from(days) * DAY)
}

impl Store {
    /// The time before which things are older than `days`, even if the clock is wrong.
    pub fn age_limit(&mut self, days: u32, now: Timestamp) -> Result<Timestamp> {
        let limit = self.write(|writer| age_limit(writer.db, days, now))?;
        Ok(Timestamp::from_millisecond(limit).unwrap_or_default())
    }
}

/// `latest` is the id of the event that has just been stored.
pub(crate) fn prune(
    db: &Connection,
    latest: i64,
    now: Timestamp,
    project: i64,
    policy: &Policy,
) -> Result<()> {
    let trusted_now = trusted_now(db, now)?;
    let days_ago = |days: u32| trusted_now - i64::from(days) * DAY;
    let retention = policy.retention();
    let (event_limit, run_limit) =
        (days_ago(retention.event_days), days_ago(retention.run_days.max(retention.event_days)));
    // Events are stored in the order of time, so that order overrules a time from a wrong clock:
    // all up to the last old event go, but none that came after a recent one.
    db.execute(
        "WITH oldest AS (SELECT id, stored FROM events ORDER BY id LIMIT ?1)
        DELETE FROM events WHERE id <= max(
            min(?4, (SELECT max(id) FROM oldest)),
            (SELECT coalesce(max(id), 0) FROM oldest WHERE stored < ?2 AND id <
                (SELECT coalesce(min(id), ?5) FROM oldest WHERE stored BETWEEN ?2 AND ?3)))",
        params![
            MOST_EVENTS,
            event_limit,
            now.as_millisecond(),
            latest - i64::from(retention.most_events),
            latest
        ],
    )?;
    // The oldest runs may be in use for ever, so a second window moves through all the others.
    let runs = db.execute(
        "WITH ends (first, last) AS (SELECT (SELECT min(id) FROM runs), (SELECT max(id) FROM runs))
        DELETE FROM runs WHERE id IN (
                SELECT id FROM (SELECT id FROM runs ORDER BY id LIMIT ?1)
                UNION ALL SELECT id FROM (SELECT id FROM runs
                    WHERE id >= (SELECT first + ?2 % (last - first + 1) FROM ends) ORDER BY id LIMIT ?1))
            AND (updated < ?3 OR id <= (SELECT last FROM ends) - ?4)
            AND NOT EXISTS (SELECT 1 FROM events WHERE run = runs.id)",
        params![MOST_RUNS, latest * STRIDE, run_limit, retention.most_runs],
    )?;
    if runs > 0 {
        db.execute("DELETE FROM trees WHERE id NOT IN (SELECT tree FROM runs)", [])?;
    }
    db.execute("DELETE FROM receipts WHERE stored < ?", [event_limit])?;
    seeds::prune(db, project, policy)
}
