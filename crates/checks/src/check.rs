//! A command that checks the work.

use serde::{Deserialize, Serialize};

use crate::custom::Runner;
use crate::formats::Format;
use crate::scan::Scan;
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
    /// The folder that a flag sends it to, or that its script lies in.
    pub folder: Option<String>,
    /// The files, packages, tests and filters that narrow it. Empty for the whole suite.
    pub selection: Vec<String>,
    /// The program or script as it was typed.
    pub(crate) program: String,
    pub(crate) voice: Voice,
}

impl Check {
    /// Searches the [`readable`](crate::readable) output of one run.
    pub fn scan<'a>(&'a self, output: &'a str) -> Scan<'a> {
        Scan::new(self, output)
    }

    /// Whether it is a task or a script, and so may start any runner.
    pub fn is_launcher(&self) -> bool {
        !matches!(self.voice, Voice::Known(_))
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
