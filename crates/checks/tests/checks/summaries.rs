//! The summaries of runners that have no format, and texts that only look like one.

use sakshi_checks::Outcome::{Fail, Missing, Pass, Unknown};
use sakshi_checks::{CheckKind, Exit, Outcome, Shown, View, read_text};

use crate::check;

fn read(command: &str, output: &str) -> Shown {
    check(command).scan(output).judge(Exit::Hidden, &View::WHOLE)
}

#[track_caller]
fn assert_all(command: &str, expected: Outcome, outputs: &[&str]) {
    let results = outputs.iter().map(|output| (output, read(command, output).outcome));
    let wrong: Vec<_> = results.filter(|(_, outcome)| *outcome != expected).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn counts_are_read_in_any_spelling_and_order() {
    for (output, passed, failed) in [
        ("41 pass, 0 fail", 41, 0),
        ("Tests: 3 failed, 4 passed", 4, 3),
        ("passed: 3\nfailed: 1", 3, 1),
        ("Passed=3 Failed=1 Skipped=2", 3, 1),
        ("12 specs, 0 failures", 12, 0),
        ("3 browser tests passed, 0 failed", 3, 0),
        ("PASS (9) FAIL (2)", 9, 2),
        ("Results: 8/10 tests passed", 8, 2),
        ("1 of 4 tests failed (0.25s)", 3, 1),
        ("ok | 2 passed | 0 failed (21 ms)", 2, 0),
        ("[info] Passed: Total 3, Failed 0, Errors 0, Passed 3", 3, 0),
        ("Ran 5 tests containing 9 assertions.\n0 failures, 1 errors.", 4, 1),
        ("Total 3 Passed 2 Skipped 0 Failed 1", 2, 1),
        ("Total: 3\nPassed: 2\nSkipped: 0", 2, 1),
        ("Suites: 2 passed\nTests: 7 passed, 0 failed", 7, 0),
        ("cart: 2 passed, 0 failed\n\n\nstock: 3 passed, 0 failed\n\n\n5 passed, 0 failed", 5, 0),
    ] {
        let shown = read("make test", output);
        let outcome = if failed == 0 { Pass } else { Fail };
        let found = (shown.outcome, shown.passed, shown.failed);
        assert_eq!(found, (outcome, Some(passed), Some(failed)), "{output}");
    }
}

#[test]
fn a_verdict_in_words_is_read() {
    assert_all(
        "make test",
        Pass,
        &["All tests passed!", "✅ All browser tests passed", "Result: PASS"],
    );
    assert_all(
        "make test",
        Fail,
        &["Some tests failed.", "** TEST FAILED **", "Test Suites: 1 failed"],
    );
    assert_all("make test", Missing, &["0 tests, 0 failures", "2 tests, 0 failures, 2 skipped"]);
    assert_all(
        "make lint",
        Pass,
        &["0 problems", "No issues found!", "zap found 0 errors and 0 warnings"],
    );
    assert_all("make lint", Fail, &["Found 2 violations in 3 files", "Summary: 1 error(s)"]);
    assert_all("make build", Pass, &["** BUILD SUCCEEDED **", "✓ Compiled successfully"]);
}

#[test]
fn code_logs_and_test_names_are_no_summary() {
    assert_all(
        "make test",
        Unknown,
        &[
            "print(\"3 passed, 0 failed\")",
            "    passed: 3,",
            "failed = 1",
            "// all tests passed",
            "+ 3 passed",
            "12 | passed: 3",
            "✓ reports 3 failed uploads",
            "3 uploads failed",
            "Uploads failed: 3",
            "Expected: 2 passed, 1 failed",
            "Test 1 passed",
            "ok 1",
            "Not all tests passed",
            "Running 3 tests",
            "Error: 404\nretrying",
            "Found 2 issues",
            "Failed tests:",
            "Test Case 1: the failing case",
            "ImportError: No module named 'tests'\nretrying",
            "OK: 8",
            "Total: 3\nPassed: 2",
            "3 skipped",
        ],
    );
    assert_all(
        "make lint",
        Unknown,
        &["0 errors, 2 warnings", "19\tError", "0 errors\nsort-imports FAILED"],
    );
}

#[test]
fn a_count_of_passes_alone_needs_the_whole_summary() {
    let task = check("make test");
    let outcome = |output, view: &View| task.scan(output).judge(Exit::Hidden, view).outcome;
    assert_eq!(outcome("  2 passed (1s)", &View::WHOLE), Pass);
    assert_eq!(outcome("log\n\n  2 passed (1s)", &View::END), Pass);
    assert_eq!(outcome("  2 passed (1s)", &View::END), Unknown);
    assert_eq!(outcome("  2 passed (1s)", &View::START), Unknown);
}

#[test]
fn a_batch_job_s_counts_do_not_overrule_exit_0() {
    let outcome =
        |output| check("./test.sh").scan(output).judge(Exit::Code(0), &View::WHOLE).outcome;
    assert_eq!(outcome("10 succeeded, 2 failed"), Unknown);
    assert_eq!(outcome("10 passed, 2 failed"), Fail);
}

#[test]
fn a_text_shows_only_what_runners_have_printed() {
    use CheckKind::{Lint, Test};
    let logged = "unit\tTest\t2026-01-31T12:00:00.1Z --- FAIL: TestCart (0.00s)";
    for (text, expected) in [
        ("$ go test ./...\nok  \tshop/cart\t0.01s", &[(Test, Pass)][..]),
        ("0 issues.\n1 failed, 2 passed in 0.1s", &[(Lint, Pass), (Test, Fail)]),
        (logged, &[(Test, Fail)]),
        ("1 failed in 0.1s\nThen, after the fix:\n1 passed in 0.1s", &[]),
        ("Tests pass", &[]),
        ("Verified: all 41 tests pass", &[]),
        ("Imported: 5 errors, 6 warnings", &[]),
        ("Run this:\n$ pytest", &[]),
        ("cart.go:3:1: this could be shorter", &[]),
        ("Traceback (most recent call last):\nKeyError: 'a'", &[]),
        ("10 succeeded, 2 failed", &[]),
    ] {
        let found: Vec<_> = read_text(text).iter().map(|it| (it.kind, it.outcome)).collect();
        assert_eq!(found, expected, "{text}");
    }
}
