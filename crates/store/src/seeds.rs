//! A project's seeds. A step loads only what it can use.

use rusqlite::{Connection, params};
use sakshi_appraisal::{Seed, Seeds};
use sakshi_supervisor::Policy;

use crate::json::Json;

/// How many seeds of the same kind a report of the state chooses from.
const NEIGHBOURS: u32 = 64;

pub(crate) fn load(
    connection: &Connection,
    project: i64,
    situation: Option<&str>,
    policy: &Policy,
) -> rusqlite::Result<Seeds> {
    let mut seeds = Seeds::new();
    let Some(situation) = situation else { return Ok(seeds) };
    add(&mut seeds, connection, project, (situation, situation), 1)?;
    if let Some((kind, _)) = situation.split_once(':').filter(|_| policy.shows_state()) {
        add(
            &mut seeds,
            connection,
            project,
            (&format!("{kind}:"), &format!("{kind};")),
            NEIGHBOURS,
        )?;
    }
    Ok(seeds)
}

pub(crate) fn all(connection: &Connection, project: i64) -> rusqlite::Result<Seeds> {
    let mut seeds = Seeds::new();
    add(&mut seeds, connection, project, ("", "\u{10ffff}"), u32::MAX)?;
    Ok(seeds)
}

/// Adds the seeds whose keys lie in a range. One that cannot be read is grown again.
fn add(
    seeds: &mut Seeds,
    connection: &Connection,
    project: i64,
    (first, last): (&str, &str),
    most: u32,
) -> rusqlite::Result<()> {
    let select =
        "SELECT situation, seed FROM seeds WHERE project = ? AND situation BETWEEN ? AND ?";
    let mut statement = connection.prepare_cached(select)?;
    let mut rows = statement.query(params![project, first, last])?;
    for _ in 0..most {
        let Some(row) = rows.next()? else { break };
        if let Ok(Json(seed)) = row.get(1) {
            seeds.insert(row.get::<_, String>(0)?, seed);
        }
    }
    Ok(())
}

pub(crate) fn save(
    connection: &Connection,
    project: i64,
    situation: &str,
    seed: &Seed,
) -> rusqlite::Result<()> {
    let replace = "REPLACE INTO seeds (project, situation, seed) VALUES (?, ?, ?)";
    connection.prepare_cached(replace)?.execute(params![project, situation, Json(seed)]).map(drop)
}

/// Drops the weakest seeds. Some slack above the limit makes that rare.
pub(crate) fn prune(
    connection: &Connection,
    project: i64,
    policy: &Policy,
) -> rusqlite::Result<()> {
    let count: u32 =
        connection.query_row("SELECT count(*) FROM seeds WHERE project = ?", [project], |row| {
            row.get(0)
        })?;
    let limit = policy.tuning().seeds.most;
    if count as usize > limit.saturating_add(limit / 10) {
        let mut seeds = all(connection, project)?;
        let mut delete =
            connection.prepare("DELETE FROM seeds WHERE project = ? AND situation = ?")?;
        for situation in seeds.prune(policy.tuning()) {
            delete.execute(params![project, situation])?;
        }
    }
    Ok(())
}
