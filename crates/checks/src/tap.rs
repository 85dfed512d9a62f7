//! Counts the lines of the Test Anything Protocol, which has a plan and no summary.

use crate::counts::{Counts, add};
use crate::formats::{Signal, tests};
use crate::labels;
use crate::marks::Mark;
use crate::output::lines_with;

/// The summary of a run whose planned tests have all reported, or of which one has failed.
pub(crate) fn summary(output: &str) -> Option<Mark<'_>> {
    let said = |needle| {
        let lines = lines_with(output, needle).filter(|(_, line)| !line.starts_with("    "));
        lines.map(|(end, line)| (end - line.len(), end, labels::unlabelled(line)))
    };
    let (mut planned, mut last) = (None, (0, 0));
    for (start, end, line) in said("1..") {
        if let Some(count) = line.strip_prefix("1..").and_then(|count| count.parse().ok()) {
            add(&mut planned, count);
            last = (start, end);
        }
    }
    let planned = planned?;
    let (mut counts, mut reported) = (Counts { failed: Some(0), ..Counts::default() }, 0);
    for (start, end, line) in said("ok ") {
        let (is_ok, rest) = line.strip_prefix("not ").map_or((true, line), |rest| (false, rest));
        if !rest.strip_prefix("ok ").is_some_and(|it| it.starts_with(|c: char| c.is_ascii_digit()))
        {
            continue;
        }
        let count = if ["# skip", "# SKIP", "# TODO"].iter().any(|it| rest.contains(it)) {
            &mut counts.skipped
        } else if is_ok {
            &mut counts.passed
        } else {
            &mut counts.failed
        };
        add(count, 1);
        (reported, last) = (reported + 1, last.max((start, end)));
    }
    add(&mut counts.passed, 0);
    let (format, signal, (start, end)) = (&tests::TAP, Signal::Summary, last);
    let mark = Mark { format, signal, counts, name: None, task: None, start, end };
    (reported == planned || counts.has_failures()).then_some(mark)
}
