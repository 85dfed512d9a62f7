//! The candidate explanations of a check's results.

use serde::{Deserialize, Serialize};

/// Why a check gives its results.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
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
    pub const ALL: [Self; 4] = [Self::Edits, Self::Flaky, Self::AlreadyFailing, Self::Environment];

    pub fn sentence(self) -> &'static str {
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
