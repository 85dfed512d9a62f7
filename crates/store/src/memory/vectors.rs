//! Embeddings, cached beside the memories. The model is the caller's.

use foldhash::HashMap;
use rusqlite::params;
use sakshi_git::Project;

use super::place::Place;
use super::reading::Reading;
use super::{Memories, Memory, view};
use crate::{Store, StoreError};

/// Each batch is one transaction, so an interrupted run keeps its work.
const BATCH: usize = 256;

/// A model that turns texts into vectors.
pub trait Embedder {
    /// Differs whenever the vectors would.
    fn name(&self) -> &str;

    /// A vector of length 1 for each text.
    fn embed(&self, texts: &[String]) -> Result<Vec<Vec<f32>>, Box<dyn std::error::Error>>;
}

/// A query as one model sees it.
#[derive(Debug, Clone, PartialEq)]
pub struct Meaning {
    model: String,
    vector: Vec<f32>,
}

impl Meaning {
    /// Embeds a query.
    pub fn of(query: &str, model: &dyn Embedder) -> Result<Self, StoreError> {
        let vector = embed(model, &[query.to_owned()])?.pop().unwrap_or_default();
        Ok(Self { model: model.name().to_owned(), vector })
    }
}

fn embed(model: &dyn Embedder, texts: &[String]) -> Result<Vec<Vec<f32>>, StoreError> {
    model.embed(texts).map_err(|error| StoreError::Refused(format!("the model failed: {error}")))
}

impl Store {
    /// Embeds the memories that have no vector from this model, telling `progress` how many are
    /// done of how many. The store is not held while the model works.
    pub fn embed(
        &mut self,
        project: Option<&Project>,
        model: &dyn Embedder,
        mut progress: impl FnMut(usize, usize),
    ) -> Result<(), StoreError> {
        let waiting = self.memories(project)?.without_vector(model.name())?;
        for (index, batch) in waiting.chunks(BATCH).enumerate() {
            progress(index * BATCH, waiting.len());
            let texts: Vec<_> = batch.iter().map(|(_, memory)| wording(memory)).collect();
            let vectors = embed(model, &texts)?;
            self.write(|writer| {
                // The text may have changed meanwhile.
                let insert = "INSERT OR REPLACE INTO vectors
                    SELECT place, ?, ? FROM memories WHERE place = ? AND memory ->> 'text' = ?";
                let mut insert = writer.connection.prepare_cached(insert)?;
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

fn wording(memory: &Memory) -> String {
    let heading = memory.heading.iter().map(|heading| format!("{heading}: "));
    heading.chain([Reading::of(&memory.text).searchable()]).collect()
}

impl Memories<'_> {
    fn without_vector(&self, model: &str) -> Result<Vec<(Place, Memory)>, StoreError> {
        let select = "SELECT place, memory FROM memories LEFT JOIN vectors USING (place)
            WHERE place BETWEEN ? AND ? AND model IS NOT ?";
        let mut select = self.connection.prepare_cached(select)?;
        let mut found = Vec::new();
        for (start, end) in self.scopes.iter().map(|scope| scope.places().into_inner()) {
            for row in select.query_map(params![start, end, model], view::read)? {
                found.push(row?);
            }
        }
        Ok(found)
    }

    /// The cosine of a query with each memory that has a vector from its model.
    pub(super) fn similarities(&self, query: &Meaning) -> rusqlite::Result<HashMap<Place, f64>> {
        let select = "SELECT place, vector FROM vectors WHERE place BETWEEN ? AND ? AND model = ?";
        let mut select = self.connection.prepare_cached(select)?;
        let mut found = HashMap::default();
        for (start, end) in self.scopes.iter().map(|scope| scope.places().into_inner()) {
            let mut rows = select.query(params![start, end, query.model])?;
            while let Some(row) = rows.next()? {
                let (numbers, _) = row.get_ref(1)?.as_blob()?.as_chunks();
                let products = numbers.iter().zip(&query.vector);
                let cosine: f32 = products.map(|(a, b)| f32::from_le_bytes(*a) * b).sum();
                found.insert(Place(row.get(0)?), f64::from(cosine));
            }
        }
        Ok(found)
    }
}
