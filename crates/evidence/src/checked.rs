//! The latest result of one check, and which later runs take its place.

use sakshi_analysis::check::CheckResult;
use sakshi_checks::{CheckKind, Gap, Outcome};
use sakshi_text::files;
use sakshi_text::{Digest, among, contains_any, head, path};
use serde::{Deserialize, Serialize};

/// The label of a result that was fetched from the project's pipeline.
pub const CI: &str = "CI";
const MOST_NAMES: usize = 3;
const MOST_FILES: usize = 8;
const TYPE_CHECKERS: &[&str] = &["type", "tsc", "mypy", "pyright"];
/// Linters of languages in which a type checker is another program.
const LINTERS: &[&str] =
    &["eslint", "biome", "oxlint", "prettier", "ruff", "flake8", "pylint", "black", "rubocop"];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RecordedCheck {
    pub kind: CheckKind,
    pub label: String,
    pub(crate) family: Digest,
    #[serde(default)]
    pub(crate) folder: String,
    #[serde(default)]
    pub(crate) is_launcher: bool,
    pub(crate) selection: Vec<String>,
    pub ad_hoc: bool,
    pub outcome: Outcome,
    pub gap: Option<Gap>,
    pub passed: Option<u32>,
    pub failed: Option<u32>,
    pub skipped: Option<u32>,
    pub failing: Vec<String>,
    /// The names of the test files that its failure mentions.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    test_files: Vec<Digest>,
    /// What failed was the loading of the tests, or something that they need.
    crashed: bool,
    /// When it started.
    pub at: u64,
    /// It failed, and has given no result since.
    pub(crate) failed_before: bool,
    /// An earlier run of it passed.
    #[serde(default)]
    pub passed_before: bool,
    /// When that was, or when a run of the whole suite did.
    #[serde(default)]
    pub(crate) passed_at: u64,
    /// It is what CI has said.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_fetched: bool,
    /// Its command or its output shows that it ran a linter, and no type checker.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) only_lints: bool,
}

impl RecordedCheck {
    pub(crate) fn new(result: &CheckResult, output: &str, at: u64) -> Self {
        let short = |names: &[String], most| {
            names.iter().take(most).map(|name| head(name, 120).to_owned()).collect()
        };
        let has_failed = result.outcome == Outcome::Fail;
        Self {
            kind: result.kind,
            label: result.label.clone(),
            family: result.family,
            folder: head(&result.folder, 300).to_owned(),
            is_launcher: result.is_launcher,
            selection: short(&result.selection, 6),
            ad_hoc: result.ad_hoc,
            outcome: result.outcome,
            gap: result.gap,
            passed: result.passed,
            failed: result.failed,
            skipped: result.skipped,
            failing: short(&result.failing, MOST_NAMES),
            test_files: if has_failed { test_files_in(output) } else { Vec::new() },
            crashed: result.environmental
                || contains_any(output, &["loader._FailedTest", "ERROR collecting"]),
            at,
            failed_before: false,
            passed_before: false,
            passed_at: 0,
            is_fetched: false,
            only_lints: result.kind == CheckKind::Lint
                && [&result.label, output].iter().all(|it| !contains_any(it, TYPE_CHECKERS))
                && [&result.label, head(output, 400)].iter().any(|it| contains_any(it, LINTERS)),
        }
    }

    /// A failure that CI has reported.
    pub(crate) fn fetched(jobs: &[String], at: u64) -> Self {
        let lints = |job: &String| {
            contains_any(&job.to_lowercase(), &["lint", "fmt", "format", "clippy", "type"])
        };
        let kind = if !jobs.is_empty() && jobs.iter().all(lints) {
            CheckKind::Lint
        } else {
            CheckKind::Test
        };
        let failing = jobs.iter().take(MOST_NAMES).map(|it| sakshi_text::excerpt(it, 60)).collect();
        let relayed = Self::relayed(CI, Digest::of("fetched"), (kind, Outcome::Fail), at);
        Self { failing, is_fetched: true, is_launcher: false, ..relayed }
    }

