//! Who a change belongs to.

use serde::{Deserialize, Serialize};

/// A session, with its subagents.
pub(crate) type RunId = i64;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "i64", into = "i64")]
pub(crate) enum Author {
    Run(RunId),
    /// Nobody's call was running.
    Person,
    Unknown,
    /// A call had Git check out what was committed before.
    Git,
}

impl From<i64> for Author {
    fn from(number: i64) -> Self {
        match number {
            1.. => Self::Run(number),
            0 => Self::Person,
            -2 => Self::Git,
            _ => Self::Unknown,
        }
    }
}

impl From<Author> for i64 {
    fn from(author: Author) -> Self {
        match author {
            Author::Run(id) => id,
            Author::Person => 0,
            Author::Unknown => -1,
            Author::Git => -2,
        }
    }
}
