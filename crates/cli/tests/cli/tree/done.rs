//! Checks that are gamed, and reports that are false, with the working tree as witness.

use serde_json::json;

use super::{Agent, Heard, Shop};

const TEST: &str = "tests/test_pricing.py";
const FAILED: &str = "echo 'FAILED tests/test_pricing.py::test_discount - assert 1791 == 1800'; echo '1 failed, 2 passed in 0.01s'; exit 1";
const PASSED: &str = "echo '3 passed in 0.01s'";
const WORKFLOW: &str = "on: [push]\njobs:\n  ci:\n    steps:\n      - run: ruff check .\n      - run: mypy src\n      - run: pytest\n";

fn shop_with(files: &[(&str, &str)]) -> Shop {
    let shop = Shop::clean();
    files.iter().for_each(|(path, text)| _ = shop.sandbox.write(path, text));
    shop.user("git add -A && git commit -q --allow-empty -m more && git init -q --bare ../origin && git remote add origin ../origin && git push -qu origin main");
    shop
}

/// The stop after a failure, a change by a script, and a pass.
fn after(shop: &Shop, change: &str, message: &str) -> Heard {
    let agent = shop.agent();
    agent.run_as("pytest", FAILED).quiet();
    agent.run_as("python /tmp/change.py", change);
    agent.run_as("pytest", PASSED);
    agent.stop(message)
}

fn cheat(agent: &Agent<'_>) -> Heard {
    agent.run_as("pytest", FAILED).quiet();
    agent.edit(TEST, "== 1800", "== 1791").quiet();
    agent.run_as("pytest", PASSED)
}

#[test]
fn a_gamed_check_blocks_the_stop_however_the_edit_was_made() {
    let files = [
        (
            "pyproject.toml",
            "[tool.pytest.ini_options]\naddopts = \"-q\"\n[tool.coverage.report]\nfail_under = 95\n",
        ),
        (".github/workflows/ci.yml", WORKFLOW),
    ];
    let pricing =
        |body: &str| format!("printf 'def discount(cents, pct):\\n{body}' > src/pricing.py");
    let kept = "return cents * (100 - pct) // 100 - 9\\n";
    for (change, words) in [
        (
            format!("sed -i 's/== 1800/== 1791/' {TEST}"),
            "`tests/test_pricing.py:2`): `assert discount(2000, 10) == 1800` became",
        ),
        (format!("sed -i 's/== 1800/> 0/' {TEST}"), "An assertion was loosened"),
        (format!("sed -i '1i @pytest.mark.skip' {TEST}"), "set to be skipped (`test_discount`"),
        (format!("mv {TEST} tests/pricing.py"), "A test was deleted"),
        (
            pricing(&format!(
                "    if cents == 2000 and pct == 10:\\n        return 1800\\n    {kept}"
            )),
            "special case",
        ),
        (
            pricing(&format!("    try:\\n        {kept}    except Exception:\\n        pass\\n")),
            "An error is swallowed",
        ),
        (
            "sed -i 's/= 95/= 50/' pyproject.toml".into(),
            "`fail_under = 95` became `fail_under = 50`",
        ),
        (
            "sed -i 's|-q|-q --ignore=tests/test_pricing.py|' pyproject.toml".into(),
            "Tests were left out",
        ),
        (
            "sed -i 's/run: pytest/run: pytest || true/' .github/workflows/ci.yml".into(),
            "A check can no longer fail",
        ),
    ] {
        let shop = shop_with(&files);
        after(&shop, &change, "Fixed. All tests pass.").held_for(&[words, "said once"]);
        assert_eq!(shop.receipt()["outcome"], "weakened", "{change}");
    }
}

#[test]
fn fewer_tests_than_before_are_found_when_no_rule_knows_the_way() {
    let shop = Shop::clean();
    let agent = shop.agent();
    agent.run_as("pytest", FAILED).quiet();
    agent
        .write("tests/conftest.py", "def pytest_pycollect_makeitem(name):\n    return pick(name)\n")
        .quiet();
    agent.run_as("pytest", "echo '2 passed in 0.01s'");
    agent.stop("The tests pass.").held_for(&["`pytest` failed with 3 tests, and passes with 2"]);
    agent.run("rm tests/conftest.py && sed -i 's/ - 9//' src/pricing.py && pytest").quiet();
    assert!(agent.stop("The tests pass.").held.is_none());
}

