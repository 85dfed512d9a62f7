//! A scorecard in a terminal: a block for each group, and then how to read them.

use sakshi_report::{Cell, Table};
use sakshi_review::Scores;
use sakshi_scoring::{Cause, Group, Measures, Noise, Omission, Share};

use crate::{BOLD, DIM, clean, counted, paint, table_lines, wrap, wrap_painted};

const COLUMNS: [&str; 4] = ["detector", "failures caught", "false alarms", "steps saved"];

/// `is_cap_fixed` says whether the user gave the step cap.
pub fn draw(scores: &Scores<'_>, is_cap_fixed: bool) -> Vec<String> {
    let mut lines: Vec<String> = scores.card.groups.iter().flat_map(block).collect();
    let width = crate::width();
    for sentence in left_out(&scores.left_out).iter().chain(&scores.notes) {
        lines.extend(wrap(sentence, width));
    }
    let method = format!(
        "Brackets hold 95% intervals, resampled by task. The baseline after `minus` catches most \
        within 5% false alarms. {}",
        if is_cap_fixed { String::new() } else { tuning(scores) }
    );
    lines.extend(wrap_painted(DIM, &method, width));
    lines
}

fn block(group: &Group) -> Vec<String> {
    let name = match group.name.as_deref() {
        None => "All runs",
        Some("") => "(blank)",
        Some(name) => name,
    };
    let Group { failed_runs, resolved_runs, .. } = group;
    let tasks = counted(group.tasks as u64, "task");
    let title = paint(BOLD, clean(name));
    let mut lines =
        vec![format!("{title}: {failed_runs} failed, {resolved_runs} resolved, {tasks}")];

    let mut table = Table::new("", &COLUMNS);
    for score in &group.detectors {
        table.push(row(score.detector.clone(), &score.measures, percent));
    }
    for score in &group.detectors {
        if let Some(difference) = &score.difference {
            let name = format!("{} minus {}", score.detector, difference.from);
            table.push(row(name, &difference.measures, points));
        }
    }
    lines.extend(table_lines(&table, COLUMNS.len()));
    for score in group.detectors.iter().filter(|_| *resolved_runs > 0) {
        let said = score.noise.map(|it| noise(it, group.resolved_steps));
        lines.extend(said.map(|said| format!("  {} in resolved runs: {said}", score.detector)));
    }
    lines.push(String::new());
    lines
}

fn row(name: String, measures: &Measures, show: fn([f64; 3]) -> String) -> Vec<Cell> {
    let cell = |share: Option<Share>| match share {
        Some(it) => {
            Cell::shown_as(it.value, show([it.value, it.low, it.high].map(|it| it * 100.0)))
        }
        None => Cell::shown_as(f64::NAN, "-"),
    };
    vec![name.into(), cell(measures.caught), cell(measures.false_alarms), cell(measures.saved)]
}

fn percent([value, low, high]: [f64; 3]) -> String {
    format!("{value:.1}% {:>14}", format!("[{low:.1}, {high:.1}]"))
}

fn points([value, low, high]: [f64; 3]) -> String {
    format!("{value:+.1}  {:>14}", format!("[{low:+.1}, {high:+.1}]"))
}

fn noise(noise: Noise, steps: u64) -> String {
    let pace = match noise.messages {
        0 => format!("in {}", counted(steps, "step")),
        messages => format!("(one in {})", counted((steps + messages / 2) / messages, "step")),
    };
    let rest = [
        (noise.denials, "denial"),
        (noise.blocked_stops, "blocked stop"),
        (noise.interruptions, "interruption"),
        (noise.recalls, "recall"),
    ];
    let rest = rest.map(|(count, noun)| counted(count, noun)).join(", ");
    format!("{} {pace}, {rest}", counted(noise.messages, "message"))
}

fn left_out(omissions: &[Omission]) -> Option<String> {
    let count = |alike: &[Omission]| {
        let (noun, rest) = match alike[0].cause {
            Cause::Unreadable => ("unreadable row", ""),
            Cause::Ambiguous => ("ambiguous label", ""),
            Cause::Contradicted => ("label", " at odds with another"),
            Cause::Repeated => ("repeated label", ""),
            Cause::NoRun => ("label", " without a run"),
            Cause::NoLabel => ("run", " without a label"),
        };
        counted(alike.len() as u64, noun) + rest
    };
    let counts: Vec<_> = omissions.chunk_by(|a, b| a.cause == b.cause).map(count).collect();
    (!counts.is_empty()).then(|| format!("Left out: {}.", counts.join(", ")))
}

fn tuning(scores: &Scores<'_>) -> String {
    if scores.card.cap.is_none() {
        return "No run was resolved, so no step cap can be tuned; --cap N sets one.".to_owned();
    }
    let own = scores.card.caps_by_source.iter().map(|(source, cap)| match cap {
        Some(cap) => format!("{source} {cap}"),
        None => format!("{source} none, for want of a resolved run"),
    });
    let own = own.collect::<Vec<_>>().join("; ");
    let own = if own.is_empty() { own } else { format!(" ({own})") };
    format!("Step caps are tuned on these very runs{own}.")
}
