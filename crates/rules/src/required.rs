//! Whether a command is one that a rule requires.

use sakshi_shell::Command;
use sakshi_text::{among, words};

use crate::{Rule, command};

/// A rule may require a sort of check: its name, and the words of the tools and tasks that are one.
const SORTS: [(&str, &str); 5] = [
    (
        "tests",
        "test tests pytest jest vitest rspec phpunit nextest unittest tox nox mocha ctest bats spec",
    ),
    (
        "lint",
        "lint eslint ruff clippy flake8 pylint rubocop biome oxlint vet swiftlint shellcheck ktlint",
    ),
    ("types", "typecheck types type tsc mypy pyright ty tsgo basedpyright"),
    ("format", "format fmt prettier black gofmt gofumpt rustfmt biome swiftformat spotlessapply"),
    ("build", "build compile assemble package xcodebuild"),
];
/// Tasks that commonly run several sorts. We cannot tell which, so each counts as all.
const GATES: &str = "check checks ci verify validate precommit preflight prek all";
/// They only name what other programs would run.
const BYSTANDERS: &str =
    "git gh echo printf cat ls cd grep rg find sed head tail mkdir rm cp mv test which touch wc";

impl Rule {
    /// Whether the command is this one of those that the rule requires, or stands for it.
    pub fn is_met_by(&self, required: &str, command: &Command) -> bool {
        let is_it = |pattern: &str| match SORTS.iter().find(|(name, _)| *name == pattern) {
            Some((_, signs)) if !among(command.program(), BYSTANDERS) => {
                let named = command.prefix.iter().map(String::as_str).chain([command.program()]);
                let named = Vec::from_iter(named.chain(command.operands().take(3))).join(" ");
                let named = named.to_lowercase().replace("pre-commit", "precommit");
                let mut named = words(&named).flat_map(|it| it.split(['-', '_']));
                command.words().count() == 1 && command.program() == "make"
                    || named.any(|it| among(it, signs) || among(it, GATES))
            }
            Some(_) => false,
            None => command::find(pattern, command).is_some(),
        };
        !command.has("--help --version")
            && (is_it(required) || self.instead.iter().any(|it| is_it(it)))
    }
}

pub(crate) fn is_sort(required: &str) -> bool {
    SORTS.iter().any(|(name, _)| *name == required)
}
