//! Import and export.

use std::collections::HashMap;

use sakshi_git::Project;
use serde::Serialize;

use super::batch::LooseEdge;
use super::keeping::{Keeper, complete};
use super::place::Scope;
use super::{Author, Batch, Change, Entry, Memories, Memory, graph, keys};
use crate::{Store, StoreError, Writer};

/// How to import.
#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct ImportOptions {
    /// The file is someone else's: nothing in it is confirmed, seen often, or global.
    pub untrusted: bool,
    /// Texts that were forgotten come back.
    pub restore: bool,
    /// The file is kept out of the repository, so its memories stay on this machine.
    pub private: bool,
}

/// What an import did.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Imported {
    /// New memories.
    pub stored: u64,
    /// Memories whose id was known and whose text is new.
    pub updated: u64,
    /// Memories that were there already.
    pub unchanged: u64,
    /// Texts that were left out, because they had been forgotten.
    pub forgotten: u64,
    /// New edges that belong to no memory.
    pub edges: u64,
    /// The new memories that the file says are confirmed.
    pub confirmed: u64,
    /// The new memories that hold in every project.
    pub global: u64,
    /// The memories that it has stored as private, or made so.
    pub private: u64,
    /// Lines that were left out, because their memory has been edited since they were written, or is
    /// confirmed and the file untrusted.
    pub outdated: u64,
}

impl Store {
    /// Imports a file in short transactions; one with a fault is refused before the first. A second
    /// import changes nothing, and none makes a memory that is already there more trusted.
    pub fn import(
        &mut self,
        project: Option<&Project>,
        mut batch: Batch,
        options: ImportOptions,
    ) -> Result<Imported, StoreError> {
        batch.check(project.is_some() && !options.untrusted)?;
        let mut entries = std::mem::take(&mut batch.entries).into_iter();
        let mut counts = Imported::default();
        self.in_turns(|writer, rows| {
            batch.entries.extend(entries.by_ref().take(rows as usize));
            counts = writer.import_more(project, &mut batch, options, counts)?;
            Ok(entries.len() > 0)
        })?;
        self.tidy().ok();
        Ok(counts)
    }
}

impl Batch {
    /// Finds the lines that cannot be kept. With `has_scopes`, a global memory has ids of its own.
    fn check(&self, has_scopes: bool) -> Result<(), StoreError> {
        // For each id in the file, its first line and the digest of its text.
        let mut given = HashMap::new();
        let mut check = |line: usize, entry: Entry| match entry {
            Entry::Edge(LooseEdge { mut edge, .. }) => edge.prepare(),
            Entry::Memory(mut memory) => {
                memory.prepare()?;
                if memory.id.is_empty() {
                    return Ok(());
                }
                let (digest, id) = (keys::digest(&memory.text), &memory.id);
                let name = (has_scopes && memory.global, id.clone());
                match given.entry(name).or_insert((line, digest.clone())) {
                    (_, same) if *same == digest => Ok(()),
                    (first, _) => Err(StoreError::Refused(format!(
                        "line {first} gives the id `{id}` to another text"
                    ))),
                }
            }
        };
        self.entries.iter().try_for_each(|(line, entry)| {
            check(*line, entry.clone()).map_err(|cause| self.fault(*line, cause))
        })
    }
}

impl Writer<'_> {
    fn import_more(
        &mut self,
        project: Option<&Project>,
        batch: &mut Batch,
        options: ImportOptions,
        counts: Imported,
    ) -> Result<Imported, StoreError> {
        let mut import = Import {
            own: self.scope(project)?,
            visible: self.memories(project)?,
            keeper: Keeper::new(self),
            options,
            now: batch.now,
            counts,
        };
        for (line, entry) in std::mem::take(&mut batch.entries) {
            let taken = match entry {
                Entry::Memory(memory) => import.memory(*memory),
                Entry::Edge(edge) => import.edge(edge),
            };
            taken.map_err(|error| match error {
                StoreError::Refused(cause) => batch.fault(line, cause),
                error => error,
            })?;
        }
        import.keeper.indexer.finish()?;
        Ok(import.counts)
    }
}

