//! Reading what has been stored.

use jiff::Timestamp;
use rusqlite::{Connection, Params, Row, ToSql};
use sakshi_checks::Outcome;
use sakshi_engine::Run;
use sakshi_evidence::TreeState;
use sakshi_git::Project;
use sakshi_model::event::{Event, EventKind};
use sakshi_model::{Receipt, Verdict};
use serde::{Deserialize, Serialize};

use crate::sql::{self, Json, Sql};
use crate::{Result, Store, projects, salvage};

/// One agent's run, in brief.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RunSummary {
    #[serde(skip)]
    pub(crate) id: i64,
    /// The session.
    pub run: String,
    /// The subagent, if it is one.
    pub agent: Option<String>,
    pub project: String,
    pub host: Option<String>,
    pub started: Timestamp,
    pub updated: Timestamp,
    /// Calls made.
    pub steps: u64,
    pub failures: u64,
    /// How many verdicts had a message for the agent.
    pub messages: u64,
    pub stuck: bool,
    /// The step at which it was first stuck.
    pub stuck_at: Option<u64>,
    /// What its latest check showed.
    pub last_check: Option<Outcome>,
    /// Its current request, shortened.
    pub goal: Option<String>,
    /// The teammate on whose machine it runs, if not on this one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub member: Option<String>,
}

/// A stored event with its verdict.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct StoredEvent {
    pub id: u64,
    pub stored: Timestamp,
    /// The step that it belongs to or follows.
    pub step: u64,
    /// The event, redacted and shortened.
    pub event: Event,
    pub verdict: Verdict,
}

/// Which of a run's records are wanted. Each event is stored with the number of the narrowest
/// selection that has it, as `notice`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Selection {
    Events = 0,
    /// Those with a finding.
    Findings = 1,
    /// Those with a message.
    Interventions = 2,
}

const RUNS: &str =
    "SELECT runs.id, session, nullif(agent, ''), name, host, started, updated, steps, failures,
    messages, stuck, stuck_at, last_check, goal FROM runs JOIN projects ON projects.id = project";
const RECORDS: &str = "SELECT id, stored, step, event, verdict, run FROM events";

fn time(row: &Row<'_>, column: usize) -> rusqlite::Result<Timestamp> {
    Ok(Timestamp::from_millisecond(row.get(column)?).unwrap_or_default())
}

fn count(row: &Row<'_>, column: usize) -> rusqlite::Result<u64> {
    row.get(column).map(i64::unsigned_abs)
}

pub(crate) fn runs_where(
    db: &Connection,
    condition: &str,
    values: impl Params,
) -> Result<Vec<RunSummary>> {
    db.all(&format!("{RUNS} WHERE {condition}"), values, summary)
}

pub(crate) fn run_by_id(db: &Connection, id: impl ToSql) -> Result<Option<RunSummary>> {
    Ok(runs_where(db, "runs.id = ?", [id])?.pop())
}

fn summary(row: &Row<'_>) -> rusqlite::Result<RunSummary> {
    Ok(RunSummary {
        id: row.get(0)?,
        run: row.get(1)?,
        agent: row.get(2)?,
        project: row.get(3)?,
        host: row.get(4)?,
        started: time(row, 5)?,
        updated: time(row, 6)?,
        steps: count(row, 7)?,
        failures: count(row, 8)?,
        messages: count(row, 9)?,
        stuck: row.get(10)?,
        stuck_at: row.get::<_, Option<i64>>(11)?.map(i64::unsigned_abs),
        last_check: row.get::<_, Option<Json<Outcome>>>(12)?.map(|json| json.0),
        goal: row.get(13)?,
        member: None,
    })
}

impl RunSummary {
    pub(crate) fn read_state(&self, json: &str) -> Run {
        salvage::read(json, || Run::new(self.updated).named(&self.run)).value
    }
}

fn record(row: &Row<'_>) -> rusqlite::Result<StoredEvent> {
    Ok(StoredEvent {
        id: count(row, 0)?,
        stored: time(row, 1)?,
        step: count(row, 2)?,
        event: row.get::<_, Json<Event>>(3)?.0,
        verdict: salvage::or_default(row.get_ref(4)?.as_str()?),
    })
}

fn limit(most: usize) -> i64 {
    most.try_into().unwrap_or(i64::MAX)
}

impl Store {
    /// The latest runs, of one project or of all, the most recently active first.
    pub fn runs(&self, project: Option<&Project>, most: usize) -> Result<Vec<RunSummary>> {
        let latest = "?1 IS NULL OR key = ?1 ORDER BY updated DESC, runs.id DESC LIMIT ?2";
        self.read(|db| runs_where(db, latest, (project.map(Project::key), limit(most))))
    }

