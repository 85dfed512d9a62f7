//! The explanations and the steps that test them, with their words for an agent.

use serde::{Deserialize, Serialize};

/// Why a check gives its results.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Explanation {
    /// The working assumption: they follow from the agent's work.
    #[default]
    Edits,
    /// It passes or fails by chance.
    Flaky,
    /// It failed this way before the agent's work.
    AlreadyFailing,
    /// Something that it needs is missing or broken.
    Environment,
}

impl Explanation {
    /// In the order of their discriminants, which index beliefs and channels.
    pub(super) const ALL: [Self; 4] =
        [Self::Edits, Self::Flaky, Self::AlreadyFailing, Self::Environment];

    pub(crate) fn sentence(self) -> &'static str {
        match self {
            Self::Edits => "Its results follow from your edits.",
            Self::Flaky => "It is probably flaky, so a single pass or failure shows little.",
            Self::AlreadyFailing => {
                "It was probably failing this way before your edits, and they have not touched the cause."
            }
            Self::Environment => "The cause is probably in the environment and not in the code.",
        }
    }
}

/// A step that tells the explanations apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Probe {
    RerunUnchanged,
    RunOnBase,
    CheckDependency,
}

impl Probe {
    pub(super) const ALL: [Self; 3] =
        [Self::RerunUnchanged, Self::RunOnBase, Self::CheckDependency];

    pub(crate) fn sentence(self) -> &'static str {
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
