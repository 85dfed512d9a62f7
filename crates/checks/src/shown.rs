//! What one run of a check has shown.

use serde::{Deserialize, Serialize};

/// What a check has shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// It ran and found nothing wrong.
    Pass,
    /// It ran and found something wrong.
    Fail,
    /// It is known to have shown nothing either way.
    Missing,
    /// It ran, and its result cannot be read.
    Unknown,
}

impl Outcome {
    pub fn is_result(self) -> bool {
        matches!(self, Self::Pass | Self::Fail)
    }
}

/// Why a check has no result.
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

impl Gap {
    /// An absence that was observed is missing; a result that was not seen is unknown.
    pub fn outcome(self) -> Outcome {
        if self == Self::Hidden { Outcome::Unknown } else { Outcome::Missing }
    }
}

/// One run of a check, understood.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Shown {
    /// The check's kind, which is `Test` also for a build that turned out to run tests.
    pub kind: CheckKind,
    pub outcome: Outcome,
    /// For a missing or unknown outcome only.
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
    /// The same run, without a result for this reason.
    #[must_use]
    pub fn missing(self, gap: Gap) -> Self {
        Self { outcome: gap.outcome(), gap: Some(gap), environmental: false, ..self }
    }
}

/// What a check can show, from least to most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CheckKind {
    /// A linter, a type checker or a formatter that only checks.
    Lint,
    Build,
    Test,
}
