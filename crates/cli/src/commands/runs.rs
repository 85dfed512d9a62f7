//! `sakshi runs`: the runs in the store.

use std::path::Path;

use sakshi_app::runs::{DeleteRun, ExportEvents, ListRuns};
use sakshi_store::RunSummary;

use crate::operations::call;
use crate::terminal::{self, BAD, DIM, ago, cell, clip, paint};

const MOST_SHOWN: usize = 20;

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

pub(crate) fn run(args: &Args) -> anyhow::Result<()> {
    if let Some(Change::Delete { run }) = &args.change {
        let deleted = call(DeleteRun { run: run.clone() })?;
        let (run, events) = (&deleted.deleted, terminal::counted(deleted.events, "event"));
        let sentence = format!(
            "Deleted the run {run} and its {events}. What it taught is among the memories, and stays."
        );
        terminal::print_either(args.json, &deleted, &sentence)
    } else if let Some(run) = args.run.clone().filter(|_| args.events) {
        terminal::print_json(call(ExportEvents { run })?)
    } else {
        let limit = args.limit.unwrap_or(if args.json { usize::MAX } else { MOST_SHOWN });
        let Args { here, json, .. } = *args;
        let runs = call(ListRuns { run: args.run.clone(), here, limit, with_details: json })?;
        match args.json {
            true => terminal::print_json(runs),
            false => terminal::print(table(&Vec::from_iter(runs.into_iter().map(|it| it.run)))),
        }
    }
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
