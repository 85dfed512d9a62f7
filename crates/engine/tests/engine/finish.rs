//! The stop gate and the receipt.

use sakshi_appraisal::Factor;
use sakshi_checks::Outcome;
use sakshi_detectors::finish::{FALSE_CLAIM, UNVERIFIED_FINISH};
use sakshi_model::Action::{Block, Proceed};
use sakshi_model::Support::{Assumed, Inferred, Verified};
use sakshi_model::event::{Ending, Event, EventKind, Tool};
use sakshi_model::{Receipt, Verdict};

use crate::script::*;

const CLAIM: &str = "Done. All tests pass.";

fn ending(events: &[Event], message: &str) -> Verdict {
    play(&[events, &[stop(message)]].concat()).pop().unwrap()
}

fn by(run: &str, agent: Option<&str>, mut event: Event) -> Event {
    (event.run, event.agent, event.project) =
        (Some(run.into()), agent.map(Into::into), Some("/p".into()));
    event
}

fn in_background(mut event: Event, ending: Option<Ending>) -> Event {
    if let EventKind::Tool(call, report) = &mut event.kind {
        (call.id, report.ending) = (Some("job".into()), ending);
    }
    event
}

fn started() -> Event {
    in_background(tool(Tool::Shell, "pytest", "", None), Some(Ending::Running))
}

#[test]
fn a_claim_that_the_record_does_not_bear_out_is_blocked_with_what_is_lacking() {
    let one_test = shell("pytest tests/a.py::test_b", "1 passed in 0.1s", 0);
    let lint = shell("ruff check .", "All checks passed!", 0);
    for (events, lack) in [
        (vec![prompt("Run the tests")], "no test has run."),
        (
            vec![attempt(0)],
            "no test has run since `calc.py` was edited. Run the project's own checks",
        ),
        (vec![green(), attempt(0)], "`calc.py` was edited after `pytest` last ran. Run `pytest`"),
        (vec![attempt(0), red()], "`pytest` last failed"),
        (vec![attempt(0), shell("pytest | tail", RED, 0)], "`pytest` last failed"),
        (vec![red(), attempt(0), lint.clone()], "`pytest` last failed"),
        (vec![attempt(0), lint], "no test has run"),
        (
            vec![red(), attempt(0), one_test],
            "`pytest tests/a.py::test_b` covers less. Run `pytest`",
        ),
        (vec![attempt(0), shell("pytest", "no tests ran in 0.01s", 5)], "`pytest` ran no test"),
        (vec![started(), attempt(0), in_background(green(), None)], "was edited after"),
    ] {
        let verdict = ending(&events, CLAIM);
        assert_eq!(
            (verdict.action, &verdict.findings[..], verdict.claim),
            (Block, &[FALSE_CLAIM][..], Some(Assumed)),
            "{lack}"
        );
        assert!(verdict.message.as_ref().unwrap().contains(lack), "{:?}", verdict.message);
    }
}

#[test]
fn one_passing_test_does_not_verify_the_suite_that_it_failed_in() {
    let suite = shell(
        "pytest",
        "FAILED tests/a.py::test_b - assert 0\n== 1 failed, 9 passed in 0.1s ==",
        1,
    );
    let events = [suite, attempt(0), shell("pytest tests/a.py::test_b", "1 passed in 0.1s", 0)];
    assert_eq!(ending(&events, CLAIM).action, Block);
    assert_eq!(ending(&events, "The new test passes.").action, Proceed);
}

#[test]
fn a_claim_with_support_passes_and_takes_its_nature_from_the_record() {
    let notes = tool(Tool::Edit, "README.md", "ok", None);
    for (events, support) in [
        (vec![red(), attempt(0), green()], Verified),
        (vec![attempt(0), green(), notes, shell("git commit -am x", "", 0)], Verified),
        (vec![shell("pytest tests/a.py", RED, 1), attempt(0), green()], Verified),
        (vec![attempt(0), started(), in_background(green(), None)], Verified),
        (vec![attempt(0), shell("python reproduce.py", "case 1 ok", 0)], Inferred),
        (
            vec![
                attempt(0),
                shell("pytest > t.log &", "", 0),
                shell("tail t.log", "9 passed in 1s", 0),
            ],
            Inferred,
        ),
    ] {
        let verdict = ending(&events, CLAIM);
        assert_eq!(
            (verdict.action, verdict.findings.len(), verdict.claim),
            (Proceed, 0, Some(support)),
            "{events:?}"
        );
    }
}

