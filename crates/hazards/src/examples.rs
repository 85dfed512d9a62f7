//! The examples of a pack's rule.

use sakshi_analysis::ParsedCall;
use sakshi_model::event::{Call, Tool};
use sakshi_rules::{Kind, Rule};

use crate::{Footprint, ProjectBounds};

/// Each example of a pack's rule that does not behave as its list says, and whether it should have
/// been held. A command is judged as a call in a new session would be, and not by the rule alone.
pub fn failed_examples(rule: &Rule) -> Vec<(&str, bool)> {
    const PROJECT: &str = "/home/ada/shop";
    let tool = match rule.kind() {
        Kind::Command => Tool::Shell,
        Kind::Tool => Tool::Other,
        _ => return rule.failed_examples().collect(),
    };
    let mut bounds = ProjectBounds::default();
    bounds.settle(PROJECT);
    let is_held = |example: &str| {
        let parsed = ParsedCall::of(&Call::new(tool, example), PROJECT, &Default::default());
        !crate::find(&parsed, &bounds, &Footprint::default()).is_empty()
    };
    let missed = rule.breaks.iter().filter(|it| !is_held(it) || !rule.is_broken_by_example(it));
    let held = rule.keeps.iter().filter(|it| is_held(it));
    missed.map(|it| (it.as_str(), true)).chain(held.map(|it| (it.as_str(), false))).collect()
}
