//! Where a memory lies. Memories that were made together get consecutive places, so a place alone
//! tells a memory's scope, its thread and its neighbours.

use std::ops::RangeInclusive;

use super::Memory;

const POSITION_BITS: u32 = 12;
const SCOPE_SHIFT: u32 = 40;
/// A longer pause ends a thread.
const PAUSE_SECONDS: i64 = 30 * 60;

/// A project's row, or all projects.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Scope(pub(super) i64);

/// A memory's row.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Place(pub(super) i64);

impl Scope {
    pub(super) const GLOBAL: Self = Self(0);

    pub(super) fn places(self) -> RangeInclusive<i64> {
        self.0 << SCOPE_SHIFT..=((self.0 + 1) << SCOPE_SHIFT) - 1
    }

    /// The place for `next`, given the scope's last memory.
    pub(super) fn place_after(self, last: Option<&(Place, Memory)>, next: &Memory) -> Place {
        let Some((place, last)) = last else { return Place(*self.places().start()) };
        let pause = (next.at.as_second() - last.at.as_second()).abs();
        if pause <= PAUSE_SECONDS && (&last.source, &last.heading) == (&next.source, &next.heading)
        {
            Place(place.0 + 1)
        } else {
            Place((place.thread() + 1) << POSITION_BITS)
        }
    }
}

impl Place {
    pub(super) fn scope(self) -> Scope {
        Scope(self.0 >> SCOPE_SHIFT)
    }

    pub(super) fn thread(self) -> i64 {
        self.0 >> POSITION_BITS
    }
}
