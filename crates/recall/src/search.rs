//! Finding the memories that bear on a query.
//!
//! [`evidence`] reads the postings of the query's terms, within a budget. [`ranking`] scores the
//! memories that they name, each in the light of its neighbours. Only the best are then read.

mod evidence;
mod ranking;

use foldhash::{HashMap, HashSet};
use jiff::Timestamp;
use serde::Serialize;

use crate::index::TermPostings;
use crate::{Memory, MemoryRow, QueryEmbedding, Scope};
use evidence::{Evidence, WorkLimits};

/// The relevance from which a hit can be relied on. A memory reaches it only by its own words or
/// meaning, never by its neighbours'.
pub const CONFIDENT: f64 = 0.45;

#[derive(Debug, Clone)]
pub struct Query<'a> {
    /// Any text. It has no syntax.
    pub text: &'a str,
    /// For recency, and for dates without a year.
    pub now: Timestamp,
    pub limit: usize,
    /// How many of the best are read and ranked again, if that is more than the limit.
    pub pool: usize,
    pub tag: Option<&'a str>,
    pub strategy: Strategy,
    /// The text's embedding, where there is a model.
    pub meaning: Option<&'a QueryEmbedding>,
    budget: WorkLimits,
}

/// What recall compares.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Strategy {
    /// A memory's words, its neighbours', and its meaning if the query has one.
    #[default]
    Fused,
    /// Its own words alone.
    Keyword,
    /// Its meaning alone. For a query without one, this is `Fused`.
    Field,
}

impl<'a> Query<'a> {
    /// A query for ten hits, which reads all that the index has on its words.
    pub fn new(text: &'a str, now: Timestamp) -> Self {
        let (strategy, budget) = (Strategy::Fused, WorkLimits::THOROUGH);
        Self { text, now, limit: 10, pool: 60, tag: None, strategy, meaning: None, budget }
    }

    /// A query for three hits, whose cost does not grow with the store: of a common word, only the
    /// latest memories are considered.
    pub fn quick(text: &'a str, now: Timestamp) -> Self {
        Self { limit: 3, pool: 8, budget: WorkLimits::QUICK, ..Self::new(text, now) }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Hit {
    pub memory: Memory,
    /// From 0 to 1, on one scale for all queries and stores; see [`CONFIDENT`].
    pub relevance: f64,
    /// From 0 to 1: the share of the query that the memory itself matches, rare words counting more.
    pub similarity: f64,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Recalled {
    /// The most relevant first.
    pub hits: Vec<Hit>,
}

/// How good the best hit is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// Its relevance is at least [`CONFIDENT`].
    Ok,
    /// Its relevance is lower.
    Weak,
    /// There is no hit.
    Empty,
}

impl Recalled {
    /// The relevance of the best hit, or 0.
    pub fn max_relevance(&self) -> f64 {
        self.hits.first().map_or(0.0, |hit| hit.relevance)
    }

    pub fn status(&self) -> Status {
        match self.hits.first() {
            None => Status::Empty,
            Some(best) if best.relevance < CONFIDENT => Status::Weak,
            Some(_) => Status::Ok,
        }
    }

    /// Whether it is better to go on without any of the hits.
    pub fn abstain(&self) -> bool {
        self.status() != Status::Ok
    }
}

/// What a search reads: the index and the memories of one project and of all projects.
pub trait Index {
    type Error;

    /// The project's scope, and then the global one.
    fn scopes(&self) -> &[Scope];
    /// The latest postings of a term: whole blocks, at least one, until there are `wanted`.
    fn postings(
        &self,
        scope: Scope,
        term: &str,
        wanted: usize,
    ) -> Result<TermPostings, Self::Error>;
    fn tagged(&self, tag: &str) -> Result<HashSet<MemoryRow>, Self::Error>;
    /// The cosine of a query with each memory that has a vector from its model.
    fn cosines(&self, query: &QueryEmbedding) -> Result<HashMap<MemoryRow, f64>, Self::Error>;
    /// A memory as it holds in the project.
    fn memory_at(&self, place: MemoryRow) -> Result<Memory, Self::Error>;
}

/// The memories that bear on a query, or none if nothing fits.
pub fn search<I: Index>(index: &I, query: &Query<'_>) -> Result<Recalled, I::Error> {
    let evidence = Evidence::gather(index, query)?;
    let mut hits = Vec::new();
    for candidate in ranking::candidates(&evidence, query) {
        if hits.len() >= query.pool.max(query.limit) {
            break;
        }
        let memory = index.memory_at(candidate.place)?;
        // A superseded memory keeps its vector.
        if memory.superseded_by.is_none() {
            hits.push(candidate.into_hit(memory, &evidence, query.now));
        }
    }
    if hits.iter().all(|hit| hit.similarity < ranking::LEAST_SHARE) {
        hits.clear();
    }
    hits.sort_by(|a, b| b.relevance.total_cmp(&a.relevance));
    hits.truncate(query.limit);
    Ok(Recalled { hits })
}