    /// The runs of a session, its own agent first. If no session has that name, the runs of all
    /// whose names start with it.
    pub fn session(&self, name: &str) -> Result<Vec<RunSummary>> {
        let starting = "session BETWEEN ?1 AND ?1 || char(1114111) ORDER BY session, agent";
        let mut runs = self.read(|db| runs_where(db, starting, [name]))?;
        if runs.iter().any(|run| run.run == name) {
            runs.retain(|run| run.run == name);
        }
        Ok(runs)
    }

    /// The last `most` of a run's records, oldest first.
    pub fn records(
        &self,
        run: &RunSummary,
        selection: Selection,
        most: usize,
    ) -> Result<Vec<StoredEvent>> {
        let last = "notice >= ? ORDER BY id DESC";
        self.records_where(run, last, selection as i64, most)
    }

    /// The first `most` of a run's records that came after the record `id`, oldest first.
    pub fn records_after(
        &self,
        run: &RunSummary,
        id: u64,
        most: usize,
    ) -> Result<Vec<StoredEvent>> {
        self.records_where(run, "id > ? ORDER BY id", id.try_into().unwrap_or(i64::MAX), most)
    }

    /// `choice` is a condition with the one parameter `value`, and the order in which to take rows.
    fn records_where(
        &self,
        run: &RunSummary,
        choice: &str,
        value: i64,
        most: usize,
    ) -> Result<Vec<StoredEvent>> {
        let ids = format!("SELECT id FROM events WHERE run = ? AND {choice} LIMIT ?");
        let select = format!("{RECORDS} WHERE id IN ({ids}) ORDER BY id");
        self.read(|db| db.all(&select, [run.id, value, limit(most)], record))
    }

    /// The number of the latest record of any run, or 0.
    pub fn latest_record(&self) -> Result<u64> {
        let select = "SELECT coalesce(max(id), 0) FROM events";
        self.read(|db| db.one(select, [], |row: &Row<'_>| count(row, 0)))
    }

    /// Every project, the newest first. A folder that has become a repository is there twice.
    pub fn projects(&self) -> Result<Vec<Project>> {
        Ok(self.read(projects::all)?.into_iter().map(|(_, project)| project).collect())
    }

    pub fn record(&self, id: u64) -> Result<Option<(RunSummary, StoredEvent)>> {
        self.read(|db| {
            let with_run = |row: &Row<'_>| Ok((row.get::<_, i64>(5)?, record(row)?));
            let found =
                db.first(&format!("{RECORDS} WHERE id = ?"), [id.cast_signed()], with_run)?;
            let Some((run, record)) = found else { return Ok(None) };
            Ok(run_by_id(db, run)?.map(|run| (run, record)))
        })
    }

    /// When a host's hooks last delivered an event.
    pub fn last_heard(&self, host: &str) -> Result<Option<Timestamp>> {
        let select = "SELECT max(updated) FROM runs WHERE host = ?";
        let at: Option<i64> = self.read(|db| db.one(select, [host], sql::value))?;
        Ok(at.and_then(|at| Timestamp::from_millisecond(at).ok()))
    }

    /// The receipt of a run: as it was at its stop if that is its last event, and else as of now.
    pub fn receipt(&self, run: &RunSummary) -> Result<Receipt> {
        let last = self.records(run, Selection::Events, 1)?.pop();
        if let Some(stop) = last.filter(|record| matches!(record.event.kind, EventKind::Stop(_))) {
            return Ok(stop.verdict.receipt.map(|receipt| *receipt).unwrap_or_default());
        }
        let tree = self.tree_state(run)?;
        Ok(self.state(run)?.map(|state| state.receipt(&tree)).unwrap_or_default())
    }

    /// What a run shares with all that have worked in its tree.
    pub fn tree_state(&self, run: &RunSummary) -> Result<TreeState> {
        let select = "SELECT trees.state FROM runs JOIN trees ON trees.id = tree WHERE runs.id = ?";
        let tree: String = self.read(|db| db.one(select, [run.id], sql::value))?;
        Ok(salvage::or_default(&tree))
    }

    /// What a host's adapter keeps for a session, if there is any that can be read.
    pub fn host_state<T: serde::de::DeserializeOwned>(&self, session: &str) -> Result<Option<T>> {
        let select = "SELECT memo FROM runs WHERE session = ? AND agent = ''";
        let memo: Option<Option<String>> =
            self.db.first(select, [sakshi_secrets::redact(session)], sql::value)?;
        Ok(memo.flatten().and_then(|json| serde_json::from_str(&json).ok()))
    }

    /// A run's state as its last event left it.
    pub fn state(&self, run: &RunSummary) -> Result<Option<Run>> {
        let select = "SELECT state FROM runs WHERE id = ?";
        let state: Option<String> = self.read(|db| db.one(select, [run.id], sql::value))?;
        Ok(state.map(|json| run.read_state(&json)))
    }
}
