//! The ceremony's report.

use std::fmt;

use sakshi_notation::Version;
use serde::Serialize;

use super::{Rewrite, Task};

/// What became of the memories, each counted in one row. It displays as the Markdown report.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Tally {
    pub from_v3: u64,
    pub from_v2: u64,
    /// Converted from prose.
    pub from_legacy: u64,
    /// Valid v0.4.
    pub already: u64,
    /// Compact, a bare error, superseded, or declined by a model.
    pub skipped: u64,
    pub remaining: u64,
    /// Those of `already` that were v0.4 with a fault, until this ceremony mended them.
    pub mended: u64,
    /// The length of the texts that were replaced.
    pub characters_before: u64,
    /// The length of those that replaced them.
    pub characters_after: u64,
}

impl Tally {
    /// Moves a task from remaining to its row.
    pub fn convert(&mut self, task: &Task, rewrite: &Rewrite) {
        self.remaining = self.remaining.saturating_sub(1);
        self.characters_before += task.text().chars().count() as u64;
        self.characters_after += rewrite.text().chars().count() as u64;
        match task.version() {
            Version::V1 => self.from_legacy += 1,
            Version::V2 => self.from_v2 += 1,
            Version::V3 => self.from_v3 += 1,
            _ => (self.already, self.mended) = (self.already + 1, self.mended + 1),
        }
    }

    /// Moves a task from remaining to skipped.
    pub fn skip(&mut self) {
        (self.remaining, self.skipped) = (self.remaining.saturating_sub(1), self.skipped + 1);
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("## ε-Yajna Complete\n\n| Processed | Count |\n|---|---|")?;
        let rows = [
            ("Converted v0.3→v0.4", self.from_v3),
            ("Converted v0.2→v0.4", self.from_v2),
            ("Converted legacy→v0.4", self.from_legacy),
            ("Already v0.4", self.already),
            ("Skipped", self.skipped),
            ("Remaining", self.remaining),
        ];
        rows.iter().try_for_each(|(name, count)| write!(f, "\n| {name} | {count} |"))
    }
}
