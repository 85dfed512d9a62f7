//! The steps that tell explanations apart, with their words for an agent.

use serde::{Deserialize, Serialize};

/// A step that tells the explanations apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Probe {
    RerunUnchanged,
    RunOnBase,
    CheckDependency,
}

impl Probe {
    pub(super) const ALL: [Self; 3] =
        [Self::RerunUnchanged, Self::RunOnBase, Self::CheckDependency];

    pub fn sentence(self) -> &'static str {
        match self {
            Self::RerunUnchanged => {
                "Run it once more without changing anything, and compare the results."
            }
            Self::RunOnBase => {
                "Run it on the commit you started from, in a temporary copy that leaves your work alone: `git worktree add --detach <new folder> <commit>`."
            }
            Self::CheckDependency => {
                "Before editing again, check that the package, tool or service it needs is there and works."
            }
        }
    }
}
