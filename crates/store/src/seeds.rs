//! A project's seeds. A step loads only what it can use.

use rusqlite::{Connection, params};
use sakshi_appraisal::Seeds;
use sakshi_engine::SeedStore;
use sakshi_policy::Policy;

use crate::Result;
use crate::sql::{self, Json, Sql};

/// How many seeds of the same kind a report of the state chooses from.
const NEIGHBOURS: u32 = 64;

/// The seeds of one project, of which a step loads only those that it asks for.
#[derive(Debug)]
pub struct StoredSeeds<'a> {
    db: &'a Connection,
    project: i64,
    /// The state is shown to the agent, and draws on seeds of the same kind.
    with_neighbours: bool,
    situation: Option<String>,
    seeds: Seeds,
    loading: Result<()>,
}

impl<'a> StoredSeeds<'a> {
    pub(crate) fn new(db: &'a Connection, project: i64, policy: &Policy) -> Self {
        let (with_neighbours, seeds) = (policy.shows_state(), Seeds::new());
        Self { db, project, with_neighbours, situation: None, seeds, loading: Ok(()) }
    }

    fn load(&mut self, situation: &str) -> Result<()> {
        let mut add = |range, most| add(&mut self.seeds, self.db, self.project, range, most);
        add((situation, situation), 1)?;
        let kind = situation.split_once(':').filter(|_| self.with_neighbours);
        let range = kind.map(|(kind, _)| (format!("{kind}:"), format!("{kind};")));
        range.as_ref().map_or(Ok(()), |(first, last)| add((first, last), NEIGHBOURS))
    }

    /// Keeps what the project now expects in the step's situation.
    pub fn finish(self) -> Result<()> {
        self.loading?;
        if let Some(situation) = &self.situation
            && let Some(seed) = self.seeds.get(situation)
        {
            let replace = "REPLACE INTO seeds (project, situation, seed) VALUES (?, ?, ?)";
            self.db.run(replace, (self.project, situation, Json(seed)))?;
        }
        Ok(())
    }
}

impl SeedStore for StoredSeeds<'_> {
    fn for_situation(&mut self, situation: &str) -> &mut Seeds {
        if self.situation.is_none() {
            self.situation = Some(situation.to_owned());
            self.loading = self.load(situation);
        }
        &mut self.seeds
    }
}

pub(crate) fn all(db: &Connection, project: i64) -> Result<Seeds> {
    let mut seeds = Seeds::new();
    add(&mut seeds, db, project, ("", "\u{10ffff}"), u32::MAX)?;
    Ok(seeds)
}

/// Adds the seeds whose keys lie in a range. One that cannot be read is grown again.
fn add(
    seeds: &mut Seeds,
    db: &Connection,
    project: i64,
    (first, last): (&str, &str),
    most: u32,
) -> Result<()> {
    let select =
        "SELECT situation, seed FROM seeds WHERE project = ? AND situation BETWEEN ? AND ?";
    let mut statement = db.prepare_cached(select)?;
    let mut rows = statement.query(params![project, first, last])?;
    for _ in 0..most {
        let Some(row) = rows.next()? else { break };
        if let Ok(Json(seed)) = row.get(1) {
            seeds.insert(row.get::<_, String>(0)?, seed);
        }
    }
    Ok(())
}

/// Drops the weakest seeds. Some slack above the limit makes that rare.
pub(crate) fn prune(db: &Connection, project: i64, policy: &Policy) -> Result<()> {
    let count: u32 =
        db.one("SELECT count(*) FROM seeds WHERE project = ?", [project], sql::value)?;
    let limit = policy.tuning().seeds.most;
    if count as usize > limit.saturating_add(limit / 10) {
        for situation in all(db, project)?.prune(policy.tuning()) {
            delete(db, project, &situation)?;
        }
    }
    Ok(())
}

pub(crate) fn delete(db: &Connection, project: i64, situation: &str) -> Result<()> {
    db.run("DELETE FROM seeds WHERE project = ? AND situation = ?", (project, situation))
}
