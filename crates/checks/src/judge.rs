//! Weighs a check's exit code against what it printed.

use sakshi_text::among;

use crate::check::{Breadth, Check, OutputKind};
use crate::counts::Counts;
use crate::faults::{self, Fault};
use crate::formats::{Signal, builds, tests};
use crate::marks::Mark;
use crate::shown::{CheckKind, Gap, Outcome, Shown};
use crate::view::View;
use crate::{echoes, labels, surroundings};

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
    Code(i64),
    /// It ended by itself with a code that is hidden, and all that it printed went to its filters
    /// or to the output. So silence says something.
    Ended,
    /// Nothing: the code was not recorded, or was another command's.
    Hidden,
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
    kind: CheckKind,
    output: &str,
    marks: &[Mark<'_>],
    exit: Exit,
    view: &View,
) -> Shown {
    let counted = marks.iter().filter(|mark| mark.is_of_tests() == (kind == CheckKind::Test));
    let counts = counted.fold(Counts::default(), |sum, mark| sum.plus(mark.counts));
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
        ad_hoc: matches!(check.output_kind, OutputKind::Script)
            && !marks.iter().any(Mark::is_of_tests),
        environmental: failed && surroundings::are_to_blame(output, &check.selection),
    }
}

fn failing(marks: &[Mark<'_>]) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    let problems = marks
        .iter()
        .filter(|it| matches!(it.signal, Signal::Problem | Signal::Named) || it.fails());
    for name in problems.filter(|mark| !mark.format.names_tasks).filter_map(|mark| mark.name) {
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
        let is_heard = || self.marks.iter().any(|mark| !mark.format.is_launcher());
        if matches!(self.check.output_kind, OutputKind::Unknown) && !is_heard() {
            return Judgement::Missing(self.absence().unwrap_or(Gap::Hidden));
        }
        if exit != Exit::Code(0) && self.was_misused() {
            return Judgement::Missing(Gap::NotRun);
        }
        match exit {
            Exit::Ended if self.is_quiet_pass() => Judgement::Pass,
            Exit::Code(0) => self.after_success(),
            Exit::Code(TIMED_OUT) => Judgement::Missing(Gap::TimedOut),
            Exit::Code(INTERRUPTED) if !matches!(self.check.output_kind, OutputKind::Script) => {
                Judgement::Missing(Gap::NotRun)
            }
            Exit::Code(BROKEN_PIPE) | Exit::Ended | Exit::Hidden => self.by_output(),
            Exit::Code(code) => self.after_failure(code),
        }
    }

    /// A script can swallow its runner's code, and a runner can succeed at nothing.
    fn after_success(&self) -> Judgement {
        let is_custom = matches!(self.check.output_kind, OutputKind::Custom(_));
        let is_direct = matches!(self.check.output_kind, OutputKind::Known(_));
        let last = self.marks.iter().rfind(|mark| mark.closes());
        // Earlier failures were those of inner runs, whose heading was cut away.
        let outer_passed = is_direct && last.is_some_and(|last| last.format.nests && !last.fails());
        let fails = |mark: &Mark<'_>| mark.fails() && (mark.is_of_tests() || is_custom);
        if !outer_passed && self.marks.iter().any(fails) {
            // A lone `2 failed` may be the log of the code under test.
            let is_sure = |mark: &Mark<'_>| {
                !mark.format.is_loose()
                    || (mark.format.is(&tests::LOOSE) && self.kind == CheckKind::Test)
            };
            let is_sure = self.marks.iter().any(|mark| fails(mark) && is_sure(mark));
            return if is_sure { Judgement::Fail } else { Judgement::Missing(Gap::Hidden) };
        }
        // A home-made script may print its failures and still exit with 0.
        let is_script = matches!(self.check.output_kind, OutputKind::Script);
        if is_script && last.is_none() && self.has(Signal::Problem) {
            return Judgement::Missing(Gap::Hidden);
        }
        let gap = self.emptiness().filter(|_| !self.may_lack_parts()).or_else(|| {
            // Only a task that swallows codes can lack its runner and still succeed.
            let is_task =
                matches!(self.check.output_kind, OutputKind::Launcher) && self.marks.is_empty();
            let absence = is_task.then(|| self.absence()).flatten();
            // A task runner that speaks only of itself may have found no task to run.
            let is_idle =
                is_task && self.kind == CheckKind::Test && echoes::starts_nothing(self.output);
            absence.filter(|gap| *gap == Gap::NotInstalled).or(is_idle.then_some(Gap::Hidden))
        });
        gap.map_or(Judgement::Pass, Judgement::Missing)
    }

    fn after_failure(&self, code: i64) -> Judgement {
        if self.has_own_failure() {
            return Judgement::Fail;
        }
        let not_found = (code == NOT_FOUND && !self.counts.has_runs()).then_some(Gap::NotInstalled);
        let emptiness = || self.emptiness().filter(|_| self.may_fail_for_nothing());
        self.absence().or(not_found).or_else(emptiness).map_or(Judgement::Fail, Judgement::Missing)
    }

    fn by_output(&self) -> Judgement {
        if self.has_own_failure() {
            return Judgement::Fail;
        }
        if let Some(gap) = self.absence() {
            return Judgement::Missing(gap);
        }
        let has_failed = self.marks.iter().any(Mark::fails);
        if let Some(gap) = self.emptiness().filter(|_| !has_failed || self.may_fail_for_nothing()) {
            return Judgement::Missing(if self.may_lack_parts() { Gap::Hidden } else { gap });
        }
        let success = self.success();
        let is_problem = |mark: &Mark<'_>| {
            mark.signal == Signal::Problem
                && success.is_none_or(|last| last.end < mark.end || last.format.is_loose())
        };
        // What a runner's process prints after its summary no longer changes the result.
        let has_last_word = success.is_some_and(|mark| !mark.format.is_loose());
        let is_meant = self.check.breadth == Breadth::One && self.kind >= self.check.kind;
        // Passing tests log errors too, and a run that printed on beyond the cut was not ended by one.
        let went_on = self.view.lacks_end && self.kind == CheckKind::Test;
        let broke_down = || {
            is_meant
                && !went_on
                && !has_last_word
                && faults::faults(self.output).iter().any(is_breakdown)
        };
        if self.marks.iter().any(|mark| mark.fails() || is_problem(mark)) || broke_down() {
            Judgement::Fail
        } else if success.is_some_and(|last| !self.complains_after(last)) {
            Judgement::Pass
        } else {
            Judgement::Missing(Gap::Hidden)
        }
    }

    /// Whether it has said nothing, although a failure would have come through its filters.
    fn is_quiet_pass(&self) -> bool {
        let View { lacks_start, lacks_end, filters } = self.view;
        if *lacks_start || *lacks_end || !echoes::is_silent(self.output) {
            return false;
        }
        let formats = match self.check.output_kind {
            OutputKind::Known(formats) => formats,
            OutputKind::Launcher => &[],
            OutputKind::Script | OutputKind::Unknown | OutputKind::Custom(_) => return false,
        };
        // Test runners are never silent, so only a filter that drops passes can have made them so.
        let drops = |line| filters.iter().any(|it| it.inverts && !it.keeps(line));
        if self.kind == CheckKind::Test {
            return drops("ok  \tpackage\t0.1s")
                && filters.iter().all(|filter| filter.inverts)
                && tests::GO.piecemeal.is_some_and(|bad| self.view.would_show(bad));
        }
        let mut complaints = formats.iter().filter_map(|format| format.complaint);
        filters.is_empty()
            || (filters.iter().all(|filter| !filter.inverts)
                && complaints.any(|complaint| self.view.would_show(complaint)))
    }

    /// A task may have gone on to a step that failed in words that no format has.
    fn complains_after(&self, success: &Mark<'_>) -> bool {
        let may_go_on = success.format.is_loose()
            || (self.kind != CheckKind::Test
                && !matches!(self.check.output_kind, OutputKind::Known(_)));
        let complains = |line: &str| {
            let words = labels::unlabelled(line)
                .split(|c: char| !c.is_alphanumeric() && !"._/-".contains(c));
            let mut words = words.map(str::to_ascii_lowercase).take(12);
            line.contains(['✖', '✗', '✘', '×', '❌'])
                || words
                    .any(|word| among(word.trim_end_matches('.'), "error fail failed fatal panic"))
        };
        let is_read = |end| self.marks.iter().any(|mark| mark.end == end);
        let mut end = success.end;
        may_go_on
            && self.output[success.end..].split('\n').skip(1).any(|line| {
                end += line.len() + 1;
                complains(line)
                    && !is_read(end)
                    && echoes::echoed(line).is_none()
                    && !line.contains(" 0 fail")
            })
    }

    /// Whether it was started in the wrong folder or with the wrong words, and so checked nothing.
    fn was_misused(&self) -> bool {
        let has_worked = |mark: &Mark<'_>| {
            mark.counts.has_runs()
                || matches!(mark.signal, Signal::Passed | Signal::Problem | Signal::Ran)
        };
        !matches!(self.check.output_kind, OutputKind::Script)
            && !self.marks.iter().any(has_worked)
            && faults::shows_misuse(self.output)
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
                mark.is_of_tests() && (self.counts.has_runs() || self.has(Signal::Ran))
            }
            CheckKind::Test => mark.is_of_tests() || is_final(mark) || mark.is_of_task(),
            CheckKind::Lint | CheckKind::Build => true,
        };
        let mut closings = self.marks.iter().filter(|mark| mark.closes() && !mark.fails());
        let last = closings.rfind(speaks_for_check)?;
        let begins_again = |mark: &Mark<'_>| mark.signal == Signal::Start && mark.end > last.end;
        let is_direct =
            matches!(self.check.output_kind, OutputKind::Known(_)) && !last.format.is_loose();
        let may_go_on = self.view.lacks_end && !is_direct;
        let may_hide_failure = last.format.piecemeal.is_some_and(|bad| !self.view.would_show(bad))
            || (last.is_of_task() && self.view.lacks_start)
            || self.may_lack_failures(last);
        (!may_go_on && !may_hide_failure && !self.marks.iter().any(begins_again)).then_some(last)
    }

    /// `3 passed` alone is no pass if `1 failed` could have stood on a line that was cut away.
    fn may_lack_failures(&self, summary: &Mark<'_>) -> bool {
        let is_partial = summary.format.is_loose()
            && summary.signal == Signal::Summary
            && summary.counts.failed.is_none();
        let begins_paragraph = self.output[..summary.start].lines().any(|it| it.trim().is_empty());
        is_partial
            && (!self.view.would_show("  1 failed") || (self.view.lacks_start && !begins_paragraph))
    }

    /// Why the runner never started.
    fn absence(&self) -> Option<Gap> {
        let has_started =
            |mark: &Mark<'_>| !mark.format.is_launcher() && mark.format.kind >= self.kind;
        if self.marks.iter().any(has_started) {
            return None;
        }
        let is_own = |name: &str| match self.check.output_kind {
            OutputKind::Launcher | OutputKind::Custom(_) => true,
            OutputKind::Known(_) | OutputKind::Script | OutputKind::Unknown => {
                self.check.answers_to(name)
            }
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
        let mut steps = self.marks.iter().filter(|mark| mark.signal != Signal::Count).peekable();
        if steps.peek().is_some() && steps.all(|it| it.is_of_task() && it.signal == Signal::Skipped)
        {
            return Some(Gap::AllSkipped);
        }
        if self.kind != CheckKind::Test || self.counts.has_runs() || has(Signal::Ran) {
            return None;
        }
        let has_problem = self.marks.iter().any(|mark| mark.signal == Signal::Problem);
        let is_counted = self.counts.passes().is_some()
            || self.marks.iter().any(|mark| mark.format.nests && mark.closes());
        let is_faint = |mark: &Mark<'_>| !mark.is_of_tests() || mark.format.is(&tests::FAINT);
        let is_broken = |it: &Mark<'_>| !it.is_of_tests() && it.fails() && !it.format.is_launcher();
        if has_problem || self.marks.iter().any(is_broken) {
            None
        } else if (is_counted || self.counts.skipped > Some(0)) && self.marks.iter().all(is_faint) {
            Some(Gap::Hidden)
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

    /// A package without tests never fails a run of Go's, as an empty run does those of others.
    fn may_fail_for_nothing(&self) -> bool {
        !self.marks.iter().any(|mark| mark.format.is(&tests::GO))
    }

    /// Whether the tests may have run in a part of the output that was cut away.
    fn may_lack_parts(&self) -> bool {
        let is_part = |mark: &Mark<'_>| mark.format.piecemeal.is_some() || mark.format.is_loose();
        !self.view.is_whole() && self.marks.iter().any(is_part)
    }

    /// `OK (skipped=2)` alone does not say how many tests there were.
    fn lacks_total(&self) -> bool {
        self.marks.iter().any(|mark| mark.format.has_common_words)
    }
}

fn is_breakdown(fault: &Fault<'_>) -> bool {
    matches!(fault, Fault::Traceback(_) | Fault::Crash | Fault::GaveUp)
}
