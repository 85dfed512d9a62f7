//! The policy's `[inquiry]` table, as priors and costs.

use sakshi_inference::{Belief, InferenceError};
use sakshi_model::Explanation;
use sakshi_policy::InquiryRules as Rules;

use super::Probe;

pub(super) fn prior(rules: &Rules) -> Result<Belief, InferenceError> {
    Belief::new(Explanation::ALL.map(|explanation| match explanation {
        Explanation::Edits => 1.0 - rules.flaky - rules.already_failing - rules.environment,
        Explanation::Flaky => rules.flaky,
        Explanation::AlreadyFailing => rules.already_failing,
        Explanation::Environment => rules.environment,
    }))
}

pub(super) fn cost_bits(rules: &Rules, probe: Probe) -> f64 {
    match probe {
        Probe::RerunUnchanged => rules.rerun_cost,
        Probe::RunOnBase => rules.base_cost,
        Probe::CheckDependency => rules.dependency_cost,
    }
}
