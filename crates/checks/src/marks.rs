//! Finds the lines of an output that a format gives a meaning.

use crate::CheckKind;
use crate::counts::Counts;
use crate::formats::{self, Format, Signal};
use crate::output::bare;
use crate::pattern;
use crate::sieve::Sieve;

/// One line that means something.
#[derive(Debug)]
pub(crate) struct Mark<'a> {
    pub(crate) format: &'static Format,
    pub(crate) signal: Signal,
    pub(crate) counts: Counts,
    pub(crate) name: Option<&'a str>,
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

    pub(crate) fn counts_tests(&self) -> bool {
        self.is_of_tests() && (self.counts != Counts::default() || self.signal == Signal::Ran)
    }
}

pub(crate) fn of_formats<'a>(formats: &[&'static Format], output: &'a str) -> Marks<'a> {
    let is_expected = formats.len() < formats::ALL.len();
    let (mut marks, output) = (Marks::new(), &Sieve::of(output));
    for format in formats {
        // Loose wording is a last resort, and comes last in every list.
        if format.is_loose() && marks.iter().any(|mark| mark.is_of_tests() && mark.closes()) {
            continue;
        }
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
            if let Some(found) = pattern::matches(pattern, bare(line)) {
                let pattern::Captures { mut counts, name } = found;
                if signal == Signal::Skipped && name.is_some() {
                    counts.skipped = Some(1);
                }
                marks.push(Mark { format, signal, counts, name, start, end });
            }
        }
    }
    marks.sort_by_key(|mark| mark.end);
    marks.dedup_by_key(|mark| mark.end);
    let has_failed = marks.iter().any(Mark::fails);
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
