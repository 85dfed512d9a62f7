//! `sakshi inbox`: the questions of all projects, or one in full.

mod drawing;
pub(super) mod words;

use std::process::ExitCode;

use sakshi_store::StoreError;
use sakshi_store::asks::Shelf;
use sakshi_team::Reach;

use crate::{policy_files, teamwork, terminal};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Show this question in full, with the debate behind it; the start of its id is enough
    #[arg(conflicts_with_all = ["digest", "all"])]
    id: Option<String>,
    /// Only the questions that were held back so as not to interrupt you, in brief
    #[arg(long, conflicts_with = "all")]
    digest: bool,
    /// Also those that were answered, withdrawn or left to their asker
    #[arg(long)]
    all: bool,
    /// Print a line of JSON for each question
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let store = teamwork::open_existing(Reach::Asks)?;
    let shelf = match (args.digest, args.all) {
        (true, _) => Shelf::Deferred,
        (_, true) => Shelf::All,
        _ => Shelf::Waiting,
    };
    // The policy only sets the order, so a broken one must not hide the questions.
    let (layers, _) = policy_files::here();
    let asks = match (&args.id, store) {
        (Some(id), Some(store)) => vec![store.ask(id)?],
        (Some(id), None) => return Err(StoreError::NoAsk(id.clone()).into()),
        (None, Some(store)) => store.inbox(shelf, layers.policy())?,
        (None, None) => Vec::new(),
    };
    let width = terminal::width();
    match &asks[..] {
        _ if args.json => terminal::print_json(&asks)?,
        [ask] if args.id.is_some() => terminal::print(&drawing::page(ask, width))?,
        _ if args.digest => terminal::print(&drawing::digest(&asks, width))?,
        _ => terminal::print(&drawing::list(&asks, width))?,
    }
    Ok(ExitCode::SUCCESS)
}
