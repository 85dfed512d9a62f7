//! `sakshi receipt`: what was changed, what was checked since, and what remains unshown.

use std::path::Path;
use std::process::ExitCode;

use sakshi_app::receipt::{GetReceipt, JudgedReceipt, RunReceipt};
use serde::Serialize;

use crate::operations::call;
use crate::policy_files::PolicyFlags;
use crate::terminal;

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
struct Json<'a> {
    /// A transcript has none.
    run: Option<&'a str>,
    #[serde(flatten)]
    receipt: &'a JudgedReceipt,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let RunReceipt { run, judged: receipt, .. } = match args.source.as_deref() {
        Some(path) if path == "-" || Path::new(path).is_file() => {
            call(GetReceipt::Transcript(path.into(), &args.policy.load()?.into_policy()))?
        }
        name => call(name.map_or(GetReceipt::Current, GetReceipt::Named))?,
    };
    if args.json {
        let run = run.as_ref().map(|run| &*run.run);
        terminal::print_json([Json { run, receipt: &receipt }])?;
    } else if args.markdown {
        terminal::print(terminal::receipt::markdown(&receipt))?;
    } else {
        let (width, margin) = (terminal::width(), terminal::receipt::MARGIN);
        let name = run.map(|run| terminal::clip(&super::status::title(&run), width - margin));
        let name = terminal::labelled("Run", margin, name);
        terminal::print([name, terminal::receipt::text(&receipt, width)].concat())?;
    }
    Ok(if receipt.shown { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
