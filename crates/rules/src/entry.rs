//! A rule with where it comes from.

use sakshi_text::Digest;
use serde::{Deserialize, Serialize};

use crate::{Effect, Rule};

/// Who made a rule, and how surely it says what they meant.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    /// It was read from a sentence, and may have been misread.
    #[default]
    Prose,
    /// It is built in.
    Pack,
    /// It is a table in a repository's policy.
    Repository,
    /// It is a memory that the user has confirmed.
    Confirmed,
    /// It is in the user's own policy.
    User,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Source {
    pub origin: Origin,
    /// The file or the pack, as people are shown it.
    pub file: String,
    /// From 1, or 0 if it has none.
    pub line: usize,
    /// For a file below the project's top: the folder that it governs.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub folder: String,
    /// When an agent took it out of its file, in seconds since 1970.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub removed_at: Option<i64>,
}

impl std::fmt::Display for Source {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.file)?;
        if self.line > 0 { write!(f, ":{}", self.line) } else { Ok(()) }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub rule: Rule,
    pub source: Source,
}

impl Entry {
    /// A rule without an id gets one that stays while its file and its meaning do.
    pub fn new(mut rule: Rule, source: Source) -> Self {
        if rule.id.is_empty() {
            let file = sakshi_text::path::file_name(&source.file);
            let name = Digest::of(file).and(&source.folder).with(rule.meaning());
            rule.id = format!("r{:06x}", name.low_bits(24));
        }
        Self { rule, source }
    }

    /// Whether it holds against insisting.
    pub fn holds(&self) -> bool {
        self.source.origin != Origin::Prose && self.rule.effect != Effect::Advise
    }
}
