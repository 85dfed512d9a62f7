//! Adding memories, and merging duplicates.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};

use rusqlite::OptionalExtension;
use sakshi_git::Project;
use serde::Serialize;

use super::index::Indexer;
use super::keys::{self, Kind};
use super::place::{Place, Scope};
use super::reading::Reading;
use super::{Author, Memories, Memory, model, view};
use crate::{StoreError, Writer};

/// What became of a memory that was offered.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "outcome", content = "memory", rename_all = "lowercase")]
pub enum Remembered {
    /// It is new.
    Stored(Memory),
    /// Its text was there, in this memory, which now counts as seen once more.
    Merged(Memory),
    /// Its id is this memory's, which is left as it was.
    Known(Memory),
    /// It was learned, but the user has had it forgotten.
    Forgotten,
}

impl Remembered {
    /// The memory as it is stored, or a refusal that says why it is not.
    pub fn kept(&self) -> Result<&Memory, StoreError> {
        let refusal =
            || StoreError::Refused("this was forgotten, and is not kept again".to_owned());
        self.memory().ok_or_else(refusal)
    }

    /// The memory as it is stored.
    pub fn memory(&self) -> Option<&Memory> {
        match self {
            Self::Stored(memory) | Self::Merged(memory) | Self::Known(memory) => Some(memory),
            Self::Forgotten => None,
        }
    }
}

impl Writer<'_> {
    /// Keeps a memory in a project, or with `None` or [`Memory::global`] in all of them.
    ///
    /// With an id, offering it again changes nothing. Without one, it merges into a memory of the
    /// same text.
    pub fn remember(
        &self,
        project: Option<&Project>,
        mut memory: Memory,
    ) -> Result<Remembered, StoreError> {
        let scope = self.scope(project.filter(|_| !memory.global))?;

        let here = Memories::within(self.connection, vec![scope]);
        // Most of what a hook offers is known, and is then spared the search for secret values.
        if let Some(known) = here.get(&memory.id)? {
            memory.prepare()?;
            return Ok(Remembered::Known(known));
        }
        memory.text = self.without_file_values(&memory.text)?;
        complete(&mut memory, scope)?;
        let mut keeper = Keeper::new(self);
        let is_learned = memory.author == Author::Learned;
        if is_learned && self.memories(project)?.was_forgotten(&[&memory.id, &memory.text])? {
            return Ok(Remembered::Forgotten);
        }
        let twin = memory.id.is_empty().then(|| here.twin(&memory, is_learned)).transpose()?;
        let remembered = match twin.flatten() {
            Some((_, twin)) if memory.author == Author::Agent && !twin.is_agents_own() => {
                Remembered::Known(twin)
            }
            Some((place, _)) => {
                if memory.private {
                    here.keep_twins_private(&mut keeper.indexer, &memory.text)?;
                }
                let before = here.load(place)?;
                let after = merge(before.clone(), memory);
                keeper.indexer.replace(place, Some(&before), Some(&after))?;
                Remembered::Merged(after)
            }
            None => {
                // These words were private before they were corrected or superseded.
                memory.private |= here.twin(&memory, true)?.is_some_and(|(_, it)| it.private);
                Remembered::Stored(keeper.add(scope, memory)?.clone())
            }
        };
        keeper.indexer.finish()?;
        Ok(remembered)
    }

    pub(super) fn scope(&self, project: Option<&Project>) -> Result<Scope, StoreError> {
        project.map_or(Ok(Scope::GLOBAL), |project| self.project_id(project).map(Scope))
    }
}

impl Memories<'_> {
    /// The memory with the same text, under the same heading if there is one.
    /// With `in_past`, also one that had it, or is superseded: what is
    /// read again from an old source must not undo what has happened since.
    pub(super) fn twin(
        &self,
        offered: &Memory,
        in_past: bool,
    ) -> Result<Option<(Place, Memory)>, StoreError> {
        let digest = keys::digest(&offered.text);
        let kinds: &[_] = if in_past { &[Kind::Text, Kind::EarlierText] } else { &[Kind::Text] };
        for kind in kinds {
            for (_, place) in self.find((*kind, &digest), usize::MAX)? {
                let memory = self.load(place)?;
                let same_context = offered.heading.is_none() || offered.heading == memory.heading;
                if same_context && (in_past || memory.superseded_by.is_none()) {
                    return Ok(Some((place, memory)));
                }
            }
        }
        Ok(None)
    }

    /// Makes every memory with this text private, under whichever heading it stands.
    fn keep_twins_private(&self, indexer: &mut Indexer<'_>, text: &str) -> Result<(), StoreError> {
        for (place, before) in self.under((Kind::Text, &keys::digest(text)))? {
            let mut after = before.clone();
            after.keep_private()?;
            indexer.replace(place, Some(&before), Some(&after))?;
        }
        Ok(())
    }

    /// Whether any of these ids or texts was a forgotten memory's.
    pub(super) fn was_forgotten(&self, marks: &[&str]) -> Result<bool, StoreError> {
        for mark in marks {
            if !self.find((Kind::Forgotten, &keys::digest(mark)), 1)?.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// Readies a memory for a scope, and fills in what its text says of it.
pub(super) fn complete(memory: &mut Memory, scope: Scope) -> Result<(), StoreError> {
    memory.prepare()?;
    memory.global = scope == Scope::GLOBAL;
    let reading = Reading::of(&memory.text);
    memory.affect = memory.affect.or(reading.affect());
    if memory.kind.is_empty() {
        memory.kind = reading.kind().unwrap_or_else(|| "episode".to_owned());
    }
    Ok(())
}

fn merge(mut kept: Memory, again: Memory) -> Memory {
    kept.updated = Some(kept.latest().max(again.at)).filter(|latest| *latest != kept.at);
    kept.seen = kept.seen.saturating_add(1);
    kept.confirmed |= again.confirmed;
    kept.affect = kept.affect.or(again.affect);
    kept.tags = model::distinct(kept.tags.into_iter().chain(again.tags));
    kept.connected = model::distinct(kept.connected.into_iter().chain(again.connected));
    if kept.kind == "episode" {
        kept.kind = again.kind;
    }
    kept
}

/// Appends memories to their scopes.
pub(super) struct Keeper<'a> {
    connection: &'a rusqlite::Connection,
    pub(super) indexer: Indexer<'a>,
    last: HashMap<Scope, (Place, Memory)>,
}

impl<'a> Keeper<'a> {
    pub(super) fn new(writer: &Writer<'a>) -> Self {
        let connection = writer.connection;
        Self { connection, indexer: Indexer::new(connection), last: HashMap::new() }
    }

    pub(super) fn add(&mut self, scope: Scope, mut memory: Memory) -> Result<&Memory, StoreError> {
        if memory.id.is_empty() {
            // Its keys come from the system's randomness, and differ for each call.
            memory.id = Memory::id_from(RandomState::new().hash_one(memory.at).to_le_bytes());
        }
        let select = "SELECT place, memory FROM memories WHERE place BETWEEN ? AND ?
            ORDER BY place DESC LIMIT 1";
        let last = match self.last.remove(&scope) {
            Some(last) => Some(last),
            None => self
                .connection
                .query_row(select, scope.places().into_inner(), view::read)
                .optional()?,
        };
        let place = scope.place_after(last.as_ref(), &memory);
        self.indexer.replace(place, None, Some(&memory))?;
        Ok(&self.last.entry(scope).or_insert((place, memory)).1)
    }
}
