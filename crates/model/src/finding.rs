//! What was found to be wrong.

use std::fmt;

use serde::{Deserialize, Serialize};
use tinystr::TinyAsciiStr;

/// The name of a sort of trouble, such as `loop`. Each detector declares its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct FindingKind(TinyAsciiStr<24>);

impl FindingKind {
    /// For constants: a name that is too long, or not ASCII, does not compile.
    #[expect(clippy::panic, reason = "it is evaluated while compiling")]
    pub const fn named(name: &'static str) -> Self {
        match TinyAsciiStr::try_from_str(name) {
            Ok(name) => Self(name),
            Err(_) => panic!("a kind's name is at most 24 characters of ASCII"),
        }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for FindingKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// Something that is wrong, with its facts.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub kind: FindingKind,
    /// The facts in plain words.
    pub detail: String,
    /// The step at which it began.
    pub since: u64,
    /// Whether the record shows that something is wrong, and not only that it may be.
    #[serde(default = "yes")]
    pub sure: bool,
    /// Whether it says anything that the agent has not just read in the output.
    #[serde(default = "yes")]
    pub news: bool,
    /// The rules that it breaks.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<RuleBreach>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RuleBreach {
    /// The rule's.
    pub id: String,
    /// What goes against it, such as "This runs `npm ci`".
    pub what: String,
}

fn yes() -> bool {
    true
}
