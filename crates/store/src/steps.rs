//! What a step of the loop reads from the store, and writes back.

use jiff::Timestamp;
use rusqlite::{Connection, params};
use sakshi_engine::Run;
use sakshi_evidence::TreeState;
use sakshi_model::event::{Event, EventKind};
use sakshi_model::{Mute, Verdict};
use sakshi_policy::Policy;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::asks::questions::StoredQuestions;
use crate::memory::lessons::StoredLessons;
use crate::memory::recueing;
use crate::open_runs::OpenRun;
use crate::sql::Json;
use crate::{Origin, Result, Selection, StoreError, Writer, mutes, retention, seeds};

/// How much of each end of a text is kept. The loop has seen all of it before it is cut.
const KEPT_EDGE: usize = 1024;

/// A run that has been taken out for one step. [`Writer::save_step`] puts it back.
#[derive(Debug)]
pub struct LoadedRun {
    pub run: Run,
    /// The working tree that it shares with other runs.
    pub tree: TreeState,
    pub mutes: Vec<Mute>,
    project: i64,
    is_new: bool,
}

impl Writer<'_> {
    /// The run of an event's agent. A subagent's first state is derived from its parent's.
    pub fn load_run(&mut self, origin: &Origin<'_>, event: &Event) -> Result<LoadedRun> {
        let (db, start) = (self.db, event.at.unwrap_or(origin.now));
        let run = self.run(origin, event.agent.as_deref())?;
        let mutes = match &mut run.mutes {
            Some(mutes) => mutes.clone(),
            none => none.insert(mutes::in_force(db, run.project)?).clone(),
        };
        let (stored, project, tree) = (run.state.take(), run.project, run.tree);
        let is_new = stored.is_none();
        if is_new || matches!(event.kind, EventKind::Prompt(_)) {
            recueing::catch_up(db, project)?;
        }
        let state = match stored {
            Some(state) => state,
            None => match &self.run(origin, None)?.state {
                Some(parent) => parent.delegate(start),
                None => Run::new(start).named(origin.session),
            },
        };
        let tree = self.open_runs.tree(db, tree)?.0.clone();
        Ok(LoadedRun { run: state, tree, mutes, project, is_new })
    }

    pub fn seeds(&self, run: &LoadedRun, policy: &Policy) -> seeds::StoredSeeds<'_> {
        seeds::StoredSeeds::new(self.db, run.project, policy)
    }

    pub fn lessons(&self, run: &LoadedRun, now: Timestamp) -> StoredLessons<'_> {
        StoredLessons::new(self, run.project, now)
    }

    /// The questions of the run's project, as one event sees them.
    pub fn questions<'e>(
        &'e self,
        run: &LoadedRun,
        origin: &'e Origin<'e>,
        event: &'e Event,
        policy: &'e Policy,
    ) -> Result<StoredQuestions<'e>> {
        StoredQuestions::open(self.db, run.project, origin, event, policy)
    }

    /// Stores an event with its verdict, and the run as the step has left it.
    pub fn save_step(
        &mut self,
        loaded: LoadedRun,
        origin: &Origin<'_>,
        (event, verdict): (&Event, &Verdict),
        policy: &Policy,
    ) -> Result<()> {
        let LoadedRun { run: state, tree, project, is_new, .. } = loaded;
        let db = self.db;
        let step = verdict.step.as_ref().map_or(state.steps(), |step| step.number).cast_signed();
        let run = self.run(origin, event.agent.as_deref())?;
        run.state = Some(state);
        run.count(verdict, step, origin.now);
        let (id, tree_id) = (insert_event(db, run, step, event, verdict)?, run.tree);
        if is_new || id % retention::EVERY == 0 {
            retention::prune(db, id, origin.now, project, policy)?;
        }
        let held = self.open_runs.tree(db, tree_id)?;
        if held.0 != tree {
            *held = (tree, true);
        }
        Ok(())
    }

    /// The words with which an agent has been halted, while it is.
    pub fn halt_reason(
        &mut self,
        origin: &Origin<'_>,
        agent: Option<&str>,
    ) -> Result<Option<String>> {
        if !self.open_runs.exists(self.db, origin, agent.unwrap_or_default())? {
            return Ok(None);
        }
        Ok(self.run(origin, agent)?.state.as_ref().and_then(Run::halt))
    }

    /// How many calls an agent has made.
    pub fn steps(&mut self, origin: &Origin<'_>, agent: Option<&str>) -> Result<u64> {
        Ok(self.run(origin, agent)?.state.as_ref().map_or(0, Run::steps))
    }

    /// What the host's adapter keeps for a session, or the default.
    pub fn take_host_state<T: Serialize + DeserializeOwned + Default>(
        &mut self,
        origin: &Origin<'_>,
    ) -> Result<T> {
        let stored = self.run(origin, None)?.memo.take();
        Ok(stored
            .and_then(|json| self.open_runs.salvage("a session's memo", &json, T::default))
            .unwrap_or_default())
    }

    /// Puts back what [`Self::take_host_state`] gave.
    pub fn save_host_state(&mut self, origin: &Origin<'_>, memo: &impl Serialize) -> Result<()> {
        let json =
            serde_json::to_string(memo).map_err(|error| StoreError::Other(error.to_string()))?;
        self.run(origin, None)?.memo = Some(json);
        Ok(())
    }

    /// Notes that a spooled file is being taken in. False if it was before.
    pub fn note_spool_file(&mut self, name: &str, now: Timestamp) -> Result<bool> {
        let insert = "INSERT OR IGNORE INTO receipts (name, stored) VALUES (?, ?)";
        Ok(self.db.execute(insert, params![name, now.as_millisecond()])? == 1)
    }

    /// Stored values that could not be read and were started afresh.
    pub fn take_problems(&mut self) -> Vec<String> {
        std::mem::take(&mut self.open_runs.problems)
    }

    fn run(&mut self, origin: &Origin<'_>, agent: Option<&str>) -> Result<&mut OpenRun> {
        self.open_runs.run(self.db, origin, agent.unwrap_or_default())
    }
}

fn insert_event(
    db: &Connection,
    run: &OpenRun,
    step: i64,
    event: &Event,
    verdict: &Verdict,
) -> Result<i64> {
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
    let row = (run.id, run.updated, step, notice as u8, Json(verdict), Json(kept));
    Ok(db.prepare_cached(insert)?.insert(row)?)
}
