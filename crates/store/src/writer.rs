//! One transaction: load what an event needs, take one step of the loop, keep the result.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, params};
use sakshi_supervisor::event::Event;
use sakshi_supervisor::{Mute, Outcome, Policy, Run, Status, Tree, Verdict, World, redact};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::asks::desk::Desk;
use crate::json::Json;
use crate::memory::lessons::Lessons;
use crate::{Project, Selection, StoreError, checkouts, mutes, retention, salvage, seeds};

/// How much of each end of a text is kept. The loop has seen all of it before it is cut.
const KEPT_EDGE: usize = 1024;

/// Where and when an event comes from.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Origin<'a> {
    /// The run, less its subagent.
    pub session: &'a str,
    /// The project. A run stays with the first that it is given.
    pub project: &'a Project,
    /// The time by our own clock.
    pub now: Timestamp,
    /// The host whose hook sent it.
    pub host: Option<&'a str>,
}

impl<'a> Origin<'a> {
    /// An origin that is no host's hook.
    pub fn new(session: &'a str, project: &'a Project, now: Timestamp) -> Self {
        Self { session, project, now, host: None }
    }
}

/// A row of `runs`, held in memory until the transaction ends.
struct OpenRun {
    id: i64,
    project: i64,
    tree: i64,
    state: Option<Run>,
    memo: Option<String>,
    mutes: Option<Vec<Mute>>,
    updated: i64,
    failures: u32,
    messages: u32,
    stuck: Option<bool>,
    stuck_at: Option<i64>,
    last_check: Option<Outcome>,
}

/// The store within one transaction.
pub struct Writer<'a> {
    pub(crate) connection: &'a Connection,
    runs: HashMap<(String, String), OpenRun>,
    /// Each tree as it was loaded, and as it is now.
    trees: HashMap<i64, (Tree, Tree)>,
    problems: Vec<String>,
    pub(crate) known_values: std::cell::OnceCell<sakshi_supervisor::KnownValues>,
}

impl<'a> Writer<'a> {
    pub(crate) fn new(connection: &'a Connection) -> Self {
        Self {
            connection,
            runs: HashMap::new(),
            trees: HashMap::new(),
            problems: Vec::new(),
            known_values: std::cell::OnceCell::new(),
        }
    }

    /// Passes an event through the loop, and stores it with its verdict.
    pub fn observe(
        &mut self,
        origin: &Origin<'_>,
        event: &Event,
        policy: &Policy,
    ) -> Result<Verdict, StoreError> {
        let connection = self.connection;
        let event = &*checkouts::added(event, origin.project);
        let agent = event.agent.as_deref().unwrap_or_default();
        let start = event.at.unwrap_or(origin.now);
        let (state, tree_id) = self.run(origin, agent).map(|run| (run.state.take(), run.tree))?;
        let is_new = state.is_none();
        let mut state = match state {
            Some(state) => state,
            None if agent.is_empty() => Run::new(start).named(origin.session),
            None => self.run(origin, "")?.state.as_ref().map_or_else(
                || Run::new(start).named(origin.session),
                |parent| parent.delegate(start),
            ),
        };
        let mut tree = self.tree(tree_id)?.clone();
        let run = self.run(origin, agent)?;
        let mutes = match &mut run.mutes {
            Some(mutes) => mutes,
            none => none.insert(mutes::in_force(connection, run.project)?),
        };

        let situation = state.situation(event, policy);
        let mut seeds = seeds::load(connection, run.project, situation.as_deref(), policy)?;
        let mut lessons = Lessons::new(connection, run.project, origin.now);
        let mut desk = Desk::open(connection, run.project, origin, event, policy)?;
        let mut world = World::new(policy, &mut tree, &mut seeds, &mut lessons, &mut desk);
        world.mutes = mutes;
        let verdict = state.step(event, &mut world);
        lessons.finish()?;
        desk.finish(&verdict)?;
        if let Some((situation, seed)) =
            situation.as_deref().and_then(|key| Some((key, seeds.get(key)?)))
        {
            seeds::save(connection, run.project, situation, seed)?;
        }

        let step = verdict.step.as_ref().map_or(state.steps(), |step| step.number).cast_signed();
        run.state = Some(state);
        run.count(&verdict, step, origin.now);
        let id = insert_event(connection, run, step, event, &verdict)?;
        if is_new || id % retention::EVERY == 0 {
            retention::prune(connection, id, origin.now, run.project, policy)?;
        }
        *self.tree(tree_id)? = tree;
        Ok(verdict)
    }