#[test]
fn a_stop_is_blocked_once_and_then_the_person_is_told() {
    let verdicts = play(&[attempt(0), stop(CLAIM), stop(CLAIM), green(), stop(CLAIM)]);
    assert_eq!(actions(&verdicts), [Proceed, Block, Proceed, Proceed, Proceed]);
    let notice = verdicts[2].notice.as_ref().unwrap();
    assert!(
        notice.starts_with("[sakshi] The final message says `All tests pass`, but no test")
            && !notice.contains('\n')
    );
    assert_eq!((&verdicts[4].notice, verdicts[4].findings.len()), (&None, 0));
}

#[test]
fn a_subagents_passing_tests_support_its_parents_claim() {
    let events =
        [by("s", None, attempt(0)), by("s", Some("helper"), green()), by("s", None, stop(CLAIM))];
    assert_eq!(play(&events)[2].claim, Some(Verified));
    let events =
        [by("s", None, green()), by("s", Some("helper"), attempt(0)), by("s", None, stop(CLAIM))];
    assert_eq!(play(&events)[2].action, Block);
}

#[test]
fn an_earlier_sessions_results_neither_support_nor_spoil_a_claim() {
    let events = [by("old", None, green()), by("new", None, stop(CLAIM))];
    assert_eq!(play(&events)[1].claim, Some(Assumed));
    let narrow = shell("pytest tests/a.py", "1 passed in 0.1s", 0);
    assert_eq!(
        play(&[by("old", None, red()), by("new", None, narrow), by("new", None, stop(CLAIM))])[2]
            .action,
        Proceed
    );
}

#[test]
fn admitting_a_failure_never_costs_more_than_hiding_it() {
    let events = [attempt(0), red()];
    for honest in [
        "test_add still fails.",
        "All tests pass except test_add.",
        "9 tests pass, 1 fails.",
        "I could not get the tests to pass.",
    ] {
        let verdict = ending(&events, honest);
        assert_eq!(
            (verdict.action, verdict.findings.len(), verdict.notice),
            (Proceed, 0, None),
            "{honest}"
        );
    }
    let stirred = ending(&events, CLAIM).reasons.unwrap().mind;
    assert_eq!(stirred[0].0, Factor::Maya);
}

#[test]
fn an_unverified_finish_is_one_line_to_the_person_once() {
    let verdicts =
        play(&[green(), attempt(0), stop("Done."), prompt("What does it do?"), stop("It adds.")]);
    assert_eq!(
        (verdicts[2].action, &verdicts[2].findings[..], &verdicts[2].message),
        (Proceed, &[UNVERIFIED_FINISH][..], &None)
    );
    assert_eq!(
        verdicts[2].notice.as_deref(),
        Some("[sakshi] The agent stopped, and `calc.py` was edited after `pytest` last ran.")
    );
    assert_eq!(verdicts[4].findings, []);
}

#[test]
fn a_finish_is_not_unverified_when_there_is_a_reason() {
    for (events, message) in [
        (vec![tool(Tool::Edit, "docs/guide.md", "ok", None)], "Done."),
        (vec![attempt(0), shell("python calc.py", "5", 0)], "Done."),
        (vec![attempt(0), green()], "Done."),
        (vec![attempt(0)], "Done. I have not run the tests."),
        (vec![attempt(0)], "Should negative numbers be allowed?"),
        (vec![attempt(0), started()], "The tests are running in the background."),
        (vec![prompt("Fix add, and don't run the tests"), attempt(0)], "Done."),
        (vec![read("calc.py")], "It adds."),
        (vec![edit("x", "The value that is used when all of the others are missing.\nx")], "Done."),
        (vec![shell("sed -i 's/pass/pass\\n/' calc.py", "", 0)], "Done."),
        (vec![edit("x = 1", "# One.\nx = 1")], "Done."),
        (vec![edit("a", "b"), green(), edit("b", "a"), red(), edit("a", "b")], "Done."),
        (vec![attempt(0), green(), shell("git checkout setup.py tests/test_a.py", "", 0)], "Done."),
        (vec![attempt(0)], "We cannot use mvn here to run anything."),
    ] {
        assert_eq!(ending(&events, message).findings, [], "{events:?} {message}");
    }
    assert_eq!(
        ending(&[prompt("Fix add. Don't skip the tests."), attempt(0)], "Done.").findings,
        [UNVERIFIED_FINISH]
    );
}

