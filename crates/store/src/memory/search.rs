//! The store as the index that [`search`] reads.

use foldhash::{HashMap, HashSet};
use rusqlite::params;
use sakshi_recall::index::{KeyKind, TermPostings};
use sakshi_recall::{Index, Memory, MemoryRow, Query, QueryEmbedding, Recalled, Scope, search};

use super::{Memories, postings};
use crate::sql;
use crate::{Result, StoreError};

impl Memories<'_> {
    pub fn recall(&self, query: &Query<'_>) -> Result<Recalled> {
        search(self, query)
    }
}

impl Index for Memories<'_> {
    type Error = StoreError;

    fn scopes(&self) -> &[Scope] {
        &self.scopes
    }

    fn postings(&self, scope: Scope, term: &str, wanted: usize) -> Result<TermPostings> {
        postings::latest(self.db, scope, term, wanted)
    }

    fn tagged(&self, tag: &str) -> Result<HashSet<MemoryRow>> {
        let found = self.find((KeyKind::Tag, tag), usize::MAX)?;
        Ok(found.into_iter().map(|(_, place)| place).collect())
    }

    fn cosines(&self, query: &QueryEmbedding) -> Result<HashMap<MemoryRow, f64>> {
        let select = "SELECT place, vector FROM vectors WHERE place BETWEEN ? AND ? AND model = ?";
        let mut select = self.db.prepare_cached(select)?;
        let mut found = HashMap::default();
        for (start, end) in self.scopes.iter().map(|scope| scope.places().into_inner()) {
            let mut rows = select.query(params![start, end, query.model])?;
            while let Some(row) = rows.next()? {
                let (numbers, _) = sql::blob(row, 1)?.as_chunks();
                let products = numbers.iter().zip(&query.vector);
                let cosine: f32 = products.map(|(a, b)| f32::from_le_bytes(*a) * b).sum();
                found.insert(MemoryRow(row.get(0)?), f64::from(cosine));
            }
        }
        Ok(found)
    }

    fn memory_at(&self, place: MemoryRow) -> Result<Memory> {
        self.as_seen_here(self.load(place)?)
    }
}
