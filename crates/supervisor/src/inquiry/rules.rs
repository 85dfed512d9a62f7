//! The policy's `[inquiry]` table.

use sakshi_inference::{Belief, InferenceError};
use serde::Deserialize;

use super::{Explanation, Probe};

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Rules {
    pub(super) flaky: f64,
    pub(super) already_failing: f64,
    pub(super) environment: f64,
    pub(super) fade: f64,
    pub(super) settled: f64,
    pub(super) rerun_cost: f64,
    pub(super) base_cost: f64,
    pub(super) dependency_cost: f64,
}

impl Rules {
    /// Each key with its value, and the least and most that it may be.
    pub(crate) fn ranges(&self) -> [(&'static str, f64, f64, f64); 8] {
        // At these most, the working assumption still starts in the lead.
        const PRIOR: f64 = 0.2;
        // No probe can teach more about four explanations.
        const BITS: f64 = 2.0;
        [
            ("inquiry.flaky", self.flaky, 0.0, PRIOR),
            ("inquiry.already_failing", self.already_failing, 0.0, PRIOR),
            ("inquiry.environment", self.environment, 0.0, PRIOR),
            // Without some fading the stored evidence would grow without bound.
            ("inquiry.fade", self.fade, 0.01, 1.0),
            ("inquiry.settled", self.settled, 0.5, 1.0),
            ("inquiry.rerun_cost", self.rerun_cost, 0.0, BITS),
            ("inquiry.base_cost", self.base_cost, 0.0, BITS),
            ("inquiry.dependency_cost", self.dependency_cost, 0.0, BITS),
        ]
    }

    pub(super) fn prior(&self) -> Result<Belief, InferenceError> {
        Belief::new(Explanation::ALL.map(|explanation| match explanation {
            Explanation::Edits => 1.0 - self.flaky - self.already_failing - self.environment,
            Explanation::Flaky => self.flaky,
            Explanation::AlreadyFailing => self.already_failing,
            Explanation::Environment => self.environment,
        }))
    }

    pub(super) fn cost_bits(&self, probe: Probe) -> f64 {
        match probe {
            Probe::RerunUnchanged => self.rerun_cost,
            Probe::RunOnBase => self.base_cost,
            Probe::CheckDependency => self.dependency_cost,
        }
    }
}
