//! Memories: finding, reading and changing them.

mod provenance;

use jiff::Timestamp;
use sakshi_notation::{Record, Version};
use sakshi_store::memory::{Author, Change, Filter, Memory, Query};
use sakshi_store::{Project, Store, Writer};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Answer, Fault, Home};

const MOST_LISTED: usize = 5_000;
const BRIEF_CHARS: usize = 280;

/// The project that the page names: the one that the person stands in, or one in the store.
fn project(home: &Home, store: &Store, name: &str) -> Result<Project, Fault> {
    let mut known = std::iter::once(home.project.clone()).chain(store.projects()?);
    known.find(|it| it.name() == name).ok_or_else(|| Fault::missing("There is no such project."))
}

/// What it says, in English even if it is written in the notation. For a learned preference that is
/// the user's own sentence, since the loop enforces that.
fn plain(memory: &Memory) -> String {
    if let Some(said) = sakshi_supervisor::memory::said(&memory.text) {
        return said;
    }
    let record = Record::parse(&memory.text);
    if record.version() > Version::V1 { record.english().short() } else { memory.text.clone() }
}

fn brief(memory: &Memory) -> Value {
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

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Shelf {
    #[default]
    Current,
    Unconfirmed,
    Superseded,
}

#[derive(Deserialize)]
pub(super) struct Search {
    project: String,
    #[serde(default)]
    words: String,
    #[serde(default)]
    shelf: Shelf,
    most: Option<usize>,
}

/// What recall finds for the words, or without any the latest.
pub(super) fn list(home: &Home, search: Search) -> Answer {
    let mut names = vec![home.project.name().to_owned()];
    let Some(store) = home.existing()? else {
        return Ok(json!({"projects": names, "memories": [], "more": false}));
    };
    names.extend(store.projects()?.iter().map(|it| it.name().to_owned()));
    names.sort();
    names.dedup();
    let memories = store.memories(Some(&project(home, &store, &search.project)?))?;
    let (words, most) = (search.words.trim(), search.most.unwrap_or(50).min(MOST_LISTED));
    // Recall knows nothing of superseded memories, of ids, or of a word that is half typed.
    let mut found = Vec::new();
    if !words.is_empty() && search.shelf != Shelf::Superseded {
        let mut query = Query::new(words, Timestamp::now());
        query.limit = if search.shelf == Shelf::Current { most + 1 } else { MOST_LISTED };
        let hits = memories.recall(&query)?.hits.into_iter();
        found.extend(hits.filter(|hit| hit.similarity > 0.0).map(|hit| hit.memory));
    }
    if found.is_empty() {
        let lower = words.to_lowercase();
        found = memories.list(&Filter::default())?;
        found.retain(|it| {
            words.is_empty() || it.id == words || it.text.to_lowercase().contains(&lower)
        });
        found.reverse();
        found.sort_by_key(|it| std::cmp::Reverse(it.latest()));
    }
    found.retain(|it| match search.shelf {
        Shelf::Current => it.superseded_by.is_none(),
        Shelf::Unconfirmed => it.superseded_by.is_none() && !it.confirmed,
        Shelf::Superseded => it.superseded_by.is_some(),
    });
    let shown: Vec<_> = found.iter().take(most).map(brief).collect();
    Ok(json!({"projects": names, "memories": shown, "more": found.len() > most}))
}

#[derive(Deserialize)]
pub(super) struct Named {
    project: String,
    id: String,
}

pub(super) fn one(home: &Home, named: Named) -> Answer {
    let store = home.required()?;
    let project = project(home, &store, &named.project)?;
    let memories = store.memories(Some(&project))?;
    let memory = memories.require(&named.id)?;
    let mut report = memory.report(Some(&project), Timestamp::now());
    report["plain"] = json!(plain(&memory));
    report["audience"] = json!(store.audience(Some(&project), &memory)?);
    report["graph"] = json!(provenance::of(&store, &memories, &memory)?);
    Ok(report)
}

#[derive(Deserialize)]
pub(super) struct Note {
    project: String,
    text: String,
    #[serde(default, rename = "type")]
    kind: String,
    #[serde(default)]
    global: bool,
    /// The id of the memory whose place it takes.
    supersedes: Option<String>,
    /// That memory's text as the page shows it.
    seen: Option<String>,
}

pub(super) fn remember(home: &Home, note: Note) -> Answer {
    let (mut store, now) = (home.store()?, Timestamp::now());
    let project = project(home, &store, &note.project)?;
    let mut memory = Memory::new(note.text, Author::Person, now);
    (memory.kind, memory.global) = (note.kind, note.global);
    let keep = |writer: &mut Writer<'_>| {
        if let Some(old) = &note.supersedes {
            memory.private = writer.memories(Some(&project))?.require(old)?.private;
        }
        let id = writer.remember(Some(&project), memory)?.kept()?.id.clone();
        if let Some(old) = &note.supersedes {
            let changes = note.seen.map(Change::IfText).into_iter();
            let changes = changes.chain([Change::SupersededBy(Some(id.clone()))]);
            writer.revise(Some(&project), old, changes, now)?;
        }
        Ok(id)
    };
    Ok(json!({"id": store.change(keep)?}))
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Wish {
    Text(String),
    Confirmed(bool),
    SupersededBy(Option<String>),
}

#[derive(Deserialize)]
pub(super) struct Revision {
    project: String,
    id: String,
    change: Wish,
    /// The text that the page shows. If another has been written since, nothing is changed.
    seen: Option<String>,
}

pub(super) fn revise(home: &Home, revision: Revision) -> Answer {
    let mut store = home.required()?;
    let project = project(home, &store, &revision.project)?;
    let change = match revision.change {
        Wish::Text(text) => Change::Text(text),
        Wish::Confirmed(confirmed) => Change::Confirmed(confirmed),
        Wish::SupersededBy(heir) => Change::SupersededBy(heir),
    };
    let changes = revision.seen.map(Change::IfText).into_iter().chain([change]);
    store.change(|it| it.revise(Some(&project), &revision.id, changes, Timestamp::now()))?;
    Ok(json!({"id": revision.id}))
}

pub(super) fn forget(home: &Home, named: Named) -> Answer {
    let mut store = home.required()?;
    let project = project(home, &store, &named.project)?;
    store.forget(Some(&project), &named.id)?;
    Ok(json!({"id": named.id}))
}
