//! Searches a check's output once, for all the questions that are then asked of it.

use crate::check::{Breadth, Check, OutputKind};
use crate::echoes::{self, Echo};
use crate::formats::{self, Signal, tests};
use crate::judge::{self, Exit};
use crate::kinds::TaskRun;
use crate::marks::{self, Mark, Marks};
use crate::output::start_of_last;
use crate::shown::{CheckKind, Outcome, Shown};
use crate::sieve::Sieve;
use crate::view::View;
use crate::{readable, tally};

/// How near the end a summary must be, where nothing else says that a runner printed it.
const LAST_LINES: usize = 8;

/// The lines of an output that mean something for one check.
#[derive(Debug)]
pub struct Scan<'a> {
    check: &'a Check,
    output: &'a str,
    marks: Marks<'a>,
    echoes: Vec<Echo>,
}

impl Scan<'_> {
    /// What the run has shown of each kind of check in it, from least to most. It is empty only for
    /// a command that is [not known](crate::Purpose::Unclear) to be a check.
    pub fn results(&self, exit: Exit, view: &View) -> Vec<Shown> {
        TaskRun::new(self.check, self.output, &self.marks, &self.echoes).results(exit, view)
    }

    /// The most telling of the [results](Self::results): a failure, or else that of the check's
    /// own kind, or else the last that could be read.
    pub fn judge(&self, exit: Exit, view: &View) -> Shown {
        let is_meant =
            |shown: &Shown| self.check.breadth == Breadth::One && shown.kind >= self.check.kind;
        let weight = |shown: &Shown| {
            (shown.outcome == Outcome::Fail, is_meant(shown), shown.outcome != Outcome::Unknown)
        };
        let blind = || judge::judge(self.check, self.check.kind, "", &[], Exit::Hidden, view);
        self.results(exit, view).into_iter().max_by_key(weight).unwrap_or_else(blind)
    }

    /// Whether any line is one that the check's runner would print.
    pub fn shows_runner(&self) -> bool {
        self.marks.iter().any(|mark| !mark.format.is_launcher())
    }

    /// Whether any line shows that the check was started, by its runner or by a task.
    pub fn shows_start(&self) -> bool {
        !self.marks.is_empty() || !self.echoes.is_empty()
    }

    /// Where the first line of a test runner begins.
    pub fn start_of_tests(&self) -> Option<usize> {
        self.marks.iter().find(|mark| mark.is_of_tests()).map(|mark| mark.start)
    }

    /// Where this check's part ends, in an output that later checks have added to.
    pub fn end(&self) -> Option<usize> {
        let is_lesser = |mark: &Mark<'_>| mark.format.kind < self.check.kind;
        let mut closings = self.marks.iter().filter(|mark| mark.closes());
        let closing = closings.find(|mark| mark.fails() || !is_lesser(mark))?;
        let mut later = self.marks.iter().filter(|mark| mark.end > closing.end);
        if closing.format.piecemeal.is_some() && closing.is_of_tests() {
            let begins_anew = |mark: &&Mark<'_>| {
                mark.signal == Signal::Start || (is_lesser(mark) && !mark.fails())
            };
            return later.find(begins_anew).map(|mark| mark.start);
        }
        // Launchers, and some runners, say once more that the run has failed.
        let goes_on = |mark: &&Mark<'_>| {
            let may_fail = closing.fails() || closing.format.piecemeal.is_some();
            may_fail && mark.signal == Signal::Failed && !mark.counts_tests()
        };
        Some(later.take_while(goes_on).last().unwrap_or(closing).end)
    }
}

fn is_fully_counted(mark: &Mark<'_>) -> bool {
    mark.counts.failed.is_some() && mark.counts.passes().is_some()
}

fn counts_tests(output: &str) -> bool {
    let output = &Sieve::of(output);
    formats::ALL.iter().filter(|format| format.kind == CheckKind::Test).any(|format| {
        let counting = format.rules.iter().copied().filter(|(signal, _)| {
            matches!(signal, Signal::Count | Signal::Summary | Signal::Failed | Signal::Ran)
        });
        marks::of_rules(format, counting, output).iter().any(Mark::counts_tests)
    })
}

