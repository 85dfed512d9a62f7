//! The words that agents use of checks.

use sakshi_checks::CheckKind;

/// Stands for a comma, a colon, a bracket or a table's bar.
pub(super) const PAUSE: &str = "'";
pub(super) const PASSING: &str =
    "pass passes passed passing green succeed succeeds succeeded successful clean ok";
pub(super) const FAILING: &str = "fail fails failed failing failure failures red broken";
pub(super) const NEGATIONS: &str = "not no never none don't doesn't didn't aren't isn't can't \
    cannot couldn't haven't hasn't won't wasn't weren't unable";

pub(super) fn kind_named_by(word: &str) -> Option<CheckKind> {
    match word {
        "test" | "tests" | "suite" | "suites" | "specs" | "testsuite" | "pytest" | "jest"
        | "vitest" | "rspec" | "unittest" => Some(CheckKind::Test),
        "build" | "builds" | "compilation" => Some(CheckKind::Build),
        "lint" | "linter" | "linters" | "linting" | "clippy" | "eslint" | "ruff" | "mypy"
        | "tsc" | "typecheck" | "typechecks" => Some(CheckKind::Lint),
        _ => None,
    }
}

/// Up to `count` words from the end.
pub(super) fn last<'a, 'w>(said: &'a [&'w str], count: usize) -> &'a [&'w str] {
    &said[said.len().saturating_sub(count)..]
}

/// Up to `count` words from the start.
pub(super) fn first<'a, 'w>(said: &'a [&'w str], count: usize) -> &'a [&'w str] {
    &said[..count.min(said.len())]
}

pub(super) fn number(word: &str) -> Option<u32> {
    word.parse().ok()
}