    /// The words with which an agent has been halted, while it is.
    pub fn halt(
        &mut self,
        origin: &Origin<'_>,
        agent: Option<&str>,
    ) -> Result<Option<String>, StoreError> {
        let key =
            (redact(origin.session).into_owned(), redact(agent.unwrap_or_default()).into_owned());
        let is_known = "SELECT 1 FROM runs WHERE session = ? AND agent = ?";
        // Asking must not make a run of an agent that has taken no step.
        if !self.runs.contains_key(&key)
            && !self.connection.prepare_cached(is_known)?.exists([&key.0, &key.1])?
        {
            return Ok(None);
        }
        Ok(self.run(origin, &key.1)?.state.as_ref().and_then(Run::halt))
    }

    /// What a host's dialect has remembered of a session, or the default.
    pub fn memo<T: Serialize + DeserializeOwned + Default>(
        &mut self,
        origin: &Origin<'_>,
    ) -> Result<T, StoreError> {
        let stored = self.run(origin, "")?.memo.take();
        Ok(stored
            .and_then(|json| self.salvage("a session's memo", &json, T::default))
            .unwrap_or_default())
    }

    /// Puts back what [`Self::memo`] gave.
    pub fn set_memo(
        &mut self,
        origin: &Origin<'_>,
        memo: &impl Serialize,
    ) -> Result<(), StoreError> {
        let json =
            serde_json::to_string(memo).map_err(|error| StoreError::Other(error.to_string()))?;
        self.run(origin, "")?.memo = Some(json);
        Ok(())
    }

    /// Notes that a spooled file is being taken in. False if it was before.
    pub fn first_sight(&mut self, name: &str, now: Timestamp) -> Result<bool, StoreError> {
        let insert = "INSERT OR IGNORE INTO receipts (name, stored) VALUES (?, ?)";
        Ok(self.connection.execute(insert, params![name, now.as_millisecond()])? == 1)
    }

    /// Stored values that could not be read and were started afresh.
    pub fn take_problems(&mut self) -> Vec<String> {
        std::mem::take(&mut self.problems)
    }

