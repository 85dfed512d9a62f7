//! What a run changed, and what has been shown since.

use sakshi_checks::{CheckKind, Outcome};
use serde::{Deserialize, Serialize};

/// The state of a run's evidence, from the record alone.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Receipt {
    /// The files that the session changed, the latest last.
    pub changed: Vec<String>,
    /// The latest result of each check, oldest first.
    pub checks: Vec<CheckLine>,
    /// What remains to be shown, as sentences. Empty if nothing does.
    pub unshown: Vec<String>,
    /// How checks were weakened and not put right since.
    pub weakened: Vec<String>,
    /// The commit that was checked out when the tree was last seen.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    /// The files in which the latest turn has lost someone else's work, and not brought it back.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lost: Vec<String>,
    /// The project's checks that bear on the changes, and have not run on the code as it is.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub not_run: Vec<String>,
    /// The changed files that are not committed, if the tree was seen.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub uncommitted: Vec<String>,
    /// How many commits are on no remote, if there are any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unpushed: Option<u32>,
    /// The commit that was checked out when a push last worked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pushed: Option<String>,
}

/// How a run has ended: the first of these that holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RunOutcome {
    Weakened,
    Failing,
    /// Something remains to be shown.
    Unproven,
    /// A check passed after the last change.
    Verified,
    /// No code was changed.
    Unchanged,
}

impl RunOutcome {
    /// Whether the run has shown all that it should.
    pub fn is_shown(self) -> bool {
        matches!(self, Self::Verified | Self::Unchanged)
    }
}

serde_plain::derive_display_from_serialize!(RunOutcome);

/// One check on a receipt.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CheckLine {
    pub command: String,
    pub kind: CheckKind,
    pub outcome: Outcome,
    /// Whether it ran after the last change to the code, by any agent.
    pub after_last_change: bool,
    /// How many tests passed, where that was printed.
    pub passed: Option<u32>,
    pub failed: Option<u32>,
    pub skipped: Option<u32>,
    /// The first names of those that failed.
    pub failing: Vec<String>,
    /// Why it has no result.
    pub gap: Option<String>,
    /// The commit that was checked out when it ran, if the tree was seen.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
}

impl CheckLine {
    /// What it showed in a few words, such as "2 failed, 40 passed".
    pub fn result(&self) -> String {
        let counts = [(self.failed, "failed"), (self.passed, "passed"), (self.skipped, "skipped")];
        let counts: Vec<_> = counts
            .iter()
            .filter_map(|(count, how)| Some(format!("{} {how}", count.filter(|count| *count > 0)?)))
            .collect();
        match self.outcome {
            Outcome::Missing => self.gap.clone().unwrap_or_else(|| "showed nothing".to_owned()),
            Outcome::Unknown => "not read".to_owned(),
            Outcome::Fail if self.failed.unwrap_or(0) == 0 => "failed".to_owned(),
            Outcome::Pass if counts.is_empty() => "passed".to_owned(),
            _ => counts.join(", "),
        }
    }
}

impl Receipt {
    /// The outcome of a run of so many steps. One without steps has shown nothing.
    pub fn outcome(&self, steps: u64) -> RunOutcome {
        let is_failing = |check: &CheckLine| {
            self.unshown.iter().any(|it| it.starts_with(&last_failed(&check.command)))
        };
        if !self.weakened.is_empty() {
            RunOutcome::Weakened
        } else if self.checks.iter().any(is_failing) {
            RunOutcome::Failing
        } else if steps == 0 || !self.unshown.is_empty() || !self.lost.is_empty() {
            RunOutcome::Unproven
        } else if self.checks.iter().any(|it| it.after_last_change && it.outcome == Outcome::Pass) {
            RunOutcome::Verified
        } else {
            RunOutcome::Unchanged
        }
    }

    /// What to say in place of `unshown` when that is empty.
    pub fn all_clear(&self) -> &'static str {
        match self.outcome(1) {
            RunOutcome::Weakened => "Whatever the weakened checks would have found.",
            RunOutcome::Unproven => "Someone else's work was lost. `sakshi undo` brings it back.",
            RunOutcome::Verified if !self.not_run.is_empty() => {
                "Only what the checks that have not run would find."
            }
            RunOutcome::Verified => {
                "Nothing: a check passed after the last change, and none is failing."
            }
            _ => "Nothing: no code was changed.",
        }
    }
}

/// How a line of [`Receipt::unshown`] about a failing check begins.
pub fn last_failed(command: &str) -> String {
    format!("`{command}` last failed")
}
