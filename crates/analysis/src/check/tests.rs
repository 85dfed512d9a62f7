//! What a whole call's reading says of its checks, and of failures that it hides.

use sakshi_checks::{CheckKind, Gap, Outcome};
use sakshi_model::Status;
use sakshi_model::event::{Call, Ending, Report, Tool};
use sakshi_policy::Policy;

use super::CheckResult;
use crate::ParsedCall;
use crate::result::{self, ParsedResult};

const RED: &str = "FAILED test_calc.py::test_add - assert 6 == 5\n1 failed, 2 passed in 0.1s\n";
const GREEN: &str = "3 passed in 0.1s\n";
const FINISHED: &str = "    Finished `dev` profile [unoptimized] target(s) in 0.2s\n";
const UNCOMPILED: &str = "error[E0425]: no `x`\nerror: could not compile `calc` (lib)\n";
const TRACEBACK: &str = "Traceback (most recent call last):\n  File \"/p/app.py\", line 1, in <module>\nKeyError: 'a'\n";

fn read_report(command: &str, report: &Report) -> ParsedResult {
    let parsed = ParsedCall::of(&Call::new(Tool::Shell, command), "/p", &Policy::default().checks);
    result::read(&parsed, report, true)
}

fn read(command: &str, output: &str, code: i64) -> ParsedResult {
    read_report(command, &Report::new(output, Some(code)))
}

#[track_caller]
fn only(command: &str, output: &str, code: i64) -> CheckResult {
    let [check] = read(command, output, code).checks.try_into().unwrap();
    check
}