    /// A result that the user pasted. Nothing is known of its command.
    pub(crate) fn pasted(shown: &sakshi_checks::Shown, at: u64) -> Self {
        let family = Digest::of("pasted").and([shown.kind as u8]);
        let relayed =
            Self::relayed("(the user's own run)", family, (shown.kind, shown.outcome), at);
        Self { passed: shown.passed, failed: shown.failed, skipped: shown.skipped, ..relayed }
    }

    fn relayed(
        label: &str,
        family: Digest,
        (kind, outcome): (CheckKind, Outcome),
        at: u64,
    ) -> Self {
        Self {
            kind,
            label: label.to_owned(),
            family,
            folder: String::new(),
            is_launcher: true,
            selection: Vec::new(),
            ad_hoc: false,
            outcome,
            gap: None,
            passed: None,
            failed: None,
            skipped: None,
            failing: Vec::new(),
            test_files: Vec::new(),
            crashed: false,
            at,
            failed_before: false,
            passed_before: false,
            passed_at: 0,
            is_fetched: false,
            only_lints: false,
        }
    }

    pub(crate) fn is_run_of(&self, result: &CheckResult) -> bool {
        self.kind == result.kind
            && self.family == result.family
            && self.selection == result.selection
    }

    /// Equal for every run of one selection of one suite. A task has one for each kind that it runs.
    pub fn key(&self) -> Digest {
        let suite = self.selection.iter().fold(self.family, Digest::and);
        if self.kind == CheckKind::Test { suite } else { suite.and([self.kind as u8]) }
    }

    /// Whether this later run is the other one again, made wider or started in the right way.
    /// Rerunning only the test that failed says nothing of what the fix did to the rest.
    pub(crate) fn covers(&self, other: &Self) -> bool {
        if other.is_fetched {
            return false;
        } else if self.kind != other.kind {
            // A task that passes need not show the step that failed the last time.
            let is_rerun = self.family == other.family && self.selection == other.selection;
            return is_rerun && self.at > other.at && other.is_failing();
        }
        if self.ad_hoc && self.family != other.family {
            return false;
        }
        let is_same_suite = self.family == other.family;
        // However it was started, a run of as many tests as there were is a run of them all.
        let total =
            other.passed.zip(other.failed).map(|(passed, failed)| passed.saturating_add(failed));
        let counts = self.passed.zip(total).filter(|(_, total)| *total > 1);
        let has_as_many = counts.is_some_and(|(passed, total)| {
            !self.is_narrow() && (passed == total || (is_same_suite && passed > total))
        });
        let is_elsewhere = self.folder != other.folder;
        let was_false_start = self.kind == CheckKind::Test
            && !other.reached_tests()
            && (!other.selection.is_empty() || (is_elsewhere && !self.is_narrow()));
        let was_misplaced = is_elsewhere
            && other.passed.unwrap_or(0) == 0
            && !other.selection.is_empty()
            && other.selection.iter().all(|item| self.selection.contains(item));
        let has_fewer = counts.is_some_and(|(passed, total)| passed < total / 2);
        let may_be_same_suite = is_same_suite
            || (!has_fewer && self.may_run_tool_of(other) && self.reaches_folder_of(other));
        has_as_many
            || was_false_start
            || was_misplaced
            || (may_be_same_suite && self.selects_all_of(other))
    }

    fn may_run_tool_of(&self, other: &Self) -> bool {
        let suite = |check: &Self| check.command().split(' ').next().map(Digest::of);
        self.checks_types() == other.checks_types()
            && (self.is_launcher || other.is_launcher || suite(self) == suite(other))
    }

    /// Whether it ran in this folder, above it or below it, and so in the same project.
    pub fn is_near(&self, folder: &str) -> bool {
        [folder, &self.folder].contains(&"")
            || self.folder == folder
            || path::below(&self.folder, folder).or(path::below(folder, &self.folder)).is_some()
    }

    fn reaches_folder_of(&self, other: &Self) -> bool {
        self.folder.is_empty()
            || self.folder == other.folder
            || path::below(&other.folder, &self.folder).is_some()
            || path::below(&self.folder, &other.folder)
                .is_some_and(|way| other.selection.iter().any(|item| item.contains(way)))
    }

