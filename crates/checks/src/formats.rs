//! What runners print, as rows of patterns.

pub(crate) mod builds;
pub(crate) mod linters;
pub(crate) mod tests;

use crate::CheckKind;

/// What a line says.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Signal {
    Start,
    /// Tests ran, though they are not counted.
    Ran,
    /// Numbers that belong to a summary.
    Count,
    /// A run or a part of it ends, and its numbers say how.
    Summary,
    /// It ends well.
    Passed,
    /// It ends badly.
    Failed,
    /// One test failed, or one error was found.
    Problem,
    /// There was nothing to run.
    Empty,
    /// The run fails only because its filter matched no test.
    Unmatched,
    /// The named test was skipped, or all of them.
    Skipped,
    /// It names a failing test, if another line shows that the run failed.
    Named,
    /// Nothing, though a later rule would match it.
    Noise,
}

/// The output of one runner. Each is a `static`, and is told from the others by its address.
#[derive(Debug)]
pub(crate) struct Format {
    pub(crate) kind: CheckKind,
    pub(crate) rules: &'static [(Signal, &'static str)],
    /// For a runner that reports part by part, so that one good line does not speak for the whole
    /// run: lines that it prints for a bad part.
    pub(crate) piecemeal: Option<&'static str>,
    /// For a tool that may be silent: a text that each of its failures prints.
    pub(crate) complaint: Option<&'static str>,
    /// The names in its lines are those of tasks, not of tests.
    pub(crate) names_tasks: bool,
    /// Some of its lines are so plain that they count only beside one that is not.
    pub(crate) has_common_words: bool,
    /// Its last summary includes the numbers of the earlier ones.
    pub(crate) sums_up: bool,
    /// One run can hold the output of others.
    pub(crate) nests: bool,
    /// It quotes the runs of this other runner, and counts them itself.
    pub(crate) wraps: Option<&'static Format>,
}

impl Format {
    pub(crate) const fn new(kind: CheckKind, rules: &'static [(Signal, &'static str)]) -> Self {
        Self {
            kind,
            rules,
            piecemeal: None,
            complaint: None,
            names_tasks: false,
            has_common_words: false,
            sums_up: false,
            nests: false,
            wraps: None,
        }
    }

    /// Whether it is the wording that many programs share, rather than of one runner.
    pub(crate) fn is_loose(&self) -> bool {
        [&tests::LOOSE, &tests::FAINT, &builds::LOOSE, &linters::LOOSE].iter().any(|it| self.is(it))
    }

    /// Whether it is the wording of programs that only pass another's failure on.
    pub(crate) fn is_launcher(&self) -> bool {
        self.is(&builds::LAUNCHERS)
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

/// For a command that does not say which runner it starts.
pub(crate) static ALL: &[&Format] = &[
    &tests::SYMPY,
    &tests::NEXTEST,
    &tests::LIBTEST,
    &tests::PYTEST,
    &tests::UNITTEST,
    &tests::GO,
    &tests::JEST,
    &tests::VITEST,
    &tests::NODE,
    &tests::MOCHA,
    &tests::SUREFIRE,
    &tests::GRADLE,
    &tests::CTEST,
    &tests::RSPEC,
    &tests::MINITEST,
    &tests::DOTNET,
    &tests::PHPUNIT,
    &tests::GOOGLETEST,
    &tests::BUN,
    &tests::DENO,
    &tests::PLAYWRIGHT,
    &tests::PLAYWRIGHT_LOADING,
    &tests::CYPRESS,
    &tests::DART,
    &tests::XCTEST,
    &tests::SWIFT_TESTING,
    &tests::EXUNIT,
    &tests::BAZEL,
    &builds::CARGO,
    &builds::COMPILERS,
    &builds::GO,
    &builds::TYPESCRIPT,
    &builds::MAVEN,
    &builds::GRADLE,
    &builds::DOTNET,
    &builds::BUNDLERS,
    &builds::OTHERS,
    &builds::LAUNCHERS,
    &linters::PYTHON,
    &linters::ESLINT,
    &linters::FORMATTERS,
    &linters::OTHERS,
    &linters::BIOME,
    &linters::HOOKS,
];

#[cfg(test)]
mod every_row {
    use crate::pattern;

    #[test]
    fn is_well_formed_and_can_be_searched_for() {
        let loose = [&super::tests::LOOSE, &super::linters::LOOSE];
        for (_, rule) in super::ALL.iter().chain(&loose).flat_map(|format| format.rules) {
            assert_eq!(pattern::unknown_hole(rule), None, "{rule}");
            assert!(!pattern::keyword(rule).is_empty(), "{rule}");
        }
    }
}
