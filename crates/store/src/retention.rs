//! Deletes what is past its time, a little at a time, so that no hook pays for much of it.

use jiff::Timestamp;
use rusqlite::{Connection, params};
use sakshi_supervisor::Policy;

use crate::seeds;

/// Pruning happens with each new run and once in this many events.
pub(crate) const EVERY: i64 = 128;
const MOST_EVENTS: i64 = 8 * EVERY;
const MOST_RUNS: i64 = 16;

pub(crate) fn prune(
    connection: &Connection,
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
        "DELETE FROM events WHERE id < (SELECT min(id) FROM events) + ? AND stored < ?",
        params![MOST_EVENTS, event_limit],
    )?;
    let runs = connection.execute(
        "DELETE FROM runs WHERE id IN (SELECT id FROM runs ORDER BY id LIMIT ?) AND updated < ?
            AND NOT EXISTS (SELECT 1 FROM events WHERE run = runs.id)",
        params![MOST_RUNS, run_limit],
    )?;
    if runs > 0 {
        connection.execute("DELETE FROM trees WHERE id NOT IN (SELECT tree FROM runs)", [])?;
    }
    connection.execute("DELETE FROM receipts WHERE stored < ?", [event_limit])?;
    seeds::prune(connection, project, policy)
}