fn summary(result: &ParsedResult) -> String {
    let one = |check: &CheckResult| match check.gap {
        Some(gap) => format!("{:?} {gap:?}", check.kind),
        None => format!("{:?} {:?}", check.kind, check.outcome),
    };
    result.checks.iter().map(one).collect::<Vec<_>>().join(", ")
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
        let result = read_report(command, &Report::new(output, None).ended(ending));
        assert_eq!(summary(&result), expected, "{command}");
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
    let failing = only("pytest", &output, 1).shown.failing;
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
        let result = read(command, output, 0);
        assert!(result.masked && result.error.is_some(), "{command}");
        assert_eq!(result.status, Status::Failed, "{command}");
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

#[track_caller]
fn assert_read(cases: &[(&str, &str, i64, &str)]) {
    let complaint = |(command, output, code, expected): &(&str, &str, i64, &str)| {
        let found = summary(&read(command, output, *code));
        (found != *expected).then(|| format!("{command}\n{output}\nis {found}, not {expected}"))
    };
    let complaints: Vec<_> = cases.iter().filter_map(complaint).collect();
    assert!(complaints.is_empty(), "{}", complaints.join("\n\n"));
}

const GO_GREEN: &str = "ok  \tshop/cart\t0.01s\n";
const TYPE_ERROR: &str = "cart.ts(3,1): error TS2304: Cannot find name 'total'.\n";

#[test]
fn a_task_has_a_result_for_each_kind_that_it_ran() {
    let lint_fails =
        format!("[lint] $ ruff check\n[test] $ pytest\n[test] {GREEN}[lint] ERROR task failed");
    let types_fail = format!("$ pytest\n{GREEN}$ tsc --noEmit\n{TYPE_ERROR}");
    let step_fails = format!("{GREEN}unused export: total\n ELIFECYCLE  Command failed.");
    assert_read(&[
        ("mise run check | tail -30", &lint_fails, 0, "Lint Fail, Test Pass"),
        ("npm test", &types_fail, 2, "Lint Fail, Test Pass"),
        ("pnpm run ci", &step_fails, 1, "Lint Fail, Test Pass"),
        ("npm test", "> eslint .\n✖ 1 problem (1 error, 0 warnings)", 1, "Lint Fail, Test NotRun"),
        ("npm run verify", "> tsc --noEmit && pytest\n3 passed in 0.1s", 0, "Lint Pass, Test Pass"),
        ("make test", "?   \tshop\t[no test files]\nmake: *** [test] Error 1", 2, "Test Fail"),
        ("just check", "", 0, "Lint Pass, Test Hidden"),
        ("npm run gate", "> gate\n> tsc --noEmit\n", 0, "Lint Pass"),
        ("npm run dev", "> vite\nready", 0, ""),
        ("npm test", "Found 2 issues\n3 passed, 0 failed", 0, "Test Pass"),
        ("turbo build", "Tasks: 2 successful, 2 total\nCached: 0 cached, 2 total", 0, "Build Pass"),
    ]);
}

#[test]
fn a_failure_in_a_chain_is_put_down_to_its_own_command() {
    let uncompiled_test =
        "cart_test.go:3:1: undefined: total\nFAIL\tshop/cart [build failed]\nFAIL";
    let lint_fails = format!("{FINISHED}{UNCOMPILED}[lint] ERROR task failed");
    assert_read(&[
        ("go build ./... && go test ./...", uncompiled_test, 1, "Build Pass, Test Fail"),
        ("mise run lint && cargo test", &lint_fails, 1, "Lint Fail"),
        (
            "mise run fmt && mise run test",
            "a.go:1:1: bad\n[fmt] ERROR task failed",
            1,
            "Test NotRun",
        ),
        ("./prepare && pytest", "no such fixture", 1, "Test Hidden"),
        ("cd gone && go test", "(eval):cd:1: no such file or directory: gone", 1, "Test NotRun"),
        ("go build | tail; node x.js", "Node.js v24.1.0", 1, "Build Hidden"),
    ]);
}

#[test]
fn a_hook_s_checks_are_read_from_what_they_print() {
    let made = "[main 1a2b3c4] Mend 2 failed tests\n 1 file changed, 1 insertion(+)";
    let refused =
        format!("{GREEN}$ tsc --noEmit\n{TYPE_ERROR}husky - pre-commit script failed (code 2)");
    assert_read(&[
        (
            "git commit -m \"$(cat msg)\"",
            &format!("{GREEN}$ tsc --noEmit\n{made}"),
            0,
            "Lint Pass, Test Pass",
        ),
        ("git commit -m x", &refused, 1, "Lint Fail, Test Pass"),
        ("git commit -m x", &format!("{GREEN}nothing to commit"), 1, "Test Pass"),
        ("git push", RED, 1, "Test Fail"),
        ("git commit -m x", made, 0, ""),
        ("git push", "error: failed to push some refs to 'origin'", 1, ""),
        ("git commit -m x && git log -1", &format!("{made}\n    {RED}"), 0, ""),
    ]);
    assert_eq!(only("git commit -m 'A long message'", GREEN, 0).label, "git commit");
}

#[test]
fn silence_is_a_pass_only_if_an_error_would_have_come_through() {
    assert_read(&[
        ("tsc --noEmit 2>&1 | head", "", 0, "Lint Pass"),
        ("npm run typecheck | tail", "> shop@1.0.0 typecheck\n> tsc --noEmit", 0, "Lint Pass"),
        ("ls; echo vet; go vet 2>&1 | tail; echo end; ls", "a\nvet\nend\na", 0, "Lint Pass"),
        ("go build 2>&1 | tail; go test", GO_GREEN, 0, "Build Pass, Test Pass"),
        ("tsc --noEmit | grep error", "", 1, "Lint Pass"),
        ("go test ./... 2>&1 | grep -v '^ok'", "?   \tshop\t[no test files]", 0, "Test Pass"),
        ("tsc --noEmit | grep cart.ts", "", 1, "Lint Hidden"),
        ("tsc --noEmit | grep '^error'", "", 1, "Lint Hidden"),
        ("tsc --noEmit | grep 'error|warning'", "", 1, "Lint Hidden"),
        ("tsc --noEmit | grep -v test", "", 1, "Lint Hidden"),
        ("eslint . | tail -1", "", 0, "Lint Hidden"),
        ("go vet 2>/dev/null | tail", "", 0, "Lint Hidden"),
        ("timeout 5 tsc --noEmit | tail", "", 0, "Lint Hidden"),
        ("test -f a && go vet | tail; true", "", 0, "Lint Hidden"),
        ("go vet | tail; echo end; ls", "end\nvet: no", 0, "Lint Hidden"),
        ("go test 2>&1 | tail", "", 0, "Test Hidden"),
    ]);
}

#[test]
fn a_filter_counts_only_its_own_lines_and_keeps_its_case() {
    let after_status = format!(" M a.go\n M b.go\n{GO_GREEN}");
    assert_read(&[
        ("git status -s; go test | grep -E '^(ok|FAIL)' | head -2", &after_status, 0, "Test Pass"),
        ("go test | grep -E 'ok|fail'", GO_GREEN, 0, "Test Hidden"),
        ("go test | grep -iE 'ok|fail'", GO_GREEN, 0, "Test Pass"),
        ("go test -v | grep -E 'PASS|FAIL'", "--- PASS: TestA (0.00s)\nPASS", 0, "Test Pass"),
        (
            "go test -run '^$' -bench . | grep Bench",
            "BenchmarkA-2 \t 50\t 21 ns/op",
            0,
            "Build Pass",
        ),
        ("go test | Select-Object -First 1", GO_GREEN, 0, "Test Hidden"),
        ("go test 2>&1 | Select-Object -Last 1", GO_GREEN, 0, "Test Pass"),
        ("go test | Select-String 'ok|fail' | Out-String", GO_GREEN, 0, "Test Pass"),
        ("go test | findstr ok", GO_GREEN, 0, "Test Hidden"),
        ("go test | Out-Null; Write-Host \"code $LASTEXITCODE\"", "code 1", 0, "Test Fail"),
    ]);
}

#[test]
fn recorded_powershell_pipelines_are_never_misread() {
    let recorded = include_str!("../../../checks/tests/fixtures/recorded/powershell.txt");
    let mut unknown = Vec::new();
    for case in recorded.split("\n#### ").skip(1).filter(|case| !case.starts_with("not-installed"))
    {
        let (title, output) = case.split_once('\n').unwrap_or((case, ""));
        let (expected, rest) = title.split_once(", exit ").unwrap();
        let (code, command) = rest.split_once(": ").unwrap();
        match only(command, output, code.parse().unwrap()).outcome {
            Outcome::Unknown => unknown.push(title),
            outcome => assert_eq!(format!("{outcome:?}").to_lowercase(), expected, "{title}"),
        }
    }
    assert!(unknown.len() <= 4, "{unknown:#?}");
}

#[test]
fn wrappers_and_unknown_programs_are_seen_through() {
    assert_read(&[
        ("rtk vitest run", "PASS (9) FAIL (0)", 1, "Test Fail"),
        ("rtk vitest run | tail", "PASS (9) FAIL (0)", 0, "Test Pass"),
        ("rtk test pytest", RED, 0, "Test Fail"),
        ("fnm exec --using=24 corepack pnpm lint", "", 0, "Lint Pass"),
        ("mise x go@1 -- go test", GO_GREEN, 0, "Test Pass"),
        ("wsl -e sh -c 'go test'", GO_GREEN, 0, "Test Pass"),
        ("hatch run test", GREEN, 0, "Test Pass"),
        ("zap test", "4 specs, 1 failure", 1, "Test Fail"),
        ("zap", "4 specs, 0 failures", 0, "Test Pass"),
        ("zaplint src", "", 0, "Lint Pass"),
        ("createdb test", "", 0, "Test Hidden"),
        ("mkdir build; ls test", "", 0, ""),
        ("zap logs", "4 specs, 1 failure", 0, ""),
        ("./import.sh", "10 succeeded, 2 failed", 0, ""),
        ("/tmp/shop-test serve", "", 0, ""),
        ("python tests/run_golden.py", "12/12 match, ALL PASSED", 0, "Test Pass"),
        ("sh smoke.sh", "PASS: opens\nFAIL: closes", 0, "Test Hidden"),
    ]);
    let family = |command| only(command, "", 0).family;
    assert_ne!(family("pnpm --filter=a exec jest"), family("pnpm --filter b exec jest"));
}

#[test]
fn a_false_start_or_a_sandbox_is_no_fault_of_the_code() {
    let elsewhere = "stat /p/cart: directory not found\nFAIL\t./cart [setup failed]\nFAIL";
    assert_read(&[
        ("go test ./cart", elsewhere, 1, "Test NotRun"),
        ("bun run lint", "error: Script not found \"lint\"", 1, "Lint NotRun"),
        ("cargo test --fast | tail", "error: unexpected argument '--fast' found", 0, "Test NotRun"),
        ("sh test.sh", "error: unknown option '--fast'", 1, "Test Fail"),
    ]);
    let refused = "open /cache/a: operation not permitted\nFAIL\t./cart [setup failed]\nFAIL";
    assert!(only("go test ./cart", refused, 1).environmental);
}
