//! Published actions that are checks.

use sakshi_text::{lowered, until};

use crate::node::Node;

/// An action that is a check, and its command with the action's inputs in braces.
const ACTIONS: &[(&str, &str)] = &[
    ("golangci/golangci-lint-action", "golangci-lint run"),
    ("dominikh/staticcheck-action", "staticcheck ./..."),
    ("golang/govulncheck-action", "govulncheck ./..."),
    ("pre-commit/action", "pre-commit run {extra_args:--all-files}"),
    ("j178/prek-action", "prek run {extra-args:--all-files}"),
    ("astral-sh/ruff-action", "ruff {args:check} {src:}"),
    ("chartboost/ruff-action", "ruff {args:check} {src:}"),
    ("psf/black", "black {options:--check} {src:.}"),
    ("jakebailey/pyright-action", "pyright"),
    ("actions-rs/cargo", "cargo {command:} {args:}"),
    ("actions-rs/clippy-check", "cargo clippy {args:}"),
    ("actions-rust-lang/rustfmt", "cargo fmt --all --check"),
    ("embarkstudios/cargo-deny-action", "cargo deny {command:check}"),
    ("crate-ci/typos", "typos"),
    ("codespell-project/actions-codespell", "codespell"),
    ("davidanson/markdownlint-cli2-action", "markdownlint-cli2"),
    ("gradle/gradle-build-action", "./gradlew {arguments:}"),
    ("nick-fields/retry", "{command:}"),
    ("coactions/setup-xvfb", "{run:}"),
];

/// What a person would type in the place of the step's action.
pub(super) fn command(step: &Node) -> Option<String> {
    let name = lowered(until(step.get("uses").text(), b'@'));
    let (_, command) = ACTIONS.iter().find(|row| row.0 == name)?;
    let mut pieces = command.split(['{', '}']);
    let mut line = String::new();
    while let Some(text) = pieces.next() {
        let input = pieces.next().and_then(|input| input.split_once(':'));
        let input =
            input.map(|(key, default)| step.get("with").find(key).map_or(default, Node::text));
        line.extend([text, input.unwrap_or_default().trim()]);
    }
    Some(line)
}
