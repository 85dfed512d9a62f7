//! A bounded map, so that a run's state has the same size at step 10,000 as at step 100.

use sakshi_text::Digest;
use serde::{Deserialize, Serialize};

/// The `LIMIT` entries that were written last, oldest first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RecentMap<V, const LIMIT: usize>(Vec<(Digest, V)>);

impl<V, const LIMIT: usize> Default for RecentMap<V, LIMIT> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<V, const LIMIT: usize> RecentMap<V, LIMIT> {
    pub fn get(&self, key: Digest) -> Option<&V> {
        self.0.iter().rev().find(|(held, _)| *held == key).map(|(_, value)| value)
    }

    pub fn get_mut(&mut self, key: Digest) -> Option<&mut V> {
        self.0.iter_mut().rev().find(|(held, _)| *held == key).map(|(_, value)| value)
    }

    pub fn retain(&mut self, keep: impl Fn(&V) -> bool) {
        self.0.retain(|(_, value)| keep(value));
    }

    /// If the map is full, drops the oldest entry that may go.
    pub fn make_room(&mut self, may_go: impl Fn(&V) -> bool) {
        let place = self.0.iter().position(|(_, value)| may_go(value));
        if let Some(place) = place.filter(|_| self.0.len() >= LIMIT) {
            self.0.remove(place);
        }
    }

    pub fn take_oldest_if_full(&mut self) -> Option<V> {
        (self.0.len() >= LIMIT).then(|| self.0.remove(0).1)
    }

    pub fn take(&mut self, key: Digest) -> Option<V> {
        let place = self.0.iter().position(|(held, _)| *held == key)?;
        Some(self.0.remove(place).1)
    }

    /// Takes the latest entry that fits.
    pub fn take_if(&mut self, fits: impl Fn(&V) -> bool) -> Option<V> {
        let place = self.0.iter().rposition(|(_, value)| fits(value))?;
        Some(self.0.remove(place).1)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut V> {
        self.0.iter_mut().map(|(_, value)| value)
    }

    pub fn put(&mut self, key: Digest, value: V) {
        self.take(key);
        self.queue(key, value);
    }

    /// Adds an entry behind any with the same key; [`Self::take`] returns them in order.
    pub fn queue(&mut self, key: Digest, value: V) {
        if self.0.len() >= LIMIT {
            self.0.remove(0);
        }
        self.0.push((key, value));
    }

    pub fn values(&self) -> impl DoubleEndedIterator<Item = &V> + Clone {
        self.0.iter().map(|(_, value)| value)
    }
}
