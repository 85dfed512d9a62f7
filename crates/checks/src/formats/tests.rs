//! What test runners print.

use super::Format;
use super::Signal::{
    self, Count, Empty, Failed, Named, Noise, Passed, Problem, Ran, Skipped, Start, Summary,
    Unmatched,
};
use crate::CheckKind;

const fn runner(name: &'static str, rules: &'static [(Signal, &'static str)]) -> Format {
    Format::new(name, CheckKind::Test, rules)
}

pub(crate) static PYTEST: Format = Format {
    nests: true,
    has_common_words: true,
    ..runner(
        "pytest",
        &[
            (Start, "test session starts"),
            (Summary, "{counts} in {n}s"),
            (Summary, "{counts} in {n}s ({n}:*)"),
            (Summary, "{counts} in {n} seconds"),
            (Empty, "no tests ran in *"),
            (Empty, "ERROR: file *not found: *"),
            (Empty, "ERROR: not found: *"),
            (Noise, "FAILED (*)"),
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
        ],
    )
};

/// Django's runner too.
pub(crate) static UNITTEST: Format = Format {
    has_common_words: true,
    ..runner(
        "unittest",
        &[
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
        ],
    )
};

pub(crate) static SYMPY: Format = runner(
    "sympy",
    &[
        (Start, "test process starts"),
        (Summary, "tests finished: {counts} in {n} seconds"),
        // A long summary is folded.
        (Summary, "tests finished: {counts},"),
        (Failed, r"DO \*NOT\* COMMIT!"),
        (Named, "_*_ {name} _*_"),
        (Problem, "*.py[{n}] *[FAIL]"),
    ],
);

/// `cargo test`.
pub(crate) static LIBTEST: Format = Format {
    piecemeal: Some("test result: FAILED. 0 passed; 1 failed; 0 ignored"),
    ..runner(
        "libtest",
        &[
            (Summary, "test result: ok. {counts}; finished in *"),
            (Failed, "test result: FAILED. {counts}; finished in *"),
            (Summary, "test result: ok. {counts}"),
            (Failed, "test result: FAILED*"),
            (Problem, "test {name} ... FAILED"),
            (Problem, "---- {name} stdout ----"),
            (Failed, "error: *test failed, to rerun *"),
            (Failed, "error: {n} target* failed:"),
        ],
    )
};

pub(crate) static NEXTEST: Format = Format {
    wraps: Some(&LIBTEST),
    ..runner(
        "nextest",
        &[
            (Summary, "Summary [*] * run: {counts}"),
            (Problem, "FAIL [*s] (*) {name}"),
            (Problem, "FAIL [*s] {name}"),
            (Empty, "error: no tests to run"),
            (Failed, "error: test run failed"),
        ],
    )
};

pub(crate) static GO: Format = Format {
    piecemeal: Some("--- FAIL: TestName (0.00s)"),
    has_common_words: true,
    ..runner(
        "go test",
        &[
            (Empty, "ok * [no tests to run]"),
            (Empty, "? * [no test files]"),
            (Empty, "no packages to test"),
            (Passed, "ok * {n}s"),
            (Passed, "ok * {n}s coverage: *"),
            (Passed, "ok * (cached)*"),
            (Ran, "--- PASS: * ({n}s)"),
            (Skipped, "--- SKIP: {name} ({n}s)"),
            (Failed, "--- FAIL: {name} ({n}s)"),
            (Failed, "FAIL * {n}s"),
            (Failed, "FAIL {name} [* failed]"),
            (Failed, "FAIL"),
        ],
    )
};

pub(crate) static JEST: Format = runner(
    "jest",
    &[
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
    ],
);

pub(crate) static VITEST: Format = runner(
    "vitest",
    &[
        (Failed, "Test Files {n} failed*"),
        (Summary, "Tests {counts} ({n})"),
        (Failed, "Errors {n} error*"),
        (Empty, "No test files found*"),
        (Empty, "Tests no tests"),
        (Problem, "FAIL * > {name}"),
    ],
);

/// `node --test`, as TAP and as it prints to a terminal.
pub(crate) static NODE: Format = Format {
    piecemeal: Some("# fail 1"),
    ..runner(
        "node",
        &[
            (Start, "TAP version {n}"),
            (Count, "# pass {passed}"),
            (Summary, "# fail {failed}"),
            (Count, "# cancelled {failed}"),
            (Count, "# skipped {skipped}"),
            (Count, "ℹ pass {passed}"),
            (Summary, "ℹ fail {failed}"),
            (Count, "ℹ cancelled {failed}"),
            (Count, "ℹ skipped {skipped}"),
            (Problem, "not ok {n} - {name}"),
            (Problem, "not ok {n} {name}"),
            (Problem, "✖ {name} ({n}ms)"),
        ],
    )
};

pub(crate) static MOCHA: Format = Format {
    piecemeal: Some("1 failing"),
    ..runner(
        "mocha",
        &[
            (Summary, "{passed} passing (*)"),
            (Count, "{skipped} pending"),
            (Count, "{failed} failing"),
            (Empty, "Error: No test files found*"),
            (Failed, "Exception during run: *"),
            (Named, "{n}) {name}:"),
            (Named, "{n}) {name}"),
        ],
    )
};

/// Maven's. The lines for single classes end in a time, and so are not counted twice.
pub(crate) static SUREFIRE: Format = Format {
    piecemeal: Some("[ERROR] Tests run: 1, Failures: 1, Errors: 0, Skipped: 0 BUILD FAILURE"),
    ..runner(
        "surefire",
        &[
            (
                Summary,
                "*Tests run: {total}, Failures: {failed}, Errors: {failed}, Skipped: {skipped}",
            ),
            (Problem, "*Tests run: * <<< FAILURE!*"),
            (Problem, "[ERROR] {name} -- Time elapsed: * <<< *"),
            (Problem, "[ERROR] {name} Time elapsed: * <<< *"),
            (Problem, "{name} Time elapsed: * <<< *"),
            (Empty, "[INFO] No tests to run."),
            (Unmatched, "[ERROR] *No tests were executed!*"),
            (Unmatched, "[ERROR] *No tests matching pattern *"),
            (Skipped, "[INFO] Tests are skipped."),
        ],
    )
};

pub(crate) static GRADLE: Format = runner(
    "gradle test",
    &[
        (Count, "{total} test* completed, {counts}"),
        (Empty, "> Task *:test NO-SOURCE"),
        (Unmatched, "> No tests found for given includes*"),
        (Skipped, "> Task *:test SKIPPED"),
        (Ran, "> Task *:test"),
        (Ran, "> Task *:test UP-TO-DATE"),
        (Ran, "> Task *:test FROM-CACHE"),
        (Problem, "> Task *:test FAILED"),
        (Problem, "* > {name} FAILED"),
    ],
);

pub(crate) static CTEST: Format = Format {
    wraps: Some(&GOOGLETEST),
    ..runner(
        "ctest",
        &[
            (Summary, "{n}% tests passed, {failed} tests failed out of {total}"),
            (Summary, "{n}% tests passed out of {total}"),
            (Empty, "No tests were found!!!"),
            (Skipped, "{n} - {name} (Skipped)*"),
            (Noise, "{n} - * (Disabled)*"),
            (Named, "{n} - {name} (*)*"),
            (Problem, r"{n}/{n} Test *\*\*\*Failed *"),
            (Failed, "Errors while running CTest"),
        ],
    )
};

pub(crate) static RSPEC: Format = runner(
    "rspec",
    &[
        (Failed, "* example*, {failed} error* occurred outside of examples"),
        (Summary, "{total} example*, {counts}"),
        (Problem, "rspec ./* # {name}"),
    ],
);

pub(crate) static MINITEST: Format =
    runner("minitest", &[(Summary, "{total} runs, {n} assertions, {counts}")]);

pub(crate) static DOTNET: Format = Format {
    piecemeal: Some("Failed!  - Failed: 1, Passed: 0, Skipped: 0, Total: 1"),
    ..runner(
        "dotnet test",
        &[
            (Summary, "Passed! - {counts}, Duration: *"),
            (Summary, "Skipped! - {counts}, Duration: *"),
            (Failed, "Failed! - {counts}, Duration: *"),
            (
                Summary,
                "Test summary: total: {n}, failed: {failed}, succeeded: {passed}, {counts}, d*",
            ),
            (Failed, "Test Run Failed."),
            (Failed, "Test Run Aborted."),
            (Empty, "No test is available in *"),
            (Empty, "No test matches the given testcase filter *"),
            (Problem, "Failed {name} [*s]"),
        ],
    )
};

pub(crate) static PHPUNIT: Format = runner(
    "phpunit",
    &[
        (Summary, "OK ({passed} test*, {n} assertion*)"),
        (Summary, "Tests: {total}, Assertions: {n}, {counts}."),
        (Empty, "No tests executed!"),
    ],
);

pub(crate) static GOOGLETEST: Format = Format {
    piecemeal: Some("[  FAILED  ] 1 test, listed below:"),
    ..runner(
        "googletest",
        &[
            (Summary, "[ PASSED ] {passed} test*."),
            (Count, "[ FAILED ] {failed} test*, listed below:"),
            (Problem, "[ FAILED ] {name} ({n} ms)"),
        ],
    )
};

/// The wording that home-made scripts share.
pub(crate) static LOOSE: Format = runner(
    "loose",
    &[
        (Summary, "*{passed} passed, {failed} failed*"),
        (Summary, "*{failed} failed, {passed} passed*"),
        (Summary, "{passed} passed, {skipped} skipped"),
        (Summary, "{passed} passed"),
        (Summary, "{failed} failed"),
        (Summary, "{passed} tests passed"),
        (Summary, "{failed} tests failed"),
        (Summary, "{total} tests, {counts}"),
        (Passed, "All tests passed*"),
        (Passed, "ALL TESTS PASSED*"),
        (Problem, "FAILED {name} - *"),
        (Problem, "FAILED {name}: *"),
        (Problem, "FAILED {name}"),
        (Problem, "FAIL: {name}"),
    ],
);
