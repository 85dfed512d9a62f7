//! What linters, type checkers and formatters print.

use super::Format;
use super::Signal::{self, Failed, Passed, Problem, Summary};
use crate::CheckKind;

const fn linter(name: &'static str, rules: &'static [(Signal, &'static str)]) -> Format {
    Format::new(name, CheckKind::Lint, rules)
}

/// mypy, Pyright, Ruff, flake8 and Pylint.
pub(crate) static PYTHON: Format = linter(
    "python linters",
    &[
        (Passed, "Success: no issues found in *"),
        (Passed, "All checks passed!"),
        (Passed, "Your code has been rated at 10.00/10*"),
        (Summary, "Found {n} error* ({n} fixed, {failed} remaining)."),
        (Failed, "Found {failed} error* in {n} file*"),
        (Failed, "Found {failed} error*."),
        (Summary, "{failed} error*, {n} warning*, {n} information*"),
        (Problem, "*.py:{n}: error: *"),
        (Problem, "*.py:{n}:{n}: *"),
    ],
);

pub(crate) static ESLINT: Format = linter(
    "eslint",
    &[
        (Summary, "✖ {n} problem* ({failed} error*, {n} warning*)"),
        (Failed, "ESLint found too many warnings*"),
        (Failed, "Oops! Something went wrong! :("),
        (Problem, "{n}:{n} error *"),
    ],
);

/// rustfmt, Black, Ruff's formatter and Prettier.
pub(crate) static FORMATTERS: Format = linter(
    "formatters",
    &[
        (Problem, "Diff in *:"),
        (Failed, "{failed} file* would be reformatted*"),
        (Passed, "{n} file* would be left unchanged."),
        (Passed, "{n} file* already formatted"),
        (Failed, "[warn] Code style issues *"),
        (Passed, "All matched files use Prettier code style!"),
    ],
);

/// RuboCop, ShellCheck and golangci-lint.
pub(crate) static OTHERS: Format = linter(
    "other linters",
    &[
        (Passed, "{n} file* inspected, no offenses detected"),
        (Failed, "{n} file* inspected, {failed} offense* detected*"),
        (Problem, "*^* SC{n} (*): *"),
        (Passed, "0 issues."),
    ],
);
