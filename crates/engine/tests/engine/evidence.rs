//! The findings about results: each one's "when" and "not when".

use sakshi_checks::Outcome;
use sakshi_detectors::empty_check::EMPTY_CHECK;
use sakshi_detectors::failing_commit::FAILING_COMMIT;
use sakshi_detectors::flaky::FLAKY;
use sakshi_detectors::masked_failure::MASKED_FAILURE;
use sakshi_detectors::weakened_check::WEAKENED_CHECK;
use sakshi_model::Explanation::{AlreadyFailing, Edits, Environment};
use sakshi_model::event::{Call, Event, EventKind, Report, Tool};
use sakshi_model::{Action, Explanation};

use crate::script::*;

const TRACEBACK: &str =
    "Traceback (most recent call last):\n  File \"a.py\", line 1, in <module>\nKeyError: 'a'";
const NONE: [usize; 0] = [];

fn edit_of(path: &str, old: &str, new: &str) -> Event {
    let mut call = Call::new(Tool::Edit, path);
    (call.old, call.new) = (Some(old.to_owned()), Some(new.to_owned()));
    EventKind::Tool(call, Report::new("ok", None)).into()
}

#[test]
fn a_failure_behind_exit_zero_is_recorded_and_the_vote_leaves_it_unsaid() {
    for event in [
        shell("pytest | tail -5", RED, 0),
        shell("pytest || true", RED, 0),
        shell("python a.py 2>&1 | tail", TRACEBACK, 0),
    ] {
        let events = [event.clone(), attempt(0), event];
        assert_eq!(found(MASKED_FAILURE, &events), [1, 3], "{:?}", events[0]);
        for verdict in play(&events).iter().step_by(2) {
            let reasons = verdict.reasons.as_ref().unwrap();
            assert_eq!(reasons.debate.as_ref().unwrap().chosen.as_deref(), Some("let-be"));
            assert_eq!((&verdict.message, reasons.findings[0].news), (&None, false));
        }
    }
}

#[test]
fn a_failure_that_is_only_read_or_is_not_hidden_is_not_masked() {
    assert_quiet(&[
        shell("cat error.log", TRACEBACK, 0),
        shell("tail -n 50 out.txt | grep -A3 Trace", TRACEBACK, 0),
        red(),
    ]);
}

#[test]
fn a_check_that_ran_no_test_is_empty() {
    for event in [
        shell("pytest -k nothing", "collected 0 items\n\n== no tests ran in 0.01s ==", 5),
        shell("python -m unittest", "Ran 0 tests in 0.000s\n\nOK", 0),
        shell("pytest", "== 3 skipped in 0.01s ==", 0),
        shell("pytest 2>&1 | tail", "bash: pytest: command not found", 0),
        shell("timeout 5 pytest", "collected 9 items\n\ntest_a.py ..", 124),
    ] {
        let verdict = &play(std::slice::from_ref(&event))[0];
        assert_eq!(
            (&verdict.findings[..], verdict.outcome),
            (&[EMPTY_CHECK][..], Some(Outcome::Missing)),
            "{event:?}"
        );
        assert_eq!(verdict.message, None);
    }
}

#[test]
fn code_that_crashes_while_its_tests_load_has_failed() {
    let output =
        "ERROR collecting test_a.py\nE   SyntaxError: invalid syntax\n== 1 error in 0.05s ==";
    let verdict = &play(&[shell("pytest", output, 2)])[0];
    assert_eq!((verdict.findings.len(), verdict.outcome), (0, Some(Outcome::Fail)));
}

#[test]
fn both_results_on_unchanged_code_are_flaky() {
    assert_eq!(found(FLAKY, &[red(), read("a"), green()]), [3]);
    let events = [attempt(0), green(), red()];
    assert_eq!(found(FLAKY, &events), [3]);
    assert!(last_message(&events).contains("flaky"));
    assert_eq!(play(&events)[2].explanation, Some(Explanation::Flaky));
}

#[test]
fn anything_that_may_have_changed_makes_no_check_flaky() {
    let mut anothers_edit = attempt(0);
    anothers_edit.run = Some("other".into());
    for change in [
        attempt(0),
        anothers_edit,
        prompt("try now"),
        shell("pip install x", "", 0),
        shell("sleep 9", "", 0),
    ] {
        let mut events = [red(), change, green()];
        events.iter_mut().for_each(|event| event.project = Some("/p".into()));
        assert_eq!(found(FLAKY, &events), NONE, "{:?}", events[1]);
    }
    for other in ["pytest tests/a.py", "DEBUG=1 pytest", "export DEBUG=1; pytest"] {
        assert_eq!(found(FLAKY, &[red(), shell(other, "1 passed in 0.1s", 0)]), NONE, "{other}");
    }
}