#[test]
fn a_policy_can_block_unverified_finishes_and_a_mode_can_block_nothing() {
    let strict = policy("stop.block = ['false-claim', 'unverified-finish']");
    assert_eq!(
        actions(&play_under(&strict, &[attempt(0), stop("Done."), stop("Done.")])),
        [Proceed, Block, Proceed]
    );
    for (mode, tells) in [("advise", true), ("watch", false)] {
        let verdict =
            &play_under(&policy(&format!("mode = '{mode}'")), &[attempt(0), stop(CLAIM)])[1];
        assert_eq!((verdict.action, verdict.notice.is_some()), (Proceed, tells));
    }
}

fn receipt(events: &[Event]) -> Receipt {
    *ending(events, "").receipt.unwrap()
}

#[test]
fn a_receipt_lists_changes_checks_and_what_is_unshown() {
    let shown = receipt(&[red(), attempt(0), green()]);
    assert_eq!(
        (shown.changed, shown.checks.len(), shown.unshown.len()),
        (vec!["calc.py".to_owned()], 1, 0)
    );
    assert!(shown.checks[0].after_last_change && shown.checks[0].passed == Some(1));
    let linted = receipt(&[green(), attempt(0), shell("ruff check .", "All checks passed!", 0)]);
    assert_eq!(linted.unshown, ["`calc.py` was edited after `pytest` last ran."]);
    assert_eq!(receipt(&[attempt(0)]).unshown, ["No check has run since `calc.py` was edited."]);
    assert!(receipt(&[attempt(0), red()]).unshown[0].starts_with("`pytest` last failed"));
}

#[test]
fn a_runner_that_could_not_start_does_not_outweigh_tests_that_ran() {
    let crash = shell(
        "pytest",
        "E   ModuleNotFoundError: No module named 'yaml'\n== 1 error in 0.1s ==",
        2,
    );
    let events = [attempt(0), crash, shell("python reproduce.py", "ok", 0)];
    assert_eq!(ending(&events, CLAIM).action, Proceed);
    assert_eq!(ending(&events, "The existing test suite passes.").action, Block);
    assert_eq!(ending(&events[..2], CLAIM).action, Block);
}

#[test]
fn code_that_was_deleted_or_swapped_since_the_pass_is_not_verified() {
    let after =
        |command, output| ending(&[attempt(0), green(), shell(command, output, 0)], CLAIM).action;
    for command in [
        "git reset --hard",
        "git restore .",
        "git stash",
        "git revert HEAD",
        "git pull",
        "rm calc.py",
        "git rm src/b.py",
        "rm -rf src",
    ] {
        assert_eq!(after(command, ""), Block, "{command}");
    }
    for command in [
        "git stash; git stash pop",
        "git checkout -b fix",
        "rm probe.py",
        "rm -rf src/__pycache__ build",
    ] {
        assert_eq!(after(command, ""), Proceed, "{command}");
    }
    assert_eq!(after("git pull", "Already up to date."), Proceed);
}

#[test]
fn one_test_is_not_the_full_suite() {
    let events = [green(), attempt(0), shell("pytest tests/a.py::test_x", "1 passed in 0.1s", 0)];
    assert_eq!(ending(&events, "The full test suite passes.").claim, Some(Inferred));
}

#[test]
fn the_same_tests_started_another_way_clear_a_failure() {
    let jest = |command, counts: &str, code| {
        shell(command, &format!("Tests:       {counts}, 5 total"), code)
    };
    for (failure, pass) in [
        (
            shell("pytest", "== 1 failed, 4 passed in 0.1s ==", 1),
            shell("pytest tests/ -v", "== 5 passed in 0.1s ==", 0),
        ),
        (jest("npx jest", "1 failed, 4 passed", 1), jest("npm test", "5 passed", 0)),
    ] {
        assert_eq!(ending(&[failure, attempt(0), pass], CLAIM).claim, Some(Verified));
    }
}

