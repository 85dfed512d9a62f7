//! `sakshi receipt`: what was changed, what was checked since, and what remains unshown.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use sakshi_store::RunSummary;
use sakshi_supervisor::{Receipt, RunOutcome};
use serde::Serialize;

use super::review;
use crate::policy_files::PolicyFlags;
use crate::{places, receipts, storage, terminal};

#[derive(clap::Args)]
#[command(
    after_help = "Exit code: 0 if the outcome is verified or unchanged; 1 if it is weakened, failing or unproven, if the run has no steps, or on an error."
)]
pub(crate) struct Args {
    /// A stored run (the start of its name is enough), a transcript, or `-` for standard input
    /// [default: this project's latest run]
    source: Option<String>,
    /// Print Markdown, for a pull request
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
    /// Print JSON: `run`, `outcome`, `shown`, `changed`, `checks`, `unshown`
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    policy: PolicyFlags,
}

#[derive(Serialize)]
struct Judged<'a> {
    /// A transcript has none.
    run: Option<&'a str>,
    outcome: RunOutcome,
    shown: bool,
    #[serde(flatten)]
    receipt: &'a Receipt,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let (run, mut receipt, steps) = match args.source.as_ref().map(PathBuf::from) {
        Some(path) if path.is_file() || path.as_os_str() == "-" => {
            let (receipt, steps) = review::receipt(path, &args.policy.load()?.into_policy())?;
            (None, receipt, steps)
        }
        _ => {
            let (run, receipt) = stored(args.source.as_deref())?;
            let steps = run.steps;
            (Some(run), receipt, steps)
        }
    };
    let outcome = receipt.outcome(steps);
    let shown = outcome.is_shown();
    if steps == 0 && receipt.unshown.is_empty() {
        receipt.unshown.push("The run has no steps, so nothing was checked.".to_owned());
    }
    if args.json {
        let run = run.as_ref().map(|run| &*run.run);
        terminal::print_json([Judged { run, outcome, shown, receipt: &receipt }])?;
    } else if args.markdown {
        terminal::print(&receipts::markdown(&receipt))?;
    } else {
        let (width, margin) = (terminal::width(), receipts::MARGIN);
        let name = run.map(|run| terminal::clip(&super::status::title(&run), width - margin));
        terminal::print(
            &[terminal::labelled("Run", margin, name), receipts::text(&receipt, width)].concat(),
        )?;
    }
    Ok(if shown { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn stored(name: Option<&str>) -> anyhow::Result<(RunSummary, Receipt)> {
    const NONE: &str = "there is no run in this project; name a run or a transcript";
    let store = storage::open_existing()?;
    let latest =
        || store.as_ref().context(NONE)?.runs(Some(&places::project()), 1)?.pop().context(NONE);
    let name = name.map_or_else(|| latest().map(|run| run.run), |name| Ok(name.to_owned()))?;
    let runs = storage::session(store.as_ref(), &name)?;
    let (store, run) = store.as_ref().zip(runs.first()).context(NONE)?;
    Ok((run.clone(), store.receipt(run)?))
}
