//! What was read from the disk for a call, since its text does not show all that it would do.

use sakshi_text::{Digest, head};
use serde::{Deserialize, Serialize};

pub const MOST_SCRIPTS: usize = 48;
pub const LONGEST_SCRIPT: usize = 16 << 10;
pub const MOST_OCCUPIED: usize = 32;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct DiskFacts {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub scripts: Vec<Script>,
    /// Of the files outside the project that the call would write over, those that hold something.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub occupied: Vec<String>,
}

/// What a task, a script or a program comes down to.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Script {
    /// Names the command that starts it.
    pub command: Digest,
    pub folder: String,
    /// Shell commands, already redacted.
    pub text: String,
}

impl DiskFacts {
    pub fn is_empty(&self) -> bool {
        self.scripts.is_empty() && self.occupied.is_empty()
    }

    pub(super) fn for_keeping(&self) -> Self {
        let keep = |text: &String| sakshi_secrets::redact(head(text, LONGEST_SCRIPT)).into_owned();
        let script = |it: &Script| Script { folder: keep(&it.folder), text: keep(&it.text), ..*it };
        Self {
            scripts: self.scripts.iter().take(MOST_SCRIPTS).map(script).collect(),
            occupied: self.occupied.iter().take(MOST_OCCUPIED).map(keep).collect(),
        }
    }
}
