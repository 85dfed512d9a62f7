//! What an agent says of itself.

use sakshi_appraisal::{Gate, Outcome, Target};
use serde::{Deserialize, Serialize};

use crate::Support;

/// What an agent says of its own state. It moves the mind, and never a verdict.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SelfReport {
    /// Something happened that no hook could see, and these words say what.
    Appraise(Impression, String),
    /// It sets an affliction aside, with this commitment, which may be empty.
    Transform(Target, String),
}

/// An event as the agent itself describes it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Impression {
    pub gate: Gate,
    pub outcome: Outcome,
    /// How much it matters, from 0 to 1.
    #[serde(default = "middling")]
    pub intensity: f64,
    /// How well the agent says it knows. The record may grant less.
    pub nature: Support,
}

fn middling() -> f64 {
    0.5
}

impl Impression {
    pub fn new(gate: Gate, outcome: Outcome, nature: Support) -> Self {
        Self { gate, outcome, intensity: middling(), nature }
    }
}

impl SelfReport {
    pub fn words(&self) -> &str {
        let (Self::Appraise(_, words) | Self::Transform(_, words)) = self;
        words
    }

    pub fn reworded(&self, words: String) -> Self {
        match self {
            Self::Appraise(impression, _) => Self::Appraise(*impression, words),
            Self::Transform(target, _) => Self::Transform(*target, words),
        }
    }
}

/// A self-report, and what the record makes of it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct JudgedReport {
    /// What was said, redacted and on one short line.
    pub report: SelfReport,
    /// For an impression: the nature that it was granted.
    pub nature: Option<Support>,
    /// Why that is less than it claimed, as a clause.
    pub shortfall: Option<String>,
    /// Why it no longer counts, as a clause.
    pub withdrawn: Option<String>,
    pub at_ms: i64,
    /// For a `Transform`: the level that the record last gave its target, and when.
    pub basis: Option<(f64, i64)>,
}
