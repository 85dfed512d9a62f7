//! `sakshi snapshots`: the states of the working tree that an undo can go back to.

use std::path::PathBuf;

use sakshi_app::tree::{DeleteSnapshots, ListSnapshots, PrepareSnapshots, SnapshotList};
use sakshi_model::event::tree::name_files;
use sakshi_worktree::{Reason, Snapshot};

use crate::operations::call;
use crate::terminal::{self, DIM, GOOD, ago, cell, paint};

const MOST_SHOWN: usize = 20;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    change: Option<Change>,
    /// Only this run; the start of its name is enough [default: all runs in this working tree]
    run: Option<String>,
    /// List this many of the latest [default: 20, and all with --json]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Read a tree that a hook could not read in its time
    #[arg(long, hide = true, value_name = "FOLDER")]
    prepare: Option<PathBuf>,
    /// Print a line of JSON for each: `id`, `run`, `step`, `at`, `reason`, `passing`
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Change {
    /// Delete all snapshots of this working tree for good
    Delete,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<()> {
    if let Some(root) = args.prepare.clone() {
        return Ok(call(PrepareSnapshots(root)).map(drop)?);
    } else if args.change.is_some() {
        let bytes = call(DeleteSnapshots)?;
        let sentence = "Deleted this working tree's snapshots. The next hook takes a new one.";
        return terminal::print_either(args.json, &serde_json::json!({ "bytes": bytes }), sentence);
    }
    let limit = args.limit.or((!args.json).then_some(MOST_SHOWN));
    let list = call(ListSnapshots { run: args.run.clone(), limit })?;
    if args.json { terminal::print_json(list.snapshots) } else { terminal::print(table(&list)) }
}

fn table(SnapshotList { snapshots, more, skipped }: &SnapshotList) -> Vec<String> {
    if snapshots.is_empty() {
        return vec![
            "No snapshots yet. Hooks take them, and `sakshi doctor` says whether they can here."
                .to_owned(),
        ];
    }
    let row = |Snapshot { id, run, step, at, reason, passing, .. }: &Snapshot| {
        let reason = match reason {
            Reason::Start => "at the start",
            Reason::Prompt => "at a prompt",
            Reason::BeforeCall => "before a call",
            Reason::AfterCall => "after a call",
            Reason::Stop => "at a stop",
            Reason::BeforeUndo => "before an undo",
            Reason::AfterUndo => "after an undo",
        };
        let (run, passed) = (
            cell(&String::from_iter(run.chars().take(13)), 13),
            if *passing { paint(GOOD, "passed") } else { String::new() },
        );
        format!("{id}  {run}  {step:>4}  {:12} {reason:14}  {passed}", ago(*at))
            .trim_end()
            .to_owned()
    };
    let head = paint(
        DIM,
        format!("{:12}  {:13}  step  {:12} {:14}  tests", "snapshot", "run", "when", "taken"),
    );
    let older = (*more > 0).then(|| format!("There are {more} older ones, which --limit shows."));
    let skipped = (!skipped.is_empty()).then(|| {
        format!("Too large to be saved: {}.", name_files(skipped.iter().map(String::as_str), 0))
    });
    let next = "`sakshi undo --to SNAPSHOT` takes the agent's changes back to one.".to_owned();
    let notes = older
        .into_iter()
        .chain(skipped)
        .chain([next])
        .flat_map(|it| terminal::wrap(&it, terminal::width()));
    [head]
        .into_iter()
        .chain(snapshots.iter().map(row))
        .chain([String::new()])
        .chain(notes)
        .collect()
}