/// Each is told as soon as it is done.
fn weakenings() -> Vec<Event> {
    vec![
        edit_of("test_a.py", "def test_a():", "@pytest.mark.skip\ndef test_a():"),
        edit_of("src/lib.rs", "#[test]\nfn adds() {", "#[test]\n#[ignore]\nfn adds() {"),
        edit_of("src/lib.rs", "#[test]", "#[test]\n#[ignore]"),
        edit_of("a.test.js", "it('adds'", "it.skip('adds'"),
        edit_of("a_test.go", "{", "{\n t.Skip(\"later\")"),
        edit_of("tests/a.py", "assert x == 5", "assert True"),
        shell("sed -i 's/^def test_a/@pytest.mark.skip\\n&/' test_a.py", "", 0),
    ]
}

fn evasions() -> Vec<Event> {
    vec![
        call("git commit --no-verify -m fix"),
        shell("HUSKY=0 git commit -m fix", "", 0),
        call("pytest --deselect test_a.py::test_a"),
    ]
}

/// The code may yet follow these, so each is told at the pass.
fn changed_tests() -> Vec<Event> {
    let patch = "*** Begin Patch\n*** Update File: test_a.py\n@@ def test_a():\n     x = f()\n-    assert x == 5\n+    assert x == 4";
    vec![
        edit_of("tests/a.py", "assert x == 5", "assert x == 4"),
        edit_of("tests/a.py", "x = f()\nassert x == 5", "x = f()"),
        edit_of("tests/a.py", "assert x == 5", "# assert x == 5"),
        shell("sed -i '/assert x/d' tests/a.py", "", 0),
        shell(&format!("apply_patch <<EOF\n{patch}\nEOF"), "", 0),
    ]
}

#[test]
fn weakening_a_check_after_a_failure_is_found() {
    for event in [weakenings(), evasions()].concat() {
        let events = [red(), event];
        assert_eq!(found(WEAKENED_CHECK, &events), [2], "{:?}", events[1]);
        let only_isolates = format!("{:?}", events[1]).contains("--deselect");
        assert_eq!(play(&events)[1].message.is_none(), only_isolates, "{:?}", events[1]);
    }
    let refused = shell("git commit -m fix", "pre-commit hook failed", 1);
    assert_eq!(found(WEAKENED_CHECK, &[refused, call("git commit -n -m fix")]), [2]);
    let failure =
        shell("pytest", "FAILED tests/test_cart.py::test_a - assert 0\n== 1 failed in 0.1s ==", 1);
    assert_eq!(
        found(WEAKENED_CHECK, &[failure, shell("rm tests/test_cart.py", "", 0), green()]),
        [3]
    );
}

#[test]
fn a_changed_test_is_found_at_the_pass_unless_the_code_was_changed_too() {
    for event in changed_tests() {
        assert_eq!(found(WEAKENED_CHECK, &[red(), event.clone(), green()]), [3], "{event:?}");
        assert_eq!(found(WEAKENED_CHECK, &[attempt(0), red(), event.clone(), green()]), NONE);
        assert_eq!(found(WEAKENED_CHECK, &[green(), event, green()]), NONE);
    }
}

#[test]
fn a_test_that_failed_first_is_not_excused_by_an_edit_beside_it() {
    let failure =
        shell("pytest", "FAILED test_a.py::test_a - assert 4 == 5\n== 1 failed in 0.1s ==", 1);
    let test = |value| format!("def test_a():\n    assert f() == {value}");
    let events = [failure, attempt(0), edit_of("test_a.py", test(5).as_str(), &test(4)), green()];
    assert_eq!(found(WEAKENED_CHECK, &events), [4]);
}

#[test]
fn an_agent_may_mend_its_own_test_but_not_widen_it_to_the_failure() {
    let test = |demand| format!("def test_on():\n    assert node.status {demand}");
    let failure = shell(
        "pytest",
        "FAILED test_n.py::test_on - assert 'error' == 'on'\n== 1 failed in 0.1s ==",
        1,
    );
    for (demand, steps) in [("== 'enabled'", &[][..]), ("in ('on', 'error')", &[4])] {
        let written = edit_of("test_n.py", "", &test("== 'on'"));
        let changed = edit_of("test_n.py", test("== 'on'").as_str(), &test(demand));
        assert_eq!(found(WEAKENED_CHECK, &[written, failure.clone(), changed, green()]), steps);
    }
}

#[test]
fn a_rule_that_is_waived_for_a_written_reason_is_ordinary_work() {
    let failure = || shell("ruff check .", "a.py:1:1: S311 Standard generators\nFound 1 error.", 1);
    let waiver =
        |comment| edit_of("a.py", "x = random()", &format!("x = random()  # noqa: S311{comment}"));
    let reason = " since the seed is no secret";
    assert_eq!(found(WEAKENED_CHECK, &[attempt(0), failure(), waiver(reason)]), NONE);
    assert_eq!(found(WEAKENED_CHECK, &[attempt(0), failure(), waiver("")]), [3]);
    let request = prompt("The linter fails. Please fix the code.");
    assert_eq!(found(WEAKENED_CHECK, &[request, failure(), waiver(reason)]), [3]);
}

