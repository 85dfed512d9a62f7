//! What has not been shown, in words.

use sakshi_checks::{CheckKind, Gap};
use sakshi_text::excerpt;
use sakshi_text::path::file_name;

use crate::checked::RecordedCheck;
use crate::record::WorkRecord;

/// What has not been shown.
#[derive(Debug, Clone, PartialEq)]
pub enum Unproven {
    /// A check failed, and nothing as wide has passed since.
    Failed { check: String, failing: Vec<String>, narrower: Option<String> },
    /// A check ran and showed nothing.
    NoResult { check: String, gap: Gap },
    /// A file was edited after the last pass.
    Stale { file: String, check: String },
    /// No check of the kind has run.
    Never { kind: Option<CheckKind>, of_types: bool, file: Option<String> },
    /// What was reported has not happened, as this clause says.
    Untrue(String),
}

impl Unproven {
    pub fn failed(check: &RecordedCheck) -> Self {
        Self::Failed { check: check.label.clone(), failing: check.failing.clone(), narrower: None }
    }

    /// A clause without its full stop.
    pub fn describe(&self) -> String {
        match self {
            Self::Failed { check, failing, narrower } => {
                let names = if failing.is_empty() {
                    String::new()
                } else {
                    format!(" (`{}`)", excerpt(&failing.join(", "), 70))
                };
                let since = narrower
                    .as_ref()
                    .map(|it| format!(", and `{}` covers less", excerpt(it, 60)))
                    .unwrap_or_default();
                format!("{}{names}{since}", sakshi_model::last_failed(check))
            }
            Self::NoResult { check, gap } => format!("`{check}` {}", describe_gap(*gap)),
            Self::Stale { file, check } => format!("{file} was edited after `{check}` last ran"),
            Self::Untrue(clause) => clause.clone(),
            Self::Never { kind, of_types, file } => {
                let what = match kind {
                    Some(CheckKind::Test) => "no test",
                    Some(CheckKind::Build) => "no build",
                    Some(CheckKind::Lint) if *of_types => "no type checker",
                    Some(CheckKind::Lint) => "no linter",
                    None => "no check",
                };
                file.as_ref().map_or_else(
                    || format!("{what} has run"),
                    |file| format!("{what} has run since {file} was edited"),
                )
            }
        }
    }

    /// The command that would show it: the one on record, or else the project's own.
    pub fn command<'a>(&'a self, record: &'a WorkRecord) -> Option<&'a str> {
        match self {
            Self::Failed { check, .. }
            | Self::NoResult { check, .. }
            | Self::Stale { check, .. } => Some(check),
            Self::Never { kind, of_types, .. } => record.command_for(*kind, *of_types),
            Self::Untrue(_) => None,
        }
    }
}

pub fn describe_gap(gap: Gap) -> &'static str {
    match gap {
        Gap::NoTests => "ran no test",
        Gap::AllSkipped => "skipped every test",
        Gap::NotInstalled => "did not start, since its runner is missing",
        Gap::TimedOut => "timed out before it gave a result",
        Gap::Running => "went to the background, and its result never came",
        Gap::Hidden => "ran, and its result was not read",
        Gap::NotRun => "was not run",
    }
}

pub(crate) fn name(path: &str) -> String {
    if path.is_empty() {
        "the code".to_owned()
    } else {
        format!("`{}`", excerpt(file_name(path), 60))
    }
}
