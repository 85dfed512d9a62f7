//! Memories as the page shows them.

use sakshi_notation::{Record, Version};
use sakshi_recall::{Memory, Query};
use sakshi_store::Store;
use sakshi_store::memory::MemoryFilter;
use serde::Deserialize;
use serde_json::{Value, json};

use super::provenance;
use super::read::{ListMemories, Recall};
use super::realm::{Located, Realm};
use crate::{Access, Context, Effect, Operation, Result};

const MOST_LISTED: usize = 5_000;
const BRIEF_CHARS: usize = 280;

/// What it says, in English even if it is written in the notation. For a learned preference that is
/// the user's own sentence, since the loop enforces that.
fn plain(memory: &Memory) -> String {
    if let Some(said) = sakshi_memory::said(&memory.text) {
        return said;
    }
    let record = Record::parse(&memory.text);
    if record.version() > Version::V1 { record.english().short() } else { memory.text.clone() }
}

pub(super) fn brief(memory: &Memory) -> Value {
    let plain = plain(memory);
    let cut = plain.char_indices().nth(BRIEF_CHARS).map(|(at, _)| format!("{}…", &plain[..at]));
    json!({
        "id": memory.id,
        "plain": cut.unwrap_or(plain),
        "type": memory.kind,
        "at": memory.latest(),
        "author": memory.author,
        "confirmed": memory.confirmed,
        "global": memory.global,
        "superseded_by": memory.superseded_by,
    })
}

/// Lists what recall finds for some words, or without any the latest memories.
#[derive(Deserialize)]
pub struct BrowseMemories {
    #[serde(rename = "project")]
    realm: Realm,
    #[serde(default)]
    words: String,
    #[serde(default)]
    shelf: Shelf,
    most: Option<usize>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Shelf {
    #[default]
    Current,
    Unconfirmed,
    Superseded,
}

impl Operation for BrowseMemories {
    const NAME: &'static str = "browse_memories";
    const ACCESS: Access = Access::Anyone;
    const EFFECT: Effect = Effect::Reads;
    type Output = Value;

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        let mut projects = vec![cx.project.name().to_owned()];
        if !cx.has_store()? {
            return Ok(json!({"projects": projects, "memories": [], "more": false}));
        }
        projects.extend(cx.read(Store::projects)?.iter().map(|it| it.name().to_owned()));
        projects.sort();
        projects.dedup();
        let (words, most) = (self.words.trim(), self.most.unwrap_or(50).min(MOST_LISTED));
        let mut found = Vec::new();
        if !words.is_empty() && self.shelf != Shelf::Superseded {
            let mut query = Query::new(words, cx.now);
            query.limit = if self.shelf == Shelf::Current { most + 1 } else { MOST_LISTED };
            found.extend(cx.call(Recall(&self.realm, query))?.hits.into_iter().map(|it| it.memory));
        }
        // Recall knows nothing of superseded memories, of ids, or of a word that is half typed.
        if found.is_empty() {
            let lower = words.to_lowercase();
            found = cx.call(ListMemories(&self.realm, MemoryFilter::default()))?;
            found.retain(|it| {
                words.is_empty() || it.id == words || it.text.to_lowercase().contains(&lower)
            });
            found.reverse();
            found.sort_by_key(|it| std::cmp::Reverse(it.latest()));
        }
        found.retain(|it| match self.shelf {
            Shelf::Current => it.superseded_by.is_none(),
            Shelf::Unconfirmed => it.superseded_by.is_none() && !it.confirmed,
            Shelf::Superseded => it.superseded_by.is_some(),
        });
        let shown: Vec<_> = found.iter().take(most).map(brief).collect();
        Ok(json!({"projects": projects, "memories": shown, "more": found.len() > most}))
    }
}

/// Gives one memory with the graph of its provenance.
#[derive(Deserialize)]
pub struct ShowMemory {
    #[serde(rename = "project")]
    realm: Realm,
    id: String,
}

impl Operation for ShowMemory {
    const NAME: &'static str = "show_memory";
    const ACCESS: Access = Access::Anyone;
    const EFFECT: Effect = Effect::Reads;
    type Output = Value;

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        let Located { store, project, memory } = self.realm.locate(cx, &self.id)?;
        let project = project.as_ref();
        let mut report = memory.report(project, cx.now);
        report["plain"] = json!(plain(&memory));
        report["audience"] = json!(store.audience(project, &memory)?);
        report["graph"] = json!(provenance::of(&store, &store.memories(project)?, &memory)?);
        Ok(report)
    }
}
