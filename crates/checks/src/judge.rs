//! Weighs a check's exit code against what it printed.

use crate::check::{Check, CheckKind, Voice};
use crate::counts::Counts;
use crate::faults::{self, Fault};
use crate::formats::{Signal, builds};
use crate::marks::Mark;
use crate::shown::{Gap, Outcome, Shown};
use crate::surroundings;

const MOST_NAMES: usize = 20;
/// The codes of `timeout`, and of a shell that finds no such program.
const TIMED_OUT: i64 = 124;
const NOT_FOUND: i64 = 127;
/// Killed by SIGPIPE, as when `head` has seen enough.
const BROKEN_PIPE: i64 = 141;
const INTERRUPTED: i64 = 130;

/// What is known of a check's own exit code.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    /// It ended with this code.
    Code(i64),
    /// Nothing: the code was not recorded, or was another command's.
    Hidden,
}

/// How much of a check's output was seen.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum View {
    /// All of it.
    Whole,
    /// Only its start.
    Start,
    /// Only its end.
    End,
    /// Only the lines that hold one of these texts, in any case.
    Matching(Vec<String>),
}

impl View {
    fn would_show(&self, line: &str) -> bool {
        match self {
            Self::Whole | Self::End => true,
            Self::Start => false,
            Self::Matching(texts) => {
                let line = line.to_lowercase();
                texts.iter().any(|text| line.contains(&text.to_lowercase()))
            }
        }
    }
}

enum Judgement {
    Pass,
    Fail,
    Missing(Gap),
}

struct Evidence<'a> {
    check: &'a Check,
    kind: CheckKind,
    output: &'a str,
    marks: &'a [Mark<'a>],
    counts: Counts,
    view: &'a View,
}

