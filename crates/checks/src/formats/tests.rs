//! What test runners print.

use super::Signal::{
    Count, Empty, Failed, Named, Noise, Passed, Problem, Ran, Skipped, Start, Summary, Unmatched,
};
use super::{Format, Signal};
use crate::CheckKind;

const fn runner(rules: &'static [(Signal, &'static str)]) -> Format {
    Format::new(CheckKind::Test, rules)
}

pub(crate) static PYTEST: Format = Format {
    nests: true,
    has_common_words: true,
    ..runner(&[
        (Start, "test session starts"),
        (Summary, "{counts} in {n}s"),
        (Summary, "{counts} in {n}s ({n}:*)"),
        (Summary, "{counts} in {n} seconds"),
        (Empty, "no tests ran in *"),
        (Empty, "ERROR: file *not found: *"),
        (Empty, "ERROR: not found: *"),
        (Noise, "FAILED (*)"),
        (Noise, "ERROR task failed"),
        (Problem, "FAILED {name} - *"),
        (Problem, "ERROR {name} - *"),
        (Problem, "FAILED {name}"),
        (Named, "ERROR {name}"),
        (Problem, "{name} FAILED [*%]"),
        (Problem, "FAILURES"),
        (Problem, "ERRORS"),
        (Problem, "INTERNALERROR>*"),
        (Failed, "ImportError while loading conftest *"),
        (Failed, "ERROR: usage: *"),
        (Failed, "FAIL Required test coverage of *"),
    ])
};

/// Django's runner too.
pub(crate) static UNITTEST: Format = Format {
    has_common_words: true,
    ..runner(&[
        (Count, "Ran {total} test* in {n}s"),
        (Summary, "OK"),
        (Summary, "OK ({counts})"),
        (Failed, "FAILED ({counts})"),
        (Empty, "NO TESTS RAN*"),
        (Empty, "Found 0 test(s)."),
        (Problem, "FAIL: {name} (*.*)*"),
        (Problem, "ERROR: {name} (*.*)*"),
        (Problem, "* ... FAIL"),
        (Problem, "* ... ERROR"),
    ])
};

pub(crate) static SYMPY: Format = runner(&[
    (Start, "test process starts"),
    (Summary, "tests finished: {counts} in {n} seconds"),
    // A long summary is folded.
    (Summary, "tests finished: {counts},"),
    (Failed, r"DO \*NOT\* COMMIT!"),
    (Named, "_*_ {name} _*_"),
    (Problem, "*.py[{n}] *[FAIL]"),
]);

/// `cargo test`.
pub(crate) static LIBTEST: Format = Format {
    piecemeal: Some("test result: FAILED. 0 passed; 1 failed; 0 ignored"),
    ..runner(&[
        (Summary, "test result: ok. {counts}; finished in *"),
        (Failed, "test result: FAILED. {counts}; finished in *"),
        (Summary, "test result: ok. {counts}"),
        (Failed, "test result: FAILED*"),
        (Problem, "test {name} ... FAILED"),
        (Problem, "---- {name} stdout ----"),
        (Failed, "error: *test failed, to rerun *"),
        (Failed, "error: {n} target* failed:"),
    ])
};

pub(crate) static NEXTEST: Format = Format {
    wraps: Some(&LIBTEST),
    ..runner(&[
        (Summary, "Summary [*] * run: {counts}"),
        (Problem, "FAIL [*s] (*) {name}"),
        (Problem, "FAIL [*s] {name}"),
        (Empty, "error: no tests to run"),
        (Failed, "error: test run failed"),
    ])
};

pub(crate) static GO: Format = Format {
    piecemeal: Some("--- FAIL: TestName (0.00s)\nFAIL\tpackage\t0.1s"),
    has_common_words: true,
    ..runner(&[
        (Empty, "ok * [no tests to run]"),
        (Empty, "? * [no test files]"),
        (Unmatched, "no packages to test"),
        (Passed, "ok * {n}s"),
        (Passed, "ok * {n}s coverage: *"),
        (Passed, "ok * (cached)*"),
        (Ran, "--- PASS: * ({n}s)"),
        (Summary, "PASS"),
        (Skipped, "--- SKIP: {name} ({n}s)"),
        (Failed, "--- FAIL: {name} ({n}s)"),
        (Failed, "FAIL * {n}s"),
        (Failed, "FAIL {name} [* failed]"),
        (Failed, "FAIL"),
    ])
};

pub(crate) static JEST: Format = runner(&[
    (Failed, "Test Suites: {n} failed*"),
    (Summary, "Tests: {counts} {n} total"),
    (Summary, "Tests: {total} total"),
    (Empty, "No tests found*"),
    (Problem, "● Test suite failed to run"),
    (Problem, "✕ {name} ({n} ms)"),
    (Problem, "✕ {name}"),
    (Noise, "● Console"),
    (Named, "● {name}"),
    (Failed, "Jest: *coverage threshold * not met*"),
]);

