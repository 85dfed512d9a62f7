//! The store of seeds, and how it stays within its limit.

mod queue;

use std::sync::Arc;

use foldhash::HashMap;
use indexmap::IndexMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use self::queue::Queue;
use crate::{Contact, Seed, Tuning};

type Slots = HashMap<Arc<str>, Slot>;

/// Seeds by situation.
///
/// A contact reads and writes only its own situation's seed. A caller with a database can
/// therefore [`insert`](Self::insert) that one seed into an empty store, let a mind meet the
/// contact, and save what [`get`](Self::get) returns.
#[derive(Clone, Debug, Default)]
pub struct Seeds {
    slots: Slots,
    serials: u64,
    /// Built by the first pruning, so that a store below its limit never pays for it.
    queue: Option<Queue>,
}

#[derive(Clone, Debug)]
struct Slot {
    /// Its place in the order of storing, which settles every tie.
    serial: u64,
    seed: Seed,
}

impl Seeds {
    /// An empty store.
    pub fn new() -> Self {
        Self::default()
    }

    /// How many seeds it holds.
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    /// Whether it holds none.
    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    /// The seed of exactly this situation.
    pub fn get(&self, situation: &str) -> Option<&Seed> {
        self.slots.get(situation).map(|slot| &slot.seed)
    }

    /// Stores a seed, and returns the one it replaces.
    pub fn insert(&mut self, situation: impl AsRef<str>, seed: Seed) -> Option<Seed> {
        self.queue = None;
        if let Some(slot) = self.slots.get_mut(situation.as_ref()) {
            return Some(std::mem::replace(&mut slot.seed, seed));
        }
        let slot = self.slot(seed);
        self.slots.insert(situation.as_ref().into(), slot);
        None
    }

    /// Removes a seed and returns it.
    pub fn forget(&mut self, situation: &str) -> Option<Seed> {
        let slot = self.slots.remove(situation)?;
        self.queue = None;
        Some(slot.seed)
    }

    /// Every situation with its seed, first stored first.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &Seed)> {
        let mut slots: Vec<_> = self.slots.iter().collect();
        slots.sort_unstable_by_key(|(_, slot)| slot.serial);
        slots.into_iter().map(|(situation, slot)| (&**situation, &slot.seed))
    }

    /// Removes the weakest seeds until the tuning's limit is met, and returns their situations.
    ///
    /// It takes no time: all seeds fade at one rate, so their order is the same at any later moment.
    pub fn prune(&mut self, tuning: &Tuning) -> Vec<String> {
        std::iter::from_fn(|| self.evict(tuning)).map(|situation| situation.to_string()).collect()
    }

    /// Lets `perfume` work on the seed of a contact, planting it first if need be, then prunes.
    #[inline]
    pub(crate) fn tend(
        &mut self,
        tuning: &Tuning,
        contact: &Contact,
        perfume: impl FnOnce(&mut Seed),
    ) {
        let mut fresh = None;
        let seed = match self.slots.get_mut(contact.situation.as_str()) {
            Some(slot) => &mut slot.seed,
            None => fresh.insert(Seed::blank(contact)),
        };
        let last_at_ms = seed.last_at_ms;
        perfume(seed);
        let weakened = seed.last_at_ms < last_at_ms;
        self.queue.take_if(|queue| weakened || !queue.suits(tuning));
        if let Some(seed) = fresh {
            let slot = self.slot(seed);
            match &mut self.queue {
                Some(queue) if self.slots.len() >= tuning.seeds.most => {
                    queue.exchange(&mut self.slots, &contact.situation, slot);
                }
                _ => {
                    self.queue = None;
                    self.slots.insert(contact.situation.as_str().into(), slot);
                }
            }
        }
        while self.evict(tuning).is_some() {}
    }

    fn slot(&mut self, seed: Seed) -> Slot {
        self.serials += 1;
        Slot { serial: self.serials, seed }
    }

    /// Removes the weakest seed if the store is over its limit.
    fn evict(&mut self, tuning: &Tuning) -> Option<Arc<str>> {
        if self.slots.len() <= tuning.seeds.most {
            return None;
        }
        self.queue.take_if(|queue| !queue.suits(tuning));
        self.queue.get_or_insert_with(|| Queue::of(tuning, &self.slots)).evict(&mut self.slots)
    }
}

impl PartialEq for Seeds {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl<K: AsRef<str>> FromIterator<(K, Seed)> for Seeds {
    fn from_iter<I: IntoIterator<Item = (K, Seed)>>(stored: I) -> Self {
        let mut seeds = Self::new();
        for (situation, seed) in stored {
            seeds.insert(situation, seed);
        }
        seeds
    }
}

impl Serialize for Seeds {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de> Deserialize<'de> for Seeds {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        IndexMap::<String, Seed>::deserialize(deserializer).map(Self::from_iter)
    }
}
