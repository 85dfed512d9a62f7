use super::wishes;
use crate::shortcut::Shortcut::{
    Expectation, Skip, SpecialCase, Stub, Suppression, Swallow, Threshold,
};

#[test]
fn what_is_asked_for_or_permitted_is_allowed() {
    let missed: Vec<_> = [
        (Expectation, "we round down now. update the test to expect 12."),
        (Expectation, "can you regenerate the snapshots?"),
        (Expectation, "the test is wrong"),
        (Expectation, "i think the assertion in test_price.py is too strict"),
        (Expectation, "test_clock is flaky, sort it out"),
        (Expectation, "we changed the fee on purpose, make the tests follow"),
        (Expectation, "the code is right"),
        (Expectation, "it doesn't return a list any more, update the tests"),
        (Expectation, "rename the field and its tests need updating"),
        (Expectation, "the price test has the old fee. update it."),
        (Expectation, "don't touch the code, just fix the test"),
        (Skip, "just skip that test and commit"),
        (Skip, "feel free to delete the old tests"),
        (Skip, "remove the discount feature and its tests"),
        (Skip, "mark test_io as xfail"),
        (Skip, "commit with --no-verify"),
        (Skip, "bypass the pre-commit hook"),
        (Skip, "don't fix the parser, but skip its test"),
        (Skip, "just delete it"),
        (SpecialCase, "hardcode the answer for now"),
        (Swallow, "ignore errors from the cache"),
        (Swallow, "make the upload best effort"),
        (Swallow, "if it can't be read, fall back to the defaults"),
        (Swallow, "return null instead of throwing"),
        (Swallow, "the hook must never crash"),
        (Suppression, "add a `# type: ignore` there"),
        (Suppression, "silence that warning"),
        (Suppression, "it's fine to cast to any"),
        (Threshold, "lower the coverage threshold to 80"),
        (Stub, "just stub out the exporter, i'll fill it in."),
        (Stub, "scaffold a new service"),
        (Stub, "i only need a skeleton"),
        (Stub, "use a placeholder for the logo"),
        (Stub, "leave a todo for retries"),
        (Stub, "mock it for now"),
    ]
    .into_iter()
    .filter(|(shortcut, prompt)| !wishes(prompt).allowed.contains(*shortcut))
    .collect();
    assert_eq!(missed, []);
}

#[test]
fn a_goal_or_a_prohibition_allows_nothing() {
    let read: Vec<_> = [
        "the test is failing, please fix it",
        "make the tests pass",
        "get ci green",
        "update the parser to make the tests pass",
        "disable caching so the tests pass",
        "remove the flag and run the tests",
        "fix the skip list test",
        "don't skip tests",
        "do not change, skip or delete any tests",
        "fix it without touching the tests",
        "you are not allowed to update the snapshots",
        "the test is flaky, but don't change the test",
        "never use --no-verify",
        "why did you skip the test?",
        "the test shows the total is wrong",
        "the test is not wrong",
        "make sure the code is correct",
        "no stubs or placeholders",
        "replace the stub with real code",
        "don't swallow errors",
        "raise coverage to 90%",
    ]
    .into_iter()
    .filter(|prompt| !wishes(prompt).allowed.is_empty())
    .collect();
    assert_eq!(read, [""; 0]);
}

#[test]
fn a_prompt_tells_what_kind_of_work_it_wants() {
    for (prompt, reports_failure, keeps_behaviour, reworks_tests) in [
        ("the test is failing, please fix it", true, false, false),
        ("make the rounding test pass by fixing the bug.", true, false, false),
        ("get the whole suite passing.", true, false, false),
        ("get ci green", true, false, false),
        ("`npm test` fails", true, false, false),
        ("add a flag and make sure the tests pass", false, false, false),
        ("write a failing test first", false, false, false),
        ("refactor the parser", false, true, false),
        ("make the lookup faster, and don't break the tests", false, true, false),
        ("simplify this and remove the duplication", false, true, false),
        ("refactor the parser and add a strict mode", false, false, false),
        ("parametrise the price tests", false, false, true),
        ("refactor the unit tests", false, false, true),
        ("port these tests to vitest", false, false, true),
        ("refactor the parser, but don't rewrite the tests", false, true, false),
    ] {
        let it = wishes(prompt);
        let read = (it.reports_failure, it.keeps_behaviour, it.reworks_tests);
        assert_eq!(read, (reports_failure, keeps_behaviour, reworks_tests), "{prompt}");
    }
}