/// The tasks that a task runner names as having failed.
pub fn failed_tasks(output: &str) -> Vec<&str> {
    let marks = marks::of_formats(&[&formats::builds::LAUNCHERS], output);
    marks.iter().filter(|mark| mark.fails()).filter_map(|mark| mark.name.or(mark.task)).collect()
}

/// The passes and failures that runners have printed in a text whose command is not known, such as
/// a pasted output or a log. There is at most one of each kind.
///
/// ```
/// use sakshi_checks::{CheckKind, Outcome, read_text};
///
/// let [shown] = &read_text("I get this:\n 40 pass\n 1 fail")[..] else { unreachable!() };
/// assert_eq!((shown.kind, shown.outcome), (CheckKind::Test, Outcome::Fail));
/// assert!(read_text("Make sure that all tests pass.").is_empty());
/// ```
pub fn read_text(text: &str) -> Vec<Shown> {
    let (text, check) = (readable(text), Check::open(""));
    let mut scan = check.scan(&text);
    // People write `a.go:3:1: …` in reviews and `All 9 tests pass` in reports, and programs log
    // `2 errors`. Of loose wording, only a count of both passes and failures is a runner's.
    let has_started = scan.marks.iter().any(|mark| mark.signal == Signal::Start);
    scan.marks.retain(|mark| match mark.signal {
        _ if mark.format.is_loose() => {
            mark.format.is(&tests::LOOSE) && (has_started || is_fully_counted(mark))
        }
        Signal::Problem if !mark.is_of_tests() => text[mark.start..mark.end].contains("error"),
        _ => true,
    });
    // A failure before a pass may be another suite's, or the same before its fix.
    let is_overtaken = |kind: CheckKind| {
        let mut closings = scan.marks.iter().filter(|it| it.closes() && it.format.kind == kind);
        closings.next_back().is_some_and(|last| !last.fails() && last.format.piecemeal.is_none())
    };
    let mut results = scan.results(Exit::Hidden, &View::WHOLE);
    results.retain(|shown| match shown.outcome {
        Outcome::Fail => !is_overtaken(shown.kind),
        outcome => outcome == Outcome::Pass,
    });
    results
}

impl Check {
    /// Whether the output shows that a command which [may be](crate::Purpose::Unclear) a check
    /// is one, by a test runner's counts or the echo of a check's command. It is asked of every
    /// program that an agent runs, so it tries only the rules that can count.
    pub fn is_shown_by(&self, output: &str) -> bool {
        // What an agent writes to try something out often ends in `3 passed`.
        let is_installed = matches!(self.output_kind, OutputKind::Unknown);
        let is_summary = |mark: &Mark<'_>| {
            mark.format.is(&tests::LOOSE)
                && mark.closes()
                && mark.counts.has_runs()
                && (is_installed || is_fully_counted(mark))
        };
        if tally::marks(output, LAST_LINES, &[]).iter().any(is_summary) {
            return true;
        }
        match self.output_kind {
            // Any program may quote a test run, but few end in one.
            OutputKind::Unknown => {
                counts_tests(&output[start_of_last(output.trim_end(), LAST_LINES)..])
            }
            OutputKind::Launcher if output.is_empty() => false,
            OutputKind::Launcher => !echoes::of(output).is_empty() || counts_tests(output),
            _ => counts_tests(output),
        }
    }

    /// Searches the [`readable`](crate::readable) output of one run.
    pub fn scan<'a>(&'a self, output: &'a str) -> Scan<'a> {
        let (marks, echoes) = match &self.output_kind {
            OutputKind::Known(formats) => {
                let mut marks = marks::of_formats(formats, output);
                // A wrapper or another reporter may have put the summary in its own words.
                if marks.is_empty() {
                    marks = tally::marks(output, LAST_LINES, &[]);
                    marks.retain(|mark| mark.is_of_tests() == (self.kind == CheckKind::Test));
                }
                (marks, Vec::new())
            }
            OutputKind::Custom(runner) => (runner.marks(output), Vec::new()),
            _ => (marks::of_any_format(output), echoes::of(output)),
        };
        Scan { check: self, output, marks, echoes }
    }
}
