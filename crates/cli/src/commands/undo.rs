//! `sakshi undo`: brings back lost work, or takes an agent's changes back to a snapshot.

use std::path::PathBuf;
use std::process::ExitCode;

use sakshi_app::tree::UndoChanges;
use sakshi_worktree::{Action, Obstacle, Restored, Undone};

use crate::operations::call;
use crate::terminal::{self, BAD, clean, paint};

#[derive(clap::Args)]
#[command(
    after_help = "Without --to, it puts back what the latest finding of lost work names. Changes that others have made since are kept. An agent can undo only what its own run did.

Exit code: 1 if it stopped at a conflict and changed nothing, if a file could not be put back, or on an error."
)]
pub(crate) struct Args {
    /// Take the agent's changes back to this snapshot; four characters of its id are enough
    #[arg(long, value_name = "ID")]
    to: Option<String>,
    /// Only these files and folders
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Undo this run's changes, where several runs have worked in the tree
    #[arg(long)]
    run: Option<String>,
    /// Say what would change, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Print one JSON object: `run`, `files`, `conflicts`, `left`, `snapshot_before`
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let (to, run, paths) = (args.to.clone(), args.run.clone(), args.paths.clone());
    let undone = call(UndoChanges { to, run, paths, dry_run: args.dry_run, is_from_shell: true })?;
    if args.json {
        terminal::print_json([&undone])?
    } else {
        terminal::print(account(&undone, args))?
    }
    let is_whole = undone.conflicts.is_empty() && undone.left.is_empty();
    Ok(if is_whole { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn account(
    Undone { run, files, conflicts, left, snapshot_before, .. }: &Undone,
    args: &Args,
) -> Vec<String> {
    let obstacle = |Obstacle { path, why }: &Obstacle| {
        format!("{} {}: {why}.", paint(BAD, "Cannot undo"), clean(path))
    };
    if !conflicts.is_empty() {
        let next = if files.is_empty() { "" } else { " Name other files to undo only those." };
        let next = format!(
            "Nothing was changed. `sakshi diff {}` shows the agent's part.{next}",
            clean(run)
        );
        return conflicts.iter().map(obstacle).chain([next]).collect();
    }
    let file = |Restored { path, action }: &Restored| {
        let (done, planned, rest) = match action {
            Action::Restore => ("Restored", "restore", ""),
            Action::Merge => ("Restored", "restore", ", keeping the changes made to it since"),
            Action::Remove => ("Removed", "remove", ""),
        };
        let verb = if args.dry_run { format!("Would {planned}") } else { done.to_owned() };
        format!("{verb} {}{rest}", clean(path))
    };
    let last = match (snapshot_before, &args.to) {
        (Some(id), _) => Some(format!(
            "Those were changes of the run {}. `sakshi undo --to {id}` takes this back.",
            clean(run)
        )),
        _ if !files.is_empty() || !left.is_empty() => None,
        (None, Some(_)) => Some(
            "Nothing to undo: no change of the agent's is left since that snapshot.".to_owned(),
        ),
        (None, None) => Some("Nothing to undo: the lost work is back already.".to_owned()),
    };
    files.iter().map(file).chain(left.iter().map(obstacle)).chain(last).collect()
}
