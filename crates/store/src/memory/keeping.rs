//! Adding memories, and merging duplicates.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};

use rusqlite::OptionalExtension;
use sakshi_git::Project;
use sakshi_recall::index::{KeyKind, digest};
use sakshi_recall::{Author, Memory, Place, Remembered, Scope};

use super::index::Indexer;
use super::{Memories, view};
use crate::{Result, Writer};

impl Writer<'_> {
    /// Keeps a memory in a project, or with `None` or [`Memory::global`] in all of them.
    ///
    /// With an id, offering it again changes nothing. Without one, it merges into a memory of the
    /// same text.
    pub fn remember(&self, project: Option<&Project>, mut memory: Memory) -> Result<Remembered> {
        let scope = self.scope(project.filter(|_| !memory.global))?;

        let here = Memories::within(self.connection, vec![scope]);
        // Most of what a hook offers is known, and is then spared the search for secret values.
        if let Some(known) = here.get(&memory.id)? {
            memory.prepare()?;
            return Ok(Remembered::Known(known));
        }
        memory.text = self.without_file_values(&memory.text)?;
        memory.complete(scope == Scope::GLOBAL)?;
        let mut appender = Appender::new(self);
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
                    here.keep_twins_private(&mut appender.indexer, &memory.text)?;
                }
                let before = here.load(place)?;
                let after = before.clone().merged_with(memory);
                appender.indexer.replace(place, Some(&before), Some(&after))?;
                Remembered::Merged(after)
            }
            None => {
                // These words were private before they were corrected or superseded.
                memory.private |= here.twin(&memory, true)?.is_some_and(|(_, it)| it.private);
                Remembered::Stored(appender.add(scope, memory)?.clone())
            }
        };
        appender.indexer.finish()?;
        Ok(remembered)
    }

    pub(super) fn scope(&self, project: Option<&Project>) -> Result<Scope> {
        project.map_or(Ok(Scope::GLOBAL), |project| self.project_id(project).map(Scope))
    }
}

impl Memories<'_> {
    /// The memory with the same text, under the same heading if there is one.
    /// With `in_past`, also one that had it, or is superseded: what is
    /// read again from an old source must not undo what has happened since.
    pub(super) fn twin(&self, offered: &Memory, in_past: bool) -> Result<Option<(Place, Memory)>> {
        let digest = digest(&offered.text);
        let kinds: &[_] =
            if in_past { &[KeyKind::Text, KeyKind::EarlierText] } else { &[KeyKind::Text] };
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
    fn keep_twins_private(&self, indexer: &mut Indexer<'_>, text: &str) -> Result<()> {
        for (place, before) in self.under((KeyKind::Text, &digest(text)))? {
            let mut after = before.clone();
            after.keep_private()?;
            indexer.replace(place, Some(&before), Some(&after))?;
        }
        Ok(())
    }

    /// Whether any of these ids or texts was a forgotten memory's.
    pub(super) fn was_forgotten(&self, marks: &[&str]) -> Result<bool> {
        for mark in marks {
            if !self.find((KeyKind::Forgotten, &digest(mark)), 1)?.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// Appends memories to their scopes.
pub(super) struct Appender<'a> {
    connection: &'a rusqlite::Connection,
    pub(super) indexer: Indexer<'a>,
    last: HashMap<Scope, (Place, Memory)>,
}

impl<'a> Appender<'a> {
    pub(super) fn new(writer: &Writer<'a>) -> Self {
        let connection = writer.connection;
        Self { connection, indexer: Indexer::new(connection), last: HashMap::new() }
    }

    pub(super) fn add(&mut self, scope: Scope, mut memory: Memory) -> Result<&Memory> {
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
