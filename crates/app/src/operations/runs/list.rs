//! Listing, exporting and deleting runs.

use sakshi_model::event::Event;
use sakshi_model::{Action, FindingKind, RunOutcome};
use sakshi_store::{RunSummary, Selection, Store, StoredEvent};
use sakshi_team::SyncScope;
use serde::Serialize;

use super::session;
use crate::operations::tree;
use crate::{Access, Context, Effect, Error, Operation, Result};

const MOST_TREES: usize = 8;
const MOST_FINDINGS: usize = 1000;
/// A shorter start of a name could be a slip.
const SHORTEST_START: usize = 4;

/// Lists this machine's runs and the team's, the latest first.
pub struct ListRuns {
    /// Only this session; the start of its name is enough.
    pub run: Option<String>,
    pub here: bool,
    pub limit: usize,
    /// Whether to work out each run's outcome and findings.
    pub with_details: bool,
}

#[derive(Serialize)]
pub struct ListedRun {
    #[serde(flatten)]
    pub run: RunSummary,
    #[serde(flatten)]
    details: Option<Details>,
}

#[derive(Serialize)]
struct Details {
    /// Not known of a teammate's run. A subagent's work is on its parent's receipt.
    outcome: Option<RunOutcome>,
    findings: Vec<StoredFinding>,
}

#[derive(Serialize)]
struct StoredFinding {
    id: u64,
    step: u64,
    kind: FindingKind,
    detail: String,
    action: Action,
}

impl Operation for ListRuns {
    const NAME: &'static str = "list_runs";
    const ACCESS: Access = Access::Anyone;
    const EFFECT: Effect = Effect::Reads;
    type Output = Vec<ListedRun>;

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        let Some(store) = cx.synced_store(SyncScope::View)? else {
            self.run.map(|name| session(None, &name)).transpose()?;
            return Ok(Vec::new());
        };
        let runs = match &self.run {
            Some(name) => session(Some(&store), name).or_else(|error| {
                let mut runs = store.team_runs(None)?;
                runs.retain(|run| run.run.starts_with(name));
                if runs.is_empty() { Err(error) } else { Ok(runs) }
            })?,
            None => {
                let project = self.here.then_some(&cx.project);
                let mut runs =
                    [store.runs(project, self.limit)?, store.team_runs(project)?].concat();
                runs.sort_by_key(|run| std::cmp::Reverse(run.updated));
                runs.truncate(self.limit);
                runs
            }
        };
        // A project's latest run answers for its tree as that is now, and older ones for how they ended.
        let mut projects = std::collections::HashSet::new();
        let listed = |run: RunSummary| {
            let is_latest = run.agent.is_none()
                && projects.len() < MOST_TREES
                && projects.insert(run.project.clone());
            let details = self
                .with_details
                .then(|| details(&store, &run, is_latest.then_some(cx)))
                .transpose()?;
            Ok(ListedRun { run, details })
        };
        runs.into_iter().map(listed).collect()
    }
}

/// With a context, the working tree is looked at.
fn details(store: &Store, run: &RunSummary, cx: Option<&Context<'_>>) -> Result<Details> {
    let is_own = run.member.is_none() && run.agent.is_none();
    let receipt = is_own
        .then(|| {
            cx.map_or_else(|| Ok(store.receipt(run)?), |cx| tree::current_receipt(cx, store, run))
        })
        .transpose()?;
    let outcome = receipt.map(|receipt| receipt.outcome(run.steps));
    Ok(Details { outcome, findings: findings(store, run)? })
}

/// One for each step and kind, as a review counts them.
fn findings(store: &Store, run: &RunSummary) -> Result<Vec<StoredFinding>> {
    let mut all: Vec<StoredFinding> = Vec::new();
    let records = store.records(run, Selection::Findings, MOST_FINDINGS)?;
    for StoredEvent { id, step, verdict, .. } in records {
        for finding in verdict.reasons.into_iter().flat_map(|reasons| reasons.findings) {
            let (kind, detail, action) = (finding.kind, finding.detail, verdict.action);
            if !all.iter().any(|earlier| (earlier.step, earlier.kind) == (step, kind)) {
                all.push(StoredFinding { id, step, kind, detail, action });
            }
        }
    }
    Ok(all)
}

/// Gives a session's stored events in their order, as a review reads them.
pub struct ExportEvents {
    /// The session; the start of its name is enough.
    pub run: String,
}

impl Operation for ExportEvents {
    const NAME: &'static str = "export_events";
    const ACCESS: Access = Access::Anyone;
    const EFFECT: Effect = Effect::Reads;
    type Output = Vec<Event>;

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        let (store, mut records) = (cx.existing_store()?, Vec::new());
        let runs = session(store.as_ref(), &self.run)?;
        for (run, store) in runs.iter().zip(store.iter().cycle()) {
            for mut record in store.records(run, Selection::Events, usize::MAX)? {
                let event = &mut record.event;
                (event.run, event.agent) = (Some(run.run.clone()), run.agent.clone());
                event.project = Some(run.project.clone());
                records.push(record);
            }
        }
        records.sort_by_key(|record| record.id);
        Ok(records.into_iter().map(|record| record.event).collect())
    }
}

/// Deletes a session for good, with its subagents, events and questions.
pub struct DeleteRun {
    /// The session; four characters of its name are enough.
    pub run: String,
}

#[derive(Serialize)]
pub struct DeletedRun {
    /// The session's whole name.
    pub deleted: String,
    pub events: u64,
}

impl Operation for DeleteRun {
    const NAME: &'static str = "delete_run";
    const ACCESS: Access = Access::Person("delete a run");
    const EFFECT: Effect = Effect::Replaces;
    type Output = DeletedRun;

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        let (store, name) = (cx.existing_store()?, self.run);
        let run = session(store.as_ref(), &name)?.swap_remove(0);
        let deleted = run.run.clone();
        if deleted != name && name.len() < SHORTEST_START {
            return Err(Error::Invalid(format!(
                "`{name}` starts {deleted}; to delete that, give {SHORTEST_START} characters of its name"
            )));
        }
        store.iter().try_for_each(|store| tree::forget(cx, store, &run))?;
        let events = store.map(|mut it| it.delete_session(&deleted, &cx.environment.own_policy()));
        Ok(DeletedRun { events: events.transpose()?.unwrap_or(0), deleted })
    }
}