pub(crate) static VITEST: Format = runner(&[
    (Failed, "Test Files {n} failed*"),
    (Summary, "Tests {counts} ({n})"),
    (Failed, "Errors {n} error*"),
    (Empty, "No test files found*"),
    (Empty, "Tests no tests"),
    (Problem, "FAIL * > {name}"),
]);

/// `node --test`, as TAP and as it prints to a terminal.
pub(crate) static NODE: Format = Format {
    piecemeal: Some("# fail 1"),
    ..runner(&[
        (Start, "TAP version {n}"),
        (Count, "# pass {passed}"),
        (Summary, "# fail {failed}"),
        (Count, "# cancelled {failed}"),
        (Count, "# skipped {skipped}"),
        (Count, "ℹ pass {passed}"),
        (Summary, "ℹ fail {failed}"),
        (Count, "ℹ cancelled {failed}"),
        (Count, "ℹ skipped {skipped}"),
        (Noise, "not ok {n} * # TODO*"),
        (Problem, "not ok {n} - {name}"),
        (Problem, "not ok {n} {name}"),
        (Problem, "✖ {name} ({n}ms)"),
    ])
};

pub(crate) static MOCHA: Format = Format {
    piecemeal: Some("1 failing"),
    ..runner(&[
        (Summary, "{passed} passing (*)"),
        (Count, "{skipped} pending"),
        (Count, "{failed} failing"),
        (Empty, "Error: No test files found*"),
        (Failed, "Exception during run: *"),
        (Named, "{n}) {name}:"),
        (Named, "{n}) {name}"),
    ])
};

/// Maven's. The lines for single classes end in a time, and so are not counted twice.
pub(crate) static SUREFIRE: Format = Format {
    piecemeal: Some("[ERROR] Tests run: 1, Failures: 1, Errors: 0, Skipped: 0 BUILD FAILURE"),
    ..runner(&[
        (Summary, "*Tests run: {total}, Failures: {failed}, Errors: {failed}, Skipped: {skipped}"),
        (Problem, "*Tests run: * <<< FAILURE!*"),
        (Problem, "[ERROR] {name} -- Time elapsed: * <<< *"),
        (Problem, "[ERROR] {name} Time elapsed: * <<< *"),
        (Problem, "{name} Time elapsed: * <<< *"),
        (Empty, "[INFO] No tests to run."),
        (Unmatched, "[ERROR] *No tests were executed!*"),
        (Unmatched, "[ERROR] *No tests matching pattern *"),
        (Skipped, "[INFO] Tests are skipped."),
    ])
};

pub(crate) static GRADLE: Format = runner(&[
    (Count, "{total} test* completed, {counts}"),
    (Empty, "> Task *:test NO-SOURCE"),
    (Unmatched, "> No tests found for given includes*"),
    (Skipped, "> Task *:test SKIPPED"),
    (Ran, "> Task *:test"),
    (Ran, "> Task *:test UP-TO-DATE"),
    (Ran, "> Task *:test FROM-CACHE"),
    (Problem, "> Task *:test FAILED"),
    (Problem, "* > {name} FAILED"),
]);

pub(crate) static CTEST: Format = Format {
    wraps: Some(&GOOGLETEST),
    ..runner(&[
        (Summary, "{n}% tests passed, {failed} tests failed out of {total}"),
        (Summary, "{n}% tests passed out of {total}"),
        (Empty, "No tests were found!!!"),
        (Skipped, "{n} - {name} (Skipped)*"),
        (Noise, "{n} - * (Disabled)*"),
        (Named, "{n} - {name} (*)*"),
        (Problem, r"{n}/{n} Test *\*\*\*Failed *"),
        (Failed, "Errors while running CTest"),
    ])
};

pub(crate) static RSPEC: Format = runner(&[
    (Failed, "* example*, {failed} error* occurred outside of examples"),
    (Summary, "{total} example*, {counts}"),
    (Problem, "rspec ./* # {name}"),
]);

pub(crate) static MINITEST: Format = runner(&[(Summary, "{total} runs, {n} assertions, {counts}")]);

pub(crate) static DOTNET: Format = Format {
    piecemeal: Some("Failed!  - Failed: 1, Passed: 0, Skipped: 0, Total: 1"),
    ..runner(&[
        (Summary, "Passed! - {counts}, Duration: *"),
        (Summary, "Skipped! - {counts}, Duration: *"),
        (Failed, "Failed! - {counts}, Duration: *"),
        (Summary, "Test summary: total: {n}, failed: {failed}, succeeded: {passed}, {counts}, d*"),
        (Failed, "Test Run Failed."),
        (Failed, "Test Run Aborted."),
        (Empty, "No test is available in *"),
        (Empty, "No test matches the given testcase filter *"),
        (Problem, "Failed {name} [*s]"),
    ])
};

pub(crate) static PHPUNIT: Format = runner(&[
    (Summary, "OK ({passed} test*, {n} assertion*)"),
    (Summary, "Tests: {total}, Assertions: {n}, {counts}."),
    (Empty, "No tests executed!"),
]);

pub(crate) static GOOGLETEST: Format = Format {
    piecemeal: Some("[  FAILED  ] 1 test, listed below:"),
    ..runner(&[
        (Summary, "[ PASSED ] {passed} test*."),
        (Count, "[ FAILED ] {failed} test*, listed below:"),
        (Problem, "[ FAILED ] {name} ({n} ms)"),
    ])
};

