//! A whole run as one document: policy, state and work.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::{MemoryStore, Recorder, Resolutions};
use crate::item::{certain, is_blank};
use crate::{
    Invalid, Item, Kernel, Occasion, Policy, Scope, Settings, Store, Stream, Tier, Unit, Visit,
};

/// Every scope above an item has a counter under its whole name.
const LONGEST_SCOPE: usize = 4 << 10;
/// A policy's lists are searched for each item.
const LONGEST_LIST: usize = 256;

/// A batch as it is written down. [`Batch::new`] checks it.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a batch")]
pub struct BatchDocument {
    policy: Settings,
    rounds_remaining: Option<u32>,
    scope: Scope,
    quiet: bool,
    partition: bool,
    spent: BTreeMap<String, u64>,
    exclusions: Exclusions,
    oob: Resolutions,
    items: Option<Vec<Item>>,
    streams: Option<Vec<StreamDocument>>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an object")]
struct Exclusions {
    permanent: Vec<String>,
    transient: Vec<String>,
    retracted: Vec<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a stream")]
struct StreamDocument {
    id: String,
    source: Option<String>,
    #[serde(default)]
    stakes: Unit,
    #[serde(default = "certain")]
    model_confidence: Unit,
    #[serde(default)]
    changes: Vec<String>,
    #[serde(default)]
    meta: Map<String, Value>,
    question: Option<String>,
    options: Option<Vec<String>>,
    recommended: Option<usize>,
    #[serde(default)]
    always_ask: bool,
    #[serde(default)]
    items: Vec<Item>,
    #[serde(default)]
    streams: Vec<StreamDocument>,
}

/// Work, with the policy and the state to judge it by.
#[derive(Debug)]
#[non_exhaustive]
pub struct Batch {
    /// The pack and the router.
    pub policy: Policy,
    /// The scope, the rounds and the rest.
    pub occasion: Occasion,
    /// The state before the first item.
    pub store: MemoryStore,
    /// What was settled outside.
    pub resolutions: Resolutions,
    /// The items or streams.
    pub work: Stream,
}

impl Batch {
    /// How deep the streams of a document may be nested. Parsers recurse; a [`Stream`] that is built
    /// in code has no limit.
    pub const DEEPEST: usize = 50;

    /// Checks the whole document, so that a fault anywhere leaves everything uncharged.
    pub fn new(document: BatchDocument) -> Result<Self, Invalid> {
        let BatchDocument { rounds_remaining, scope, quiet, partition, exclusions, .. } = document;
        check_lists(&document.policy).map_err(|invalid| invalid.under("policy"))?;
        let policy = Policy::new(document.policy).map_err(|invalid| invalid.under("policy"))?;
        if is_blank(scope.as_str()) {
            return Err(Invalid::new("scope", "it is blank; the default is \"root\""));
        }
        if scope.chain().count() > Self::DEEPEST {
            return Err(Invalid::new("scope", format!("it has more than {} parts", Self::DEEPEST)));
        }
        let room = room_after(scope.as_str(), LONGEST_SCOPE, "scope")?;
        let (items, streams) = match (document.items, document.streams) {
            (Some(items), None) => (items, Vec::new()),
            (None, Some(streams)) => (Vec::new(), streams),
            (None, None) => return Err(Invalid::new("items", "give either `items` or `streams`")),
            _ => return Err(Invalid::new("streams", "give `items` or `streams`, not both")),
        };
        let work = assemble(Stream::head("batch"), items, streams, 0, room)?;

        let mut store = MemoryStore::with_spent(document.spent);
        let Ok(()) = exclusions.apply(&mut store);
        let occasion = Occasion { scope, rounds_remaining, quiet, partition };
        Ok(Self { policy, occasion, store, resolutions: document.oob, work })
    }

    /// Supervises the work, as [`Kernel::supervise`] does. Returns the state afterwards, and the
    /// asks in the order of their delivery.
    pub fn run<'a>(&'a self, report: impl FnMut(Visit<'a, '_>)) -> (MemoryStore, Recorder) {
        let (mut store, mut asks) = (self.store.clone(), Recorder::default());
        let kernel = Kernel::new(&self.policy, &self.policy, &self.resolutions);
        let Ok(_) = kernel.supervise(&self.work, &self.occasion, &mut store, &mut asks, report);
        (store, asks)
    }
}

impl Exclusions {
    fn apply<S: Store>(&self, store: &mut S) -> Result<(), S::Error> {
        self.permanent.iter().try_for_each(|source| store.exclude(source, Tier::Permanent))?;
        self.transient.iter().try_for_each(|source| store.exclude(source, Tier::Transient))?;
        self.retracted.iter().try_for_each(|source| store.retract(source))
    }
}

impl StreamDocument {
    fn into_stream(self, depth: usize, room: usize) -> Result<Stream, Invalid> {
        let Self { stakes, model_confidence, changes, meta, always_ask, .. } = self;
        let Self { question, options, recommended, .. } = self;
        let room = room_after(&self.id, room, "id")?;
        let plain = Stream::head(self.id);
        let head = Item {
            source: self.source.unwrap_or(plain.source),
            stakes,
            model_confidence,
            changes,
            meta,
            question,
            options,
            recommended,
            always_ask,
            ..plain
        };
        head.check()?;
        assemble(head, self.items, self.streams, depth, room)
    }
}

fn check_lists(settings: &Settings) -> Result<(), Invalid> {
    let Settings { discard_flags, effort, convergence, .. } = settings;
    let lengths = [
        ("discard_flags", discard_flags.len()),
        ("effort.levels", effort.levels.len()),
        ("effort.routes", effort.routes.len()),
        ("convergence.substantive", convergence.substantive.len()),
        ("convergence.cosmetic", convergence.cosmetic.len()),
        ("convergence.transient", convergence.transient.len()),
    ];
    match lengths.into_iter().find(|(_, length)| *length > LONGEST_LIST) {
        Some((key, _)) => {
            Err(Invalid::new(key, format!("it has more than {LONGEST_LIST} entries")))
        }
        None => Ok(()),
    }
}

/// What is left of a scope's length after one more part.
fn room_after(part: &str, room: usize, key: &str) -> Result<usize, Invalid> {
    room.checked_sub(part.len()).ok_or_else(|| {
        let most = LONGEST_SCOPE >> 10;
        Invalid::new(key, format!("a scope and the ids of its streams take at most {most} KiB"))
    })
}

fn assemble(
    head: Item,
    items: Vec<Item>,
    streams: Vec<StreamDocument>,
    depth: usize,
    room: usize,
) -> Result<Stream, Invalid> {
    if depth == Batch::DEEPEST && !streams.is_empty() {
        return Err(Invalid::new("streams", format!("streams nest at most {depth} deep")));
    }
    for (index, item) in items.iter().enumerate() {
        item.check().map_err(|invalid| invalid.under(&format!("items[{index}]")))?;
    }
    let inner = streams.into_iter().enumerate().map(|(index, stream)| {
        stream
            .into_stream(depth + 1, room)
            .map_err(|invalid| invalid.under(&format!("streams[{index}]")))
    });
    Ok(Stream::new(head, items, inner.collect::<Result<_, _>>()?))
}
