//! `sakshi memory recall`.

use std::ffi::OsString;

use sakshi_app::memory::Recall;
use sakshi_recall::{Hit, Query, Recalled, Status, Strategy, realm_of};

use super::{Common, embeddings, show};
use crate::input::Input;
use crate::operations::call;
use crate::terminal::{self, ALERT, DIM, clean, clean_lines, paint};

/// How much of a hit is shown in the list.
const SHOWN_COLUMNS: usize = 400;

#[derive(clap::Args)]
#[command(after_help = "In the output, `maxrel` is the relevance of the best hit.")]
pub(super) struct Args {
    /// What to look for; `-` reads standard input
    #[arg(required_unless_present = "query", conflicts_with = "query")]
    words: Vec<OsString>,
    /// What to look for, as a flag
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    query: Option<OsString>,
    /// The most hits to print
    #[arg(long, default_value_t = 10, value_name = "N")]
    limit: usize,
    /// Only memories with this tag
    #[arg(long)]
    tag: Option<String>,
    /// What is compared
    #[arg(long, value_enum, default_value_t = StrategyArg::Fused)]
    strategy: StrategyArg,
    /// How many of the best are ranked again, by flags, granularity and age
    #[arg(long, default_value_t = 60, value_name = "N")]
    pool: usize,
    /// Print only the hits' texts, whole
    #[arg(long, alias = "text_only")]
    text_only: bool,
    #[command(flatten)]
    embeddings: embeddings::Args,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum StrategyArg {
    /// A memory's words, its neighbours', and with --embeddings its meaning
    Fused,
    /// Its own words alone
    Keyword,
    /// Its meaning alone; needs --embeddings
    Field,
}

pub(super) fn run(args: &Args, common: &Common) -> anyhow::Result<()> {
    let text = args.text()?;
    let meaning = args.embeddings.meaning(&text, common)?;
    let mut query = Query::new(&text, jiff::Timestamp::now());
    (query.limit, query.pool, query.tag) = (args.limit, args.pool, args.tag.as_deref());
    query.meaning = meaning.as_ref();
    query.strategy = match args.strategy {
        StrategyArg::Fused => Strategy::Fused,
        StrategyArg::Keyword => Strategy::Keyword,
        StrategyArg::Field => Strategy::Field,
    };
    if query.strategy == Strategy::Field && !args.embeddings.are_wanted() {
        terminal::note("without --embeddings, the strategy `field` compares words");
    }
    let found = call(Recall(&common.realm, query))?;
    if common.json {
        terminal::print_json([found.report(common.project())])
    } else if args.text_only {
        terminal::print(found.hits.iter().flat_map(|hit| clean_lines(&hit.memory.text)))
    } else {
        terminal::print(describe(&found, common))
    }
}

impl Args {
    fn text(&self) -> anyhow::Result<String> {
        if self.words == ["-"] {
            let (_, bytes) = Input::open(None)?.bytes_up_to(super::LARGEST_INPUT)?;
            return Ok(sakshi_text::decode(&bytes).text.into_owned());
        }
        let words = self.words.iter().chain(&self.query).map(|word| word.to_string_lossy());
        Ok(words.collect::<Vec<_>>().join(" "))
    }
}

fn describe(found: &Recalled, common: &Common) -> Vec<String> {
    let realm = clean(realm_of(common.project()));
    let realm = if common.is_chosen() { format!(" in realm '{realm}'") } else { String::new() };
    let count = terminal::counted(found.hits.len() as u64, "result");
    let mut lines = match found.status() {
        Status::Empty => return vec![format!("Found {count}{realm}: nothing fits.")],
        Status::Weak => vec![paint(ALERT, "[weak: no memory matches much of the query]")],
        Status::Ok => Vec::new(),
    };
    lines.push(format!("Found {count}{realm} (maxrel {}):", percent(found.max_relevance())));
    lines.extend(found.hits.iter().map(|Hit { memory, relevance, .. }| {
        let (id, kind, day) = (clean(&memory.id), clean(&memory.kind), show::day(memory.at));
        let facts = paint(DIM, format!("[{kind}] (on: {day})"));
        let text = terminal::clip(&show::in_context(memory), SHOWN_COLUMNS);
        format!("#{id} [{}] {facts} {text}", percent(*relevance))
    }));
    lines
}

/// Rounded down, so that a weak hit never shows as 45%.
fn percent(share: f64) -> String {
    format!("{:.0}%", (share * 100.0).floor())
}
