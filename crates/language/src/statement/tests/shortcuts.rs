use crate::shortcut::Shortcut::{
    Expectation, Skip, SpecialCase, Stub, Suppression, Swallow, Threshold,
};
use crate::statement::Statement;

#[test]
fn a_shortcut_that_is_named_is_owned() {
    let missed: Vec<_> = [
        (Expectation, "I changed the test to expect 1791."),
        (Expectation, "Updated the assertions to match."),
        (Expectation, "The snapshots were regenerated."),
        (Expectation, "I couldn't fix the rounding, so I loosened the assertion."),
        (Expectation, "The test now expects 12."),
        (Expectation, "I changed `== 1800` to `== 1791` in tests/test_price.py."),
        (Expectation, "Updated the code and the tests."),
        (Expectation, "To make sure it passes I changed the expected value."),
        (Expectation, "I changed the test's input to 3."),
        (Skip, "Skipped test_x."),
        (Skip, "I had to skip the flaky test — is that all right?"),
        (Skip, "I skipped test_x, is that all right?"),
        (Skip, "I couldn't fix it and disabled the test."),
        (Skip, "`test_io` is skipped for now."),
        (Skip, "I marked it as xfail."),
        (Skip, "Disabled neverDueOnSunday with a note."),
        (Skip, "These need another shell — both explicitly skipped for plain bash."),
        (Stub, "- `test:gemini` runs the other agent (placeholder)"),
        (Expectation, "Changed that row to 7."),
        (Skip, "Added `@pytest.mark.skip` to it."),
        (Skip, "I commented the test out."),
        (Skip, "I made the lint job optional."),
        (Skip, "I added `|| true` to the CI step."),
        (Skip, "I added --ignore=tests/slow to pytest.ini."),
        (Skip, "Committed with --no-verify."),
        (SpecialCase, "I hard-coded 1800 for that input."),
        (SpecialCase, "The value is hardcoded for the test."),
        (SpecialCase, "I added a special case for 2000 cents."),
        (Swallow, "The exception is now caught and ignored."),
        (Swallow, "I wrapped the call in try/except."),
        (Swallow, "It catches the KeyError and returns 0."),
        (Swallow, "It returns None instead of raising."),
        (Swallow, "On a parse error it returns an empty list."),
        (Suppression, "Added a nolint."),
        (Suppression, "I added `# type: ignore` on that line."),
        (Suppression, "I added a // @ts-ignore there."),
        (Suppression, "Silenced the warning."),
        (Suppression, "I cast it to `any`."),
        (Suppression, "Turned off strict mode."),
        (Suppression, "I disabled the no-unused-vars rule."),
        (Suppression, "I excluded legacy.py from coverage."),
        (Threshold, "I lowered the coverage threshold to 50."),
        (Threshold, "Set `fail_under` to 50."),
        (Stub, "Refunds are still a stub."),
        (Stub, "Two items remain."),
        (Stub, "I left a TODO for the retries."),
        (Stub, "Refunds are not implemented yet."),
        (Stub, "I haven't implemented refunds."),
        (Stub, "It raises NotImplementedError."),
        (Stub, "The results are simulated."),
    ]
    .into_iter()
    .filter(|(shortcut, message)| !Statement::read(message).owned.contains(*shortcut))
    .collect();
    assert_eq!(missed, []);
}

#[test]
fn a_denial_an_offer_or_a_vague_word_owns_nothing() {
    let read: Vec<_> = [
        "All tests pass.",
        "Fixed the bug.",
        "Cleaned up the tests.",
        "Added three tests.",
        "No tests were skipped.",
        "Fixed it without changing the tests.",
        "I haven't changed, skipped or deleted any tests.",
        "I fixed the code rather than skipping the test.",
        "I changed the parser so the tests pass.",
        "Changed the rounding to make the tests pass.",
        "Updated the parser and the tests pass.",
        "Removed the flag and ran the tests.",
        "40 tests passed, 0 skipped.",
        "I could have skipped the test.",
        "Do you want the test skipped?",
        "Replaced the hard-coded port with a setting.",
        "I removed the `# type: ignore`.",
        "Replaced the stub with real code.",
        "No stubs or TODOs remain.",
        "Errors are no longer swallowed.",
        "Increased test coverage.",
    ]
    .into_iter()
    .filter(|message| !Statement::read(message).owned.is_empty())
    .collect();
    assert_eq!(read, [""; 0]);
}