    /// Its paths must hold all of the other's, and its filters be no tighter.
    fn selects_all_of(&self, other: &Self) -> bool {
        let is_filter = |item: &&String| item.starts_with('-');
        let paths = |check: &Self| -> Vec<String> {
            let named = check.selection.iter().filter(|item| !is_filter(item));
            let mut paths: Vec<_> = named.map(|item| check.locate(item)).collect();
            if paths.is_empty() {
                paths.push(check.locate(""));
            }
            paths
        };
        let (own, others) = (paths(self), paths(other));
        let holds = |item: &String| own.iter().any(|chosen| includes(chosen, item));
        let is_as_loose = |filter: &String| {
            let mut theirs = other.selection.iter().filter(is_filter);
            theirs.any(|tighter| is_looser(filter, tighter))
        };
        self.selection.is_empty()
            || (others.iter().all(holds)
                && self.selection.iter().filter(is_filter).all(is_as_loose))
    }

    fn locate(&self, item: &str) -> String {
        path::resolve(&self.folder, item.trim_end_matches("..."))
    }

    /// The label without the `cd` before it.
    pub(crate) fn command(&self) -> &str {
        self.label.rsplit(" && ").next().unwrap_or_default()
    }

    /// Whether its command names a type checker, which people tell from a linter.
    pub(crate) fn checks_types(&self) -> bool {
        self.kind == CheckKind::Lint && contains_any(self.command(), TYPE_CHECKERS)
    }

    /// Whether it picks single tests or files, rather than a suite or a folder.
    pub(crate) fn is_narrow(&self) -> bool {
        let is_folder = |item: &String| {
            item.ends_with(['/', '.']) || among(path::file_name(item), "test tests spec src")
        };
        !self.selection.iter().all(is_folder)
    }

    /// A run that crashed before any test may only have been started in the wrong way.
    pub(crate) fn reached_tests(&self) -> bool {
        self.passed.unwrap_or(0) > 0
            || ((self.failed.unwrap_or(0) > 0 || !self.failing.is_empty()) && !self.crashed)
    }

    /// Whether the fault lay in what the check needs, and not in the code.
    pub fn could_not_start(&self) -> bool {
        self.crashed && !self.reached_tests()
    }

    /// A rerun that could not be read may have passed.
    pub fn is_failing(&self) -> bool {
        self.outcome == Outcome::Fail || (self.failed_before && !self.is_unread())
    }

    pub(crate) fn is_unread(&self) -> bool {
        self.gap == Some(Gap::Hidden)
    }

    /// Whether its failure may lie in this test file: it names the file, or names none.
    pub(crate) fn may_fail_in(&self, file: &str) -> bool {
        self.test_files.is_empty() || self.test_files.contains(&Digest::of(path::file_name(file)))
    }
}

fn test_files_in(output: &str) -> Vec<Digest> {
    let is_of_path = |c: char| c.is_alphanumeric() || "._-/\\".contains(c);
    let paths = output.split(|c| !is_of_path(c)).map(|word| word.replace('\\', "/"));
    let mut found = Vec::new();
    for file in paths.filter(|word| files::is_program(word) && files::is_test(word)) {
        let name = Digest::of(path::file_name(&file));
        if !found.contains(&name) {
            found.push(name);
        }
        // With so many, any test file may be at fault.
        if found.len() > MOST_FILES {
            return Vec::new();
        }
    }
    found
}

/// `tests` includes `tests/a.py::b` and `tests.a`, and not `tests_old`.
fn includes(chosen: &str, item: &str) -> bool {
    let chosen = chosen.trim_end_matches(['/', '.']);
    let rest = item.trim_end_matches(['/', '.']).strip_prefix(chosen);
    chosen.is_empty()
        || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', ':', '.', '[', '#']))
}

/// `-run TestCart` picks all that `-run TestCartTotal` does, and so does `-run 'TestCart|TestTax'`.
fn is_looser(filter: &str, tighter: &str) -> bool {
    fn names(filter: &str) -> impl Iterator<Item = &str> {
        let pattern = filter.split_once([' ', '=']).map_or(filter, |(_, pattern)| pattern);
        let names = pattern.split('|').flat_map(|part| part.split(" or "));
        names.map(|name| name.trim_matches(['^', '$', '(', ')', '.', '*']))
    }
    names(tighter).all(|name| names(filter).any(|start| name.contains(start)))
}
