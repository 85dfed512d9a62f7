//! A command that checks the work.

use sakshi_text::among;

use crate::custom::Runner;
use crate::formats::Format;
use crate::shown::CheckKind;
use crate::words::file_name;

/// What is known of a check's output before it runs.
#[derive(Debug, Clone)]
pub(crate) enum OutputKind {
    /// A runner that prints in these formats.
    Known(&'static [&'static Format]),
    /// A task or a suite's entry point, which may start any runner.
    Launcher,
    /// A script that may start a runner, or only try something out.
    Script,
    /// A program of which only the name is known. Its exit code may mean anything.
    Unknown,
    /// A runner that the project describes.
    Custom(Box<Runner>),
}

/// How much a command says of the kinds of check that it runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Breadth {
    /// It is meant to run one kind.
    One,
    /// It may run several, as a task named `check` does.
    Mixed,
    /// It may run none, so only its output tells.
    Open,
}

/// A command that checks the work.
#[derive(Debug, Clone)]
pub struct Check {
    /// What its command says it is.
    pub kind: CheckKind,
    /// The same for every way of starting one suite in one folder.
    pub suite: String,
    /// The folder that a flag sends it to, or that its script lies in.
    pub folder: Option<String>,
    /// The files, packages, tests and filters that narrow it. Empty for the whole suite.
    pub selection: Vec<String>,
    /// The program or script as it was typed.
    pub(crate) program: String,
    pub(crate) output_kind: OutputKind,
    pub(crate) breadth: Breadth,
}

impl Check {
    /// Whatever checks a command starts on the side, as `git commit` does through its hooks.
    pub fn open(suite: &str) -> Self {
        Self { breadth: Breadth::Open, ..Self::named(suite, &[]) }
    }

    /// Whether tests in the output can be its own.
    pub fn may_run_tests(&self) -> bool {
        self.kind == CheckKind::Test || self.breadth == Breadth::Mixed
    }

    /// Whether it is the project's own script or task, rather than any program.
    pub fn is_own(&self) -> bool {
        matches!(self.output_kind, OutputKind::Launcher | OutputKind::Script)
    }

    /// Whether it is a task or a script, and so may start any runner.
    pub fn is_launcher(&self) -> bool {
        !matches!(self.output_kind, OutputKind::Known(_))
    }

    /// Whether a complaint that `name` cannot be found is about this check itself.
    pub(crate) fn answers_to(&self, name: &str) -> bool {
        let name = file_name(name);
        name == file_name(&self.program)
            || self.suite.split(' ').any(|word| file_name(word) == name)
            || name.starts_with("python")
            || among(name, "nextest makefile java node npx uv poetry bundle")
    }
}