pub(crate) fn judge(
    check: &Check,
    output: &str,
    marks: &[Mark<'_>],
    exit: Exit,
    view: &View,
) -> Shown {
    let sum = |of_tests: bool| {
        let counted = marks.iter().filter(|mark| mark.is_of_tests() == of_tests);
        counted.fold(Counts::default(), |sum, mark| sum.plus(mark.counts))
    };
    let ran_tests = sum(true).has_runs() || marks.iter().any(|mark| mark.signal == Signal::Ran);
    let kind = if ran_tests { CheckKind::Test } else { check.kind };
    let counts = sum(kind == CheckKind::Test);
    let evidence = Evidence { check, kind, output, marks, counts, view };
    let (outcome, gap) = match evidence.weigh(exit) {
        Judgement::Pass => (Outcome::Pass, None),
        Judgement::Fail => (Outcome::Fail, None),
        Judgement::Missing(gap) => (gap.outcome(), Some(gap)),
    };
    let failed = outcome == Outcome::Fail;
    Shown {
        kind,
        outcome,
        gap,
        passed: counts.passes(),
        failed: counts.failed.filter(|count| *count == 0 || outcome != Outcome::Pass),
        skipped: counts.skipped,
        failing: if failed { failing(marks) } else { Vec::new() },
        ad_hoc: matches!(check.voice, Voice::Script) && !marks.iter().any(Mark::is_of_tests),
        environmental: failed && surroundings::are_to_blame(output, &check.selection),
    }
}

fn failing(marks: &[Mark<'_>]) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    let problems = marks
        .iter()
        .filter(|mark| matches!(mark.signal, Signal::Problem | Signal::Named) || mark.fails());
    for name in problems.filter_map(|mark| mark.name) {
        if names.len() < MOST_NAMES && !names.iter().any(|known| known == name) {
            names.push(name.to_owned());
        }
    }
    names
}

impl Evidence<'_> {
    fn weigh(&self, exit: Exit) -> Judgement {
        if self.has(Signal::Unmatched) && !self.counts.has_runs() {
            return Judgement::Missing(Gap::NoTests);
        }
        match exit {
            Exit::Code(0) => self.after_success(),
            Exit::Code(TIMED_OUT) => Judgement::Missing(Gap::TimedOut),
            Exit::Code(INTERRUPTED) if !matches!(self.check.voice, Voice::Script) => {
                Judgement::Missing(Gap::NotRun)
            }
            Exit::Code(BROKEN_PIPE) | Exit::Hidden => self.by_output(),
            Exit::Code(code) => self.after_failure(code),
        }
    }

    /// A script can swallow its runner's code, and a runner can succeed at nothing.
    fn after_success(&self) -> Judgement {
        let is_custom = matches!(self.check.voice, Voice::Custom(_));
        let is_direct = matches!(self.check.voice, Voice::Known(_));
        let last = self.marks.iter().rfind(|mark| mark.closes());
        // Earlier failures were those of inner runs, whose heading was cut away.
        let outer_passed = is_direct && last.is_some_and(|last| last.format.nests && !last.fails());
        let fails = |mark: &Mark<'_>| mark.fails() && (mark.is_of_tests() || is_custom);
        if !outer_passed && self.marks.iter().any(fails) {
            return Judgement::Fail;
        }
        let gap = self.emptiness().filter(|_| !self.may_lack_parts()).or_else(|| {
            // Only a task that swallows codes can lack its runner and still succeed.
            let is_task = matches!(self.check.voice, Voice::Launcher) && self.marks.is_empty();
            is_task.then(|| self.absence()).flatten().filter(|gap| *gap == Gap::NotInstalled)
        });
        gap.map_or(Judgement::Pass, Judgement::Missing)
    }

    fn after_failure(&self, code: i64) -> Judgement {
        if self.has_own_failure() {
            return Judgement::Fail;
        }
        let not_found = (code == NOT_FOUND && !self.counts.has_runs()).then_some(Gap::NotInstalled);
        let gap = self.absence().or(not_found).or_else(|| self.emptiness());
        gap.map_or(Judgement::Fail, Judgement::Missing)
    }

    fn by_output(&self) -> Judgement {
        if self.has_own_failure() {
            return Judgement::Fail;
        }
        if let Some(gap) = self.absence() {
            return Judgement::Missing(gap);
        }
        if let Some(gap) = self.emptiness() {
            return Judgement::Missing(if self.may_lack_parts() { Gap::Hidden } else { gap });
        }
        let success = self.success();
        let is_problem = |mark: &Mark<'_>| {
            mark.signal == Signal::Problem
                && success.is_none_or(|last| last.end < mark.end || last.format.is_loose())
        };
        // What a runner's process prints after its summary no longer changes the result.
        let has_last_word = success.is_some_and(|mark| !mark.format.is_loose());
        let broke_down = || !has_last_word && faults::faults(self.output).iter().any(is_breakdown);
        if self.marks.iter().any(|mark| mark.fails() || is_problem(mark)) || broke_down() {
            Judgement::Fail
        } else if success.is_some() {
            Judgement::Pass
        } else {
            Judgement::Missing(Gap::Hidden)
        }
    }

    fn has(&self, signal: Signal) -> bool {
        self.marks.iter().any(|mark| mark.is_of_tests() && mark.signal == signal)
    }

    /// A launcher also reports a failure when its runner is absent or had nothing to run.
    fn has_own_failure(&self) -> bool {
        self.marks.iter().any(|mark| mark.fails() && !mark.format.is_launcher())
    }

    /// The line that shows that the whole check went well.
    fn success(&self) -> Option<&Mark<'_>> {
        let is_final = |mark: &Mark<'_>| {
            [&builds::MAVEN, &builds::GRADLE].iter().any(|format| format.is(mark.format))
        };
        let speaks_for_check = |mark: &&Mark<'_>| match self.kind {
            CheckKind::Test if mark.signal == Signal::Summary => {
                mark.is_of_tests() && self.counts.has_runs()
            }
            CheckKind::Test => mark.is_of_tests() || is_final(mark),
            CheckKind::Lint | CheckKind::Build => true,
        };
        let mut closings = self.marks.iter().filter(|mark| mark.closes() && !mark.fails());
        let last = closings.rfind(speaks_for_check)?;
        let begins_again = |mark: &Mark<'_>| mark.signal == Signal::Start && mark.end > last.end;
        let may_go_on = *self.view == View::Start && !matches!(self.check.voice, Voice::Known(_));
        let may_hide_failure = last.format.piecemeal.is_some_and(|bad| !self.view.would_show(bad));
        (!may_go_on && !may_hide_failure && !self.marks.iter().any(begins_again)).then_some(last)
    }

    /// Why the runner never started.
    fn absence(&self) -> Option<Gap> {
        let has_started =
            |mark: &Mark<'_>| !mark.format.is_launcher() && mark.format.kind >= self.kind;
        if self.marks.iter().any(has_started) {
            return None;
        }
        let is_own = |name: &str| match self.check.voice {
            Voice::Launcher | Voice::Custom(_) => true,
            Voice::Known(_) | Voice::Script => self.check.answers_to(name),
        };
        faults::faults(self.output).into_iter().find_map(|fault| match fault {
            Fault::NotFound(name) if is_own(name) => Some(Gap::NotInstalled),
            Fault::NoTarget(name) if self.check.answers_to(name) => Some(Gap::NotRun),
            _ => None,
        })
    }

    /// Why a runner that started has run no test.
    fn emptiness(&self) -> Option<Gap> {
        let has = |signal| self.has(signal);
        if self.kind != CheckKind::Test || self.counts.has_runs() || has(Signal::Ran) {
            return None;
        }
        let has_problem = self.marks.iter().any(|mark| mark.signal == Signal::Problem);
        let is_counted = self.counts.passes().is_some()
            || self.marks.iter().any(|mark| mark.format.nests && mark.closes());
        if has_problem {
            None
        } else if has(Signal::Skipped) && !self.may_lack_parts() {
            Some(Gap::AllSkipped)
        } else if has(Signal::Passed) {
            None
        } else if self.counts.skipped > Some(0) && (is_counted || !self.lacks_total()) {
            Some(Gap::AllSkipped)
        } else {
            (has(Signal::Empty) || is_counted).then_some(Gap::NoTests)
        }
    }

    /// Whether the tests may have run in a part of the output that was cut away.
    fn may_lack_parts(&self) -> bool {
        *self.view != View::Whole && self.marks.iter().any(|mark| mark.format.piecemeal.is_some())
    }

    /// `OK (skipped=2)` alone does not say how many tests there were.
    fn lacks_total(&self) -> bool {
        self.marks.iter().any(|mark| mark.format.has_common_words)
    }
}

fn is_breakdown(fault: &Fault<'_>) -> bool {
    matches!(fault, Fault::Traceback(_) | Fault::Crash | Fault::GaveUp)
}
