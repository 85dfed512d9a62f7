//! The checks in a shell call, and what each of them has shown.

mod exits;
mod filters;
mod judging;
mod masking;
mod results;
mod routing;
#[cfg(test)]
mod tests;

use sakshi_checks::Shown;
pub use sakshi_checks::{Check, CheckKind, Gap, Outcome, Purpose};
use sakshi_policy::CheckRules;
use sakshi_shell::{Command, git_words};
use sakshi_text::{Digest, among};

use crate::role::{self, Role};

pub(crate) use exits::{Flow, ShellRun};
pub(crate) use masking::is_masked;
pub(crate) use results::{CheckRun, read};

/// What one check in a call has shown.
#[derive(Debug, Clone, PartialEq)]
pub struct CheckResult {
    /// What its output says, with the names of failing tests fit to be quoted.
    pub shown: Shown,
    /// The command without its pipe, fit to be quoted and run again.
    pub label: String,
    /// The runner and the folder: equal for any selection of one suite, and for the results of
    /// several kinds that one task gives.
    pub family: Digest,
    /// The folder that it ran in.
    pub folder: String,
    /// It is a task or a script, which may start any runner.
    pub is_launcher: bool,
    /// The files, packages, tests and filters that narrow it. Empty for the whole suite.
    pub selection: Vec<String>,
}

impl std::ops::Deref for CheckResult {
    type Target = Shown;

    fn deref(&self) -> &Shown {
        &self.shown
    }
}

/// A command that is a check, or that its output may show to be one.
#[derive(Debug)]
pub(crate) struct Candidate {
    /// Its place among the call's commands.
    pub(crate) at: usize,
    pub(crate) check: Check,
    pub(crate) is_certain: bool,
    /// It is Git, whose hooks may run checks.
    is_hooked: bool,
}

impl Candidate {
    pub(crate) fn of(at: usize, command: &Command, role: Role, purpose: Purpose) -> Option<Self> {
        let is_hooked = command.program() == "git" && among!(git_words(command).0, "commit push");
        let check = match (role, purpose) {
            _ if is_hooked => Check::open(&["git", git_words(command).0].join(" ")),
            (
                Role::Check(_) | Role::Run,
                Purpose::Check(check) | Purpose::Named(check) | Purpose::Unclear(check),
            ) => check,
            _ => return None,
        };
        Some(Self { at, check, is_certain: matches!(role, Role::Check(_)), is_hooked })
    }
}

/// The project's own description of a command comes before what is known of its program.
pub(crate) fn purpose(command: &Command, project: &CheckRules) -> Purpose {
    let described = project.runners.values().find(|runner| command.starts_with(runner.command()));
    let named = || project.commands.iter().find(|words| command.starts_with(words));
    let own = described
        .map(|runner| runner.check(&command.args))
        .or_else(|| named().map(|words| Check::named(words, &command.args)));
    match own {
        Some(_) if command.has("--help --version") => Purpose::Listing,
        Some(check) => Purpose::Check(check),
        // `hatch run test`, `pdm run test`
        None if command.path == "test" && command.prefix.last().is_some_and(|it| it == "run") => {
            Purpose::Check(Check::named("test", &command.args))
        }
        // `bin/test` is a project's, and the shell's own `test` compares things.
        None if (!command.path.contains('/') || command.path.starts_with("/usr/bin/"))
            && role::of_utility(command).is_some() =>
        {
            Purpose::Other
        }
        None => sakshi_checks::recognise(&command.path, &command.args),
    }
}
