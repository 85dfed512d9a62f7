//! Texts as vectors. The model is the caller's.

use crate::parsed::ParsedText;
use crate::{Memory, MemoryError};

/// A model that turns texts into vectors.
pub trait Embedder {
    /// Differs whenever the vectors would.
    fn name(&self) -> &str;

    /// A vector of length 1 for each text.
    fn embed(&self, texts: &[String]) -> Result<Vec<Vec<f32>>, Box<dyn std::error::Error>>;
}

/// A query's embedding, with the name of the model that made it.
#[derive(Debug, Clone, PartialEq)]
pub struct QueryEmbedding {
    pub model: String,
    /// Of length 1.
    pub vector: Vec<f32>,
}

impl QueryEmbedding {
    pub fn of(query: &str, model: &dyn Embedder) -> Result<Self, MemoryError> {
        let vector = embed(model, &[query.to_owned()])?.pop().unwrap_or_default();
        Ok(Self { model: model.name().to_owned(), vector })
    }
}

pub fn embed(model: &dyn Embedder, texts: &[String]) -> Result<Vec<Vec<f32>>, MemoryError> {
    model.embed(texts).map_err(|error| MemoryError(format!("the model failed: {error}")))
}

impl Memory {
    pub fn text_to_embed(&self) -> String {
        let heading = self.heading.iter().map(|heading| format!("{heading}: "));
        heading.chain([ParsedText::of(&self.text).searchable()]).collect()
    }
}
