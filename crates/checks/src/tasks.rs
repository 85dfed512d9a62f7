//! What a task's name says of it, under whichever runner.

use sakshi_text::{among, any_among};

use crate::CheckKind;

const CHORES: &str = "clean install deps setup watch fix update generate gen seed serve";
const LINTS: &str = "lint linter linters clippy vet typecheck typechecks types type typing mypy \
    pyright tsc ruff flake8 biome prettier checkstyle rubocop phpstan psalm detekt spotless analyze \
    analyse credo dialyzer knip shellcheck staticcheck style";
const BUILDS: &str = "build compile package assemble bundle";
const TESTS: &str = "test tests runtest spec specs e2e pytest jest vitest rspec phpunit unittest unit \
    coverage smoke";
const MIXED: &str = "check checks verify validate ci qa precommit prepush preflight";

/// What a task's name says that it checks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Task {
    Only(CheckKind),
    /// A name such as `check` or `ci`, which may stand for several kinds.
    Mixed,
}

impl Task {
    pub(crate) fn named(name: &str) -> Option<Self> {
        let words = words_of(name);
        let says = |list| any_among(&words, list);
        let lints = says(LINTS)
            || words.iter().any(|word| word.ends_with("lint"))
            || (says("fmt format formatting") && says("check verify"));
        let kind = if says(CHORES) || (says("fmt format") && !lints) {
            return None;
        } else if lints {
            if says("and") && says(TESTS) {
                return Some(Self::Mixed);
            }
            CheckKind::Lint
        } else if says(BUILDS) && !(says("and") && says(TESTS)) {
            CheckKind::Build
        } else if says(TESTS) {
            CheckKind::Test
        } else if says(MIXED) || among(name, "pre-commit pre-push") {
            return Some(Self::Mixed);
        } else {
            return None;
        };
        Some(Self::Only(kind))
    }

    pub(crate) fn kind(self) -> Option<CheckKind> {
        match self {
            Self::Only(kind) => Some(kind),
            Self::Mixed => None,
        }
    }
}

/// The one kind that a task's name stands for.
pub(crate) fn kind_of(name: &str) -> Option<CheckKind> {
    Task::named(name)?.kind()
}

/// Whether the word alone is the name of a linter, or of a task that runs one.
pub(crate) fn is_plain_name(word: &str) -> bool {
    among(word, "lint typecheck phpstan psalm detekt knip svelte-check")
}

/// Of `app:test-unit` as of `testDebugUnitTest`, in small letters.
fn words_of(name: &str) -> Vec<String> {
    let mut spaced = String::with_capacity(name.len());
    let mut is_after_small = false;
    for c in name.chars().take(200) {
        if c.is_ascii_uppercase() && is_after_small {
            spaced.push(' ');
        }
        is_after_small = c.is_ascii_lowercase();
        spaced.push(c.to_ascii_lowercase());
    }
    spaced.split([' ', ':', '-', '_', '#', ',', '/']).map(str::to_owned).collect()
}
