//! Where a memory lies. Memories that were made together get consecutive places, so a place alone
//! tells a memory's scope, its thread and its neighbours.

use std::ops::RangeInclusive;

use crate::Memory;

const POSITION_BITS: u32 = 12;
const SCOPE_SHIFT: u32 = 40;
/// A longer pause ends a thread.
const PAUSE_SECONDS: i64 = 30 * 60;

/// A project's row, or all projects.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Scope(pub i64);

/// A memory's row.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MemoryRow(pub i64);

impl Scope {
    /// The scope of what holds in all projects.
    pub const GLOBAL: Self = Self(0);

    pub fn places(self) -> RangeInclusive<i64> {
        self.0 << SCOPE_SHIFT..=((self.0 + 1) << SCOPE_SHIFT) - 1
    }

    /// Where the keys point that lead to no memory.
    pub fn nowhere(self) -> MemoryRow {
        MemoryRow(*self.places().end())
    }

    /// The place for `next`, given the scope's last memory.
    pub fn place_after(self, last: Option<&(MemoryRow, Memory)>, next: &Memory) -> MemoryRow {
        let Some((place, last)) = last else { return MemoryRow(*self.places().start()) };
        let pause = (next.at.as_second() - last.at.as_second()).abs();
        if pause <= PAUSE_SECONDS && (&last.source, &last.heading) == (&next.source, &next.heading)
        {
            MemoryRow(place.0 + 1)
        } else {
            MemoryRow((place.thread() + 1) << POSITION_BITS)
        }
    }
}

impl MemoryRow {
    pub fn scope(self) -> Scope {
        Scope(self.0 >> SCOPE_SHIFT)
    }

    pub(crate) fn thread(self) -> i64 {
        self.0 >> POSITION_BITS
    }
}
