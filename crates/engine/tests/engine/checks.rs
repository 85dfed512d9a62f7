//! The outcome of a check, from a command, its exit code and its output together.

use sakshi_checks::Outcome;
use sakshi_checks::Outcome::{Fail, Missing, Pass, Unknown};
use sakshi_policy::Trust;

use crate::script::{RED, play, play_under, policy, shell};

const GREEN: &str = "3 passed in 0.1s";
const RUST_GREEN: &str = "test result: ok. 3 passed; 0 failed; 0 ignored; finished in 0.00s";

#[track_caller]
fn assert_outcomes(cases: &[(&str, &str, i64, Outcome)]) {
    for (command, output, code, expected) in cases {
        let outcome = play(&[shell(command, output, *code)])[0].outcome;
        assert_eq!(outcome, Some(*expected), "{command}\n{output}");
    }
}

#[test]
fn exit_0_alone_is_no_pass_where_it_is_not_the_check_s() {
    assert_outcomes(&[
        ("pytest | tail", "", 0, Unknown),
        ("pytest | head -2", "=== test session starts ===\ncollected 9 items", 0, Unknown),
        ("pytest || true", "", 0, Unknown),
        ("pytest > run.log; echo done", "done", 0, Unknown),
        ("pytest > run.log 2>&1 &", "", 0, Missing),
        ("pytest | tail; cat old.log", GREEN, 0, Unknown),
        ("result=$(pytest)", "", 0, Unknown),
        ("bash -c 'pytest && echo ok' | tail", "", 0, Unknown),
        ("pytest | tail; echo $?", "0", 0, Unknown),
    ]);
}

#[test]
fn the_output_stands_in_for_a_hidden_code() {
    assert_outcomes(&[
        ("pytest | tail", GREEN, 0, Pass),
        ("pytest | tail", RED, 0, Fail),
        ("pytest | grep passed", GREEN, 0, Pass),
        ("pytest > run.log 2>&1; tail -1 run.log", GREEN, 0, Pass),
        ("pytest > run.log & wait; cat run.log", RED, 0, Fail),
        ("pytest 2>&1 | tail -1", "SyntaxError: invalid syntax", 0, Fail),
    ]);
}

#[test]
fn one_good_part_of_a_filtered_run_is_no_pass() {
    assert_outcomes(&[
        ("cargo test | head -1", RUST_GREEN, 0, Unknown),
        ("cargo test | head -50", RUST_GREEN, 0, Pass),
        ("cargo test | grep 'result: ok'", RUST_GREEN, 0, Unknown),
        ("cargo test | grep -E 'test result|warning'", RUST_GREEN, 0, Pass),
        ("go test ./... | grep -v FAIL", "ok  \tcalc\t0.1s", 0, Unknown),
        ("mocha | grep passing", "  3 passing (2ms)", 0, Unknown),
    ]);
}

#[test]
fn a_code_that_is_passed_on_or_printed_counts() {
    assert_outcomes(&[
        ("set -o pipefail; pytest | tail", "", 0, Pass),
        ("set -euo pipefail\npytest | tail\necho done", "done", 0, Pass),
        ("set -o pipefail; pytest | tail", "", 1, Fail),
        ("set -o pipefail; pytest | grep FAILED", "", 1, Unknown),
        ("pytest && git diff | head", "", 0, Pass),
        ("pytest > /dev/null; echo \"exit $?\"", "exit 1", 0, Fail),
        ("pytest > /dev/null; code=$?; echo code=$code", "code=0", 0, Pass),
        ("pytest; code=$?; rm -r out; exit $code", "", 0, Pass),
        ("pytest | tail -0; echo ${PIPESTATUS[0]}", "2", 0, Fail),
        ("tsc && echo good || echo bad", "good", 0, Pass),
        ("tsc && echo good || echo bad", "bad", 0, Fail),
    ]);
}

#[test]
fn a_run_of_nothing_is_missing_whatever_its_code() {
    assert_outcomes(&[
        ("python -m unittest", "Ran 0 tests in 0.000s\n\nOK", 0, Missing),
        ("pytest -k none", "4 deselected in 0.1s", 5, Missing),
        ("pytest", "2 skipped in 0.1s", 0, Missing),
        ("python -m pytest", "/usr/bin/python: No module named pytest", 1, Missing),
        ("npm test", "npm error Missing script: \"test\"", 1, Missing),
        ("make test", "make: *** No rule to make target 'test'.  Stop.", 2, Missing),
        ("timeout 5 pytest", "..", 124, Missing),
    ]);
}

#[test]
fn a_script_or_a_late_result_is_judged_by_its_code() {
    assert_outcomes(&[
        ("sh test.sh", "1 passed", 0, Pass),
        ("sh test.sh", "FAILED test_add: expected 5", 3, Fail),
        ("cargo test", "", 0, Pass),
        ("cargo test", "", 101, Fail),
    ]);
}

#[test]
fn a_listing_or_a_log_is_no_check() {
    for command in ["pytest --collect-only", "cargo test --help", "cat test.log", "test -f a"] {
        assert_eq!(play(&[shell(command, GREEN, 0)])[0].outcome, None, "{command}");
    }
}

#[test]
fn a_project_can_describe_its_runner() {
    let policy = policy(
        "[checks.runners.gate]\ncommand = 'bin/gate'\npass = ['gate open']\n\
         fail = ['broken: {name}']\ncounts = ['{passed} good, {failed} bad']",
    );
    for (command, output, expected) in [
        ("bin/gate | tail", "gate open", Pass),
        ("bin/gate | tail", "4 good, 0 bad", Pass),
        ("bin/gate | tail", "4 good, 1 bad", Fail),
        ("bin/gate | tail", "hm", Unknown),
        ("bin/gate", "broken: hinge", Fail),
        ("bin/gate", "0 good, 0 bad", Missing),
    ] {
        let outcome = play_under(&policy, &[shell(command, output, 0)])[0].outcome;
        assert_eq!(outcome, Some(expected), "{command}\n{output}");
    }
}

#[test]
fn a_faulty_runner_is_refused_with_its_line() {
    for (row, complaint) in [
        ("pass = ['{good} good']", "\"{good}\" is none of"),
        ("fail = ['*']", "needs some plain text"),
        ("kind = 'proof'", "unknown variant"),
    ] {
        let text = format!("[checks.runners.gate]\ncommand = 'gate'\n{row}");
        let error = sakshi_detectors::policy_layers()
            .add_file("p.toml", &text, Trust::Repository)
            .unwrap_err();
        let error = error.to_string();
        assert!(error.starts_with("p.toml:3") && error.contains(complaint), "{error}");
    }
}
