//! Remembering what was already read, in bounded memory.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::mem;

use jiff::Timestamp;

use crate::calls::SHORTEST_UNIQUE_ID;

/// At least this many of the latest keys are remembered, and at most twice as many.
const GENERATION: usize = 100_000;

/// Adds an item, and drops the oldest ones beyond `most`.
pub fn push_bounded<T>(items: &mut Vec<T>, item: T, most: usize) {
    items.push(item);
    items.drain(..items.len().saturating_sub(most));
}

/// A set of digests that forgets its older half when it is full.
#[derive(Debug, Default)]
pub(crate) struct RecentKeys {
    newer: HashSet<u64>,
    older: HashSet<u64>,
}

impl RecentKeys {
    /// Remembers `key`, and tells whether it is new.
    pub(crate) fn insert(&mut self, key: impl Hash) -> bool {
        if self.newer.len() == GENERATION {
            mem::swap(&mut self.newer, &mut self.older);
            self.newer.clear();
        }
        let digest = digest(key);
        self.newer.insert(digest) && !self.older.contains(&digest)
    }

    pub(crate) fn contains(&self, key: impl Hash) -> bool {
        let digest = digest(key);
        self.newer.contains(&digest) || self.older.contains(&digest)
    }

    /// Like [`RecentKeys::insert`] for a call. Local model servers count `call_0`, `call_1` anew in
    /// every reply, so a short id names the same call only at the same time.
    pub(crate) fn insert_call(&mut self, id: &str, at: Option<Timestamp>) -> bool {
        self.insert(("call", id, at.filter(|_| id.len() < SHORTEST_UNIQUE_ID)))
    }
}

fn digest(key: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(key)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_latest_keys_are_kept_and_the_oldest_forgotten() {
        let mut seen = RecentKeys::default();
        assert!((0..=2 * GENERATION).all(|key| seen.insert(key)));
        assert!(!seen.insert(GENERATION));
        assert!(!seen.contains(0_usize));
    }
}
