//! Summaries of runs on their way up. Hooks note nothing for this: a run has changed if it has
//! an event that is later than the last look.

use jiff::Timestamp;
use rusqlite::{Connection, params};
use sakshi_secrets::untrusted;
use xxhash_rust::xxh3::xxh3_128;

use super::Share;
use crate::queries::run_by_id;
use crate::sql::{Json, Sql};
use crate::team::rows::{TeamSection, is_member};
use crate::{Result, RunSummary, Store, Writer};

const LOOKED_AT: &str = "events";
/// How many of a project's earlier runs go up when it is shared.
const MOST_EARLIER: u32 = 200;

/// One run's summary for the team.
#[derive(Debug, Clone, PartialEq)]
pub struct RunReport {
    row: String,
    /// Tells it from the member's other runs.
    pub key: String,
    /// When it was last active, by this machine's clock.
    pub updated: Timestamp,
    /// The summary as JSON.
    pub body: String,
}

pub(crate) fn offer_all(db: &Connection, project: i64) -> Result<()> {
    let insert = "INSERT OR IGNORE INTO team
        SELECT ?, project, id, '' FROM runs WHERE project = ? ORDER BY updated DESC LIMIT ?";
    db.run(insert, params![TeamSection::UnsentRuns, project, MOST_EARLIER])
}

/// Notes that a run's summary has changed without an event.
pub(crate) fn offer_again(db: &Connection, run: i64) -> Result<()> {
    let insert = "INSERT OR IGNORE INTO team SELECT ?, project, id, '' FROM runs
        WHERE id = ? AND project IN (SELECT project FROM team WHERE book = ?)";
    db.run(insert, params![TeamSection::UnsentRuns, run, TeamSection::Shared])
}

pub(crate) fn note_deleted(db: &Connection, run: &RunSummary) -> Result<()> {
    // The numbers of its last events may be given out again.
    let lower = "UPDATE team SET value = min(CAST(value AS INTEGER), (SELECT coalesce(max(id), 0) FROM events))
        WHERE (book, project, key) = (?, 0, ?)";
    db.execute(lower, (TeamSection::Marks, LOOKED_AT))?;
    if is_member(db)? { TeamSection::DeletedRuns.set(db, 0, &key(run), "") } else { Ok(()) }
}

fn key(run: &RunSummary) -> String {
    let name = format!("{}\0{}", run.run, run.agent.as_deref().unwrap_or_default());
    format!("{:032x}", xxh3_128(name.as_bytes()))
}

impl Store {
    /// The keys of the runs that have been deleted here, and that the team may still have.
    pub fn deleted_runs(&self) -> Result<Vec<String>> {
        self.read(|it| TeamSection::DeletedRuns.keys(it, 0, "", u32::MAX))
    }
}

impl Writer<'_> {
    /// Notes that the team no longer has these.
    pub fn deletions_sent(&mut self, keys: &[String]) -> Result<()> {
        keys.iter().try_for_each(|key| TeamSection::DeletedRuns.remove(self.db, 0, key))
    }

    /// Notes which runs of shared projects have had an event since this was last called.
    pub fn note_active_runs(&mut self) -> Result<()> {
        let db = self.db;
        let latest: i64 =
            db.query_row("SELECT coalesce(max(id), 0) FROM events", [], |row| row.get(0))?;
        let known = TeamSection::Marks.json(db, 0, LOOKED_AT)?.unwrap_or(0);
        if known == latest {
            return Ok(());
        }
        let insert = "INSERT OR REPLACE INTO team SELECT ?, project, id, '' FROM runs
            WHERE id IN (SELECT run FROM events WHERE id > ?)
            AND project IN (SELECT project FROM team WHERE book = ?)";
        db.execute(insert, params![TeamSection::UnsentRuns, known, TeamSection::Shared])?;
        TeamSection::Marks.set(db, 0, LOOKED_AT, Json(&latest))
    }

    pub fn unsent_runs(&mut self, share: &Share, most: u32) -> Result<Vec<RunReport>> {
        let mut reports = Vec::new();
        for row in TeamSection::UnsentRuns.keys(self.db, share.id, "", most)? {
            let Some(run) = run_by_id(self.db, &row)? else {
                TeamSection::UnsentRuns.remove(self.db, share.id, &row)?;
                continue;
            };
            let key = key(&run);
            let (updated, run) = (run.updated, run.labelled(&share.key));
            reports.push(RunReport { row, key, updated, body: serde_json::json!(run).to_string() });
        }
        Ok(reports)
    }

    /// Notes that the team has these.
    pub fn runs_sent(&mut self, share: &Share, reports: &[RunReport]) -> Result<()> {
        let sent = |it: &RunReport| TeamSection::UnsentRuns.remove(self.db, share.id, &it.row);
        reports.iter().try_for_each(sent)
    }
}

impl RunSummary {
    /// The same with every name bounded, in the team's project.
    pub(super) fn labelled(self, project: &str) -> Self {
        let label = |name: Option<String>| name.as_deref().map(untrusted::label);
        Self {
            run: untrusted::label(&self.run),
            agent: label(self.agent),
            project: untrusted::label(project),
            host: label(self.host),
            goal: label(self.goal),
            ..self
        }
    }
}