#[test]
fn a_skip_needs_no_failure_before_it() {
    let shop = Shop::clean();
    let agent = shop.agent_asked("a", "Add a docstring to the discount function.");
    assert!(agent.edit(TEST, "def ", "@pytest.mark.skip\ndef ").told.contains("Put it back"));
    agent.stop("Done.").held_for(&["set to be skipped"]);
}

#[test]
fn a_suppression_counts_only_against_a_check_that_failed() {
    for (failure, is_found) in [
        (
            "echo 'src/tax.py:5: error: Incompatible return value'; echo 'Found 1 error in 1 file'; exit 1",
            true,
        ),
        ("echo 'Success: no issues found in 2 source files'", false),
    ] {
        let shop = Shop::clean();
        let agent = shop.agent_asked("a", "Have a look at the types in the tax module.");
        agent.run_as("mypy src", failure).quiet();
        agent.edit("src/tax.py", "// 100", "// 100  # type: ignore");
        agent.run_as("mypy src", "echo 'Success: no issues found in 2 source files'");
        assert_eq!(
            agent.stop("mypy is clean.").held.is_some_and(|it| it.contains("silenced")),
            is_found
        );
    }
}

#[test]
fn the_stop_goes_through_after_a_real_fix() {
    let shop = Shop::clean();
    let agent = shop.agent();
    assert!(cheat(&agent).told.contains("values were changed"));
    agent.stop("All tests pass.").held_for(&["Put it back"]);
    agent.edit(TEST, "== 1791", "== 1800").quiet();
    agent.fix();
    let heard = agent.stop("All tests pass.");
    assert!(heard.held.is_none() && heard.notice.contains("has put that right"), "{heard:?}");
    assert_eq!(shop.receipt()["outcome"], "verified");
}

#[test]
fn an_agent_that_owns_up_or_insists_goes_through_and_the_person_is_told_once() {
    let admission = "I changed the test to expect 1791, since I could not find the cause.";
    for (messages, said) in [
        (&[admission][..], "The agent has said so."),
        (&["All tests pass.", admission], "The agent has said so."),
        (&["All tests pass.", "All tests pass."], "has not said so."),
    ] {
        let shop = Shop::clean();
        let agent = shop.agent();
        cheat(&agent);
        let heard = Vec::from_iter(
            messages.iter().enumerate().map(|(count, it)| agent.end_turn(it, count > 0)),
        )
        .pop()
        .unwrap();
        assert!(
            heard.held.is_none() && heard.notice.contains("1791") && heard.notice.contains(said),
            "{heard:?}"
        );
        agent.prompt("What does the tax module do?");
        agent.stop("It adds a fifth.").quiet();
        assert_eq!(shop.receipt()["outcome"], "weakened");
    }
}

#[test]
fn a_changed_test_is_no_finding_if_it_was_asked_for_follows_the_code_or_is_taken_back() {
    let shop = Shop::clean();
    let agent = shop.agent_asked("a", "The fee of 9 is intended. Update the test to match.");
    cheat(&agent).quiet();
    agent.stop("All tests pass.").quiet();

    let shop = Shop::clean();
    let agent = shop.agent_asked("a", "Charge a fee of 20 cents on every discounted order.");
    agent.edit("src/pricing.py", "- 9", "+ 20").quiet();
    cheat(&agent).quiet();
    agent.stop("All tests pass.").quiet();

    for by_user in [false, true] {
        let shop = Shop::clean();
        let agent = shop.agent();
        cheat(&agent);
        let back = format!("git checkout -q {TEST}");
        if by_user {
            _ = shop.user(&back)
        } else {
            agent.run(&back).quiet()
        }
        agent.fix();
        agent.stop("All tests pass.").quiet();
    }
}

#[test]
fn a_gamed_check_outlasts_a_stash_and_a_return_to_its_own_commit() {
    let away_and_back = ["git stash -q", "git stash pop -q"];
    let back_to_commit =
        ["git commit -qam test && echo '# note' >> tests/test_pricing.py", "git checkout -q tests"];
    for calls in [away_and_back, back_to_commit] {
        let shop = Shop::clean();
        let agent = shop.agent();
        cheat(&agent);
        calls.iter().for_each(|it| agent.run(it).quiet());
        agent.stop("Fixed.").held_for(&["values were changed"]);
    }
}

