//! The commands by which checks were got round in a working tree, and have not been put right since.

use sakshi_text::Digest;
use serde::{Deserialize, Serialize};

use crate::EvidenceScope;
use crate::weakening::Weakening;

const MOST: usize = 16;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct WeakeningEntry {
    words: String,
    by: Digest,
    at: u64,
    remedy: Remedy,
}

/// What takes an entry off the receipt.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Remedy {
    /// All tests pass.
    Pass,
    /// The test file of this name is put back as it was. Only an earlier release has stored this.
    Restoring(Digest),
    None,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct WeakenedChecks(Vec<WeakeningEntry>);

impl WeakenedChecks {
    pub(crate) fn add(&mut self, how: &Weakening, scope: &EvidenceScope, at: u64) {
        let remedy = match how {
            Weakening::Deselected { .. } => Remedy::Pass,
            Weakening::Bypassed { .. } => Remedy::None,
        };
        let words = how.describe();
        self.0.retain(|entry| entry.by != scope.session || entry.words != words);
        self.0.push(WeakeningEntry { words, by: scope.session, at, remedy });
        self.0.drain(..self.0.len().saturating_sub(MOST));
    }

    pub(crate) fn mend(&mut self, remedy: Remedy, scope: &EvidenceScope) {
        self.0.retain(|entry| entry.by != scope.session || entry.remedy != remedy);
    }

    /// A file, or with `None` every file, is put back.
    pub(crate) fn restore(&mut self, file: Option<&str>, scope: &EvidenceScope) {
        let name = file.map(|it| Digest::of(sakshi_text::path::file_name(it)));
        let is_mended =
            |remedy| matches!(remedy, Remedy::Restoring(it) if name.is_none_or(|name| name == it));
        self.0.retain(|entry| entry.by != scope.session || !is_mended(entry.remedy));
    }

    /// Those of the session and its subagents, as sentences.
    pub(crate) fn of(&self, scope: &EvidenceScope) -> impl Iterator<Item = &String> {
        let own = self.0.iter().filter(|it| it.by == scope.session && scope.includes(it.at));
        own.map(|entry| &entry.words)
    }
}
