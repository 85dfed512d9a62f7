//! Runners that a project describes itself.

use serde::Deserialize;

use crate::check::{Breadth, Check, OutputKind};
use crate::formats::{Format, Signal};
use crate::marks::{self, Marks};
use crate::shown::CheckKind;
use crate::sieve::Sieve;
use crate::{pattern, tools};

/// Bounds on the work that a repository's file can cause.
const LONGEST_PATTERN: usize = 200;
const MOST_PATTERNS: usize = 16;

static LINTER: Format = Format::new(CheckKind::Lint, &[]);
static BUILD: Format = Format::new(CheckKind::Build, &[]);
static TESTS: Format = Format::new(CheckKind::Test, &[]);

/// A check's command, and the lines that tell how it went.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Runner {
    command: FirstWords,
    #[serde(default = "tests")]
    kind: CheckKind,
    #[serde(default)]
    pass: Patterns,
    #[serde(default)]
    fail: Patterns,
    #[serde(default)]
    counts: Patterns,
}

fn tests() -> CheckKind {
    CheckKind::Test
}

#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
struct FirstWords(String);

impl TryFrom<String> for FirstWords {
    type Error = &'static str;

    fn try_from(words: String) -> Result<Self, Self::Error> {
        if words.trim().is_empty() { Err("the command is empty") } else { Ok(Self(words)) }
    }
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(try_from = "Vec<String>")]
struct Patterns(Vec<String>);

impl TryFrom<Vec<String>> for Patterns {
    type Error = String;

    fn try_from(patterns: Vec<String>) -> Result<Self, String> {
        if patterns.len() > MOST_PATTERNS {
            return Err(format!("there can be at most {MOST_PATTERNS} patterns"));
        }
        for pattern in &patterns {
            if pattern.len() > LONGEST_PATTERN {
                return Err(format!("a pattern can be at most {LONGEST_PATTERN} bytes long"));
            }
            if let Some(hole) = pattern::unknown_hole(pattern) {
                return Err(format!(
                    "{hole:?} is none of {{passed}}, {{failed}}, {{skipped}}, {{total}}, {{n}}, \
                     {{name}} and {{counts}}"
                ));
            }
            if pattern::keyword(crate::output::bare(pattern)).is_empty() {
                return Err(format!("{pattern:?} needs some plain text"));
            }
        }
        Ok(Self(patterns))
    }
}

impl Runner {
    /// The first words of the commands that it describes.
    pub fn command(&self) -> &str {
        &self.command.0
    }

    /// The check that one such command is, given its arguments.
    pub fn check(&self, args: &[String]) -> Check {
        let mut check = Check { kind: self.kind, ..Check::named(self.command(), args) };
        if self.rules().next().is_some() {
            check.output_kind = OutputKind::Custom(Box::new(self.clone()));
        }
        check
    }

    fn rules(&self) -> impl Iterator<Item = (Signal, &str)> {
        [
            (Signal::Failed, &self.fail),
            (Signal::Summary, &self.counts),
            (Signal::Passed, &self.pass),
        ]
        .into_iter()
        .flat_map(|(signal, patterns)| {
            patterns.0.iter().map(move |pattern| (signal, crate::output::bare(pattern)))
        })
    }

    pub(crate) fn marks<'a>(&self, output: &'a str) -> Marks<'a> {
        let format = match self.kind {
            CheckKind::Lint => &LINTER,
            CheckKind::Build => &BUILD,
            CheckKind::Test => &TESTS,
        };
        marks::of_rules(format, self.rules(), &Sieve::of(output))
    }
}

impl Check {
    /// The test run that a project names by its first words alone, given a command's arguments.
    pub fn named(first_words: &str, args: &[String]) -> Self {
        let is_named = |arg: &&String| first_words.split_whitespace().any(|word| word == *arg);
        let further: Vec<_> = args.iter().filter(|arg| !is_named(arg)).cloned().collect();
        Self {
            kind: CheckKind::Test,
            suite: first_words.to_owned(),
            program: first_words.to_owned(),
            folder: None,
            selection: tools::ANY_RUNNER.split(&further).selection(),
            output_kind: OutputKind::Launcher,
            breadth: Breadth::One,
        }
    }
}
