//! Which commands check the agent's work, and what a check's output adds up to.

use serde::{Deserialize, Serialize};

use crate::path::file_name;
use crate::shell::{Command, is_python, is_shell};
use crate::text::{among, tail};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum CheckKind {
    Lint,
    Build,
    Test,
}

/// What a check has shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// It ran and found nothing wrong.
    Pass,
    /// It ran and found something wrong.
    Fail,
    /// It has shown nothing either way.
    Missing,
}

pub(super) fn named_by_project(command: &Command, names: &[String]) -> Option<CheckKind> {
    names.iter().any(|name| command.starts_with(name)).then_some(CheckKind::Test)
}

pub(super) fn recognise(command: &Command) -> Option<CheckKind> {
    match command.program() {
        "pytest" | "py.test" | "unittest" | "tox" | "nox" | "jest" | "vitest" | "mocha"
        | "ctest" | "rspec" | "phpunit" | "bats" => Some(CheckKind::Test),
        "mypy" | "pyright" | "flake8" | "pylint" | "eslint" | "shellcheck" | "rubocop"
        | "golangci-lint" => Some(CheckKind::Lint),
        "tsc" | "gcc" | "g++" | "cc" | "clang" | "clang++" | "javac" | "rustc" | "ninja" => {
            Some(CheckKind::Build)
        }
        "make" if command.operands().next().is_none() => Some(CheckKind::Build),
        "node" if command.has("--test") => Some(CheckKind::Test),
        "make" | "mvn" | "mvnw" | "gradle" | "gradlew" | "just" | "rake" => {
            command.operands().filter_map(by_task_name).max()
        }
        "cargo" if command.operand(0) == "check" => Some(CheckKind::Build),
        "cargo" | "go" | "dotnet" | "swift" | "mix" | "deno" | "ruff" | "django"
        | "django-admin" => by_task_name(command.operand(0)),
        "npm" | "pnpm" | "yarn" | "bun" => command.operands().take(2).find_map(by_task_name),
        program if is_shell(program) || is_python(program) => match command.operand(0) {
            script if file_name(script) == "manage.py" => by_task_name(command.operand(1)),
            script => by_script_name(script).filter(|_| !command.has("-c")),
        },
        _ => by_script_name(&command.path),
    }
}

fn by_task_name(task: &str) -> Option<CheckKind> {
    task.split([':', '-', '_']).find_map(|word| match word {
        "test" | "tests" | "nextest" | "check" | "verify" | "spec" => Some(CheckKind::Test),
        "build" | "compile" | "package" | "all" => Some(CheckKind::Build),
        "lint" | "clippy" | "vet" | "typecheck" => Some(CheckKind::Lint),
        _ => None,
    })
}

fn by_script_name(path: &str) -> Option<CheckKind> {
    let stem = file_name(path).split('.').next().unwrap_or_default();
    let tests = stem.split(['-', '_']).any(|word| among(word, "test tests runtests"));
    tests.then_some(CheckKind::Test)
}

/// The counts in a runner's closing lines.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Tally {
    pub(super) passed: u64,
    pub(super) failed: u64,
}

pub(super) fn tally(output: &str) -> Tally {
    let mut tally = Tally::default();
    for line in tail(output, 4096).lines() {
        let words: Vec<_> = crate::text::words(line).take(40).collect();
        for pair in words.windows(2) {
            let (total, count) = match (pair[0], pair[1]) {
                (count, "passed" | "passing") => (&mut tally.passed, count),
                (count, "failed" | "failing" | "error" | "errors") => (&mut tally.failed, count),
                ("failures" | "errors", count) if line.contains('=') => (&mut tally.failed, count),
                _ => continue,
            };
            *total = total.saturating_add(count.parse().unwrap_or(0));
        }
    }
    tally
}
