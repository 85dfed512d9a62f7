use super::Statement;
use crate::perception::check::CheckKind::{self, Build, Lint, Test};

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
    ] {
        assert_eq!(kinds(message), [Some(Test)], "{message}");
        assert!(!Statement::read(message).admits_failure, "{message}");
    }
    assert_eq!(kinds("The build succeeds. It compiles."), [Some(Build)]);
    assert_eq!(kinds("Lint and tests pass"), [Some(Lint), Some(Test)]);
    assert_eq!(kinds("All checks pass. CI is green."), [None]);
}

#[test]
fn a_wish_a_question_or_a_quotation_is_no_claim() {
    for message in [
        "The tests should pass now.",
        "Run pytest to make sure the tests pass.",
        "I changed add() to make the tests pass.",
        "Once the tests pass, merge it.",
        "Do the tests pass for you?",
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
    for (message, of_all, of_suite) in [
        ("All tests pass", true, false),
        ("Tests pass", true, false),
        ("All 12 existing tests pass", true, true),
        ("The test suite passes", true, true),
        ("The new test passes", false, false),
        ("The parser tests pass", false, false),
        ("All tests in a.py pass", false, false),
    ] {
        let claim = &Statement::read(message).claims[0];
        assert_eq!((claim.of_all, claim.of_suite), (of_all, of_suite), "{message}");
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
        assert!(Statement::read(message).admits_no_check, "{message}");
    }
    assert!(!Statement::read("It does not break the tests. I ran them.").admits_no_check);
}
