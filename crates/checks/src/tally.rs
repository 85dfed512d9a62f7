//! Reads the summary of a runner that has no format: counts and verdicts in any usual spelling.
//!
//! A line counts only if all of it is made of a summary's words, which keeps source code, test
//! names and most logs out. Neighbouring lines make one summary.

mod line;
mod tokens;

use crate::counts::Counts;
use crate::formats::{Format, Signal, builds, linters, tests};
use crate::marks::{Mark, Marks};
use crate::output::{bare, start_of_last};
use crate::{CheckKind, labels};
use line::SummaryLine;

/// A summary is looked for in this many last lines.
pub(crate) const MOST_LINES: usize = 200;
/// So many other lines may lie between two of one summary.
const WIDEST_GAP: usize = 1;

/// Lines that belong together.
struct Summary<'a> {
    said: SummaryLine,
    task: Option<&'a str>,
    start: usize,
    end: usize,
    last_line: usize,
}

impl SummaryLine {
    fn kind(&self) -> CheckKind {
        let counts_tests = self.counts != Counts::default();
        match self.subject {
            Some(kind) => kind,
            None if counts_tests || self.verdict.is_some() => CheckKind::Test,
            None => CheckKind::Lint,
        }
    }

    /// Runners repeat their numbers, so these are not added up.
    fn with(self, other: Self) -> Self {
        Self {
            counts: self.counts.merge(other.counts, u32::max),
            errors: self.errors.max(other.errors),
            issues: self.issues.max(other.issues),
            has_warnings: self.has_warnings || other.has_warnings,
            verdict: self.verdict.into_iter().chain(other.verdict).min(),
            subject: Some(self.kind().max(other.kind())),
            is_firm: self.is_firm || other.is_firm,
            is_ratio: self.is_ratio || other.is_ratio,
        }
    }

    /// An `Errors: 1` among counts of tests is theirs.
    fn belongs_with(&self, other: &Self) -> bool {
        let only_errs = |line: &Self| line.issues.is_none() && line.subject.is_none();
        match (self.kind(), other.kind()) {
            (CheckKind::Test, CheckKind::Test) => true,
            (CheckKind::Test, _) => only_errs(other) && other.errors > Some(0),
            _ => false,
        }
    }
}

/// The summaries in the last `lines` lines, apart from those that are `known` already.
pub(crate) fn marks<'a>(output: &'a str, lines: usize, known: &[Mark<'_>]) -> Marks<'a> {
    let summaries = summaries(output.trim_end(), lines, known);
    // Runners sum up each part, and then the whole.
    let has_runs = |it: &Summary<'_>| it.said.counts.has_runs();
    let is_of_tests = |it: &Summary<'_>| it.said.kind() == CheckKind::Test;
    let whole = summaries.iter().rposition(has_runs);
    let whole = whole.or_else(|| summaries.iter().rposition(is_of_tests));
    let mark = |(at, summary): (usize, &Summary<'a>)| {
        let mark = summary.mark(output);
        // `Cached: 2 total`
        if mark.format.is(&tests::FAINT)
            && mark.signal == Signal::Count
            && mark.counts.skipped.is_none()
        {
            return None;
        }
        if !mark.is_of_tests() || Some(at) == whole {
            return Some(mark);
        }
        let is_later = Some(at) > whole;
        let said = summary.said;
        let is_sure = said.is_firm && (said.counts.has_failures() || said.verdict == Some(false));
        let counts = Counts::default();
        if mark.fails() {
            (is_sure || is_later).then_some(Mark { signal: Signal::Failed, counts, ..mark })
        } else {
            (is_later && mark.signal == Signal::Passed).then_some(mark)
        }
    };
    summaries.iter().enumerate().filter_map(mark).collect()
}

fn summaries<'a>(output: &'a str, lines: usize, known: &[Mark<'_>]) -> Vec<Summary<'a>> {
    let mut next = start_of_last(output, lines);
    let mut found: Vec<Summary<'a>> = Vec::new();
    for (number, text) in output[next..].split('\n').enumerate() {
        let (start, end) = (next, next + text.len());
        next = end + 1;
        let (task, text) = labels::split(bare(text)).unwrap_or((None, bare(text)));
        let is_known = || known.iter().any(|mark| mark.start == start);
        let Some(said) = SummaryLine::read(text).filter(|_| !is_known()) else { continue };
        match found.last_mut() {
            Some(last)
                if number - last.last_line <= WIDEST_GAP + 1
                    && last.task == task
                    && last.said.belongs_with(&said) =>
            {
                (last.said, last.end, last.last_line) = (last.said.with(said), end, number);
            }
            _ => found.push(Summary { said, task, start, end, last_line: number }),
        }
    }
    found
}

impl<'a> Summary<'a> {
    fn mark(&self, output: &str) -> Mark<'a> {
        let SummaryLine { mut counts, errors, issues, verdict, is_firm, is_ratio, .. } = self.said;
        let format: &Format = match self.said.kind() {
            CheckKind::Test if is_firm => &tests::LOOSE,
            CheckKind::Test => &tests::FAINT,
            CheckKind::Build => &builds::LOOSE,
            CheckKind::Lint => &linters::LOOSE,
        };
        let mut is_unexplained = false;
        if format.kind == CheckKind::Test {
            counts = counts.plus(Counts { failed: errors, ..Counts::default() });
            let others = [counts.skipped, counts.tolerated].into_iter().flatten();
            let not_passed =
                counts.total.zip(counts.passed).map(|(all, it)| all.saturating_sub(it));
            let rest = not_passed.map(|count| others.fold(count, u32::saturating_sub));
            // Tests that neither passed nor were skipped have failed, if the summary counts skips.
            match rest.filter(|_| counts.failed.is_none()) {
                Some(rest) if is_ratio || counts.skipped.is_some() => counts.failed = Some(rest),
                Some(rest) => is_unexplained = rest > 0,
                None => {}
            }
        } else {
            let failed = errors.or(issues).max(counts.failed);
            // Whether mere warnings fail a run depends on its settings.
            let is_open = match failed {
                Some(0) => self.said.has_warnings,
                _ => errors.is_none() && only_warns(output),
            };
            counts = Counts { failed: failed.filter(|_| !is_open), ..Counts::default() };
        }
        let is_counted = counts.passed.or(counts.failed).or(counts.tolerated).is_some();
        // `OK: 8` may be anything.
        is_unexplained |= format.is(&tests::FAINT)
            && counts.failed.or(counts.total).or(counts.tolerated).is_none();
        let signal = match verdict {
            Some(false) => Signal::Failed,
            Some(true) if counts.total == Some(0) || counts.skipped > Some(0) => Signal::Summary,
            Some(true) if counts.passed != Some(0) => Signal::Passed,
            _ if is_counted && !is_unexplained => Signal::Summary,
            _ => Signal::Count,
        };
        let Self { task, start, end, .. } = *self;
        Mark { format, signal, counts, name: None, task, start, end }
    }
}

/// Whether a linter has graded its findings, and none as an error.
fn only_warns(output: &str) -> bool {
    let starts_a_line =
        |grade| output.lines().any(|line| labels::unlabelled(line).starts_with(grade));
    (starts_a_line("warning") || starts_a_line("info")) && !starts_a_line("error")
}
