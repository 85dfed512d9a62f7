//! A command that checks the work.

use serde::{Deserialize, Serialize};

use crate::custom::Runner;
use crate::formats::{self, Format, Signal};
use crate::judge::{self, Exit, View};
use crate::marks::{self, Marks};
use crate::shown::Shown;
use crate::words::{among, file_name};

/// What a check can show, from least to most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CheckKind {
    /// A linter, a type checker or a formatter that only checks.
    Lint,
    /// A compiler or a build.
    Build,
    /// A test run.
    Test,
}

/// What is known of a check's output before it runs.
#[derive(Debug, Clone)]
pub(crate) enum Voice {
    /// A runner that prints in these formats.
    Known(&'static [&'static Format]),
    /// A task or a suite's entry point, which may start any runner.
    Launcher,
    /// A script that may start a runner, or only try something out.
    Script,
    /// A runner that the project describes.
    Custom(Box<Runner>),
}

/// A command that checks the work.
#[derive(Debug, Clone)]
pub struct Check {
    /// What its command says it is.
    pub kind: CheckKind,
    /// The same for every way of starting one suite in one folder.
    pub suite: String,
    /// The folder that a flag sends it to.
    pub folder: Option<String>,
    /// The files, packages, tests and filters that narrow it. Empty for the whole suite.
    pub selection: Vec<String>,
    /// The program or script as it was typed.
    pub(crate) program: String,
    pub(crate) voice: Voice,
}

impl Check {
    /// Judges one run from its [`readable`](crate::readable) output.
    pub fn read(&self, output: &str, exit: Exit, view: &View) -> Shown {
        judge::judge(self, output, &self.marks(output), exit, view)
    }

    /// Whether the output holds a line that this check's runner would print.
    pub fn speaks_in(&self, output: &str) -> bool {
        self.marks(output).iter().any(|mark| !mark.format.is_launcher())
    }

    /// Whether the output holds the summary of a test runner that is known by name.
    pub fn runs_tests_in(&self, output: &str) -> bool {
        self.marks(output).iter().any(|mark| mark.counts_tests() && !mark.format.is_loose())
    }

    /// Where this check's part ends, in an output that later checks have added to.
    pub fn end_in(&self, output: &str) -> Option<usize> {
        let marks = self.marks(output);
        let mut own = marks.iter().filter(|mark| mark.format.kind >= self.kind || mark.fails());
        let closing = own.find(|mark| mark.closes())?;
        if closing.format.piecemeal.is_none() {
            return Some(closing.end);
        }
        let restart = marks.iter().find(|mark| {
            mark.end > closing.end && (mark.signal == Signal::Start || mark.format.kind < self.kind)
        });
        restart.map(|mark| mark.start)
    }

    /// Whether a complaint that `name` cannot be found is about this check itself.
    pub(crate) fn answers_to(&self, name: &str) -> bool {
        let name = file_name(name);
        name == file_name(&self.program)
            || self.suite.split(' ').any(|word| file_name(word) == name)
            || name.starts_with("python")
            || among(name, "nextest makefile node npx uv poetry bundle")
    }

    fn marks<'a>(&self, output: &'a str) -> Marks<'a> {
        match &self.voice {
            Voice::Known(formats) => marks::of_formats(formats, output),
            Voice::Launcher | Voice::Script => marks::of_formats(formats::ALL, output),
            Voice::Custom(runner) => runner.marks(output),
        }
    }
}
