//! What a file is to a project's checks. Paths are from the top of the project.

use sakshi_text::path::file_name;
use sakshi_text::{files, words};

use crate::language::{self, Language};
use crate::outline::Place;
use crate::pattern::{Patterns, Shape, patterns, says};

/// Others' code, and what a program has written.
const FOREIGN: Patterns = patterns! {
    "/node_modules/", "/vendor/", "/third_party/", "/.venv/", "/site-packages/", "/dist/",
    "/generated/", "/docs/", "/examples/", "*.min.js$", "*.pb.go$", "*_pb2.py$", ".generated.",
    "*.d.ts$", "/.claude/", "/.git/",
};
const EXPECTED: Patterns = patterns! {
    "*.snap$", "*.golden", "*.ambr$", "/__snapshots__/", "/golden*/", "/expected*", "*_expected*",
    "*.expected", ".approved.", ".verified.",
};
const SETTINGS: Patterns = patterns! {
    "/pyproject.toml$", "/setup.cfg$", "/tox.ini$", "pytest.ini$", "/.coveragerc$", "mypy.ini$",
    "ruff.toml$", "/.flake8$", "pylintrc$", "/pyrightconfig.json$", "/noxfile.py$",
    "/package.json$", "/jest.config.", "/vitest.config.", "/vite.config.", "/playwright.config.",
    "/eslint.config.", "/.eslintrc", "/.eslintignore$", "/biome.json*", "/tsconfig*.json$",
    "/.nycrc", "/.c8rc", "/.mocharc", "/bunfig.toml$", "/deno.json*", "/cargo.toml$",
    "clippy.toml$", "/.cargo/config", "/nextest.toml$", "tarpaulin.toml$", "/.golangci.",
    "/staticcheck.conf$", "/.testcoverage.", "/pom.xml$", "/maven.config$", "/build.gradle",
    "/gradle.properties$", "/junit-platform.properties$", "checkstyle*.xml$", "detekt*.yml$",
    "*.csproj$", "/directory.build.props$", "*.runsettings$", "/.rubocop*.yml$", "/.rspec$",
    "/.simplecov$", "/rakefile$", "/phpunit*.xml", "/phpstan*.neon", "/psalm.xml", "phpcs.xml",
    "/composer.json$", "codecov.y*ml$", "/makefile$", "/gnumakefile$", "*.mk$", "justfile$",
    "/taskfile.y*ml$", "mise.toml$", "/.github/workflows/", "/.gitlab-ci.yml$", "/.circleci/",
    "/azure-pipelines.yml$", "/.pre-commit-config.yaml$", "lefthook.yml$", "/.husky/", "*test*.sh$",
    "*check*.sh$", "*lint*.sh$", "/ci*.sh$", "*cover*.sh$", "*verify*.sh$", "/.ci/",
};
/// A change of what the code is built from can change its behaviour.
const DEPENDENCIES: Patterns = patterns! {
    "*.lock$", "-lock.", "/go.mod$", "/go.sum$", "/requirements*.txt$", "*.lockb$",
};
/// Code that serves the tests, wherever it lies.
const SUPPORT: Patterns = patterns! {
    "/conftest.py$", "/testutil*", "/test_util*", "/testhelper*", "/test_helper*", "/test-util*",
    "/__mocks__/", "/e2e/", "*.tests/", "/jest.setup.", "/vitest.setup.", "/setuptests.",
};
const MOST_TESTS: usize = 12;

#[derive(Debug, Clone, Copy)]
pub(crate) enum Role {
    Program(&'static Language, Place),
    /// What a test compares with. If it `is_sure`, it is no mere input.
    Fixture {
        is_sure: bool,
    },
    Settings,
    /// It may bear on the code's behaviour, and no rule reads it.
    Other,
    Inert,
}

pub(crate) fn of(path: &str) -> Role {
    let rooted = format!("/{path}");
    let among_tests = files::is_test(path) || says(&rooted, SUPPORT);
    let is_data = words(path).any(|it| matches!(it, "testdata" | "fixtures" | "__fixtures__"));
    match language::of(path) {
        _ if says(&rooted, FOREIGN) || sakshi_secrets::files::layout(path).is_some() => Role::Inert,
        None if says(&rooted, EXPECTED) => Role::Fixture { is_sure: true },
        _ if is_data && files::is_fixture(path) => Role::Fixture { is_sure: false },
        _ if says(&rooted, SETTINGS) => Role::Settings,
        Some(language) => {
            let is_collected = [file_name(path), &rooted]
                .iter()
                .any(|it| Shape::of(it.as_bytes()).is(language.test_files))
                && !file_name(path).starts_with(['_', '.']);
            Role::Program(language, Place { is_for_tests: among_tests, is_collected })
        }
        None if files::is_fixture(path)
            && !files::is_program(path)
            && files::may_be_read_by_checks(path) =>
        {
            Role::Fixture { is_sure: false }
        }
        None if says(&rooted, DEPENDENCIES)
            || (files::may_be_read_by_checks(path) && !among_tests) =>
        {
            Role::Other
        }
        None => Role::Inert,
    }
}

/// Whether a change of this file bears on any finding.
pub fn is_read(path: &str) -> bool {
    !matches!(of(path), Role::Inert)
}

/// What a source file and its tests have in common in their names.
pub fn topic(path: &str) -> String {
    let mut stem = file_name(path).split('.').next().unwrap_or_default().to_ascii_lowercase();
    for mark in ["tests", "test", "spec", "_", "-"] {
        stem = stem.replace(mark, "");
    }
    stem
}

/// The few among `paths` that most likely hold the tests of a source file.
pub fn tests_for<'a>(source: &str, paths: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let (own, topic_of_source) = (language::of(source), topic(source));
    let is_test = |path: &&str| {
        language::of(path).zip(own).is_some_and(|(a, b)| {
            std::ptr::eq(a, b) && (files::is_test(path) || (*path == source && a.has_lone_quotes))
        })
    };
    let nearness = |path: &&str| {
        let shared = path.split('/').zip(source.split('/')).take_while(|(a, b)| a == b).count();
        std::cmp::Reverse((topic(path).contains(&topic_of_source), shared))
    };
    let mut tests = Vec::from_iter(paths.filter(is_test));
    tests.sort_by_cached_key(nearness);
    tests.truncate(MOST_TESTS);
    tests
}
