//! Tells apart the kinds of check that one task has run, and whose failure the task's is.

use crate::check::{Breadth, Check, OutputKind};
use crate::echoes::Echo;
use crate::formats::{Signal, linters, tests};
use crate::judge::{self, Exit};
use crate::marks::{Mark, Marks};
use crate::shown::{CheckKind, Gap, Outcome, Shown};
use crate::tasks;
use crate::view::View;

const KINDS: [CheckKind; 3] = [CheckKind::Lint, CheckKind::Build, CheckKind::Test];

/// One run of a command that may have started several checks.
pub(crate) struct TaskRun<'a> {
    check: &'a Check,
    output: &'a str,
    marks: &'a [Mark<'a>],
    echoes: &'a [Echo],
    /// The kind that the command names, or `Test` for a build that turns out to run tests.
    main: CheckKind,
}

impl<'a> TaskRun<'a> {
    pub(crate) fn new(
        check: &'a Check,
        output: &'a str,
        marks: &'a [Mark<'a>],
        echoes: &'a [Echo],
    ) -> Self {
        let ran = |mark: &Mark<'_>| {
            mark.is_of_tests()
                && !mark.format.is(&tests::FAINT)
                && (mark.counts.has_runs() || mark.signal == Signal::Ran)
        };
        let is_replaced = check.kind == CheckKind::Build && marks.iter().any(ran);
        let main = if is_replaced { CheckKind::Test } else { check.kind };
        Self { check, output, marks, echoes, main }
    }

    /// One result for each kind that ran, from least to most.
    pub(crate) fn results(&self, exit: Exit, view: &View) -> Vec<Shown> {
        let main = self.main;
        let judge = |kind, marks: &[Mark<'_>], exit| {
            judge::judge(self.check, kind, self.output_of(kind, marks), marks, exit, view)
        };
        if matches!(self.check.output_kind, OutputKind::Known(_) | OutputKind::Custom(_)) {
            return vec![judge(main, self.marks, exit)];
        }
        let is_open = self.check.breadth == Breadth::Open;
        let has_failed = matches!(exit, Exit::Code(code) if code != 0 && !is_open)
            || self.marks.iter().any(is_relayed_failure);
        let sorted = self.sorted();
        let blamed = if has_failed { self.blamed(&sorted) } else { Vec::new() };
        let mut results = Vec::new();
        for (kind, mut marks) in KINDS.into_iter().zip(sorted) {
            let has_run = !marks.is_empty() || self.is_echoed(kind);
            let is_blamed = blamed.contains(&kind);
            let is_meant = kind == main && self.check.breadth == Breadth::One;
            if !has_run && !is_blamed && !is_meant {
                continue;
            }
            if is_blamed {
                marks.extend(self.marks.iter().copied().filter(is_relayed_failure));
                marks.sort_by_key(|mark| mark.end);
            }
            // A task may carry on after a step that failed, so exit 0 does not speak for every step.
            let is_spotless = || !marks.iter().any(|it| it.fails() || it.signal == Signal::Problem);
            let own_exit = match exit {
                Exit::Code(0) if is_meant || kind == CheckKind::Test || is_spotless() => exit,
                Exit::Code(0) if is_blamed => Exit::Hidden,
                Exit::Code(0) => continue,
                Exit::Code(_) if is_blamed && !is_open => exit,
                Exit::Ended if !has_failed => exit,
                _ => Exit::Hidden,
            };
            let shown = judge(kind, &marks, own_exit);
            let was_cut_off = has_failed && !is_blamed && !has_run && view.is_whole();
            if is_meant && was_cut_off && self.echoes.iter().any(|echo| echo.kind().is_some()) {
                results.push(shown.missing(Gap::NotRun));
            } else if is_meant
                || is_blamed
                || shown.outcome.is_result()
                || (shown.outcome == Outcome::Missing
                    && self.check.breadth != Breadth::One
                    && !has_failed)
            {
                results.push(shown);
            }
        }
        if self.check.breadth == Breadth::Mixed {
            self.complete(&mut results, |kind| judge(kind, &[], exit), has_failed);
        }
        results
    }

    /// A task such as `check` has a result even if it shows nothing, and may have run tests unseen.
    fn complete(&self, results: &mut Vec<Shown>, blind: impl Fn(CheckKind) -> Shown, failed: bool) {
        if results.is_empty() {
            results.push(blind(self.check.kind));
        }
        let may_hide_tests =
            |shown: &Shown| shown.kind != CheckKind::Test && shown.outcome != Outcome::Missing;
        if !failed && results.iter().all(may_hide_tests) {
            results.push(blind(CheckKind::Test).missing(Gap::Hidden));
        }
    }

    fn is_echoed(&self, kind: CheckKind) -> bool {
        !self.is_part_of_tests(kind) && self.echoes.iter().any(|echo| echo.kinds.contains(&kind))
    }

    /// Tests that do not compile have failed.
    fn is_part_of_tests(&self, kind: CheckKind) -> bool {
        kind == CheckKind::Build
            && self.check.kind == CheckKind::Test
            && self.check.breadth == Breadth::One
    }

    /// Tests that run after a linter or a build are no part of it.
    fn output_of(&self, kind: CheckKind, marks: &[Mark<'_>]) -> &'a str {
        let last = marks.last().filter(|_| kind != CheckKind::Test);
        let follows = |mark: &&Mark<'_>| last.is_some_and(|last| mark.start > last.end);
        let tests = self.marks.iter().filter(follows).find(|mark| mark.is_of_tests());
        tests.map_or(self.output, |first| &self.output[..first.start])
    }

    /// The marks of each of the [`KINDS`].
    fn sorted(&self) -> [Marks<'a>; 3] {
        let (mut sorted, of_build) = (<[Marks<'a>; 3]>::default(), self.owner_of_build());
        for mark in self.marks.iter().filter(|mark| !is_relayed_failure(mark)) {
            if let Some(kind) = self.owner(mark, of_build) {
                sorted[kind as usize].push(*mark);
            }
        }
        sorted
    }

    /// The kind of check that printed a line. `None` if it may be a test's own log.
    fn owner(&self, mark: &Mark<'_>, of_build: CheckKind) -> Option<CheckKind> {
        let main = self.main;
        if mark.is_of_tests() && !mark.format.is_loose() {
            return Some(CheckKind::Test);
        }
        let step = mark.name.filter(|_| mark.format.names_tasks).or(mark.task);
        let before = self.echoes.iter().rfind(|echo| echo.end <= mark.start);
        let place =
            step.and_then(tasks::kind_of).or_else(|| before?.kind().filter(|_| step.is_none()));
        let is_one = self.check.breadth == Breadth::One;
        let is_among_tests = match place {
            Some(place) => place == CheckKind::Test,
            None => is_one && main == CheckKind::Test && !self.is_echoed(CheckKind::Lint),
        };
        let owner = match mark.format.kind {
            _ if mark.format.is(&linters::HOOKS) && mark.name.is_none() => return None,
            _ if mark.format.is(&linters::HOOKS) => place.unwrap_or(CheckKind::Lint),
            _ if mark.format.is_launcher() => place.unwrap_or(main),
            _ if mark.format.is(&tests::FAINT) && !is_among_tests => return None,
            // `4 passed` may count a linter's rules.
            CheckKind::Test => place
                .or((is_one && main == CheckKind::Lint).then_some(main))
                .filter(|it| *it == CheckKind::Lint)
                .unwrap_or(CheckKind::Test),
            CheckKind::Lint if is_among_tests && mark.format.is_loose() => return None,
            CheckKind::Lint if is_among_tests && !mark.closes() => CheckKind::Test,
            CheckKind::Lint if is_one && main == CheckKind::Build => place.unwrap_or(main),
            CheckKind::Lint => CheckKind::Lint,
            CheckKind::Build => place.unwrap_or(of_build),
        };
        Some(if self.is_part_of_tests(owner) { CheckKind::Test } else { owner })
    }

    /// Compilers also speak for linters and for test runs.
    fn owner_of_build(&self) -> CheckKind {
        let main = self.main;
        let has_tests = self.marks.iter().any(Mark::is_of_tests);
        match self.check.breadth {
            Breadth::One if main != CheckKind::Test => main,
            _ if self.is_echoed(CheckKind::Lint)
                && !self.is_echoed(CheckKind::Build)
                && !has_tests =>
            {
                CheckKind::Lint
            }
            Breadth::One => main,
            _ if self.marks.iter().any(|mark| mark.is_of_tests() && mark.fails()) => {
                CheckKind::Test
            }
            Breadth::Mixed if main == CheckKind::Test && has_tests => main,
            Breadth::Mixed => CheckKind::Lint,
            Breadth::Open => CheckKind::Build,
        }
    }

    /// The kinds that a failure of the whole task is put down to.
    fn blamed(&self, sorted: &[Marks<'_>; 3]) -> Vec<CheckKind> {
        let main = self.main;
        let shows =
            |kind: CheckKind, what: fn(&Mark<'_>) -> bool| sorted[kind as usize].iter().any(what);
        let mut relayed = self.marks.iter().filter(|mark| is_relayed_failure(mark));
        // The innermost task is named first.
        let named = relayed.find_map(|mark| tasks::kind_of(mark.name.or(mark.task)?));
        let with = |what: fn(&Mark<'_>) -> bool| -> Vec<_> {
            KINDS.into_iter().filter(|kind| shows(*kind, what)).collect()
        };
        let failing = with(|mark| mark.fails());
        if !failing.is_empty() {
            return failing;
        }
        let troubled = with(|mark| mark.signal == Signal::Problem);
        if !troubled.is_empty() {
            return troubled;
        }
        let last = self.echoes.last().filter(|echo| !echo.is_labelled).and_then(Echo::kind);
        let guess = match self.check.breadth {
            Breadth::Open => named,
            Breadth::One => named.filter(|it| *it != main).or(last).or(Some(main)),
            Breadth::Mixed => named.or(last).or_else(|| {
                let has_tests = shows(CheckKind::Test, |_| true);
                let have_ended =
                    shows(CheckKind::Test, |it| it.closes() && it.signal != Signal::Empty);
                let suspect = if have_ended { CheckKind::Lint } else { CheckKind::Test };
                Some(if has_tests { suspect } else { main })
            }),
        };
        Vec::from_iter(guess.map(|kind| if self.is_part_of_tests(kind) { main } else { kind }))
    }
}

fn is_relayed_failure(mark: &Mark<'_>) -> bool {
    mark.format.is_launcher() && mark.fails()
}
