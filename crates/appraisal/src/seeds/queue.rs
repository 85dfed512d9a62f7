//! Every seed, weakest first, so that a full store is not searched for each new situation.
//!
//! Perfuming only strengthens a seed, so an entry may understate it and is corrected when it comes
//! up. The store discards the queue whenever a seed may have been weakened or removed.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;
use std::sync::Arc;

use super::{Slot, Slots};
use crate::{Tuning, math};

#[derive(Clone, Debug)]
pub(super) struct Queue {
    half_life_ms: u64,
    heap: BinaryHeap<Ranked>,
}

impl Queue {
    pub(super) fn of(tuning: &Tuning, slots: &Slots) -> Self {
        let half_life_ms = tuning.decay.seed_half_life_ms;
        let ranked = |(situation, slot): (&Arc<str>, _)| Ranked {
            rank: rank(half_life_ms, slot),
            situation: Arc::clone(situation),
        };
        Self { half_life_ms, heap: slots.iter().map(ranked).collect() }
    }

    pub(super) fn suits(&self, tuning: &Tuning) -> bool {
        self.half_life_ms == tuning.decay.seed_half_life_ms
    }

    /// Removes the weakest seed, and returns its situation.
    pub(super) fn evict(&mut self, slots: &mut Slots) -> Option<Arc<str>> {
        let weakest = PeekMut::pop(self.weakest(slots)?);
        slots.remove(&weakest.situation);
        Some(weakest.situation)
    }

    /// Stores a newcomer in place of the weakest seed, unless it is itself the weakest.
    pub(super) fn exchange(&mut self, slots: &mut Slots, situation: &str, slot: Slot) {
        let rank = rank(self.half_life_ms, &slot);
        if let Some(mut weakest) = self.weakest(slots).filter(|weakest| weakest.rank < rank) {
            slots.remove(&weakest.situation);
            *weakest = Ranked { rank, situation: situation.into() };
            slots.insert(Arc::clone(&weakest.situation), slot);
        }
    }

    fn weakest(&mut self, slots: &Slots) -> Option<PeekMut<'_, Ranked>> {
        loop {
            let mut first = self.heap.peek_mut()?;
            let rank = rank(self.half_life_ms, slots.get(&first.situation)?);
            if rank <= first.rank {
                break;
            }
            first.rank = rank;
        }
        self.heap.peek_mut()
    }
}

/// Orders seeds by the potency that they would have had at time 0, and then by age.
///
/// It is one integer because the heap spends its time comparing.
fn rank(half_life_ms: u64, slot: &Slot) -> i128 {
    let half_lives = slot.seed.last_at_ms as f64 / half_life_ms.max(1) as f64;
    let bits = (math::clamp(slot.seed.potency).log2() + half_lives).to_bits() as i64;
    // Below zero a float's bits run the wrong way.
    let ordered = if bits < 0 { bits ^ i64::MAX } else { bits };
    i128::from(ordered) << 64 | i128::from(slot.serial)
}

/// The lowest rank is the greatest, since a heap yields its greatest. No two ranks are equal.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Ranked {
    rank: i128,
    situation: Arc<str>,
}

impl Ord for Ranked {
    fn cmp(&self, other: &Self) -> Ordering {
        other.rank.cmp(&self.rank)
    }
}

impl PartialOrd for Ranked {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