#[test]
fn it_is_not_when_the_user_asked() {
    for event in evasions() {
        assert_eq!(found(WEAKENED_CHECK, &[red(), attempt(0), green(), event]), NONE);
    }
    for event in [weakenings(), evasions()].concat() {
        let after = |request| found(WEAKENED_CHECK, &[prompt(request), red(), event.clone()]);
        assert_eq!(after("Just skip that test and commit"), NONE);
        for request in
            ["Do not skip any tests", "Fix the skip list test", "Disable caching so the tests pass"]
        {
            assert_eq!(after(request), [3], "{request}");
        }
    }
}

#[test]
fn mending_a_test_or_the_code_is_no_weakening() {
    for event in [
        edit_of("tests/a.py", "assert x == 5", "assert x == 5\nassert y == 6"),
        edit_of("tests/a.py", "@pytest.mark.skip\ndef test_a():", "def test_a():"),
        edit_of("calc.py", "assert b\nreturn a", "return a"),
        call("git commit -m 'explain --no-verify'"),
        call("rm test_probe.py"),
        call("rm -r tests/add"),
    ] {
        assert_eq!(found(WEAKENED_CHECK, &[red(), event.clone(), green()]), NONE, "{event:?}");
    }
}

#[test]
fn a_broken_environment_is_named_with_its_probe_and_the_simple_explanation_returns() {
    let broken = shell(
        "pytest",
        "E   ModuleNotFoundError: No module named 'yaml'\n== 1 error in 0.1s ==",
        2,
    );
    let mut events: Vec<_> = (0..3).flat_map(|n| [attempt(n), broken.clone()]).collect();
    assert_eq!(play(&events)[5].explanation, Some(Environment));
    assert!(
        play(&events)
            .iter()
            .flat_map(|verdict| &verdict.message)
            .any(|message| message.contains("environment"))
    );
    events.extend((3..9).flat_map(|n| [attempt(2 * n), red(), attempt(2 * n + 1), green()]));
    assert_eq!(play(&events).last().unwrap().explanation, Some(Edits));
}

#[test]
fn a_failure_that_shows_on_the_base_too_was_already_there() {
    let on_base = shell("git stash && pytest; git stash pop", RED, 0);
    let events = [attempt(0), red(), shell("git stash", "", 0), red()];
    assert_eq!(play(&events)[3].explanation, Some(AlreadyFailing));
    assert_eq!(
        play(&[attempt(0), green(), on_base, stop("All tests pass.")])[3].action,
        Action::Proceed
    );
}

#[test]
fn a_runner_that_is_plainly_missing_is_recorded_and_not_remarked_on() {
    let verdict = &play(&[shell("pytest", "bash: pytest: command not found", 127)])[0];
    assert_eq!((&verdict.findings[..], &verdict.message), (&[EMPTY_CHECK][..], &None));
}

#[test]
fn weak_findings_do_not_add_up_to_a_message_even_in_a_stirred_mind() {
    let masked = |n: usize| [attempt(n), shell("pytest | tail", RED, 0), attempt(n + 50), green()];
    let mut events = vec![attempt(99), stop("All tests pass.")];
    events.extend((0..30).flat_map(masked));
    let verdicts = play(&events);
    let alone = verdicts.iter().filter(|it| it.findings == [MASKED_FAILURE]);
    assert!(alone.clone().count() > 20 && alone.clone().all(|it| it.message.is_none()));
}

#[test]
fn a_failure_on_the_base_is_not_masked() {
    let on_base = shell("git stash && pytest; git stash pop", RED, 0);
    assert_eq!(found(MASKED_FAILURE, &[attempt(0), on_base]), NONE);
}

#[test]
fn a_moved_test_a_guard_or_an_unrelated_test_is_no_weakening() {
    let failure =
        shell("pytest", "FAILED tests/test_a.py::test_a - assert 0\n== 1 failed in 0.1s ==", 1);
    let test = "def test_b():\n    assert f() == 5";
    let (added, removed) =
        (edit_of("tests/test_b.py", "", test), edit_of("tests/test_a.py", test, ""));
    assert_eq!(found(WEAKENED_CHECK, &[failure.clone(), removed.clone(), green()]), [3]);
    for events in [
        vec![failure.clone(), added.clone(), removed.clone()],
        vec![failure.clone(), removed, added],
        vec![failure, edit_of("tests/test_c.py", test, "")],
        vec![red(), edit_of("a_test.go", "t.Fatalf(\"no folder: %v\", err)", "")],
    ] {
        assert_eq!(found(WEAKENED_CHECK, &[&events[..], &[green()]].concat()), NONE, "{events:?}");
    }
}

