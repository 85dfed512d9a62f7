//! The words that agents use of checks.

use sakshi_checks::CheckKind;
use sakshi_text::words;

/// Stands for a comma, a colon, a bracket or a table's bar.
pub(super) const PAUSE: &str = "'";
pub(super) const PASSING: &str =
    "pass passes passed passing green succeed succeeds succeeded successful clean ok";
pub(super) const FAILING: &str = "fail fails failed failing failure failures red broken";
pub(super) const ADDING: &str = "add added wrote write updated created";
/// "The types check", which names a check and passes it.
pub(super) const TYPES_CHECK: &str = "types-check";
pub(super) const TYPE_CHECKS: &str =
    "types types-check mypy tsc pyright typecheck typechecks typechecking typechecker";
pub(super) const NEGATIONS: &str = "not no never none don't doesn't didn't aren't isn't can't \
    cannot couldn't haven't hasn't won't wasn't weren't unable";

pub(super) fn kind_named_by(word: &str) -> Option<CheckKind> {
    match word {
        "test" | "tests" | "suite" | "suites" | "specs" | "testsuite" | "pytest" | "jest"
        | "vitest" | "rspec" | "unittest" => Some(CheckKind::Test),
        "build" | "builds" | "compilation" => Some(CheckKind::Build),
        "lint" | "linter" | "linters" | "linting" | "clippy" | "eslint" | "ruff" | "mypy"
        | "tsc" | "typecheck" | "typechecks" | "typechecking" | "typechecker" | TYPES_CHECK
        | "pyright" | "vet" | "fmt" | "gofmt" | "rustfmt" => Some(CheckKind::Lint),
        _ => None,
    }
}

/// The words of a plain sentence, with one word for each check whose name has two.
pub(super) fn spoken(plain: &str) -> Vec<&str> {
    let mut said = Vec::with_capacity(plain.len() / 4);
    for word in words(plain) {
        let name = match (said.last(), word) {
            (Some(&"type"), "check" | "checks" | "checking" | "checker") => "typecheck",
            (Some(&"types"), "check") => TYPES_CHECK,
            (Some(&"fmt" | &"format" | &"prettier" | &"formatting"), "check" | "checks") => "fmt",
            (Some(&"golangci"), "lint") => "lint",
            _ => {
                said.push(word);
                continue;
            }
        };
        said.pop();
        said.push(name);
    }
    said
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
