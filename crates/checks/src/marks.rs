//! Finds the lines of an output that a format gives a meaning.

use crate::counts::Counts;
use crate::formats::{self, Format, Signal, linters, tests};
use crate::output::bare;
use crate::sieve::Sieve;
use crate::{CheckKind, labels, pattern, tally, tap};

/// One line that means something.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Mark<'a> {
    pub(crate) format: &'static Format,
    pub(crate) signal: Signal,
    pub(crate) counts: Counts,
    pub(crate) name: Option<&'a str>,
    /// The task that the line is labelled with.
    pub(crate) task: Option<&'a str>,
    pub(crate) start: usize,
    pub(crate) end: usize,
}

/// In the order of their lines.
pub(crate) type Marks<'a> = Vec<Mark<'a>>;

impl Mark<'_> {
    pub(crate) fn closes(&self) -> bool {
        matches!(self.signal, Signal::Summary | Signal::Passed | Signal::Failed)
    }

    /// Whether the runner itself says here that the run has failed.
    pub(crate) fn fails(&self) -> bool {
        self.signal == Signal::Failed || self.counts.has_failures()
    }

    pub(crate) fn is_of_tests(&self) -> bool {
        self.format.kind == CheckKind::Test
    }

    /// Whether it says how a whole task or a hook's step has gone, by its name.
    pub(crate) fn is_of_task(&self) -> bool {
        self.format.names_tasks && self.name.is_some()
    }

    pub(crate) fn counts_tests(&self) -> bool {
        self.is_of_tests() && (self.counts != Counts::default() || self.signal == Signal::Ran)
    }
}

/// For an output that any runner may have printed.
pub(crate) fn of_any_format(output: &str) -> Marks<'_> {
    let sieve = &Sieve::of(output);
    let mut marks = sifted(formats::ALL, sieve);
    if !marks.iter().any(|mark| mark.is_of_tests() && mark.closes()) {
        marks.extend(tap::summary(output));
    }
    let mut loose = tally::marks(output, tally::MOST_LINES, &marks);
    for format in [&tests::LOOSE, &linters::LOOSE] {
        let found = of_rules(format, format.rules.iter().copied(), sieve);
        loose.extend(found.into_iter().filter(|it| marks.iter().all(|known| known.end != it.end)));
    }
    // Loose wording is a last resort, and tests may log anything before their own summary.
    let tests_end = marks.iter().rfind(|mark| mark.is_of_tests() && mark.closes()).map(|it| it.end);
    let adds = |mark: &Mark<'_>| {
        mark.fails() && mark.format.is(&tests::LOOSE) && mark.counts.passed.is_some()
    };
    let has_failed = loose.iter().any(|mark| mark.is_of_tests() && mark.fails());
    loose.retain(|mark| match tests_end {
        _ if mark.signal == Signal::Named && !has_failed => false,
        Some(end) if mark.is_of_tests() => mark.end > end && adds(mark),
        _ => true,
    });
    marks.extend(loose);
    marks.sort_by_key(|mark| mark.end);
    marks
}

pub(crate) fn of_formats<'a>(formats: &[&'static Format], output: &'a str) -> Marks<'a> {
    sifted(formats, &Sieve::of(output))
}

fn sifted<'a>(formats: &[&'static Format], output: &Sieve<'a>) -> Marks<'a> {
    let is_expected = formats.len() < formats::ALL.len();
    let mut marks = Marks::new();
    for format in formats {
        let found = of_rules(format, format.rules.iter().copied(), output);
        // Among many formats, a bare `OK` or `FAIL` may be anyone's.
        let is_identified = |mark: &Mark<'_>| {
            mark.counts_tests()
                || matches!(mark.signal, Signal::Start | Signal::Empty | Signal::Passed)
                || (mark.fails() && mark.name.is_some())
        };
        if !format.has_common_words || is_expected || found.iter().any(is_identified) {
            marks.extend(found);
        }
    }
    marks.sort_by_key(|mark| mark.end);
    let wrapper = marks.iter().rfind(|mark| mark.format.wraps.is_some() && mark.closes());
    if let Some((end, Some(wrapped))) = wrapper.map(|mark| (mark.end, mark.format.wraps)) {
        marks.retain(|mark| mark.end > end || !mark.format.is(wrapped));
    }
    marks.dedup_by(|later, earlier| later.end == earlier.end && later.signal == earlier.signal);
    marks
}

/// The first rule that matches a line gives it its meaning.
pub(crate) fn of_rules<'a, 'r>(
    format: &'static Format,
    rules: impl Iterator<Item = (Signal, &'r str)>,
    output: &Sieve<'a>,
) -> Marks<'a> {
    let mut marks = Marks::new();
    for (signal, pattern) in rules {
        let Some(lines) = output.candidates(pattern) else { continue };
        for (end, line) in lines {
            let start = end - line.len();
            let label = labels::split(bare(line));
            let found = pattern::matches(pattern, bare(line))
                .or_else(|| pattern::matches(pattern, label?.1));
            if let Some(found) = found {
                let pattern::Captures { mut counts, name } = found;
                if signal == Signal::Skipped && name.is_some() {
                    counts.skipped = Some(1);
                }
                let task = label.and_then(|(task, _)| task);
                marks.push(Mark { format, signal, counts, name, task, start, end });
            }
        }
    }
    marks.sort_by_key(|mark| mark.end);
    marks.dedup_by_key(|mark| mark.end);
    if format.sums_up {
        let parts = marks.iter_mut().filter(|mark| mark.signal == Signal::Summary).rev().skip(1);
        for part in parts {
            part.signal = if part.fails() { Signal::Failed } else { Signal::Noise };
            part.counts = Counts::default();
        }
    }
    // The counts that go with loose wording are not among these marks.
    let has_failed = format.is_loose() || marks.iter().any(Mark::fails);
    marks.retain(|mark| {
        mark.signal != Signal::Noise && (has_failed || mark.signal != Signal::Named)
    });
    without_inner_runs(marks)
}

/// A runner's own test suite prints whole runs of that runner inside its run.
fn without_inner_runs(mut marks: Marks<'_>) -> Marks<'_> {
    if !marks.first().is_some_and(|mark| mark.format.nests) {
        return marks;
    }
    let mut depth = 0_usize;
    let mut is_outer = Vec::with_capacity(marks.len());
    for mark in &marks {
        depth += usize::from(mark.signal == Signal::Start);
        is_outer.push(depth <= 1);
        depth = depth.saturating_sub(usize::from(mark.closes()));
    }
    // If the first run never ends, it may have been killed, and the others are not inside it.
    let mut is_outer = is_outer.into_iter();
    marks.retain(|mark| is_outer.next() == Some(true) || (depth > 0 && mark.fails()));
    marks
}