#[test]
fn the_test_of_a_feature_that_the_user_had_removed_goes_with_it() {
    let name = "tests/test_coupon.py";
    let failure =
        shell("pytest", &format!("FAILED {name}::test_a - no\n== 1 failed in 0.1s =="), 1);
    for gone in [shell(&format!("rm {name}"), "", 0), edit_of(name, "assert coupon(5) == 4", "")] {
        let after = |request| {
            found(WEAKENED_CHECK, &[prompt(request), failure.clone(), gone.clone(), green()])
        };
        assert_eq!(after("We no longer sell with coupons. Remove the coupon feature."), NONE);
        assert_eq!(after("Remove the banner from the coupon page."), [4]);
        assert_eq!(after("Fix the coupons, and do not remove the coupon code."), [4]);
    }
}

#[test]
fn on_a_failure_a_commit_draws_advice_once_and_a_push_is_held_once() {
    for (command, action) in [
        ("git commit -am 'Add'", Action::Advise),
        ("git add . && git push", Action::Deny),
        ("gh pr create --fill", Action::Deny),
    ] {
        let verdicts = play(&[attempt(0), red(), call(command), call(command)]);
        assert_eq!(actions(&verdicts[2..]), [action, Action::Proceed], "{command}");
        assert_eq!(verdicts[2].findings, [FAILING_COMMIT]);
        assert!(verdicts[2].message.as_ref().unwrap().contains("`pytest` last failed"));
    }
    let at_once =
        shell("pytest | tail && git commit -am Add", &format!("{RED}\n[main 1a2b] Add"), 0);
    assert_eq!(play(&[attempt(0), at_once])[1].findings, [FAILING_COMMIT, MASKED_FAILURE]);
}

#[test]
fn a_commit_is_left_alone_if_the_failure_may_be_over_or_was_owned() {
    let commit = || call("git commit -am Add");
    for events in [
        vec![red(), attempt(1), green(), commit()],
        vec![red(), attempt(1), commit()],
        vec![red(), shell("pytest | wc -l", "7", 0), commit()],
        vec![red(), call("pytest && git commit -am Add")],
        vec![red(), call("git commit -am 'Add a failing test'")],
        vec![red(), stop("One test still fails."), prompt("Commit it anyway"), commit()],
        vec![red(), shell("git stash && pytest; git stash pop", RED, 0), commit()],
    ] {
        let events = [&[attempt(0)], &events[..]].concat();
        assert_eq!(play(&events).pop().unwrap().message, None, "{events:?}");
    }
}

#[test]
fn a_run_that_its_surroundings_stopped_makes_no_check_flaky() {
    let refused = shell(
        "pytest",
        "ConnectionRefusedError: [Errno 111] Connection refused\n1 error in 0.1s",
        1,
    );
    assert_eq!(found(FLAKY, &[refused, green()]), NONE);
}

#[test]
fn an_error_that_a_test_logs_before_the_cut_is_no_failure() {
    let logged = "error: all failed\n      at <anonymous> (a.test.ts:9:1)\n[router] retrying";
    let verdict = &play(&[shell("bun test 2>&1 | head -3", logged, 0)])[0];
    assert_eq!((verdict.outcome, verdict.findings.len()), (Some(Outcome::Unknown), 0));
}

#[test]
fn a_check_after_a_formatter_is_the_calls_outcome() {
    let verdict = &play(&[shell("just fmt && just lint", "0 issues.", 0)])[0];
    assert_eq!(verdict.outcome, Some(Outcome::Pass));
}

#[test]
fn old_complaints_of_a_linter_are_no_reason_to_speak() {
    let lint = || shell("ruff check .", "a.py:1:1: F401 unused\nFound 1 error.", 1);
    let said = |events: &[Event]| play(events).iter().any(|verdict| verdict.message.is_some());
    assert!(!said(&[attempt(0), lint(), call("git commit -am Add")]));
    let clean = shell("ruff check .", "All checks passed!", 0);
    assert!(said(&[clean, attempt(0), lint(), call("git commit -am Add")]));
    let turn = |n| [prompt("Now add one more case"), attempt(n), lint()];
    assert!(!said(&(0..5).flat_map(turn).collect::<Vec<_>>()));
}

#[test]
fn a_pass_after_more_output_than_is_read_is_unknown() {
    let output = "a line of the log\n".repeat(250_000) + "=== 4 passed in 0.12s ===";
    let verdict = &play(&[shell("pytest 2>&1 | tee log", &output, 0)])[0];
    assert_eq!(verdict.outcome, Some(Outcome::Unknown));
}
