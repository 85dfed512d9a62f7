//! Deletes what is past its time or its number, a little at a time, so that no hook pays for much of it.

use jiff::Timestamp;
use rusqlite::{Connection, params};
use sakshi_supervisor::Policy;

use crate::seeds;

/// Pruning happens with each new run and once in this many events.
pub(crate) const EVERY: i64 = 128;
const MOST_EVENTS: i64 = 8 * EVERY;
const MOST_RUNS: i64 = 16;
/// A prime, so that the moving window comes by every run.
const STRIDE: i64 = 7919;

/// `latest` is the id of the event that has just been stored.
pub(crate) fn prune(
    connection: &Connection,
    latest: i64,
    now: Timestamp,
    project: i64,
    policy: &Policy,
) -> rusqlite::Result<()> {
    let days_ago = |days: u32| now.as_millisecond() - i64::from(days) * 86_400_000;
    let retention = policy.retention();
    let (event_limit, run_limit) =
        (days_ago(retention.event_days), days_ago(retention.run_days.max(retention.event_days)));
    // Events are stored in the order of time, so the oldest have the lowest ids.
    connection.execute(
        "DELETE FROM events WHERE id < (SELECT min(id) FROM events) + ? AND (stored < ? OR id <= ?)",
        params![MOST_EVENTS, event_limit, latest - i64::from(retention.most_events)],
    )?;
    // The oldest runs may be in use for ever, so a second window moves through all the others.
    let runs = connection.execute(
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
        connection.execute("DELETE FROM trees WHERE id NOT IN (SELECT tree FROM runs)", [])?;
    }
    connection.execute("DELETE FROM receipts WHERE stored < ?", [event_limit])?;
    seeds::prune(connection, project, policy)
}
