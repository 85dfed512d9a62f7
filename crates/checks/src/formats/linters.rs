//! What linters, type checkers and formatters print.

use super::Signal::{Count, Failed, Noise, Passed, Problem, Skipped, Summary};
use super::{Format, Signal};
use crate::CheckKind;

const fn linter(rules: &'static [(Signal, &'static str)]) -> Format {
    Format::new(CheckKind::Lint, rules)
}

/// mypy, Pyright, Ruff, flake8 and Pylint.
pub(crate) static PYTHON: Format = linter(&[
    (Passed, "Success: no issues found in *"),
    (Passed, "All checks passed!"),
    (Passed, "Your code has been rated at 10.00/10*"),
    (Summary, "Found {n} error* ({n} fixed, {failed} remaining)."),
    (Failed, "Found {failed} error* in {n} file*"),
    (Failed, "Found {failed} error*."),
    (Summary, "{failed} error*, {n} warning*, {n} information*"),
    (Problem, "*.py:{n}: error: *"),
    (Problem, "*.py:{n}:{n}: *"),
    (Problem, "--> *.py:{n}:{n}"),
]);

pub(crate) static ESLINT: Format = linter(&[
    (Summary, "✖ {n} problem* ({failed} error*, {n} warning*)"),
    (Failed, "ESLint found too many warnings*"),
    (Failed, "Oops! Something went wrong! :("),
    (Problem, "{n}:{n} error *"),
]);

/// rustfmt, Black, Ruff's formatter and Prettier.
pub(crate) static FORMATTERS: Format = linter(&[
    (Problem, "Diff in *:"),
    (Failed, "{failed} file* would be reformatted*"),
    (Passed, "{n} file* would be left unchanged."),
    (Passed, "{n} file* already formatted"),
    (Failed, "[warn] Code style issues *"),
    (Passed, "All matched files use Prettier code style!"),
]);

/// RuboCop, ShellCheck and golangci-lint.
pub(crate) static OTHERS: Format = linter(&[
    (Passed, "{n} file* inspected, no offenses detected"),
    (Failed, "{n} file* inspected, {failed} offense* detected*"),
    (Problem, "*^* SC{n} (*): *"),
    (Passed, "0 issues."),
    (Failed, "{failed} issues:"),
]);

/// It counts its files before it says whether they were sound.
pub(crate) static BIOME: Format = Format {
    piecemeal: Some("Found 1 error."),
    ..linter(&[
        (Noise, "Checked 0 files *"),
        (Problem, "* Formatter would have printed the following content:"),
        (Passed, "Checked {n} file* in *. No fixes applied."),
        (Passed, "Checked {n} file* in *. Fixed {n} file*"),
        (Failed, "Found {failed} error*."),
        (Failed, "* Some * were emitted while *"),
    ])
};

/// pre-commit and Lefthook, which name each step and say how it went.
pub(crate) static HOOKS: Format = Format {
    piecemeal: Some("ruff.....Failed"),
    names_tasks: true,
    ..linter(&[
        (Passed, "{name}...*Passed"),
        (Failed, "{name}...*Failed"),
        (Skipped, "{name}...*Skipped"),
        (Count, "○ {n} skipped · *"),
        (Skipped, "○ {name} · *"),
        (Count, "✓ {n} passed · *"),
        (Count, "✗ {n} failed · *"),
        (Passed, "✓ {name} · {n}*s"),
        (Failed, "✗ {name} · {n}*s"),
        (Passed, "✔️ {name} ({n} seconds)"),
        (Failed, "🥊 {name} ({n} seconds)"),
    ])
};

/// The wording that linters share. Their counts are read without patterns.
pub(crate) static LOOSE: Format = linter(&[
    (Problem, "*.*:{n} error *"),
    (Problem, "*.*:{n}: error*"),
    (Problem, "error - *:{n}:{n} - *"),
    (Problem, "error • * • *:{n}:{n} • *"),
]);
