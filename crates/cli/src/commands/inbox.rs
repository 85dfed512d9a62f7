//! `sakshi inbox`: the questions of all projects, or one in full.

mod drawing;
pub(super) mod words;

use sakshi_app::asks::ListAsks;
use sakshi_store::asks::AskFilter;

use crate::operations::call;
use crate::terminal;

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

pub(crate) fn run(args: &Args) -> anyhow::Result<()> {
    let filter = match (args.digest, args.all) {
        (true, _) => AskFilter::Deferred,
        (_, true) => AskFilter::All,
        _ => AskFilter::Waiting,
    };
    let asks = call(args.id.as_deref().map_or(ListAsks::Matching(filter), ListAsks::One))?;
    let width = terminal::width();
    match &asks[..] {
        _ if args.json => terminal::print_json(&asks),
        [ask] if args.id.is_some() => terminal::print(drawing::page(ask, width)),
        _ if args.digest => terminal::print(drawing::digest(&asks, width)),
        _ => terminal::print(drawing::list(&asks, width)),
    }
}
