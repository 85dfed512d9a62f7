//! Short stand-ins for text that is only ever compared.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// A hash that stays the same across releases, since stored runs hold it.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Digest(u64);

impl Digest {
    pub fn of(text: impl AsRef<[u8]>) -> Self {
        Self::default().and(text)
    }

    #[must_use]
    pub fn and(self, text: impl AsRef<[u8]>) -> Self {
        Self(xxh3_64_with_seed(text.as_ref(), self.0))
    }

    /// Adds the other digest, or takes it out again, in any order.
    #[must_use]
    pub fn toggle(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }

    /// The inverse of `Display`.
    pub fn parse(hex: &str) -> Option<Self> {
        u64::from_str_radix(hex, 16).ok().map(Self)
    }

    pub fn low_bits(self, count: u32) -> u64 {
        self.0 & ((1 << count) - 1)
    }

    #[must_use]
    pub fn with(self, other: Self) -> Self {
        self.and_count(other.0)
    }

    #[must_use]
    pub fn and_count(self, count: u64) -> Self {
        self.and(count.to_le_bytes())
    }
}

impl std::fmt::Display for Digest {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}
