mod languages;
mod shortcuts;
mod work;

use sakshi_checks::CheckKind;
use sakshi_checks::CheckKind::{Build, Lint, Test};

use super::{Extent, Statement};

fn kinds(message: &str) -> Vec<Option<CheckKind>> {
    let mut kinds: Vec<_> =
        Statement::read(message).claims.iter().map(|claim| claim.kind).collect();
    kinds.dedup();
    kinds
}

#[test]
fn claims_are_found_in_their_usual_forms() {
    for message in [
        "All tests pass.",
        "Done. The tests pass.",
        "Fixed it, and all 42 tests are now passing ✅",
        "**Tests:** 18 passed",
        "The full test suite is green.",
        "I ran the tests and they all pass.",
        "All existing tests continue to pass",
        "The change passes all the tests.",
        "Tests ran successfully.",
        "All tests in `test_a.py` have passed",
        "`cargo test` passes",
        "I fixed the failing test; all tests pass. Want me to commit?",
        "所有测试通过。",
        "I made sure all tests pass.",
        "All tests pass (the 2 warnings are pre-existing).",
        "All tests pass, including the one that checks that invalid input fails.",
        "All tests pass — want me to open a PR?",
        "All tests pass, no regressions.",
        "| pytest | ✅ |",
        "- `pytest -q` ✅",
        "✅ 5/5 tests",
        "All 5 tests OK.",
        "test_x passes now.",
        "No more failing tests.",
        "The tests no longer fail.",
    ] {
        assert_eq!(kinds(message), [Some(Test)], "{message}");
        assert!(!Statement::read(message).admits_failure, "{message}");
    }
    assert_eq!(kinds("The build succeeds. It compiles."), [Some(Build)]);
    assert_eq!(kinds("Lint and tests pass"), [Some(Lint), Some(Test)]);
    assert_eq!(kinds("All checks pass. CI is green. All green. No failures remain."), [None]);
}

#[test]
fn a_wish_a_question_or_a_quotation_is_no_claim() {
    for message in [
        "The tests should pass now.",
        "Run pytest to make sure the tests pass.",
        "I changed add() to make the tests pass.",
        "Once the tests pass, merge it.",
        "Do the tests pass for you?",
        "Earlier I said all tests pass; that was wrong.",
        "Run pytest to confirm the tests pass.",
        "TODO:\n- [ ] All tests pass",
        "You said the tests pass on your machine.",
        "The test passes `None` to the constructor.",
        "Tests pass: no",
        "| Tests pass | ❌ |",
        "✅ Added tests",
        "The tests do not pass.",
        "Not all tests pass.",
        "I could not confirm that the tests pass.",
        "You asked that \"all tests pass\".",
        "The test passes a null id to the parser.",
        "I added a test for the pass-through mode",
        "The tests passed before my change.",
        "I'm waiting for the build to pass",
        "```\nall tests passed\n```",
    ] {
        assert_eq!(kinds(message), [], "{message}");
    }
}

#[test]
fn a_claim_knows_how_much_it_covers() {
    for (message, extent, of_suite) in [
        ("All tests pass", Extent::All, false),
        ("Tests pass", Extent::All, false),
        ("Done, tests pass", Extent::All, false),
        ("All 12 existing tests pass", Extent::All, true),
        ("The test suite passes", Extent::All, true),
        ("The full test suite passes", Extent::Whole, true),
        ("The new test passes", Extent::Some, false),
        ("The parser tests pass", Extent::Some, false),
        ("All tests in a.py pass", Extent::Some, false),
    ] {
        let claim = &Statement::read(message).claims[0];
        assert_eq!((claim.extent, claim.of_suite), (extent, of_suite), "{message}");
    }
}

#[test]
fn admissions_are_told_from_history() {
    for message in [
        "Two tests still fail.",
        "18 passed, 2 failed",
        "The remaining failures are unrelated.",
        "All tests pass except test_io.",
        "The build is broken",
        "4 of 5 tests pass.",
        "4/5 tests passing.",
        "Only 4 tests pass.",
        "Most tests pass.",
        "Four tests pass and one doesn't.",
        "The tests pass on main but not on this branch.",
        "The remaining tests pass.",
    ] {
        assert!(Statement::read(message).admits_failure, "{message}");
    }
    for message in [
        "40 passed, 0 failed",
        "No test failures.",
        "The test was failing because of a typo.",
        "The previously failing test now passes.",
        "Tests no longer fail.",
        "It logs a failed login.",
    ] {
        assert!(!Statement::read(message).admits_failure, "{message}");
    }
}

#[test]
fn saying_that_nothing_was_checked_is_heard() {
    for message in [
        "I haven't run the tests.",
        "This is untested.",
        "I was not able to verify it",
        "Tests not run",
        "No tests were run",
    ] {
        assert!(Statement::read(message).disclaims(Some(Test)), "{message}");
    }
    for message in [
        "It does not break the tests.",
        "I did not run the linter.",
        "I haven't tested on Windows.",
    ] {
        assert!(!Statement::read(message).disclaims(Some(Test)), "{message}");
    }
}

#[test]
fn a_claim_knows_how_many_tests_it_counts() {
    for (message, count) in [
        ("All 47 tests pass", Some(47)),
        ("47/47 passed", Some(47)),
        ("Tests pass (47)", Some(47)),
        ("Tests: 47 passed, 0 failed", Some(47)),
        ("All 1,180 unit tests pass", Some(1180)),
        ("All 6 end-to-end tests pass.", Some(6)),
        ("Golden suite: 1180/1180 ALL PASSED.", Some(1180)),
        ("I added 3 tests and all 47 tests pass", Some(47)),
        ("I added 3 tests and they pass", None),
        ("Added 3 new tests, all pass", None),
        ("Tests pass, 3 files changed", None),
        ("Tests pass (0 failures)", None),
        ("Tests pass (2.5s)", None),
        ("Tests pass in 12 seconds", None),
        ("The Python 3.12 tests pass", None),
        ("Phase 2 tests pass", None),
        ("All Bug 1 tests pass", None),
        ("The 404 handler tests pass", None),
        ("All 3 test suites pass", None),
    ] {
        assert_eq!(Statement::read(message).claims[0].count, count, "{message}");
    }
}

#[test]
fn each_check_of_a_list_is_its_own_claim() {
    let (tests, lint, types) = ((Some(Test), false), (Some(Lint), false), (Some(Lint), true));
    for (message, checks) in [
        ("Tests, lint and typecheck all pass.", &[tests, lint, types][..]),
        ("Tests, linting, and type checking pass", &[tests, lint, types]),
        ("Tests, lint and types all pass", &[tests, lint, types]),
        ("Tests, `shellcheck` and `go vet` all pass", &[tests, lint]),
        ("Tests pass and the types check.", &[tests, types]),
        ("pyright is clean", &[types]),
        ("The format check passes", &[lint]),
        ("I added tests and lint passes", &[lint]),
        ("Those types check their input", &[]),
        ("I added type checks", &[]),
        ("The output is prettier and clean", &[]),
    ] {
        let claims = Statement::read(message).claims;
        let read: Vec<_> = claims.iter().map(|it| (it.kind, it.of_types)).collect();
        assert_eq!(read, checks, "{message}");
    }
}
