//! The runs and trees that a transaction has loaded. Each is read and written once, however many
//! events it gets.

use std::collections::HashMap;

use jiff::Timestamp;
use rusqlite::{Connection, params};
use sakshi_checks::Outcome;
use sakshi_engine::Run;
use sakshi_evidence::TreeState;
use sakshi_git::Project;
use sakshi_model::{Mute, Status, Verdict};
use sakshi_secrets::redact;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Result;
use crate::sql::{self, Json, Sql};
use crate::{projects, salvage};

/// Where and when an event comes from.
#[derive(Debug, Clone, Copy)]
pub struct Origin<'a> {
    /// The session that the run or its parent belongs to.
    pub session: &'a str,
    /// The project. A run stays with the first that it is given.
    pub project: &'a Project,
    /// The time by our own clock.
    pub now: Timestamp,
    pub host: Option<&'a str>,
}

impl<'a> Origin<'a> {
    /// An origin that is no host's hook.
    pub fn new(session: &'a str, project: &'a Project, now: Timestamp) -> Self {
        Self { session, project, now, host: None }
    }
}

/// A row of `runs`, held in memory until the transaction ends.
#[derive(Debug, Default)]
pub(crate) struct OpenRun {
    pub(crate) id: i64,
    pub(crate) project: i64,
    pub(crate) tree: i64,
    pub(crate) state: Option<Run>,
    pub(crate) memo: Option<String>,
    pub(crate) mutes: Option<Vec<Mute>>,
    pub(crate) updated: i64,
    failures: u32,
    messages: u32,
    stuck: Option<bool>,
    stuck_at: Option<i64>,
    last_check: Option<Outcome>,
}

impl OpenRun {
    pub(crate) fn count(&mut self, verdict: &Verdict, step: i64, now: Timestamp) {
        let failed = verdict.step.as_ref().is_some_and(|step| step.status == Some(Status::Failed));
        self.updated = self.updated.max(now.as_millisecond());
        self.failures += u32::from(failed);
        self.messages += u32::from(verdict.message.is_some());
        self.stuck = Some(verdict.stuck);
        self.stuck_at = self.stuck_at.or(verdict.stuck.then_some(step));
        // A check that was held back leaves the last result standing.
        let has_run = verdict.step.as_ref().is_none_or(|step| step.status != Some(Status::NotRun));
        self.last_check = verdict.outcome.filter(|_| has_run).or(self.last_check);
    }

    fn save(&self, db: &Connection) -> Result<()> {
        let update = "UPDATE runs SET updated = ?, steps = ?, failures = failures + ?, messages = messages + ?,
            stuck = coalesce(?, stuck), stuck_at = coalesce(stuck_at, ?), last_check = coalesce(?, last_check),
            goal = ?, memo = coalesce(?, memo), state = ? WHERE id = ?";
        let state = self.state.as_ref();
        let steps = state.map_or(0, Run::steps).cast_signed();
        let row = params![
            self.updated,
            steps,
            self.failures,
            self.messages,
            self.stuck,
            self.stuck_at,
            self.last_check.map(Json),
            state.and_then(Run::goal),
            self.memo,
            state.map(Json),
            self.id
        ];
        db.run(update, row)
    }
}

#[derive(Debug, Default)]
pub(crate) struct OpenRuns {
    /// By session and agent.
    runs: HashMap<(String, String), OpenRun>,
    /// Each with whether it has changed.
    trees: HashMap<i64, (TreeState, bool)>,
    pub(crate) problems: Vec<String>,
}

impl OpenRuns {
    /// Whether the agent has a run. Asking makes none.
    pub(crate) fn exists(&self, db: &Connection, origin: &Origin<'_>, agent: &str) -> Result<bool> {
        let (key, select) =
            (key(origin, agent), "SELECT 1 FROM runs WHERE session = ? AND agent = ?");
        Ok(self.runs.contains_key(&key) || db.prepare_cached(select)?.exists([&key.0, &key.1])?)
    }

    /// One damaged value must not end the supervision of its run for good.
    pub(crate) fn salvage<T: Serialize + DeserializeOwned>(
        &mut self,
        what: &str,
        json: &str,
        fresh: impl FnOnce() -> T,
    ) -> Option<T> {
        let salvage::Salvaged { value, lost } = salvage::read(json, fresh);
        let Some(first) = lost.first() else { return Some(value) };
        let part = if first.is_empty() { String::new() } else { format!("`{first}` in ") };
        self.problems.push(format!("{part}{what} was unreadable and starts afresh"));
        (!first.is_empty()).then_some(value)
    }

    /// The agent's run, which is made if it has none.
    pub(crate) fn run(
        &mut self,
        db: &Connection,
        origin: &Origin<'_>,
        agent: &str,
    ) -> Result<&mut OpenRun> {
        let key = key(origin, agent);
        let run = match self.runs.remove(&key) {
            Some(run) => run,
            None => self.load_run(db, origin, &key)?,
        };
        Ok(self.runs.entry(key).or_insert(run))
    }

    fn load_run(
        &mut self,
        db: &Connection,
        origin: &Origin<'_>,
        (session, agent): &(String, String),
    ) -> Result<OpenRun> {
        let select = "SELECT id, project, tree, updated, memo, state FROM runs WHERE session = ? AND agent = ?";
        let found = db.first(select, [session, agent], sql::tuple)?;
        let (id, project, tree, updated, memo, state): (_, _, _, _, _, Option<String>) = match found
        {
            Some(found) => found,
            None => {
                let (project, now) =
                    (projects::id(db, origin.project)?, origin.now.as_millisecond());
                let tree = tree_id(db, origin)?;
                db.execute(
                    "INSERT INTO runs (session, agent, project, tree, host, started, updated) VALUES (?, ?, ?, ?, ?, ?6, ?6)",
                    params![session, agent, project, tree, origin.host, now],
                )?;
                (db.last_insert_rowid(), project, tree, now, None, None)
            }
        };
        let fresh = || Run::new(origin.now).named(origin.session);
        let state = state.and_then(|json| self.salvage("a run's state", &json, fresh));
        Ok(OpenRun { id, project, tree, state, memo, updated, ..OpenRun::default() })
    }

    pub(crate) fn tree(&mut self, db: &Connection, id: i64) -> Result<&mut (TreeState, bool)> {
        let mut loaded = None;
        if !self.trees.contains_key(&id) {
            let json: String =
                db.query_row("SELECT state FROM trees WHERE id = ?", [id], sql::value)?;
            loaded = self.salvage("a working tree's state", &json, TreeState::default);
        }
        Ok(self.trees.entry(id).or_insert_with(|| (loaded.unwrap_or_default(), false)))
    }

    pub(crate) fn save(self, db: &Connection) -> Result<()> {
        for (id, (tree, _)) in self.trees.iter().filter(|(_, (_, has_changed))| *has_changed) {
            db.execute("UPDATE trees SET state = ? WHERE id = ?", params![Json(tree), id])?;
        }
        self.runs.values().try_for_each(|run| run.save(db))
    }
}

fn key(origin: &Origin<'_>, agent: &str) -> (String, String) {
    (redact(origin.session).into_owned(), redact(agent).into_owned())
}

fn tree_id(db: &Connection, origin: &Origin<'_>) -> Result<i64> {
    let key = origin.project.tree_key(&redact(origin.session));
    let upsert = "INSERT INTO trees (key, state) VALUES (?, '{}') ON CONFLICT DO UPDATE SET state = state RETURNING id";
    Ok(db.query_row(upsert, [key], sql::value)?)
}
