//! Stand-ins for text that is only compared.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// A hash that stays the same across releases, since stored sessions hold it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Digest(u64);

impl Digest {
    /// The digest of a text.
    pub fn of(text: impl AsRef<[u8]>) -> Self {
        Self::default().and(text)
    }

    /// The digest of a sequence.
    pub fn of_all(parts: &[Self]) -> Self {
        parts.iter().fold(Self::default(), |all, part| all.and(part.0.to_le_bytes()))
    }

    /// The digest of what this stands for, followed by a text.
    #[must_use]
    pub fn and(self, text: impl AsRef<[u8]>) -> Self {
        Self(xxh3_64_with_seed(text.as_ref(), self.0))
    }
}
