//! Adding memories, and merging duplicates.

use sakshi_git::Project;
use sakshi_recall::index::{KeyKind, digest};
use sakshi_recall::{Author, Memory, MemoryRow, Remembered, Scope};

use super::Memories;
use super::index::Indexer;
use crate::{Result, Writer};

impl Writer<'_> {
    /// Keeps a memory in a project, or with `None` or [`Memory::global`] in all of them.
    ///
    /// With an id, offering it again changes nothing. Without one, it merges into a memory of the
    /// same text.
    pub fn remember(&self, project: Option<&Project>, mut memory: Memory) -> Result<Remembered> {
        let scope = self.scope(project.filter(|_| !memory.global))?;

        let here = Memories::within(self.db, vec![scope]);
        // Most of what a hook offers is known, and is then spared the search for secret values.
        if let Some(known) = here.get(&memory.id)? {
            memory.prepare()?;
            return Ok(Remembered::Known(known));
        }
        memory.text = self.without_file_values(&memory.text)?;
        memory.complete(scope == Scope::GLOBAL)?;

        let is_learned = memory.author == Author::Learned;
        if is_learned && self.memories(project)?.was_forgotten(&[&memory.id, &memory.text])? {
            return Ok(Remembered::Forgotten);
        }
        let twin = memory.id.is_empty().then(|| here.twin(&memory, is_learned)).transpose()?;
        Indexer::batch(self.db, |indexer| match twin.flatten() {
            Some((_, twin)) if memory.author == Author::Agent && !twin.is_agents_own() => {
                Ok(Remembered::Known(twin))
            }
            Some((place, _)) => {
                if memory.private {
                    here.keep_twins_private(indexer, &memory.text)?;
                }
                let before = here.load(place)?;
                let after = before.clone().merged_with(memory);
                indexer.replace(place, Some(&before), Some(&after))?;
                Ok(Remembered::Merged(after))
            }
            None => {
                // These words were private before they were corrected or superseded.
                memory.private |= here.twin(&memory, true)?.is_some_and(|(_, it)| it.private);
                Ok(Remembered::Stored(indexer.append(scope, memory)?.clone()))
            }
        })
    }

    /// The project's row, which is made if it has none, or 0 for all projects.
    pub(crate) fn scope(&self, project: Option<&Project>) -> Result<Scope> {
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
    ) -> Result<Option<(MemoryRow, Memory)>> {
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
