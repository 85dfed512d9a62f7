//! Embeddings, cached beside the memories. The model is the caller's.

use rusqlite::params;
use sakshi_git::Project;
use sakshi_recall::{Embedder, Memory, MemoryRow, embed};

use super::{Memories, view};
use crate::{Result, Store};

/// Each batch is one transaction, so an interrupted run keeps its work.
const BATCH: usize = 256;

impl Store {
    /// Embeds the memories that have no vector from this model, telling `progress` how many are
    /// done of how many. The store is not held while the model works.
    pub fn embed(
        &mut self,
        project: Option<&Project>,
        model: &dyn Embedder,
        mut progress: impl FnMut(usize, usize),
    ) -> Result<()> {
        let waiting = self.memories(project)?.without_vector(model.name())?;
        for (index, batch) in waiting.chunks(BATCH).enumerate() {
            progress(index * BATCH, waiting.len());
            let texts: Vec<_> = batch.iter().map(|(_, memory)| memory.text_to_embed()).collect();
            let vectors = embed(model, &texts)?;
            self.write(|writer| {
                // The text may have changed meanwhile.
                let insert = "INSERT OR REPLACE INTO vectors
                    SELECT place, ?, ? FROM memories WHERE place = ? AND memory ->> 'text' = ?";
                let mut insert = writer.db.prepare_cached(insert)?;
                for ((place, memory), vector) in batch.iter().zip(&vectors) {
                    let bytes: Vec<_> = vector.iter().flat_map(|it| it.to_le_bytes()).collect();
                    insert.execute(params![model.name(), bytes, place.0, memory.text])?;
                }
                Ok(())
            })?;
            self.tidy()?;
        }
        Ok(())
    }
}

impl Memories<'_> {
    fn without_vector(&self, model: &str) -> Result<Vec<(MemoryRow, Memory)>> {
        let condition = "place BETWEEN ? AND ?
            AND NOT EXISTS (SELECT 1 FROM vectors WHERE vectors.place = memories.place AND model = ?)";
        let mut found = Vec::new();
        for (start, end) in self.scopes.iter().map(|scope| scope.places().into_inner()) {
            found.extend(view::select(self.db, condition, (start, end, model))?);
        }
        Ok(found)
    }
}
