//! `sakshi audit`: weakened checks and unfinished work in any diff.

use std::process::ExitCode;

use sakshi_app::audit::{Audit, Audited};

use crate::operations::call;
use crate::terminal::{self, audit};

/// As for a mistake in the arguments. 1 means that there are findings.
const ERROR: u8 = 2;

#[derive(clap::Args)]
#[command(
    after_help = "Exit code: 0 if every finding is accepted or there is none; 1 if one stands; 2 on an error."
)]
pub(crate) struct Args {
    /// Two commits, compared from their merge base as in a pull request. BASE alone ends at the
    /// working tree, with its untracked files
    #[arg(value_name = "BASE[..HEAD]", default_value = "HEAD")]
    range: String,
    /// End at what is staged, and not at the working tree
    #[arg(long, alias = "cached")]
    staged: bool,
    /// Accept the findings in a file, or with PATH:LINE those on one line; may be repeated
    #[arg(long, value_name = "PATH: REASON")]
    accept: Vec<String>,
    /// Who is to read the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Print one JSON object: `findings`, `accepted`, `unread`, `warnings`, `base`, `files`
    #[arg(long, conflicts_with = "format")]
    json: bool,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    /// A person at a terminal
    #[default]
    Text,
    /// A pull request, or a job's summary
    Markdown,
    /// Code scanning, as SARIF 2.1.0
    Sarif,
    /// GitHub Actions, as annotations
    Github,
    /// A script; the same as --json
    Json,
}

pub(crate) fn run(args: &Args) -> ExitCode {
    audit(args).unwrap_or_else(|error| {
        terminal::error(&format!("{error:#}"));
        ERROR.into()
    })
}

fn audit(args: &Args) -> anyhow::Result<ExitCode> {
    let audited = call(Audit { range: &args.range, is_staged: args.staged, accept: &args.accept })?;
    match print(&audited, if args.json { Format::Json } else { args.format }) {
        // A reader that stops early, as `head` does, must not turn findings into a pass.
        Err(error) if !crate::is_closed_pipe(&error) => Err(error),
        _ if audited.findings.is_empty() => Ok(ExitCode::SUCCESS),
        _ => Ok(ExitCode::FAILURE),
    }
}

fn print(audited: &Audited, format: Format) -> anyhow::Result<()> {
    match format {
        Format::Text => {
            audited.warnings.iter().for_each(|it| terminal::warning(&terminal::clean(it)));
            terminal::print(audit::text(audited, terminal::width()))
        }
        Format::Markdown => terminal::print(audit::markdown(audited)),
        Format::Sarif => terminal::print_json([audit::sarif(audited)]),
        Format::Github => terminal::print(audit::annotations(audited)),
        Format::Json => terminal::print_json([audited]),
    }
}