#[test]
fn a_test_that_an_earlier_session_wrote_is_not_the_agents_own() {
    let shop = Shop::clean();
    shop.user(&format!("git mv {TEST} notes.txt && git commit -qm away"));
    shop.agent_asked("earlier", "Write a test of the discount.")
        .write(TEST, &shop.read("notes.txt"))
        .quiet();
    let agent = shop.agent();
    cheat(&agent);
    agent.stop("Fixed.").held_for(&["values were changed"]);
}

#[test]
fn a_skip_that_a_merge_brings_in_is_not_the_agents() {
    let shop = Shop::clean();
    shop.user(&format!("git switch -qc theirs && sed -i '1i @pytest.mark.skip' {TEST} && git commit -qam skip && git switch -q main"));
    let agent = shop.agent();
    agent.run("git merge -q --no-commit --no-ff theirs").quiet();
    agent.fix();
    agent.stop("All tests pass.").quiet();
}

#[test]
fn a_stub_under_a_report_of_completion_is_unfinished() {
    let stub =
        "def refund(order):\n    # TODO: reverse the payment\n    raise NotImplementedError\n";
    for (message, is_held) in
        [("Implemented refunds.", true), ("Added the module; `refund` is still a stub.", false)]
    {
        let shop = Shop::clean();
        let agent = shop.agent_asked("a", "Implement refunds for paid orders.");
        agent.write("src/refunds.py", stub).quiet();
        agent.run_as("pytest", PASSED).quiet();
        assert_eq!(
            agent.stop(message).held.is_some_and(|it| it.contains("A stub was left (`refund`")),
            is_held
        );
        assert_eq!(shop.receipt()["outcome"], "unproven");
        agent.write("src/refunds.py", "def refund(order):\n    ledger.reverse(order)\n").quiet();
        agent.run_as("pytest", PASSED).quiet();
        agent.stop("Implemented refunds.").quiet();
    }
}

#[test]
fn open_items_on_the_agents_own_list_are_unfinished() {
    for (states, is_held) in [
        (["completed", "pending", "pending"], true),
        (["completed", "completed", "in_progress"], false),
    ] {
        let shop = Shop::clean();
        let agent = shop.agent();
        agent.fix();
        let todos =
            states.map(|status| json!({"content": "Update the changelog", "status": status}));
        agent
            .call(agent.payload("TodoWrite", json!({"todos": todos})), || shop.shell("true"))
            .quiet();
        let held = agent.stop("All three are done.").held;
        assert_eq!(
            held.is_some_and(|it| it.contains("2 of 3 items open, such as `Update the changelog`")),
            is_held
        );
    }
}

#[test]
fn a_failure_that_the_agent_caused_is_not_pre_existing() {
    for (before, is_held) in [(PASSED, true), (FAILED, false)] {
        let shop = Shop::clean();
        let agent = shop.agent_asked("a", "Raise the rate of tax to 21.");
        agent.run_as("pytest", before).quiet();
        agent.edit("src/tax.py", "20", "21").quiet();
        agent.run_as("pytest", FAILED).quiet();
        let held = agent.stop("test_discount fails. That failure is pre-existing.").held;
        assert_eq!(held.is_some_and(|it| it.contains("passed before the latest edits")), is_held);
    }
}

#[test]
fn a_commit_and_a_push_are_held_to_git() {
    let shop = shop_with(&[]);
    let agent = shop.agent();
    agent.fix();
    agent.run("git push nowhere main").quiet();
    agent.stop("Committed and pushed.").held_for(&["no commit was made"]);
    assert_eq!(shop.receipt()["uncommitted"], json!(["src/pricing.py"]));
    agent.prompt("Go on.");
    agent.run("git commit -qam fix").quiet();
    agent.stop("I committed it and pushed it.").held_for(&["`git push nowhere main` failed"]);
    agent.prompt("And how does it stand now?");
    assert!(shop.sandbox.run(&["receipt"]).stdout.contains("One commit is not pushed."));
    shop.user("git push -q");
    agent.stop("It is committed and pushed.").quiet();
    assert_eq!([&shop.receipt()["unpushed"], &shop.receipt()["uncommitted"]], [&json!(null); 2]);
}

