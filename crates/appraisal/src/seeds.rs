//! The store of seeds, and how it stays within its limit.

use std::cmp::{Ordering, Reverse};
use std::collections::{BinaryHeap, HashMap};
use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Contact, Seed, Tuning};

/// Seeds by situation.
///
/// A contact reads and writes only its own situation's seed. A caller with a database can
/// therefore [`insert`](Self::insert) that one seed into an empty store, let a mind meet the
/// contact, and save what [`get`](Self::get) returns.
#[derive(Clone, Debug, Default)]
pub struct Seeds {
    slots: HashMap<Arc<str>, Slot>,
    next_serial: u64,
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
        let Some(slot) = self.slots.get_mut(situation.as_ref()) else {
            self.plant(situation.as_ref(), seed);
            return None;
        };
        self.queue = None;
        Some(std::mem::replace(&mut slot.seed, seed))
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
    pub(crate) fn tend<T>(
        &mut self,
        tuning: &Tuning,
        contact: &Contact,
        perfume: impl FnOnce(&mut Seed) -> T,
    ) -> T {
        let mut fresh = None;
        let seed = match self.slots.get_mut(contact.situation.as_str()) {
            Some(slot) => &mut slot.seed,
            None => fresh.insert(Seed::blank(contact)),
        };
        let last_at_ms = seed.last_at_ms;
        let result = perfume(seed);
        if seed.last_at_ms < last_at_ms || !self.queue.as_ref().is_some_and(|it| it.suits(tuning)) {
            self.queue = None;
        }
        if let Some(seed) = fresh {
            self.plant(&contact.situation, seed);
        }
        while self.evict(tuning).is_some() {}
        result
    }

    fn plant(&mut self, situation: &str, seed: Seed) {
        let (situation, slot) = (Arc::from(situation), Slot { serial: self.next_serial, seed });
        self.next_serial += 1;
        if let Some(queue) = &mut self.queue {
            queue.push(Arc::clone(&situation), &slot);
        }
        self.slots.insert(situation, slot);
    }

    /// Removes the weakest seed if the store is over its limit.
    fn evict(&mut self, tuning: &Tuning) -> Option<Arc<str>> {
        if self.slots.len() <= tuning.seeds.most {
            return None;
        }
        self.queue.take_if(|queue| !queue.suits(tuning));
        let queue = self.queue.get_or_insert_with(|| Queue::of(tuning, &self.slots));
        loop {
            let Reverse(weakest) = queue.heap.pop()?;
            let slot = self.slots.get(&weakest.situation)?;
            if queue.rank(&slot.seed) <= weakest.rank {
                self.slots.remove(&weakest.situation);
                return Some(weakest.situation);
            }
            queue.push(weakest.situation, slot);
        }
    }
}

/// Every seed, weakest first, so that a full store is not searched for each new situation.
///
/// Perfuming only strengthens a seed, so an entry may understate it and is corrected when it comes
/// up. Whatever could weaken a seed discards the queue.
#[derive(Clone, Debug)]
struct Queue {
    half_life_ms: u64,
    heap: BinaryHeap<Reverse<Ranked>>,
}

impl Queue {
    fn of(tuning: &Tuning, slots: &HashMap<Arc<str>, Slot>) -> Self {
        let half_life_ms = tuning.decay.seed_half_life_ms;
        let mut queue = Self { half_life_ms, heap: BinaryHeap::with_capacity(slots.len() + 1) };
        for (situation, slot) in slots {
            queue.push(Arc::clone(situation), slot);
        }
        queue
    }

    fn suits(&self, tuning: &Tuning) -> bool {
        self.half_life_ms == tuning.decay.seed_half_life_ms
    }

    /// The logarithm of the potency that the seed would have had at time 0. Never NaN.
    fn rank(&self, seed: &Seed) -> f64 {
        let half_lives = seed.last_at_ms as f64 / self.half_life_ms.max(1) as f64;
        crate::math::clamp(seed.potency).log2() + half_lives
    }

    fn push(&mut self, situation: Arc<str>, slot: &Slot) {
        let rank = self.rank(&slot.seed);
        self.heap.push(Reverse(Ranked { rank, serial: slot.serial, situation }));
    }
}

#[derive(Clone, Debug)]
struct Ranked {
    rank: f64,
    serial: u64,
    situation: Arc<str>,
}

impl Ord for Ranked {
    fn cmp(&self, other: &Self) -> Ordering {
        self.rank.total_cmp(&other.rank).then(self.serial.cmp(&other.serial))
    }
}

impl PartialOrd for Ranked {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Ranked {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Ranked {}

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