    /// One damaged value must not end the supervision of its run for good.
    fn salvage<T: Serialize + DeserializeOwned>(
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

    fn run(&mut self, origin: &Origin<'_>, agent: &str) -> Result<&mut OpenRun, StoreError> {
        let key = (redact(origin.session).into_owned(), redact(agent).into_owned());
        let run = match self.runs.remove(&key) {
            Some(run) => run,
            None => self.load_run(origin, &key)?,
        };
        Ok(self.runs.entry(key).or_insert(run))
    }

    fn load_run(
        &mut self,
        origin: &Origin<'_>,
        (session, agent): &(String, String),
    ) -> Result<OpenRun, StoreError> {
        let select = "SELECT id, project, tree, updated, memo, state FROM runs WHERE session = ? AND agent = ?";
        let found = self
            .connection
            .prepare_cached(select)?
            .query_row([session, agent], |row| row.try_into())
            .optional()?;
        let (id, project, tree, updated, memo, state): (_, _, _, _, _, Option<String>) = match found
        {
            Some(found) => found,
            None => {
                let (project, now) =
                    (self.project_id(origin.project)?, origin.now.as_millisecond());
                let tree = self.tree_id(origin)?;
                self.connection.execute(
                    "INSERT INTO runs (session, agent, project, tree, host, started, updated) VALUES (?, ?, ?, ?, ?, ?6, ?6)",
                    params![session, agent, project, tree, origin.host, now],
                )?;
                (self.connection.last_insert_rowid(), project, tree, now, None, None)
            }
        };
        let fresh = || Run::new(origin.now).named(origin.session);
        let state = state.and_then(|json| self.salvage("a run's state", &json, fresh));
        Ok(OpenRun {
            id,
            project,
            tree,
            state,
            memo,
            mutes: None,
            updated,
            failures: 0,
            messages: 0,
            stuck: None,
            stuck_at: None,
            last_check: None,
        })
    }

    pub(crate) fn project_id(&self, project: &Project) -> Result<i64, StoreError> {
        let upsert = "INSERT INTO projects (key, name) VALUES (?, ?2) ON CONFLICT DO UPDATE SET name = ?2 RETURNING id";
        Ok(self.connection.query_row(upsert, [&project.key, &project.name], |row| row.get(0))?)
    }

    fn tree_id(&self, origin: &Origin<'_>) -> Result<i64, StoreError> {
        let key = origin.project.tree_key(&redact(origin.session));
        let upsert = "INSERT INTO trees (key, state) VALUES (?, '{}') ON CONFLICT DO UPDATE SET state = state RETURNING id";
        Ok(self.connection.query_row(upsert, [key], |row| row.get(0))?)
    }

    fn tree(&mut self, id: i64) -> Result<&mut Tree, StoreError> {
        let mut loaded = Tree::default();
        if !self.trees.contains_key(&id) {
            let json: String =
                self.connection
                    .query_row("SELECT state FROM trees WHERE id = ?", [id], |row| row.get(0))?;
            loaded =
                self.salvage("a working tree's state", &json, Tree::default).unwrap_or_default();
        }
        Ok(match self.trees.entry(id) {
            Entry::Occupied(held) => &mut held.into_mut().1,
            Entry::Vacant(free) => &mut free.insert((loaded.clone(), loaded)).1,
        })
    }

    pub(crate) fn finish(self) -> Result<(), StoreError> {
        for (id, (_, tree)) in self.trees.iter().filter(|(_, (loaded, tree))| loaded != tree) {
            self.connection
                .execute("UPDATE trees SET state = ? WHERE id = ?", params![Json(tree), id])?;
        }
        self.runs.values().try_for_each(|run| run.save(self.connection))
    }
}

impl OpenRun {
    fn count(&mut self, verdict: &Verdict, step: i64, now: Timestamp) {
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

    fn save(&self, connection: &Connection) -> Result<(), StoreError> {
        let update = "UPDATE runs SET updated = ?, steps = ?, failures = failures + ?, messages = messages + ?,
            stuck = coalesce(?, stuck), stuck_at = coalesce(stuck_at, ?), last_check = coalesce(?, last_check),
            goal = ?, memo = coalesce(?, memo), state = ? WHERE id = ?";
        let state = self.state.as_ref();
        let steps = state.map_or(0, Run::steps).cast_signed();
        connection.prepare_cached(update)?.execute(params![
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
        ])?;
        Ok(())
    }
}

fn insert_event(
    connection: &Connection,
    run: &OpenRun,
    step: i64,
    event: &Event,
    verdict: &Verdict,
) -> Result<i64, StoreError> {
    let mut kept = verdict.redacted.as_deref().unwrap_or(event).for_keeping(KEPT_EDGE);
    // The run's row has these.
    (kept.run, kept.agent, kept.project) = (None, None, None);
    let notice = match (&verdict.message, &verdict.reasons) {
        (Some(_), _) => Selection::Interventions,
        (None, Some(_)) => Selection::Findings,
        (None, None) => Selection::Events,
    };
    let insert =
        "INSERT INTO events (run, stored, step, notice, verdict, event) VALUES (?, ?, ?, ?, ?, ?)";
    Ok(connection.prepare_cached(insert)?.insert(params![
        run.id,
        run.updated,
        step,
        notice as u8,
        Json(verdict),
        Json(kept)
    ])?)
}