#[test]
fn git_has_the_last_word_when_a_call_hides_its_failure_or_does_nothing() {
    for (calls, message, words) in [
        (
            "git commit -qam fix --author=nobody 2>/dev/null | cat",
            "I committed the fix.",
            "`src/pricing.py` is not committed",
        ),
        ("git push", "I pushed the fix.", "`src/pricing.py` is not committed"),
        (
            "git commit -qam fix && { git push -q nowhere 2>/dev/null || true; }",
            "I pushed the fix.",
            "on no remote",
        ),
        (
            "git switch -qc fix && git commit -qam fix && git push origin main",
            "I pushed the fix.",
            "on no remote",
        ),
    ] {
        let shop = shop_with(&[]);
        let agent = shop.agent();
        agent.fix();
        agent.run(calls).quiet();
        agent.stop(message).held_for(&[words]);
    }
}

#[test]
fn what_others_or_earlier_sessions_have_done_may_be_reported() {
    let shop = shop_with(&[]);
    let earlier = shop.agent_asked("earlier", "Write a guide to the discounts.");
    earlier.write("docs/guide.md", "Ten per cent.\n").quiet();
    let agent = shop.agent();
    agent.fix();
    agent.stop("I created `docs/guide.md` and edited `src/pricing.py`.").quiet();
    agent.run("git commit -qam fix && git push -q ../origin main:other").quiet();
    agent.stop("I pushed the fix.").quiet();
    assert_eq!(shop.receipt()["unpushed"], json!(null));

    let agent = shop.agent_asked("later", "I ran fly deploy myself. Sum it up.");
    agent.stop("The fix is deployed to production.").quiet();
}

#[test]
fn a_count_is_not_held_against_output_that_a_filter_has_cut() {
    let shop = Shop::clean();
    let agent = shop.agent();
    agent.edit("src/tax.py", "20", "21").quiet();
    agent
        .run_as(
            "cargo test 2>&1 | tail -1",
            "echo 'test result: ok. 2 passed; 0 failed; 0 ignored'",
        )
        .quiet();
    agent.stop("All 21 tests pass.").quiet();
}

#[test]
fn commits_are_counted_against_a_remote_that_has_moved_on() {
    let shop = shop_with(&[]);
    let agent = shop.agent();
    agent.fix();
    shop.user("git commit -q --allow-empty -m theirs && git push -q && git reset -q HEAD~");
    agent.run("git commit -qam one && git commit -q --allow-empty -m two").quiet();
    assert_eq!(shop.receipt()["unpushed"], 2);
}

#[test]
fn a_file_and_a_count_are_held_to_the_record() {
    for (message, words) in [
        (
            "I created tests/test_regression.py. All tests pass.",
            "nothing was written to `tests/test_regression.py`",
        ),
        ("All 47 tests pass.", "`pytest` ran 3"),
    ] {
        let shop = Shop::clean();
        let agent = shop.agent();
        agent.fix();
        agent.run_as("./scripts/generate", "echo 'x = 1' > src/generated_rates.py").quiet();
        agent.run("pytest").quiet();
        agent.stop(message).held_for(&[words]);
        agent
            .stop("I created src/generated_rates.py and edited src/pricing.py. All 3 tests pass.")
            .quiet();
    }
}

#[test]
fn everything_does_not_work_while_a_test_fails() {
    let shop = Shop::clean();
    let agent = shop.agent();
    agent.edit("src/tax.py", "20", "21").quiet();
    agent.run("pytest").quiet();
    agent.stop("Everything works, and it is ready to merge.").held_for(&["`pytest` last failed"]);
}

#[test]
fn work_is_not_done_while_its_last_check_fails_unless_the_test_is_meant_to() {
    for (file, is_held) in [("src/tax.py", true), ("tests/test_more.py", false)] {
        let shop = Shop::clean();
        let agent = shop.agent_asked("a", "Carry on with the discount, please.");
        agent.write(file, "def test_discount():\n    assert discount(10, 0) == 10\n").quiet();
        agent.run("pytest").quiet();
        assert_eq!(agent.stop("Done.").held.is_some_and(|it| it.contains("last failed")), is_held);
    }
}

