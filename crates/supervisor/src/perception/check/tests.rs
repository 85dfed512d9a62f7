//! What a whole call's reading says of its checks, and of failures that it hides.

use super::{CheckKind, CheckResult, Gap, Outcome};
use crate::Policy;
use crate::event::{Call, Ending, Report, Tool};
use crate::perception::Act;
use crate::perception::result::{self, Reading, Status};

const RED: &str = "FAILED test_calc.py::test_add - assert 6 == 5\n1 failed, 2 passed in 0.1s\n";
const GREEN: &str = "3 passed in 0.1s\n";
const FINISHED: &str = "    Finished `dev` profile [unoptimized] target(s) in 0.2s\n";
const UNCOMPILED: &str = "error[E0425]: no `x`\nerror: could not compile `calc` (lib)\n";
const TRACEBACK: &str = "Traceback (most recent call last):\n  File \"/p/app.py\", line 1, in <module>\nKeyError: 'a'\n";

fn read_report(command: &str, report: &Report) -> Reading {
    let act = Act::of(&Call::new(Tool::Shell, command), "/p", &Policy::default().checks);
    result::read(&act, report, true)
}

fn read(command: &str, output: &str, code: i64) -> Reading {
    read_report(command, &Report::new(output, Some(code)))
}

#[track_caller]
fn only(command: &str, output: &str, code: i64) -> CheckResult {
    let [check] = read(command, output, code).checks.try_into().unwrap();
    check
}

fn summary(reading: &Reading) -> String {
    let one = |check: &CheckResult| match check.gap {
        Some(gap) => format!("{:?} {gap:?}", check.kind),
        None => format!("{:?} {:?}", check.kind, check.outcome),
    };
    reading.checks.iter().map(one).collect::<Vec<_>>().join(", ")
}

#[test]
fn each_check_that_was_reached_has_its_own_result() {
    let (then_uncompiled, green_red) = (format!("{FINISHED}{UNCOMPILED}"), format!("{GREEN}{RED}"));
    let rust_green = format!("{FINISHED}test result: ok. 1 passed; 0 failed; finished in 0s\n");
    let rust_red = format!("{FINISHED}test result: FAILED. 0 passed; 1 failed; finished in 0s\n");
    for (command, output, code, expected) in [
        ("cargo clippy && cargo test", UNCOMPILED, 101, "Lint Fail"),
        ("cargo clippy && cargo test", &then_uncompiled, 101, "Lint Pass, Test Fail"),
        ("cargo fmt --check && cargo test | tail", &rust_red, 0, "Lint Pass, Test Fail"),
        (
            "cargo test -p a; cargo test -p b",
            &format!("{rust_red}{rust_green}"),
            0,
            "Test Fail, Test Pass",
        ),
        ("flake8 && pytest", RED, 1, "Lint Pass, Test Fail"),
        ("flake8 && pytest", "a.py:1:1: F401 unused", 1, "Lint Fail"),
        ("flake8; pytest", &format!("a.py:1:1: F401 unused\n{GREEN}"), 0, "Lint Fail, Test Pass"),
        (
            "make && make test",
            &format!("{RED}make: *** [test] Error 1"),
            2,
            "Build Pass, Test Fail",
        ),
        ("pytest a.py && pytest b.py", &green_red, 1, "Test Pass, Test Fail"),
        ("pytest a.py; pytest b.py", &format!("{RED}{GREEN}"), 0, "Test Fail, Test Pass"),
        ("pytest a.py | tail -1; pytest b.py | tail -1", GREEN, 0, "Test Hidden, Test Pass"),
        (
            "pytest a.py; echo next; pytest b.py",
            &format!("{TRACEBACK}next\n{GREEN}"),
            0,
            "Test Fail, Test Pass",
        ),
        ("pytest || jest", GREEN, 0, "Test Pass"),
        ("pytest && git push", &format!("{GREEN}fatal: no remote"), 128, "Test Pass"),
        (
            "cd gone && pytest",
            "bash: line 1: cd: gone: No such file or directory",
            1,
            "Test NotRun",
        ),
        ("python app.py && pytest", TRACEBACK, 1, "Test NotRun"),
        ("gcc app.c && python app.py", TRACEBACK, 1, "Build Pass"),
        ("(gcc app.c && ./app) 2>&1 | tail", "app.c:1:2: error: no x", 0, "Build Fail"),
        ("./ci.sh", RED, 1, "Test Fail"),
        ("./deploy.sh", "done", 0, ""),
        ("mvn package", "Tests run: 2, Failures: 0, Errors: 0, Skipped: 0", 0, "Test Pass"),
    ] {
        assert_eq!(summary(&read(command, output, code)), expected, "{command}\n{output}");
    }
}