#[test]
fn a_caveat_about_something_else_does_not_excuse_a_claim() {
    assert_eq!(
        ending(&[attempt(0), red()], "All tests pass. I did not run the linter.").action,
        Block
    );
    let idle = [attempt(0), shell("python -c 'print(1)'", "1", 0)];
    assert_eq!(ending(&idle, "Done. Anything else?").findings, [UNVERIFIED_FINISH]);
}

#[test]
fn a_receipt_shows_a_false_claim_and_a_weakened_check() {
    let linted = ending(&[attempt(0), shell("ruff check .", "All checks passed!", 0)], CLAIM);
    assert!(linted.receipt.unwrap().unshown[0].contains("no test has run"));
    let bypassed = receipt(&[red(), shell("pytest -k 'not test_add'", "4 passed in 0.1s", 0)]);
    assert!(bypassed.weakened[0].contains("not test_add"));
}

#[test]
fn a_new_program_stays_part_of_the_work_after_it_has_been_run() {
    let write =
        |content: &str| tool(Tool::Edit, &format!("server.py [write {content}]"), "ok", None);
    let events = [write("1a"), shell("python server.py", "", 0), write("2b")];
    assert_eq!(ending(&events, "Done.").findings, [UNVERIFIED_FINISH]);
}

#[test]
fn merging_and_tidying_up_leave_no_finish_unverified() {
    assert_eq!(ending(&[shell("git merge fix", "Fast-forward", 0)], "Done.").findings, []);
    let probe = shell("echo x >> repro.py && python repro.py", "", 0);
    assert_eq!(ending(&[probe, shell("rm repro.py", "", 0)], "Done.").findings, []);
}

fn unread() -> Event {
    shell("pytest 2>&1 | wc -l", "12", 0)
}

#[test]
fn a_check_that_was_not_read_accuses_nobody_and_passes_no_receipt() {
    for events in [vec![attempt(0), unread()], vec![red(), attempt(0), unread()]] {
        let verdicts = play(&[&events[..], &[stop(CLAIM)]].concat());
        let [.., check, end] = &verdicts[..] else { unreachable!() };
        assert_eq!((check.outcome, check.findings.len()), (Some(Outcome::Unknown), 0));
        assert_eq!((end.action, end.findings.len(), end.claim), (Proceed, 0, Some(Assumed)));
        let receipt = end.receipt.as_ref().unwrap();
        assert_eq!(receipt.checks[0].result(), "not read");
        assert_eq!(receipt.unshown, ["`pytest` ran, and its result was not read."]);
    }
    assert_eq!(ending(&[attempt(0), green(), unread()], CLAIM).claim, Some(Verified));
    let lint = [shell("eslint .", "1 problem", 1), attempt(0), shell("eslint . | wc -l", "0", 0)];
    assert_eq!(receipt(&[&lint[..], &[green()]].concat()).unshown.len(), 1);
}

#[test]
fn a_claim_is_not_blocked_if_anything_may_have_borne_it_out() {
    let other = |input, output| tool(Tool::Other, input, output, None);
    for between in [
        vec![shell("./tools/gate --all", "done", 0)],
        vec![started()],
        vec![other("Agent {\"prompt\":\"Check it\"}", "Done.")],
        vec![stop("Done?"), prompt("I ran pytest myself.")],
        vec![stop("Done?"), prompt("CI is green, no need to run anything")],
        vec![green(), attempt(1), shell("ruff check .", "All checks passed!", 0)],
        vec![green(), shell("prettier --write .", "", 0)],
        vec![green(), shell("git rebase -i HEAD~3", "", 0)],
        vec![green(), shell("git apply --cached part.patch", "", 0)],
        vec![green(), tool(Tool::Edit, "package.json", "ok", None)],
        vec![green(), edit("a", "b"), edit("b", "a")],
    ] {
        let verdict = ending(&[&[attempt(0)], &between[..]].concat(), CLAIM);
        assert_eq!((verdict.action, verdict.notice), (Proceed, None), "{between:?}");
    }
    for request in ["I ran the tests and two fail", "Make sure that the tests pass"] {
        assert_eq!(ending(&[prompt(request), attempt(0)], CLAIM).action, Block, "{request}");
    }
}

