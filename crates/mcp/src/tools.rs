//! The tools: each listed operation that agents may call.

mod ask;
mod ceremony;
mod deliberate;
mod memory;
mod propose_rule;
mod recall;
mod receipt;
mod reflect;
mod self_report;

use sakshi_app::ceremony::{NextBatch, SubmitRewrites};
use sakshi_app::introspection::{Appraise, Deliberate, Reflect, Transform};
use sakshi_app::{CallingRun, OPERATIONS};
use sakshi_store::FoundBy;

use crate::tool::ServedTool;

/// The tools with a schema and wording of their own. Any other is generated from its operation.
const HANDWRITTEN: &[ServedTool] = &[
    ServedTool::handwritten::<Reflect>(),
    ServedTool::handwritten::<Appraise>(),
    ServedTool::handwritten::<Transform>(),
    ServedTool::handwritten::<Deliberate>(),
    ServedTool::handwritten::<receipt::Receipt>(),
    ServedTool::handwritten::<ask::Ask>(),
    ServedTool::handwritten::<memory::Remember>(),
    ServedTool::handwritten::<recall::Recall>(),
    ServedTool::handwritten::<memory::Revise>(),
    ServedTool::handwritten::<memory::Connect>(),
    ServedTool::handwritten::<memory::Forget>(),
    ServedTool::handwritten::<propose_rule::ProposeRule>(),
    ServedTool::handwritten::<NextBatch>(),
    ServedTool::handwritten::<SubmitRewrites>(),
];

pub(crate) fn all() -> impl Iterator<Item = ServedTool> {
    OPERATIONS.iter().filter(|listing| listing.is_tool).filter_map(|listing| {
        let handwritten = HANDWRITTEN.iter().find(|tool| tool.name == listing.name);
        handwritten.copied().or_else(|| ServedTool::generated(listing))
    })
}

/// What the agent must know in order to trust what is said of its run.
fn caveat(caller: &CallingRun) -> Option<String> {
    match &caller.run {
        Some(run) if run.steps > 0 => (caller.found == Some(FoundBy::Latest)).then(|| {
            let last = run.updated.strftime("%F %R UTC");
            format!("This is the project's latest run, last active {last}; it may not be yours.")
        }),
        _ => Some("No step is on record: sakshi sees steps only through its hooks.".to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use sakshi_app::{Access, OPERATIONS};

    #[test]
    fn every_listed_tool_is_served_and_none_is_for_a_person_only() {
        let served = Vec::from_iter(super::all().map(|tool| tool.name));
        for operation in OPERATIONS {
            assert_eq!(served.contains(&operation.name), operation.is_tool, "{}", operation.name);
            assert!(operation.access == Access::Anyone || !operation.is_tool, "{}", operation.name);
        }
        assert!(served.len() >= super::HANDWRITTEN.len());
    }
}