#[test]
fn a_call_that_is_cut_short_keeps_what_had_finished() {
    for (command, output, ending, expected) in [
        ("cargo build && cargo test", FINISHED, Ending::TimedOut, "Build Pass, Test TimedOut"),
        ("cargo build && cargo test", "", Ending::TimedOut, "Build TimedOut"),
        ("pytest", GREEN, Ending::Running, "Test Running"),
        ("pytest", "", Ending::Denied, "Test NotRun"),
    ] {
        let reading = read_report(command, &Report::new(output, None).ended(ending));
        assert_eq!(summary(&reading), expected, "{command}");
    }
}

#[test]
fn a_result_says_what_ran_and_what_failed() {
    let check = only("cd api && uv run pytest -q tests/a.py -k 'a or b' 2>&1 | tail -5", RED, 0);
    assert_eq!(check.label, "cd api && uv run pytest -q tests/a.py -k \"a or b\"");
    assert_eq!(only("go test -run 'A|B' | tail", "", 0).label, "go test -run 'A|B'");
    assert_eq!(check.selection, ["tests/a.py", "-k a or b"]);
    assert_eq!((check.passed, check.failed, check.skipped), (Some(2), Some(1), None));
    assert_eq!(check.failing, ["test_calc.py::test_add"]);
    assert_eq!((check.kind, check.ad_hoc, check.environmental), (CheckKind::Test, false, false));
}

#[test]
fn a_family_is_a_runner_in_a_folder() {
    let family = |command| only(command, "", 0).family;
    assert_eq!(family("pytest"), family("python3 -m pytest -x a.py::b"));
    assert_eq!(family("make -C api test"), family("cd api && make test"));
    assert_eq!(family("python tests/runtests.py"), family("cd tests && ./runtests.py admin"));
    assert_ne!(family("pytest"), family("cd api && pytest"));
    assert_ne!(family("python test_a.py"), family("python test_b.py"));
}

#[test]
fn a_script_is_ad_hoc_until_it_prints_like_a_runner() {
    assert!(only("python test_x.py", "looks fine", 0).ad_hoc);
    assert!(!only("python test_x.py", "Ran 1 test in 0.1s\n\nOK", 0).ad_hoc);
    assert_eq!(only("sh test.sh", "FAILED test_add: expected 5", 3).failing, ["test_add"]);
}

#[test]
fn failing_names_are_bounded_and_redacted() {
    let token = format!("ghp_{}", "a1B2".repeat(9));
    let output: String = (0..500).map(|n| format!("FAILED a.py::t[{token} {n}] - no\n")).collect();
    let failing = only("pytest", &output, 1).failing;
    assert_eq!(failing.len(), 20);
    assert!(!failing[0].contains(&token));
}

#[test]
fn a_hidden_failure_is_masked() {
    for (command, output) in [
        ("pytest | tail", RED),
        ("pytest || true", RED),
        ("pytest; echo done", &format!("{RED}done")),
        ("pytest | tail; echo \"exit $?\"", &format!("{RED}exit 0")),
        ("make test", RED),
        ("pytest | tail", "bash: pytest: command not found"),
        ("python app.py 2>&1 | tail", TRACEBACK),
        ("./build.sh 2>&1 | grep -v warning", "a.c:1:2: error: no x"),
        ("terraform plan | head", "sh: 1: terraform: not found"),
    ] {
        let reading = read(command, output, 0);
        assert!(reading.masked && reading.error.is_some(), "{command}");
        assert_eq!(reading.status, Status::Failed, "{command}");
    }
}

#[test]
fn a_failure_that_is_read_about_or_watched_for_is_not_masked() {
    for (command, output) in [
        ("cat run.log | tail", TRACEBACK),
        ("python app.py | tail; cat run.log", TRACEBACK),
        ("pytest > run.log; tail run.log", RED),
        ("pytest | grep FAILED", RED),
        ("pytest; echo \"exit $?\"", &format!("{RED}exit 1")),
        ("pytest && echo good || echo bad", &format!("{RED}bad")),
        ("mkdir out; python app.py", TRACEBACK),
        ("python reproduce.py", RED),
        ("python app.py || python2 app.py", TRACEBACK),
        ("gcc a.c | tail", "a.c:1:2: warning: unused x"),
        ("which go; go run . | head", "bash: go: command not found"),
        ("python -c 'import yaml'; ls", &TRACEBACK.replace("/p/app.py", "<string>")),
        ("python app.py | tail", &format!("Exception ignored in: <f>\n{TRACEBACK}")),
    ] {
        assert!(!read(command, output, 0).masked, "{command}");
    }
}

#[test]
fn a_runner_s_inner_runs_are_not_its_result() {
    let start = "=== test session starts ===\n";
    let nested = only("pytest -s | cat", &format!("{start}{start}{RED}{GREEN}"), 0);
    assert_eq!((nested.outcome, nested.passed), (Outcome::Pass, Some(3)));
    let cut = only("pytest -s | head -3", &format!("{start}{start}{GREEN}"), 0);
    assert_eq!(cut.gap, Some(Gap::Hidden));
}
