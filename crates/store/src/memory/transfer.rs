//! Import and export.

use sakshi_git::Project;
use sakshi_recall::index::loose_key;
use sakshi_recall::{
    Author, Change, ExportLine, ImportFile, ImportOptions, Imported, LooseEdge, Memory, Scope,
};

use super::index::Indexer;
use super::{Memories, keys};
use crate::{Result, Store, StoreError};

impl Store {
    /// Imports a file in short transactions; one with a fault is refused before the first. A second
    /// import changes nothing, and none makes a memory that is already there more trusted.
    pub fn import(
        &mut self,
        project: Option<&Project>,
        mut file: ImportFile,
        options: ImportOptions,
    ) -> Result<Imported> {
        file.check(project.is_some() && !options.untrusted)?;
        let mut entries = std::mem::take(&mut file.entries).into_iter();
        let mut counts = Imported::default();
        self.in_turns(|writer, rows| {
            let (own, visible) = (writer.scope(project)?, writer.memories(project)?);
            Indexer::batch(writer.db, |indexer| {
                let (now, counts) = (file.now, &mut counts);
                let mut import = Import { own, visible, indexer, options, now, counts };
                entries.by_ref().take(rows as usize).try_for_each(|(line, entry)| {
                    import.line(entry).map_err(|error| match error {
                        StoreError::Refused(cause) => file.fault(line, cause).into(),
                        error => error,
                    })
                })
            })?;
            Ok(entries.len() > 0)
        })?;
        self.tidy().ok();
        Ok(counts)
    }
}

struct Import<'a, 'db> {
    own: Scope,
    visible: Memories<'a>,
    indexer: &'a mut Indexer<'db>,
    options: ImportOptions,
    now: jiff::Timestamp,
    counts: &'a mut Imported,
}

impl Import<'_, '_> {
    fn line(&mut self, line: ExportLine) -> Result<()> {
        match line {
            ExportLine::Memory(memory) => self.memory(*memory),
            ExportLine::Edge(edge) => self.edge(edge),
        }
    }

    fn scope(&self, global: bool) -> Scope {
        if global && !self.options.untrusted { Scope::GLOBAL } else { self.own }
    }

    fn memory(&mut self, mut memory: Memory) -> Result<()> {
        let scope = self.scope(memory.global);
        memory.complete(scope == Scope::GLOBAL)?;
        if self.options.untrusted {
            (memory.author, memory.confirmed, memory.seen) = (Author::Imported, false, 1);
        }
        memory.private |= self.options.private;
        let here = Memories::within(self.visible.db, vec![scope]);
        let known =
            if memory.id.is_empty() { here.twin(&memory, true)? } else { here.locate(&memory.id)? };
        match known {
            Some((place, known)) if memory.id.is_empty() || known.has_had(&memory.text) => {
                self.counts.unchanged += 1;
                // The file has come to be ignored since it was imported.
                let is_its = known.source == memory.source && known.teammate.is_none();
                if self.options.private && is_its && !known.private {
                    let after = Memory { private: true, ..known.clone() };
                    self.indexer.replace(place, Some(&known), Some(&after))?;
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
                self.indexer.replace(place, Some(&before), Some(&after))?;
                self.counts.updated += 1;
            }
            None => {
                self.counts.stored += 1;
                self.counts.confirmed += u64::from(memory.confirmed);
                self.counts.private += u64::from(memory.private);
                self.counts.global += u64::from(memory.global);
                self.indexer.append(scope, memory)?;
            }
        }
        Ok(())
    }

    fn edge(&mut self, LooseEdge { mut edge, global }: LooseEdge) -> Result<()> {
        edge.prepare()?;
        let place = self.scope(global).nowhere();
        self.counts.edges += u64::from(keys::insert(self.visible.db, &loose_key(&edge), place)?);
        Ok(())
    }
}

impl Memories<'_> {
    /// Every memory, superseded ones too, and then the edges that belong to none.
    pub fn export(&self) -> Result<Vec<ExportLine>> {
        let memories = self.all()?.into_iter().map(|(_, memory)| ExportLine::Memory(memory.into()));
        let loose =
            |(scope, edge)| ExportLine::Edge(LooseEdge { edge, global: scope == Scope::GLOBAL });
        Ok(memories.chain(self.loose_edges()?.into_iter().map(loose)).collect())
    }
}
