//! What one run of a check has shown.

use serde::{Deserialize, Serialize};

use crate::CheckKind;

/// What a check has shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// It ran and found nothing wrong.
    Pass,
    /// It ran and found something wrong.
    Fail,
    /// It has shown nothing either way.
    Missing,
}

/// Why a check has shown nothing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Gap {
    /// The runner found no test to run.
    NoTests,
    /// Every test that it found was skipped.
    AllSkipped,
    /// The runner is not there.
    NotInstalled,
    /// It was killed for taking too long.
    TimedOut,
    /// It goes on in the background.
    Running,
    /// The exit code was hidden, and the output shows no result.
    Hidden,
    /// It was refused or broken off, or the script or target does not exist.
    NotRun,
}

/// One run of a check, understood.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shown {
    /// The check's kind, which is `Test` also for a build that turned out to run tests.
    pub kind: CheckKind,
    /// Pass, fail or missing.
    pub outcome: Outcome,
    /// For a missing outcome only.
    pub gap: Option<Gap>,
    /// Tests that passed, where they are counted.
    pub passed: Option<u32>,
    /// Tests that failed, or a linter's errors, where they are counted.
    pub failed: Option<u32>,
    /// Tests that were skipped, where they are counted.
    pub skipped: Option<u32>,
    /// The first names of failing tests, as printed.
    pub failing: Vec<String>,
    /// It is a plain script, and printed nothing that a runner would.
    pub ad_hoc: bool,
    /// The failure lies in a dependency, tool, service, permission, disk or network.
    pub environmental: bool,
}

impl Shown {
    /// The same run, known to have shown nothing for this reason.
    #[must_use]
    pub fn missing(self, gap: Gap) -> Self {
        Self { outcome: Outcome::Missing, gap: Some(gap), environmental: false, ..self }
    }
}
