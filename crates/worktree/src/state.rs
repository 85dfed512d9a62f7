//! What is kept of the last look, besides the files.

use gix_hash::ObjectId;
use sakshi_text::Digest;
use serde::{Deserialize, Serialize};

use crate::author::{Author, RunId};
use crate::stat::Stamp;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct State {
    /// The latest position that was given out. It is 0 before the first snapshot.
    pub(crate) position: i64,
    /// Of all files, and of those that a check may read.
    pub(crate) content: Digest,
    pub(crate) code: Digest,
    pub(crate) repositories: Vec<RepositoryState>,
    pub(crate) pruned_at: i64,
}

/// A repository as it was at the last look.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct RepositoryState {
    /// Its top, from that of the tree.
    pub(crate) top: Vec<u8>,
    #[serde(with = "hex")]
    pub(crate) head: Option<ObjectId>,
    pub(crate) log_length: u64,
    /// Each in hexadecimal, with who made it. The newest is first.
    pub(crate) stashes: Vec<(String, Author)>,
    pub(crate) index: Stamp,
    pub(crate) watched: Vec<WatchedCommits>,
}

/// An agent's commits that have taken in the uncommitted work of others.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct WatchedCommits {
    pub(crate) run: RunId,
    /// The commit before the first of them, and the latest, in hexadecimal.
    pub(crate) base: String,
    pub(crate) tip: String,
    pub(crate) paths: Vec<Vec<u8>>,
}

mod hex {
    use gix_hash::ObjectId;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub(super) fn serialize<S: Serializer>(
        id: &Option<ObjectId>,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        id.map(|id| id.to_string()).serialize(to)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(
        from: D,
    ) -> Result<Option<ObjectId>, D::Error> {
        Ok(Option::<String>::deserialize(from)?.and_then(|hex| hex.parse().ok()))
    }
}
