//! Many runs, the most troubled first.

use std::collections::BTreeMap;
use std::path::Path;

use sakshi_detectors::rank;
use sakshi_review::{RunReview, StepFinding};

use crate::{ALERT, BAD, BOLD, DIM, clean, clip, counted, paint, wrap_painted};

const MOST_LISTED: usize = 15;

/// The worst runs, or `all`. `show_path` names a transcript for people.
pub fn draw(
    runs: &[RunReview],
    width: usize,
    all: bool,
    show_path: fn(&Path) -> String,
) -> Vec<String> {
    if runs.is_empty() {
        return Vec::new();
    }
    let mut ranked: Vec<_> = runs.iter().collect();
    ranked.sort_by_key(|run| run.rank());
    let listed = if all { ranked.len() } else { ranked.len().min(MOST_LISTED) };

    let mut lines = wrap_painted(BOLD, &totals(runs), width);
    lines.push(String::new());
    lines.push(paint(DIM, "steps  failed  stuck at  run"));
    for run in &ranked[..listed] {
        let stuck = run.stuck_at.map_or("-".to_owned(), |step| step.to_string());
        let stuck = paint(if run.stuck_at.is_some() { BAD } else { DIM }, format!("{stuck:>8}"));
        // The path is never cut: it is what the reader copies to see more.
        let file = clean(&show_path(run.file.as_ref()));
        let shares_file = runs.iter().filter(|other| other.file == run.file).nth(1).is_some();
        let name =
            run.run.as_ref().filter(|_| shares_file).map(|name| format!(" ({})", clip(name, 40)));
        let RunReview { steps, failures, .. } = run;
        lines.push(format!(
            "{steps:>5}  {failures:>6}  {stuck}  {file}{}",
            name.unwrap_or_default()
        ));
        let (style, about) = match run.findings.first() {
            Some(first) => {
                (ALERT, format!("{}; step {}: {}", tally(&run.findings), first.step, first.detail))
            }
            None => {
                let request = run.request.as_ref().map(|text| format!(" in “{text}”"));
                (DIM, format!("no findings{}", request.unwrap_or_default()))
            }
        };
        lines.push(format!("{:25}{}", "", paint(style, clip(&about, width - 25))));
    }
    if listed < ranked.len() {
        let more = counted((ranked.len() - listed) as u64, "more run");
        lines.push(paint(DIM, format!("    ⋮  {more} (--all lists them)")));
    }
    lines.push(String::new());
    lines.push(paint(DIM, "For a run's timeline: sakshi review FILE"));
    lines
}

fn totals(runs: &[RunReview]) -> String {
    let sum = |of: fn(&RunReview) -> u64| runs.iter().map(of).sum::<u64>();
    format!(
        "{} of {}: {} with findings, {} stuck. sakshi would have sent {} to agents{}.",
        counted(runs.len() as u64, "run"),
        counted(sum(|run| run.steps), "step"),
        sum(|run| u64::from(!run.findings.is_empty())),
        sum(|run| u64::from(run.stuck_at.is_some())),
        counted(sum(|run| run.messages), "message"),
        match sum(|run| run.notices) {
            0 => String::new(),
            notices => format!(" and {} to you", counted(notices, "notice")),
        },
    )
}

/// Such as "loop ×3, churn ×1".
pub(super) fn tally(findings: &[StepFinding]) -> String {
    let mut counts = BTreeMap::new();
    findings.iter().for_each(|it| *counts.entry((rank(it.kind), it.kind)).or_insert(0) += 1);
    Vec::from_iter(counts.iter().map(|((_, kind), count)| format!("{kind} ×{count}"))).join(", ")
}
