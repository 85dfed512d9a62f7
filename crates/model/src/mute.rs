//! Findings that the user does not want to hear of.

use serde::{Deserialize, Serialize};

use crate::FindingKind;

/// Silences a kind of finding. The finding is still recorded.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mute {
    pub kind: FindingKind,
    /// Only about commands that start with these words; `None` for any.
    pub command: Option<String>,
    /// The words are the whole command, and a longer one is not muted.
    #[serde(default)]
    pub exact: bool,
    /// For a destructive command: the one call that is meant.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub only: Option<MutedCall>,
}

/// A destructive command in its folder, its worktree and on its branch.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct MutedCall {
    /// The key that a question about it has.
    pub key: String,
    /// The worktree and the branch in words. Empty outside Git.
    pub place: String,
}

impl Mute {
    pub fn exactly(kind: FindingKind, command: &str, only: Option<MutedCall>) -> Self {
        Self { kind, command: Some(Self::tidy(command)), exact: true, only }
    }

    /// A command as mutes keep and compare it: redacted, with single spaces.
    pub fn tidy(command: &str) -> String {
        sakshi_secrets::redact(command).split_whitespace().collect::<Vec<_>>().join(" ")
    }
}
