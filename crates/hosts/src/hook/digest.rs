//! Stand-ins for text that the memo only compares.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// A hash that stays the same across releases, since stored memos hold it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Digest(u64);

impl Digest {
    pub(crate) fn of(text: impl AsRef<[u8]>) -> Self {
        Self::default().and(text)
    }

    pub(crate) fn of_all(parts: &[Self]) -> Self {
        parts.iter().fold(Self::default(), |all, part| all.and(part.0.to_le_bytes()))
    }

    #[must_use]
    pub(super) fn and(self, text: impl AsRef<[u8]>) -> Self {
        Self(xxh3_64_with_seed(text.as_ref(), self.0))
    }
}