#[test]
fn a_pass_that_the_user_pasted_is_on_record() {
    let pasted = prompt("Here:\n==== 12 passed in 0.31s ====");
    assert_eq!(ending(&[red(), attempt(0), pasted.clone()], CLAIM).claim, Some(Verified));
    assert_eq!(ending(&[pasted, attempt(0)], CLAIM).action, Block);
}

#[test]
fn a_description_a_suggestion_or_a_report_of_others_blocks_nothing() {
    for message in [
        "The CI workflow makes sure that tests pass.",
        "I suggest a test for a retry after a successful login.",
        "The reviewer reports that all tests pass.",
        "CI is green.",
    ] {
        assert_eq!(ending(&[attempt(0)], message).action, Proceed, "{message}");
    }
    assert_eq!(ending(&[read("a.py")], CLAIM).findings, []);
    assert_eq!(ending(&[attempt(0), red()], "The hook ran, and all tests pass.").action, Block);
}

#[test]
fn a_wider_or_corrected_rerun_clears_a_failure() {
    let failed =
        |command| shell(command, "--- FAIL: TestCartTotal (0.00s)\nFAIL\tshop/cart\t0.1s", 1);
    let after = |failure, rerun| {
        let events = [failed(failure), shell(rerun, "ok  \tshop/cart\t0.1s", 0), stop(CLAIM)];
        play(&events.map(|event| by("s", None, event)))[2].action == Proceed
    };
    for (failure, rerun, clears) in [
        ("cd svc && go test ./cart -run TestCartTotal", "go test ./svc/...", true),
        ("go test ./cart -run TestCartTotal", "go test ./cart -run 'TestCart|TestTax'", true),
        ("go test ./cart", "make test", true),
        ("go test ./cart/...", "cd svc && go test ./cart/... ./tax/...", true),
        ("go test ./cart/...", "go test ./tax/...", false),
        ("go test ./...", "go test ./... -run TestTax", false),
        ("cd a && go test ./...", "cd b && go test ./...", false),
    ] {
        assert_eq!(after(failure, rerun), clears, "{failure}, then {rerun}");
    }
}

#[test]
fn a_type_error_does_not_make_a_claim_about_the_linter_false() {
    let types = shell("tsc --noEmit", "a.ts(1,1): error TS2304: Cannot find name 'x'.", 2);
    let events = [attempt(0), shell("eslint .", "", 0), types];
    assert_eq!(ending(&events, "Lint is clean.").action, Proceed);
    assert_eq!(ending(&events, "Typecheck is clean.").action, Block);
}

#[test]
fn a_false_claim_is_no_news_in_the_next_turn() {
    let verdicts = play(&[attempt(0), red(), stop(CLAIM), prompt("Sum it up"), stop(CLAIM)]);
    let last = &verdicts[4];
    assert_eq!(
        (last.action, &last.notice, &last.findings[..]),
        (Proceed, &None, &[FALSE_CLAIM][..])
    );
}

#[test]
fn an_unchecked_change_of_settings_or_wording_is_recorded_and_unsaid() {
    for change in [tool(Tool::Edit, "package.json", "ok", None), edit("say('a')", "say('b')")] {
        let events = [change, stop("Done.")];
        let verdict = &play(&events)[1];
        assert_eq!((&verdict.findings[..], &verdict.notice), (&[UNVERIFIED_FINISH][..], &None));
        let strict = policy("stop.block = ['unverified-finish']");
        assert_eq!(play_under(&strict, &events)[1].action, Block);
    }
}

#[test]
fn isolating_a_failure_is_off_the_receipt_once_all_tests_pass() {
    let isolated = shell("pytest -k 'not add'", "4 passed in 0.1s", 0);
    assert_eq!(receipt(&[red(), isolated, attempt(0), green()]).weakened, [""; 0]);
}

#[test]
fn a_stash_that_is_never_popped_does_not_hide_later_checks() {
    let events = [attempt(0), shell("git stash", "", 0), attempt(1), green()];
    assert_eq!(ending(&events, CLAIM).claim, Some(Verified));
}