struct Import<'a> {
    own: Scope,
    visible: Memories<'a>,
    keeper: Keeper<'a>,
    options: ImportOptions,
    now: jiff::Timestamp,
    counts: Imported,
}

impl Import<'_> {
    fn scope(&self, global: bool) -> Scope {
        if global && !self.options.untrusted { Scope::GLOBAL } else { self.own }
    }

    fn memory(&mut self, mut memory: Memory) -> Result<(), StoreError> {
        let scope = self.scope(memory.global);
        complete(&mut memory, scope)?;
        if self.options.untrusted {
            (memory.author, memory.confirmed, memory.seen) = (Author::Imported, false, 1);
        }
        memory.private |= self.options.private;
        let here = Memories::within(self.visible.connection, vec![scope]);
        let known =
            if memory.id.is_empty() { here.twin(&memory, true)? } else { here.locate(&memory.id)? };
        match known {
            Some((place, known)) if memory.id.is_empty() || known.has_had(&memory.text) => {
                self.counts.unchanged += 1;
                // The file has come to be ignored since it was imported.
                let is_its = known.source == memory.source && known.teammate.is_none();
                if self.options.private && is_its && !known.private {
                    let after = Memory { private: true, ..known.clone() };
                    self.keeper.indexer.replace(place, Some(&known), Some(&after))?;
                    self.counts.private += 1;
                }
            }
            Some((_, known))
                if known.was_edited_after(&memory)
                    || (known.confirmed && self.options.untrusted) =>
            {
                self.counts.outdated += 1;
            }
            _ if !self.options.restore && self.visible.was_forgotten(&[&memory.text])? => {
                self.counts.forgotten += 1;
            }
            Some((place, before)) => {
                // Nobody has vouched for the new words.
                let mut after =
                    Memory { author: Author::Imported, confirmed: false, ..before.clone() };
                if memory.private {
                    after.keep_private()?;
                }
                after.apply(Change::Text(memory.text), self.now);
                self.keeper.indexer.replace(place, Some(&before), Some(&after))?;
                self.counts.updated += 1;
            }
            None => {
                self.counts.stored += 1;
                self.counts.confirmed += u64::from(memory.confirmed);
                self.counts.private += u64::from(memory.private);
                self.counts.global += u64::from(memory.global);
                self.keeper.add(scope, memory)?;
            }
        }
        Ok(())
    }

    fn edge(&mut self, LooseEdge { mut edge, global }: LooseEdge) -> Result<(), StoreError> {
        edge.prepare()?;
        let place = keys::nowhere(self.scope(global));
        self.counts.edges +=
            u64::from(graph::loose_key(&edge).insert(self.visible.connection, place)?);
        Ok(())
    }
}

impl Memory {
    /// An earlier import is no such edit, so a file can be edited and imported again and again.
    fn was_edited_after(&self, line: &Self) -> bool {
        let edited =
            self.history.last().filter(|_| self.author != Author::Imported || self.confirmed);
        edited.is_some_and(|earlier| earlier.until > line.latest())
    }

    fn has_had(&self, text: &str) -> bool {
        self.text == text || self.history.iter().any(|earlier| earlier.text == text)
    }
}

impl Memories<'_> {
    /// Every memory, superseded ones too, and then the edges that belong to none.
    pub fn export(&self) -> Result<Vec<Entry>, StoreError> {
        let memories = self.all()?.into_iter().map(|(_, memory)| Entry::Memory(memory.into()));
        let loose = |(scope, edge)| Entry::Edge(LooseEdge { edge, global: scope == Scope::GLOBAL });
        Ok(memories.chain(self.loose_edges()?.into_iter().map(loose)).collect())
    }
}
