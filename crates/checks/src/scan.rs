//! A check's output, searched once and then asked about.

use crate::check::{Check, CheckKind, Voice};
use crate::formats::{self, Signal};
use crate::judge::{self, Exit, View};
use crate::marks::{self, Mark, Marks};
use crate::shown::Shown;
use crate::sieve::Sieve;

/// The lines of an output that mean something for one check.
#[derive(Debug)]
pub struct Scan<'a> {
    check: &'a Check,
    output: &'a str,
    marks: Marks<'a>,
}

impl<'a> Scan<'a> {
    pub(crate) fn new(check: &'a Check, output: &'a str) -> Self {
        let marks = match &check.voice {
            Voice::Known(formats) => marks::of_formats(formats, output),
            Voice::Launcher | Voice::Script => marks::of_formats(formats::ALL, output),
            Voice::Custom(runner) => runner.marks(output),
        };
        Self { check, output, marks }
    }

    /// What the run has shown.
    pub fn judge(&self, exit: Exit, view: &View) -> Shown {
        judge::judge(self.check, self.output, &self.marks, exit, view)
    }

    /// Whether any line is one that the check's runner would print.
    pub fn shows_runner(&self) -> bool {
        self.marks.iter().any(|mark| !mark.format.is_launcher())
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
        if closing.format.piecemeal.is_some() {
            let begins_anew = |mark: &&Mark<'_>| {
                mark.signal == Signal::Start || (is_lesser(mark) && !mark.fails())
            };
            return later.find(begins_anew).map(|mark| mark.start);
        }
        // Launchers, and some runners, say once more that the run has failed.
        let echoes = later.take_while(|mark| closing.fails() && mark.signal == Signal::Failed);
        let echoes = echoes.take_while(|mark| !mark.counts_tests());
        Some(echoes.last().unwrap_or(closing).end)
    }
}

/// Whether an output holds the counts of a test runner that is known by name. It is asked of every
/// script that an agent runs, so it tries only the rules that can count.
pub fn shows_test_run(output: &str) -> bool {
    let output = &Sieve::of(output);
    let mut runners = formats::ALL.iter().filter(|it| it.kind == CheckKind::Test && !it.is_loose());
    runners.any(|format| {
        let counting = format.rules.iter().copied().filter(|(signal, _)| {
            matches!(signal, Signal::Count | Signal::Summary | Signal::Failed | Signal::Ran)
        });
        marks::of_rules(format, counting, output).iter().any(Mark::counts_tests)
    })
}
