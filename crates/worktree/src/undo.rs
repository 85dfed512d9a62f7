//! Brings lost work back, or takes a run's changes back to a snapshot.
//!
//! The plan is made from a fresh snapshot, which is on the disk before the first file is written. Each
//! file is replaced whole, so a kill leaves every one either as it was or as it should be.

mod plan;
mod writing;

use std::path::PathBuf;

use bstr::{BString, ByteSlice};
use jiff::Timestamp;
use serde::Serialize;

use crate::author::RunId;
use crate::entry::Entry;
use crate::place::shown;
use crate::scan::Scope;
use crate::snapshots::id_of;
use crate::{Error, Reason, Result, Worktree};

#[derive(Debug, Clone)]
pub struct Undo {
    pub target: UndoTarget,
    /// Only this run's, where that is not clear.
    pub run: Option<String>,
    /// Whole paths of the files and folders to keep to. None stands for all.
    pub paths: Vec<PathBuf>,
    pub requester: Requester,
    pub is_dry_run: bool,
}

#[derive(Debug, Clone)]
pub enum UndoTarget {
    /// What the latest finding of lost work names.
    LostWork,
    /// The snapshot whose id starts so.
    Snapshot(String),
}

#[derive(Debug, Clone)]
pub enum Requester {
    Person,
    /// As far as the process can tell, a person. It is an agent's if an open call runs `sakshi undo`.
    Terminal,
    /// An agent, with its session if its host has named that.
    Agent(Option<String>),
}

/// What an undo did, or would do.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Undone {
    pub run: String,
    pub files: Vec<Restored>,
    /// If there are any, nothing was changed.
    pub conflicts: Vec<Obstacle>,
    /// What cannot be put back. The rest was.
    pub left: Vec<Obstacle>,
    /// The snapshot that takes this undo back, if it changed anything.
    pub snapshot_before: Option<String>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Restored {
    pub path: String,
    pub action: Action,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Restore,
    /// Later changes to the file are kept.
    Merge,
    Remove,
}

#[derive(Debug, Clone, Serialize)]
pub struct Obstacle {
    pub path: String,
    pub why: &'static str,
}

/// One path to be changed.
#[derive(Debug, Clone)]
struct Step {
    path: BString,
    present: Entry,
    wanted: Entry,
    is_merged: bool,
}

#[derive(Debug, Default)]
struct Plan {
    run: RunId,
    steps: Vec<Step>,
    conflicts: Vec<Obstacle>,
    left: Vec<Obstacle>,
}

fn obstacle(path: &[u8], why: &'static str) -> Obstacle {
    Obstacle { path: shown(path), why }
}

impl Worktree {
    pub fn undo(&mut self, request: &Undo, now: Timestamp) -> Result<Undone> {
        // The files that are replaced may be the only copies, so their snapshot must outlast a power cut.
        self.db.execute_batch("PRAGMA synchronous = FULL")?;
        let (mut plan, before) = self.transaction(!request.is_dry_run, |tree| {
            let agent = tree.requesting_run(&request.requester)?;
            tree.look(&Scope::default(), None, None, now)?;
            let plan = tree.plan(request, agent)?;
            let proceeds =
                plan.conflicts.is_empty() && !plan.steps.is_empty() && !request.is_dry_run;
            if proceeds {
                for Step { path, present, wanted, .. } in &plan.steps {
                    tree.copy_present(path.as_bstr(), *present)?;
                    tree.run(
                        "INSERT OR REPLACE INTO intents VALUES (?, ?, ?)",
                        (path.as_slice(), wanted, plan.run),
                    )?;
                }
                tree.add_snapshot(plan.run, Reason::BeforeUndo)?;
            }
            Ok((plan, proceeds.then(|| id_of(tree.state.content))))
        })?;
        if before.is_some() {
            self.carry_out(&mut plan)?;
            self.transaction(true, |tree| {
                tree.look(&Scope::default(), None, None, now)?;
                for step in
                    plan.steps.iter().filter(|_| matches!(request.target, UndoTarget::LostWork))
                {
                    tree.run(
                        "UPDATE losses SET state = 3 WHERE state < 2 AND run = ? AND path = ?",
                        (plan.run, step.path.as_slice()),
                    )?;
                }
                tree.add_snapshot(plan.run, Reason::AfterUndo)
            })?;
        }
        let restored = |step: &Step| {
            let action = match step.wanted.content() {
                Some(_) if step.is_merged => Action::Merge,
                Some(_) => Action::Restore,
                None => step.present.content().map(|_| Action::Remove)?,
            };
            Some(Restored { path: shown(&step.path), action })
        };
        Ok(Undone {
            run: self.run_with_id(plan.run)?.map(|run| run.name).unwrap_or_default(),
            files: plan.steps.iter().filter_map(restored).collect(),
            conflicts: plan.conflicts,
            left: plan.left,
            snapshot_before: before,
        })
    }

    /// The run of the agent that asks, if it is one.
    fn requesting_run(&self, requester: &Requester) -> Result<Option<RunId>> {
        let calls = self.open_calls()?;
        let sole = |runs: Vec<RunId>| {
            runs.first().copied().filter(|first| runs.iter().all(|run| run == first))
        };
        let undoing =
            Vec::from_iter(calls.iter().filter(|call| call.runs_undo).map(|call| call.run));
        let named = match requester {
            Requester::Person => return Ok(None),
            Requester::Terminal if undoing.is_empty() => return Ok(None),
            Requester::Agent(Some(name)) => self.run_named(name)?.map(|run| run.id),
            Requester::Terminal | Requester::Agent(None) => None,
        };
        let at_work = self
            .runs()?
            .into_iter()
            .filter(|run| run.is_at_work(self.state.position))
            .map(|run| run.id)
            .collect();
        let found = sole(undoing)
            .or(named)
            .or_else(|| sole(calls.iter().map(|call| call.run).collect()))
            .or_else(|| sole(at_work));
        let refusal =
            "an agent can undo only its own changes, and it is not known which run this is";
        found.map(Some).ok_or_else(|| Error::Forbidden(refusal.into()))
    }

    /// Makes sure that what is about to be replaced does not depend on Git.
    fn copy_present(&self, path: &bstr::BStr, present: Entry) -> Result<()> {
        match present
            .content()
            .zip(self.bytes(path, present)?.or_else(|| self.on_disk_as(path, present)))
        {
            Some((content, bytes)) => self.keep(content, &bytes, None).map(drop),
            None => Ok(()),
        }
    }
}
