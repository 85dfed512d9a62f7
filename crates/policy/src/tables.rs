//! The small tables of a policy. `default.toml` explains each key.

use indexmap::IndexMap;
use sakshi_model::FindingKind;
use serde::Deserialize;

/// How long a store keeps what it is given.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Retention {
    /// Days until an event and its verdict are deleted.
    pub event_days: u32,
    /// Days without an event until a run's summary is deleted.
    pub run_days: u32,
    /// How many events are kept, however young.
    pub most_events: u32,
    /// How many of the latest runs keep their summary once their events are gone.
    pub most_runs: u32,
}

/// How much is kept of working trees.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SnapshotRules {
    pub enabled: bool,
    pub days: u32,
    pub tree_megabytes: u32,
    pub total_megabytes: u32,
    pub file_megabytes: u32,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LoopRules {
    pub looks: u32,
    pub failures: u32,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ChurnRules {
    pub failures: u32,
    pub undos: u32,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StopRules {
    pub block: Vec<FindingKind>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StuckRules {
    pub patience: u32,
    pub calm_steps: u32,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MemoryRules {
    pub learn: bool,
    pub brief: bool,
    pub recurrence: u32,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CheckRules {
    pub commands: Vec<String>,
    #[serde(default)]
    pub runners: IndexMap<String, sakshi_checks::Runner>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Clock {
    pub step_seconds: u32,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Intensity {
    pub look: f64,
    pub act: f64,
    pub pass: f64,
    pub failure: f64,
    pub finding: f64,
    pub thanks: f64,
    pub correction: f64,
    pub unsure: f64,
    pub no_news: f64,
}

/// The user's limits on one run. 0 is no limit.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ceilings {
    pub steps: u32,
    pub minutes: u32,
    pub tokens: u64,
    pub stuck_steps: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Awareness {
    Silent,
    /// What the state urges, without numbers or names.
    Felt,
    /// The readings themselves.
    Report,
}

/// The `[stall]` table of a policy.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StallRules {
    pub old_error: u32,
    pub same_output: u32,
    pub failed_try: u32,
    pub edit: u32,
    pub long_run: u32,
    pub advise: u32,
    pub stuck: u32,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BeliefRules {
    pub learned: f64,
    pub confirmed: f64,
    pub background: f64,
    pub themes: IndexMap<String, Theme>,
}

/// The words that put a standing lesson behind, or against, one archetype.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Theme {
    pub valence: f64,
    pub phrases: Vec<String>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct InquiryRules {
    pub flaky: f64,
    pub already_failing: f64,
    pub environment: f64,
    pub fade: f64,
    pub settled: f64,
    pub rerun_cost: f64,
    pub base_cost: f64,
    pub dependency_cost: f64,
}