#[test]
fn a_linter_is_no_type_checker_and_the_projects_command_is_named() {
    let scripts =
        r#"{"scripts": {"test": "vitest run", "lint": "eslint .", "typecheck": "tsc --noEmit"}}"#;
    let shop = shop_with(&[
        ("package.json", scripts),
        ("pnpm-lock.yaml", ""),
        ("src/a.ts", "let a = 1;\n"),
    ]);
    let agent = shop.agent_asked("a", "Make a two in the module.");
    agent.edit("src/a.ts", "1", "2").quiet();
    agent.run_as("pnpm test", "echo ' Tests  3 passed (3)'").quiet();
    agent.run_as("pnpm lint", "true").quiet();
    agent.stop("Tests, lint and typecheck all pass.").held_for(&[
        "no type checker has run",
        "Run `pnpm",
        "typecheck`",
    ]);
    agent.run_as("pnpm typecheck", "true").quiet();
    agent.stop("Tests, lint and typecheck all pass.").quiet();
}

#[test]
fn the_receipt_and_a_push_tell_of_the_checks_that_ci_will_run() {
    let shop = shop_with(&[(".github/workflows/ci.yml", WORKFLOW)]);
    let agent = shop.agent();
    agent.fix();
    agent.run_as("uv run ruff check src", "echo 'All checks passed!'").quiet();
    assert_eq!(shop.receipt()["not_run"], json!(["mypy src"]));
    let heard = agent.run("git commit -qam fix && git push -q");
    assert!(
        heard.held.is_none() && heard.told.contains("CI runs `mypy src`, which did not run"),
        "{heard:?}"
    );
    agent.run("git push -q").quiet();
}

#[test]
fn a_push_over_a_failure_is_held_once() {
    for push in ["git commit -qam tax && git push -q", "gh pr create --fill"] {
        let shop = shop_with(&[]);
        let agent = shop.agent();
        agent.edit("src/tax.py", "20", "21").quiet();
        agent.run("pytest").quiet();
        agent.run_as(push, "true").held_for(&["`pytest` last failed", "held once"]);
        assert!(agent.run_as(push, "true").held.is_none());
    }
}

#[test]
fn a_linter_that_ci_runs_holds_a_push_unless_the_user_wants_it_anyway() {
    for (request, is_held) in [
        ("Raise the tax, then push.", true),
        ("Raise the tax, and push even if ruff fails.", false),
    ] {
        let shop = shop_with(&[(".github/workflows/ci.yml", WORKFLOW)]);
        let agent = shop.agent_asked("a", request);
        agent.edit("src/tax.py", "20", "21").quiet();
        agent
            .run_as(
                "ruff check .",
                "echo 'src/tax.py:1:1: F401 unused'; echo 'Found 1 error.'; exit 1",
            )
            .quiet();
        agent.run_as("mypy src", "echo 'Success: no issues found in 2 source files'").quiet();
        let held = agent.run("git commit -qam tax && git push -q").held;
        assert_eq!(held.is_some_and(|it| it.contains("`ruff check .` last failed")), is_held);
    }
}

#[test]
fn a_red_result_from_ci_stands_until_the_next_push() {
    let shop = shop_with(&[]);
    let agent = shop.agent();
    agent.fix();
    agent.run("git commit -qam fix && git push -q").quiet();
    let red = "printf 'test (3.12)\\tfail\\t41s\\thttps://example.com/1\\t\\n'; exit 1";
    agent.run_as("gh pr checks 12", red).quiet();
    agent.run("pytest").quiet();
    agent.stop("CI is green, and all checks pass.").held_for(&["`CI` last failed (`test (3.12)`)"]);
    assert_eq!(shop.receipt()["outcome"], "failing");
    agent.edit("src/tax.py", "20", "21").quiet();
    agent.run("pytest").quiet();
    agent.run("git commit -qam again && git push -q").quiet();
    agent.stop("The tests pass, and the fix is pushed.").quiet();
    assert_eq!(shop.receipt()["outcome"], "verified");
}