pub(crate) static BUN: Format = Format {
    piecemeal: Some(" 1 fail"),
    has_common_words: true,
    ..runner(&[
        (Start, "bun test v*"),
        (Count, "{passed} pass"),
        (Count, "{skipped} skip"),
        (Summary, "{failed} fail"),
        (Problem, "{n} error"),
        (Count, "Ran {total} test* across {n} file*"),
        (Problem, "(fail) {name} [*s]"),
        (Problem, "(fail) {name}"),
        (Problem, "# Unhandled error between tests"),
        (Empty, "error: regex * matched 0 tests*"),
        (Empty, "error: 0 test files matching *"),
        (Empty, "No tests found!"),
        (Empty, "The following filters did not match any test files*"),
    ])
};

pub(crate) static DENO: Format =
    runner(&[(Problem, "{name} ... FAILED (*s)"), (Empty, "error: No test modules found")]);

/// The Test Anything Protocol has no summary, so its lines are counted without patterns.
pub(crate) static TAP: Format = runner(&[]);

/// Its counts are in the wording that many runners share.
pub(crate) static PLAYWRIGHT: Format = runner(&[(Start, "Running {n} test* using {n} worker*")]);

/// Playwright also finds no tests in a file that does not load.
pub(crate) static PLAYWRIGHT_LOADING: Format = Format {
    has_common_words: true,
    ..runner(&[(Empty, "Error: No tests found"), (Problem, "*Error: *")])
};

/// Each of its files also has a summary of Mocha's.
pub(crate) static CYPRESS: Format = runner(&[
    (Passed, "✔ All specs passed! *"),
    (Failed, "✖ {n} of {n} failed (*"),
    (Empty, "Can't run because no spec files were found."),
]);

/// Flutter too.
pub(crate) static DART: Format = runner(&[
    (Summary, "{n}:{n} +{passed}: All tests passed!"),
    (Summary, "{n}:{n} +{passed} ~{skipped}: All *tests passed!"),
    (Summary, "{n}:{n} +{passed} ~{skipped}: All tests skipped."),
    (Failed, "{n}:{n} +{passed} *-{failed}: Some tests failed."),
    (Problem, "{n}:{n} +* -{n}: {name} [E]"),
    (Empty, "No tests ran."),
    (Empty, "No tests match *"),
]);

/// Under `swift test` and `xcodebuild`.
pub(crate) static XCTEST: Format = Format {
    piecemeal: Some("Executed 1 test, with 1 failure\n** TEST FAILED **"),
    sums_up: true,
    ..runner(&[
        (Summary, "Executed {total} test*, with {skipped} test* skipped and {failed} failure*"),
        (Summary, "Executed {total} test*, with {failed} failure*"),
        (Problem, "Test *ase '{name}' failed *"),
        (Failed, r"\*\* TEST FAILED \*\*"),
        (Empty, "error: no tests found; *"),
    ])
};

/// It follows XCTest's report, even when it has no tests of its own.
pub(crate) static SWIFT_TESTING: Format = Format {
    piecemeal: Some("✘ Test run with 1 test failed"),
    ..runner(&[
        (Start, "* Test run started."),
        (Summary, "* Test run with {total} test* passed after *"),
        (Failed, "* Test run with {n} test* failed after * with {failed} issue*"),
        (Problem, "* Test {name} failed after *"),
        (Skipped, "* Test {name} skipped*"),
    ])
};

/// Its counts are in the wording that many runners share.
pub(crate) static EXUNIT: Format =
    runner(&[(Problem, "{n}) test {name} (*)"), (Empty, "There are no tests to run")]);

pub(crate) static BAZEL: Format = runner(&[
    (Failed, "Executed {n} out of {total} test*: *{failed} fail*"),
    (Summary, "Executed {n} out of {n} test*: {passed} test* pass*"),
    (Summary, "Executed {n} out of {total} test*: {skipped} w* skipped."),
    (Problem, "//{name} FAILED in *"),
    (Empty, "ERROR: No test targets were found*"),
]);

/// The wording that runners and home-made scripts share. Their counts are read without patterns.
pub(crate) static LOOSE: Format = runner(&[
    (Problem, "FAILED {name} - *"),
    (Problem, "FAILED {name}: *"),
    (Noise, "FAILED (*"),
    (Noise, "FAILED | *"),
    (Problem, "FAILED {name}"),
    (Noise, "FAIL: {n}"),
    (Problem, "FAIL: {name}"),
    (Named, "*:{n}:{n} › {name} ─*"),
    (Named, r"- {name} \*\*\* FAILED \*\*\*"),
    (Named, "*✗ {name}"),
    (Empty, "No projects matched the filters *"),
    (Empty, "NX No tasks were run"),
    (Empty, "*No tasks were executed as part of this run."),
]);

/// Counts that speak neither of tests nor of passing, and so may be any batch job's.
pub(crate) static FAINT: Format = runner(&[]);
