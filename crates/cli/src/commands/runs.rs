//! `sakshi runs`: the runs in the store.

use std::path::Path;
use std::process::ExitCode;

use sakshi_store::{Record, RunSummary, Selection, Store};
use sakshi_supervisor::{Action, FindingKind, RunOutcome};
use sakshi_team::Reach;
use serde::Serialize;

use crate::terminal::{self, BAD, DIM, ago, cell, clip, paint};
use crate::{places, policy_files, storage, teamwork};

const MOST_SHOWN: usize = 20;
const MOST_FINDINGS: usize = 1000;

/// A shorter start of a name could be a slip.
const SHORTEST_START: usize = 4;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    change: Option<Change>,
    /// Only this run and its subagents; the start of its name is enough
    run: Option<String>,
    /// Only the runs of this folder's project
    #[arg(long, conflicts_with = "run")]
    here: bool,
    /// List this many of the latest [default: 20, and all with --json]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Print the run's stored events as event lines, which `sakshi review -` reads
    #[arg(long, requires = "run")]
    events: bool,
    /// Print a line of JSON for each run
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Change {
    /// Delete a run for good, with its subagents, events and questions
    Delete {
        /// The run; four characters of its name are enough
        run: String,
    },
}

#[derive(Serialize)]
struct Listed<'a> {
    #[serde(flatten)]
    run: &'a RunSummary,
    /// Not known of a teammate's run. A subagent's work is on its parent's receipt.
    outcome: Option<RunOutcome>,
    findings: Vec<Noted>,
}

#[derive(Serialize)]
struct Noted {
    id: u64,
    step: u64,
    kind: FindingKind,
    detail: String,
    action: Action,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    if let Some(Change::Delete { run }) = &args.change {
        return delete(run, args.json).map(|()| ExitCode::SUCCESS);
    }
    let store =
        if args.events { storage::open_existing() } else { teamwork::open_existing(Reach::View) }?;
    let limit = args.limit.unwrap_or(if args.json { usize::MAX } else { MOST_SHOWN });
    let runs = match (&args.run, &store) {
        (Some(name), _) => storage::session(store.as_ref(), name).or_else(|error| {
            let mut runs =
                store.as_ref().map(|it| it.team_runs(None)).transpose()?.unwrap_or_default();
            runs.retain(|run| !args.events && run.run.starts_with(name));
            if runs.is_empty() { Err(error) } else { Ok(runs) }
        })?,
        (None, Some(store)) => {
            let project = args.here.then(places::project);
            let mut runs =
                [store.runs(project.as_ref(), limit)?, store.team_runs(project.as_ref())?].concat();
            runs.sort_by_key(|run| std::cmp::Reverse(run.updated));
            runs.truncate(limit);
            runs
        }
        (None, None) => Vec::new(),
    };
    match store {
        Some(store) if args.events => print_events(&store, &runs)?,
        Some(store) if args.json => {
            let listed = runs.iter().map(|run| {
                Ok(Listed { run, outcome: outcome(&store, run)?, findings: findings(&store, run)? })
            });
            terminal::print_json(listed.collect::<anyhow::Result<Vec<_>>>()?)?;
        }
        None if args.json => {}
        _ => terminal::print(&table(&runs))?,
    }
    Ok(ExitCode::SUCCESS)
}

fn outcome(store: &Store, run: &RunSummary) -> anyhow::Result<Option<RunOutcome>> {
    let is_own = run.member.is_none() && run.agent.is_none();
    Ok(is_own.then(|| store.receipt(run)).transpose()?.map(|it| it.outcome(run.steps)))
}

fn delete(name: &str, json: bool) -> anyhow::Result<()> {
    places::require_person("delete a run")?;
    let store = storage::open_existing()?;
    let runs = storage::session(store.as_ref(), name)?;
    let (Some(mut store), Some(RunSummary { run, .. })) = (store, runs.first()) else {
        return Ok(());
    };
    anyhow::ensure!(
        run == name || name.len() >= SHORTEST_START,
        "`{name}` starts {run}; to delete that, give {SHORTEST_START} characters of its name"
    );
    let events = store.delete_session(run, &policy_files::own())?;
    if json {
        return Ok(terminal::print_json([serde_json::json!({"deleted": run, "events": events})])?);
    }
    let events = terminal::counted(events, "event");
    Ok(terminal::print(&[terminal::clean(&format!(
        "Deleted the run {run} and its {events}. What it taught is among the memories, and stays."
    ))])?)
}

fn print_events(store: &Store, runs: &[RunSummary]) -> anyhow::Result<()> {
    let mut records = Vec::new();
    for run in runs {
        for mut record in store.records(run, Selection::Events, usize::MAX)? {
            let event = &mut record.event;
            (event.run, event.agent, event.project) =
                (Some(run.run.clone()), run.agent.clone(), Some(run.project.clone()));
            records.push(record);
        }
    }
    records.sort_by_key(|record| record.id);
    Ok(terminal::print_json(records.iter().map(|record| &record.event))?)
}

/// One for each step and kind, as a review counts them.
fn findings(store: &Store, run: &RunSummary) -> anyhow::Result<Vec<Noted>> {
    let mut noted: Vec<Noted> = Vec::new();
    for Record { id, step, verdict, .. } in
        store.records(run, Selection::Findings, MOST_FINDINGS)?
    {
        for finding in verdict.reasons.into_iter().flat_map(|reasons| reasons.findings) {
            if !noted.iter().any(|earlier| (earlier.step, earlier.kind) == (step, finding.kind)) {
                noted.push(Noted {
                    id,
                    step,
                    kind: finding.kind,
                    detail: finding.detail,
                    action: verdict.action,
                });
            }
        }
    }
    Ok(noted)
}

fn table(runs: &[RunSummary]) -> Vec<String> {
    if runs.is_empty() {
        return vec!["No runs yet. `sakshi install` puts sakshi into your agents.".to_owned()];
    }
    // Codex's names begin with the time, so eight characters may not tell two apart.
    let distinct = |length: &usize| {
        let start = |run: &RunSummary| run.run.chars().take(*length).collect::<String>();
        runs.iter().all(|a| runs.iter().all(|b| a.run == b.run || start(a) != start(b)))
    };
    let length = [8, 13, 24].into_iter().find(distinct).unwrap_or(40);
    let head = format!(
        "{:length$}  {:7} {:12} {:16} steps  failed  said  request",
        "run", "host", "active", "project"
    );
    let room = terminal::width().saturating_sub(head.len() - "request".len()).max(20);
    let row = |run: &RunSummary| {
        let name = cell(&run.run.chars().take(length).collect::<String>(), length);
        let project = Path::new(&run.project)
            .file_name()
            .map_or_else(|| run.project.as_str().into(), |name| name.to_string_lossy());
        let stuck = if run.stuck { "stuck: " } else { "" };
        let request = format!(
            "{}{}{}",
            run.member.as_ref().map(|name| format!("({name}) ")).unwrap_or_default(),
            if run.agent.is_some() { "(subagent) " } else { "" },
            run.goal.as_deref().unwrap_or_default()
        );
        let request = clip(&request, room - stuck.len());
        let RunSummary { steps, failures, messages, .. } = run;
        let (host, active) = (cell(run.host.as_deref().unwrap_or("-"), 7), ago(run.updated));
        format!(
            "{name}  {host} {active:12} {} {steps:>5}  {failures:>6}  {messages:>4}  {}{request}",
            cell(&project, 16),
            paint(BAD, stuck)
        )
    };
    std::iter::once(paint(DIM, head)).chain(runs.iter().map(row)).collect()
}
