//! Pages that hold their own data.

use std::path::Path;

use sakshi_app::receipt::JudgedReceipt;
use sakshi_parliament::Decision;
use sakshi_review::{RunReview, Timeline};
use sakshi_secrets::redact;
use serde::Serialize;
use serde_json::{Value, json};

use crate::page::Page;

#[derive(Serialize)]
#[serde(tag = "mode", rename_all = "lowercase")]
enum Content<'a> {
    Review { runs: Vec<PageRun<'a>> },
    Debate { decision: &'a Decision },
}

#[derive(Serialize)]
struct PageRun<'a> {
    /// With the keys of a stored run.
    #[serde(flatten)]
    head: Value,
    #[serde(flatten)]
    timeline: &'a Option<Timeline>,
}

/// A page of replayed runs, the most troubled first. `show_path` names a transcript for people.
pub fn review_page(
    runs: &[RunReview],
    show_path: fn(&Path) -> String,
) -> serde_json::Result<String> {
    let head = |run: &RunReview| {
        json!({
            "file": if run.file == "-" { "Standard input".into() } else { show_path(run.file.as_ref()) },
            "run": run.run.as_deref().map(redact),
            "agent": run.agent.as_deref().map(redact),
            "host": run.format.name,
            "goal": run.request,
            "steps": run.steps,
            "failures": run.failures,
            "messages": run.messages,
            "notices": run.notices,
            "stuck_at": run.stuck_at,
            "started": run.started,
            "updated": run.ended,
            "receipt": run.receipt.clone().map(|it| JudgedReceipt::new(it, run.steps).for_page()),
        })
    };
    let mut runs = Vec::from_iter(runs);
    runs.sort_by_key(|run| run.rank());
    let runs = runs.into_iter().map(|run| PageRun { head: head(run), timeline: &run.timeline });
    Ok(Page::offline(&Content::Review { runs: runs.collect() })?.html)
}

/// A page of one debate.
pub fn debate_page(decision: &Decision) -> serde_json::Result<String> {
    Ok(Page::offline(&Content::Debate { decision })?.html)
}
