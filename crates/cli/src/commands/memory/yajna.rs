//! `sakshi memory yajna`: brings the memories to SSL v0.4.

mod converter;
mod report;

use std::process::ExitCode;

use sakshi_app::ceremony::{ConvertMemories, Converter, UndoCeremony};

use super::Common;
use crate::operations::call;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Only these memories [default: this project's and the global ones]
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    #[command(flatten)]
    converter: converter::Flags,
    /// Show each rewrite and store none; a converter is still run
    #[arg(long)]
    dry_run: bool,
    /// Put converted memories back as they were, unless their text was edited since
    #[arg(long, conflicts_with = "with")]
    undo: bool,
}

pub(super) fn run(args: &Args, common: &Common) -> anyhow::Result<ExitCode> {
    let (realm, ids, dry_run, flags) =
        (&common.realm, &args.ids[..], args.dry_run, &args.converter);
    if args.undo {
        report::print_undone(&call(UndoCeremony { realm, ids, dry_run })?, args, common.json)?;
        return Ok(ExitCode::SUCCESS);
    }
    let ask = &|prompt| flags.ask(prompt);
    let converter = Converter { ask, jobs: flags.jobs.into(), batch: flags.batch.into() };
    let converter = flags.with.is_some().then_some(converter);
    let conversion = call(ConvertMemories { realm, ids, dry_run, converter })?;
    report::print(&conversion, args, common.json)?;
    conversion.failure.map_or(Ok(ExitCode::SUCCESS), |failure| Err(anyhow::anyhow!(failure)))
}
