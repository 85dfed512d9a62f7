//! `sakshi triage`: a batch of work in, an outcome for each piece out.

mod reading;
mod table;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::bail;
use sakshi_budget::{Record, Scope, Status, Visit};
use serde::Serialize;

use crate::input;
use crate::json::Document;
use crate::terminal;

const LARGEST_BATCH: u64 = 16 << 20;
/// Each outcome repeats its scope and words of the policy, so a small batch can have large ones.
const LARGEST_OUTCOMES: usize = 256 << 20;

const FORMAT: &str = r#"The batch is one JSON object:

  {"policy": {"budget": {"daily_interrupts": 2}},
   "items": [{"id": "schema", "payload": "Drop the column?", "stakes": 0.6, "model_confidence": 0.2},
             {"id": "typo", "payload": "Fix a typo"}]}

"stakes" (by default 0) and "model_confidence" (by default 1) are from 0 to 1. In place of
"items" there may be "streams", each with an "id" and its own "items" or "streams".
Optional: "policy", "rounds_remaining", "scope", "spent", "exclusions", "oob", "partition"
and "quiet". Nothing is stored and nobody is notified."#;

#[derive(clap::Args)]
#[command(after_help = FORMAT)]
pub(crate) struct Args {
    /// The batch as JSON; standard input if absent or `-`
    file: Option<PathBuf>,
    /// Print the outcomes and the counters as one line of JSON
    #[arg(long)]
    json: bool,
    /// Add to each outcome its whole record: the question, the pack, the decision at which it left
    #[arg(long, requires = "json")]
    full: bool,
}

/// One evaluation.
#[derive(Serialize)]
struct Row {
    kind: Kind,
    scope: Scope,
    depth: usize,
    #[serde(flatten)]
    record: Record,
    /// How many items and streams directly inside a stream got no outcome.
    #[serde(skip)]
    passed_over: usize,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Item,
    Stream,
}

/// A row with only the keys that scripts may compare whole.
struct Brief<'a>(&'a Row);

#[derive(Serialize)]
struct Report<T> {
    outcomes: Vec<T>,
    spent: BTreeMap<String, u64>,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<()> {
    let (name, text) = input::read(args.file.as_deref(), LARGEST_BATCH)?;
    if text.trim().is_empty() {
        bail!("{name} is empty; `sakshi triage --help` shows what a batch looks like");
    }
    let batch = reading::batch(&Document { name: &name, first_line: 1, text: &text })?;

    let (mut rows, mut size) = (Vec::new(), 0);
    let (store, _) = batch.run(|visit| {
        if size <= LARGEST_OUTCOMES {
            let row = Row::new(&visit);
            size += row.size();
            rows.push(row);
        }
    });
    if size > LARGEST_OUTCOMES {
        let most = LARGEST_OUTCOMES >> 20;
        bail!("{name}: its outcomes take more than {most} MiB; split the batch");
    }
    let spent = store.counters();
    if args.full {
        terminal::print_json([Report { outcomes: rows, spent }])
    } else if args.json {
        terminal::print_json([Report { outcomes: rows.iter().map(Brief).collect(), spent }])
    } else {
        terminal::print(table::draw(&rows, &spent, &batch, terminal::width()))
    }
}

impl Row {
    fn new(visit: &Visit) -> Self {
        let closed = visit.stream.filter(|_| visit.outcome.status() != Status::ModelHandled);
        Self {
            kind: if visit.stream.is_some() { Kind::Stream } else { Kind::Item },
            scope: visit.scope.clone(),
            depth: visit.depth,
            record: visit.outcome.record(),
            passed_over: closed.map_or(0, |stream| stream.items().len() + stream.streams().len()),
        }
    }

    /// About how much memory it takes.
    fn size(&self) -> usize {
        let Record { id, effort, model, question, options, pack, pack_version, .. } = &self.record;
        let optional = [effort, model, question].into_iter().flatten();
        let texts =
            [id, pack, pack_version].into_iter().chain(optional).chain(options.iter().flatten());
        size_of::<Self>() + self.scope.as_str().len() + texts.map(String::len).sum::<usize>()
    }
}

impl Serialize for Brief<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeMap;

        let Row { kind, scope, record, .. } = self.0;
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("id", &record.id)?;
        map.serialize_entry("kind", kind)?;
        map.serialize_entry("scope", scope)?;
        map.serialize_entry("status", &record.status)?;
        macro_rules! if_present {
            ($($key:ident),*) => {$(
                if let Some(value) = &record.$key {
                    map.serialize_entry(stringify!($key), value)?;
                }
            )*};
        }
        if_present!(effort, model, ask_confidence, required_confidence, reason);
        if record.status == Status::Escalated {
            if_present!(options, recommended);
        }
        map.end()
    }
}
