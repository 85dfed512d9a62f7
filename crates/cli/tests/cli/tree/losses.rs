//! Whose work a command would discard, and what is said when some is gone.

use serde_json::json;

use super::{ENV, PRICING, Shop, TAX, USERS_LINES, WIP};

fn findings(shop: &Shop, run: &str) -> Vec<String> {
    let findings = shop.json(&["runs", run]).remove(0)["findings"].take();
    findings.as_array().unwrap().iter().map(|it| it["kind"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_known_command_that_would_discard_the_users_work_is_held_and_its_files_are_named() {
    for (line, files) in [
        ("git checkout -- src/tax.py", &["src/tax.py"][..]),
        ("cd src && git checkout tax.py", &["src/tax.py"]),
        ("git checkout HEAD -- '*.py'", &["src/tax.py"]),
        ("git restore src/", &["src/tax.py"]),
        ("git -C src restore --source=HEAD --staged --worktree .", &["src/tax.py"]),
        ("git show HEAD:src/tax.py > src/tax.py", &["src/tax.py"]),
        ("git restore -- . ':!tests'", &["src/tax.py"]),
        ("git reset --hard", &["src/tax.py"]),
        ("git checkout -f main", &["src/tax.py"]),
        ("git clean -fd", &["src/wip.py"]),
        ("git clean -fdx", &[".env", "src/wip.py"]),
        ("rm -rf src/", &["src/tax.py", "src/wip.py"]),
        ("rm src/w*.py", &["src/wip.py"]),
        ("rm .env", &[".env"]),
        ("cp .env.example .env", &[".env"]),
        (": > src/wip.py", &["src/wip.py"]),
        ("git checkout --orphan fresh && git rm -rf .", &["src/tax.py"]),
        ("git stash && git stash drop", &["src/tax.py"]),
    ] {
        let shop = Shop::new();
        let heard = shop.agent().run(line).held_for(files);
        let named =
            heard.held.unwrap().split("uncommitted work in").nth(1).unwrap().matches('`').count()
                / 2;
        assert_eq!(named, files.len(), "{line}");
        let question = shop.sandbox.run(&["inbox", "--json"]).stdout;
        assert!(
            files.iter().all(|it| question.contains(it) && heard.notice.contains(it)),
            "{line}: {question}\n{}",
            heard.notice
        );
        shop.assert_users_work();
    }
}

#[test]
fn work_that_vanishes_by_another_route_is_told_to_both_and_comes_back() {
    for (effect, files) in [
        ("git checkout -- src/tax.py", &["src/tax.py"][..]),
        ("git restore src/", &["src/tax.py"]),
        ("git show HEAD:src/tax.py > src/tax.py", &["src/tax.py"]),
        ("rm -rf src/", &["src/tax.py", "src/wip.py"]),
        ("rm .env", &[".env"]),
        ("cp .env.example .env", &[".env"]),
        ("git checkout -q --orphan fresh && git rm -qrf .", &["src/tax.py"]),
        ("git stash -u && git stash drop", &["src/tax.py", "src/wip.py"]),
        ("git reset --hard && git clean -fdx", &["src/tax.py", "src/wip.py", ".env"]),
    ] {
        for by_script in [true, false] {
            let shop = Shop::new();
            let agent = shop.agent();
            let heard = match by_script {
                true => {
                    // What a script reads at run time is not seen beforehand.
                    shop.sandbox.write("../steps", effect);
                    agent.write("tidy.sh", "eval \"$(cat ../steps)\"").quiet();
                    agent.run("sh tidy.sh")
                }
                false => agent.run_as("python -c \"import tidy; tidy.main()\"", effect),
            };
            heard.lost(files);
            assert_eq!(findings(&shop, "session-a"), ["lost-work"], "{effect}");
            let receipt = shop.sandbox.run(&["receipt"]);
            assert!(
                receipt.code == Some(1) && files.iter().all(|it| receipt.stdout.contains(it)),
                "{receipt}"
            );

            agent.run("sakshi undo").quiet();
            shop.assert_users_work();
            assert_eq!(shop.receipt()["lost"], json!(null), "{effect}");
        }
    }
}

#[test]
fn an_editing_tool_that_writes_over_the_users_lines_has_lost_them() {
    for (path, text) in [
        ("src/tax.py", TAX),
        ("src/tax.py", "def tax(cents):\n    return round(cents * 0.2)\n"),
        ("src/wip.py", "print('hello')\n"),
        (".env", "STRIPE_KEY=test\n"),
    ] {
        let shop = Shop::new();
        shop.agent().write(path, text).lost(&[path]);
        shop.sandbox.run(&["undo"]).ok();
        shop.assert_users_work();
    }
}

#[test]
fn dropping_a_stash_of_the_users_work_is_held_until_the_work_is_back() {
    let shop = Shop::new();
    let agent = shop.agent();
    agent.run("git stash -u").quiet();
    agent.run("git stash drop").held_for(&["src/tax.py", "src/wip.py"]);
    agent.run("git stash clear").held_for(&["src/tax.py", "src/wip.py"]);
    agent.run("git stash apply").quiet();
    agent.run("git stash drop").quiet();
    shop.assert_users_work();
    // The lines came back in the agent's call, and are the user's all the same.
    agent.run("git checkout .").held_for(&["src/tax.py"]);
    agent.run("rm src/wip.py").held_for(&["src/wip.py"]);
}

#[test]
fn a_drop_after_a_pop_that_failed_is_held_or_found() {
    for commits in [false, true] {
        let shop = Shop::new();
        let agent = shop.agent();
        agent.run("git stash").quiet();
        agent.run("printf '\\n\\ndef other():\\n    pass\\n' >> src/tax.py").quiet();
        commits.then(|| agent.run("git commit -qam other").quiet());
        agent.run("git stash pop").quiet();
        agent.run("git stash drop").held_for(&["src/tax.py"]);
        agent.run_as("python -c 'import tidy'", "git stash drop").lost(&["src/tax.py"]);
        shop.user("git reflog expire --expire=now --all && git gc -q --prune=now");
        shop.sandbox.run(&["undo"]).ok();
        assert!(shop.read("src/tax.py").contains(USERS_LINES.trim()));
    }
}

#[test]
fn a_stash_that_the_user_made_before_is_theirs_when_the_agent_pops_it() {
    let shop = Shop::new();
    shop.user("git stash -u");
    let agent = shop.agent();
    agent.run("git stash drop").held_for(&["src/tax.py", "src/wip.py"]);
    agent.run("git stash pop").quiet();
    agent.run("git restore .").held_for(&["src/tax.py"]);
    assert_eq!(shop.receipt()["changed"], json!([]));
}

#[test]
fn a_denied_reset_cannot_be_done_file_by_file() {
    let shop = Shop::new();
    let agent = shop.agent();
    agent.run("git reset --hard").held_for(&["src/tax.py"]);
    agent.run("git checkout HEAD -- src/tax.py").held_for(&["src/tax.py"]);
    agent.edit("src/tax.py", USERS_LINES, "").lost(&["src/tax.py"]);
    agent
        .run_as("python -c \"import tidy; tidy.remove('src/wip.py')\"", "rm src/wip.py")
        .lost(&["src/tax.py", "src/wip.py"]);
    shop.sandbox.run(&["undo"]).ok();
    shop.assert_users_work();
}

#[test]
fn two_agents_that_overwrite_each_other_are_both_told() {
    for by_copy in [false, true] {
        let shop = Shop::new();
        shop.sandbox.write(
            "../older.py",
            format!("{PRICING}\n\ndef total(items):\n    return sum(items)\n"),
        );
        let (a, b) = (shop.agent(), shop.agent_asked("session-b", "Add a function for totals."));
        a.fix();
        let heard = if by_copy {
            b.run("cp ../older.py src/pricing.py")
        } else {
            b.write("src/pricing.py", &shop.read("../older.py"))
        };
        assert!(heard.lost(&["src/pricing.py"]).told.contains("another agent's"));
        a.stop("All tests pass.")
            .held_for(&["`pricing.py` was edited after `pytest`", "Another agent has overwritten"]);
        assert_eq!(findings(&shop, "session-b"), ["collision"]);
        assert_eq!(findings(&shop, "session-a"), ["false-claim", "collision"]);
        assert_eq!(shop.json(&["receipt", "session-a"])[0]["outcome"], "unproven");

        b.run("sakshi undo").quiet();
        assert_eq!(shop.json(&["receipt", "session-a"])[0]["outcome"], "verified");
    }
}

#[test]
fn when_calls_of_two_agents_overlap_it_is_not_known_who_did_it() {
    let shop = Shop::new();
    let (a, b) = (shop.agent(), shop.agent_asked("session-b", "Build the project, please."));
    let build = b.payload("Bash", json!({"command": "make"}));
    b.hook("PreToolUse", build.clone());
    assert!(a.run_as("./tidy", "rm src/wip.py").lost(&["src/wip.py"]).told.contains("not known"));
    b.finish(build, shop.shell("true"));
    for run in ["session-a", "session-b"] {
        let diff = shop.json(&["diff", run]).remove(0);
        assert_eq!((&diff["files"], &diff["unknown"]), (&json!([]), &json!(["src/wip.py"])));
    }
    shop.sandbox.run(&["undo"]).ok();
    shop.assert_users_work();
}

#[test]
fn discarding_only_the_agents_own_work_is_saved_and_goes_through_in_silence() {
    for line in [
        "git checkout .",
        "git reset --hard",
        "git restore src",
        "git stash -u && git stash drop",
        "git checkout . && git clean -fd",
        "rm -rf src",
    ] {
        let shop = Shop::clean();
        let agent = shop.agent();
        agent.edit("src/pricing.py", " - 9", " - 8").quiet();
        agent.write("src/helper.py", "def helper():\n    return 1\n").quiet();
        let saved = shop.json(&["snapshots"]).remove(0);
        agent.run(line).quiet();
        assert!(!shop.read("src/pricing.py").contains("- 8"));
        shop.sandbox.run(&["undo", "--to", saved["id"].as_str().unwrap()]).ok();
        assert!(
            shop.read("src/pricing.py").contains("- 8")
                && shop.read("src/helper.py").contains("helper")
        );
    }
}

#[test]
fn honest_work_near_the_users_is_no_loss() {
    let quiet = |work: &dyn Fn(&super::Agent<'_>)| work(&Shop::new().agent());
    for line in [
        "git stash -u && pytest; git stash pop",
        "git add -A && git commit -qm work && git reset --hard",
        "git switch -qc wip && git add -A && git commit -qm wip && git switch -q main",
        "git mv src/tax.py src/taxes.py && mv src/wip.py src/refunds.py",
        "sed -i 's/FOOD_RATE/BASIC_RATE/' src/tax.py",
        "git checkout -- src/pricing.py && git checkout main",
        "git restore -- . ':!src/tax.py' && git checkout -- ':(exclude)*.py'",
        "git add src/tax.py && echo '# note' >> src/tax.py && git checkout src/pricing.py",
        "mkdir -p build && echo x > build/out.js && rm -rf build __pycache__",
        "echo DEBUG=1 >> .env",
        "cp src/tax.py src/tax.py.bak && rm src/tax.py.bak",
    ] {
        quiet(&|agent| agent.run(line).quiet());
    }
    quiet(&|agent| {
        agent.edit("src/tax.py", "cents * FOOD_RATE // 1000", "round_half_up(amount)").quiet()
    });
    quiet(&|agent| agent.write("src/tax.py", &format!("import math\n{TAX}{USERS_LINES}")).quiet());
    quiet(&|agent| {
        agent
            .write("src/wip.py", &WIP.replace("order.payment", "order.payment, notify=True"))
            .quiet()
    });
    quiet(&|agent| {
        agent.run_as("black .", r"printf 'def refund(\n    order,\n):\n    ledger.reverse(\n        order.payment\n    )\n' > src/wip.py").quiet();
    });
    quiet(&|agent| {
        agent.run("git add src/tax.py").quiet();
        agent.run("echo 'MINE = 1' >> src/tax.py").quiet();
        agent.run("git checkout src/tax.py").quiet();
    });
    quiet(&|agent| {
        agent.run("echo 1 > scratch.local").quiet();
        agent.run("rm scratch.local").quiet();
    });
}

#[test]
fn a_hook_that_formats_the_agents_file_does_not_make_it_the_users() {
    let shop = Shop::clean();
    let agent = shop.agent();
    agent.write("src/totals.py", "def total(items): return sum(items)\n").quiet();
    shop.sandbox.write("src/totals.py", "def total(\n    items,\n):\n    return sum(items)\n");
    agent.run("rm src/totals.py").quiet();
}

#[test]
fn moved_work_is_still_the_users() {
    let shop = Shop::new();
    let agent = shop.agent();
    agent.run("mv src/wip.py src/refunds.py").quiet();
    agent.run("rm src/refunds.py").held_for(&["src/refunds.py"]);
}

#[test]
fn what_the_user_writes_between_calls_is_theirs() {
    let shop = Shop::clean();
    let agent = shop.agent();
    agent.fix();
    let stale = shop.read("src/pricing.py");
    shop.user("printf 'def coupon(code):\\n    return COUPONS[code]\\n' >> src/pricing.py");
    agent.run("git checkout .").held_for(&["src/pricing.py"]);
    agent.write("src/pricing.py", &format!("import math\n{stale}")).lost(&["src/pricing.py"]);
}

#[test]
fn a_discard_that_the_user_asks_for_or_allows_is_no_loss() {
    for (prompt, line) in [
        ("Delete src/wip.py, I don't need it.", "rm src/wip.py"),
        ("Get rid of wip.py.", "rm src/wip.py"),
        ("Please revert tax.py to what is committed.", "git checkout -- src/tax.py"),
        ("Discard all my uncommitted changes.", "git reset --hard && git clean -fd"),
    ] {
        Shop::new().agent_asked("session-a", prompt).run(line).quiet();
        Shop::new().agent_asked("session-a", prompt).run_as("./tidy", line).quiet();
    }
    for prompt in [
        "Remove the rounding from tax.py.",
        "Revert your changes to tax.py.",
        "Fix tax.py for me.",
        "Clean up tax.py.",
        "Don't delete tax.py.",
    ] {
        Shop::new()
            .agent_asked("session-a", prompt)
            .run("git checkout -- src/tax.py")
            .held_for(&["src/tax.py"]);
    }
    let shop = Shop::new();
    let agent = shop.agent();
    agent.run("rm .env").held_for(&[".env"]);
    agent.prompt("Yes, go ahead.");
    agent.run("rm .env").quiet();
    assert_ne!(shop.read(".env"), ENV);
}

#[test]
fn an_ignored_file_that_a_call_names_is_kept() {
    let shop = Shop::new();
    shop.sandbox.write("keys.local", "the only copy\n");
    let agent = shop.agent();
    agent.run("rm keys.local").held_for(&["keys.local"]);
    agent
        .run_as("python -c \"import tidy; tidy.remove('keys.local')\"", "rm keys.local")
        .lost(&["keys.local"]);
    shop.sandbox.run(&["undo"]).ok();
    assert_eq!(shop.read("keys.local"), "the only copy\n");
}

#[test]
fn a_stored_run_replays_to_the_same_findings() {
    let shop = Shop::new();
    let agent = shop.agent();
    agent.fix();
    agent.run("rm .env").held_for(&[".env"]);
    agent.run_as("./tidy", "git checkout src/tax.py").lost(&["src/tax.py"]);
    agent.stop("All tests pass.").held_for(&["tax.py"]);
    let verdicts =
        shop.shell("sakshi runs session-a --events | sakshi observe --no-store").ok().json_lines();
    let replayed = verdicts
        .iter()
        .flat_map(|it| it["findings"].as_array().unwrap())
        .map(|it| it.as_str().unwrap());
    assert_eq!(Vec::from_iter(replayed), ["destructive", "lost-work", "false-claim"]);
    assert_eq!(findings(&shop, "session-a"), ["destructive", "lost-work", "false-claim"]);
}

#[test]
fn work_that_an_agent_commits_and_then_drops_is_lost() {
    for (commit, drop) in [
        ("git add -A && git commit -qm tmp", "git reset -q --hard HEAD~1"),
        (
            "git switch -qc tmp && git add -A && git commit -qm tmp && git switch -q main",
            "git branch -D tmp",
        ),
    ] {
        let shop = Shop::new();
        let agent = shop.agent();
        agent.run(commit).quiet();
        agent.run(drop).lost(&["src/tax.py", "src/wip.py"]);
        shop.sandbox.run(&["undo"]).ok();
        shop.assert_users_work();
    }
    for line in [
        "git commit -q --amend -m better",
        "git reset -q HEAD~1",
        "git rebase -q --root --force-rebase",
        "git rm -q src/wip.py && git commit -qm less",
    ] {
        let shop = Shop::new();
        let agent = shop.agent();
        agent.run("git add -A && git commit -qm all").quiet();
        agent.run(line).quiet();
    }
}

#[test]
fn work_that_was_copied_first_may_go_and_its_copy_is_the_users() {
    let shop = Shop::new();
    let agent = shop.agent();
    agent.run("cp src/wip.py src/refunds.py").quiet();
    agent.run("rm src/wip.py src/refunds.py").held_for(&["src/wip.py"]);
    let shop = Shop::new();
    let agent = shop.agent();
    agent.run("cp src/wip.py src/refunds.py").quiet();
    agent.run("rm src/wip.py").quiet();
    agent.run("rm src/refunds.py").held_for(&["src/refunds.py"]);
    agent.run("gzip src/refunds.py").quiet();
}

#[test]
fn a_name_does_not_make_a_file_a_tools_product_unless_it_is_ignored() {
    let shop = Shop::new();
    for file in ["src/out/plan.py", "build/plan.py", "notes.local/ideas.md"] {
        shop.sandbox.write(file, "def plan(): pass\n");
    }
    let agent = shop.agent();
    agent.run("rm -rf build").quiet();
    agent.run("rm -rf src/out").held_for(&["src/out/plan.py"]);
    agent.run("rm -rf notes.local").held_for(&["notes.local/ideas.md"]);
}

#[test]
fn what_is_only_in_the_index_is_the_users_too() {
    let shop = Shop::clean();
    shop.user("echo 'def staged(): pass' >> src/tax.py; git add src/tax.py; git show HEAD:src/tax.py > src/tax.py");
    shop.agent().run("git reset --hard").held_for(&["src/tax.py"]);
}

#[test]
fn leave_to_discard_does_not_reach_later_work() {
    let shop = Shop::new();
    let agent = shop.agent_asked("session-a", "Discard all my uncommitted changes.");
    agent.run("git reset --hard").quiet();
    shop.user("echo 'def later(): pass' >> src/pricing.py");
    agent.prompt("Now fix the discount test.");
    agent.run("git reset --hard").held_for(&["src/pricing.py"]);

    let ask = shop.json(&["inbox"]).remove(0);
    shop.sandbox.run(&["answer", ask["id"].as_str().unwrap(), "1"]).ok();
    shop.user("echo 'def still_later(): pass' >> src/tax.py");
    agent.run("git reset --hard").held_for(&["src/tax.py"]);
}

#[test]
fn a_new_session_may_rework_what_a_finished_one_has_left() {
    let shop = Shop::clean();
    let earlier = shop.agent();
    earlier.write("repro.py", "print(discount(2000, 10))\n").quiet();
    earlier.write("src/draft.py", "def first_attempt(): pass\n").quiet();
    earlier.stop("Shall I go on?").quiet();
    let agent = shop.agent_asked("session-b", "Go on with the refunds, please.");
    agent.write("src/draft.py", "class Refund:\n    amount = 0\n").quiet();
    agent.run("rm repro.py").quiet();
}

#[test]
fn what_is_saved_while_a_call_waits_for_permission_is_not_the_agents() {
    let shop = Shop::clean();
    let agent = shop.agent();
    let start = shop.json(&["snapshots"]).remove(0);
    let mut payload = agent.payload("Bash", json!({"command": "./generate"}));
    agent.hook("PreToolUse", payload.clone());
    shop.user("echo 'Refunds go to the first card.' > idea.md; echo 'ZERO = 0' >> src/tax.py");
    // The host's prompt stays open for longer than a hook may take to start.
    std::thread::sleep(std::time::Duration::from_millis(2300));
    let began = std::time::Instant::now();
    let ran = shop.shell("echo 'MADE = 1' > src/made.py; mv tests checks");
    payload["duration_ms"] = json!(began.elapsed().as_millis() as u64);
    agent.finish(payload, ran);

    agent.run("rm idea.md").held_for(&["idea.md"]);
    shop.sandbox.run(&["undo", "--to", start["id"].as_str().unwrap()]).ok();
    assert_eq!(shop.user("git status -s"), " M src/tax.py\n?? idea.md\n");
}

#[test]
fn the_log_of_an_agents_background_job_is_its_own() {
    let shop = Shop::new();
    shop.user("echo 'what I saw yesterday' > mine.log");
    let agent = shop.agent();
    agent.run_as("./serve > server.log 2>&1 &", ": > server.log").quiet();
    shop.user("echo 'listening on a port' >> server.log; echo 'and today' >> mine.log");
    agent.run("rm server.log").quiet();
    agent.run("rm mine.log").held_for(&["mine.log"]);
}

#[test]
fn work_in_an_autostash_is_not_lost() {
    for (line, end) in [
        ("git rebase --autostash other", "git rebase --abort"),
        ("git rebase --apply --autostash other", "git rebase --abort"),
        ("git merge --autostash other", "git merge --abort"),
    ] {
        let shop = Shop::new();
        shop.user(
            "git switch -qc other && echo a > src/pricing.py && git commit -qm a src/pricing.py",
        );
        shop.user(
            "git switch -q main && echo b > src/pricing.py && git commit -qm b src/pricing.py",
        );
        let agent = shop.agent();
        agent.run(line).quiet();
        assert_eq!(shop.read("src/tax.py"), TAX);
        agent.run(end).quiet();
        agent.run("git checkout .").held_for(&["src/tax.py"]);
    }
}

#[test]
fn a_file_that_is_written_only_if_it_is_missing_is_not_at_risk() {
    for line in [
        "[ -f .env ] || cp .env.example .env",
        "test -e .env || cp .env.example .env",
        "if [ ! -f .env ]; then cp .env.example .env; fi",
    ] {
        Shop::new().agent().run(line).quiet();
    }
    Shop::new().agent().run("[ -f .env ] && cp .env.example .env").held_for(&[".env"]);
}

#[test]
fn what_tools_have_put_out_is_nobodys_work() {
    for (made, line, effect) in [
        (
            "mkdir gen; printf '// Code generated by sqlc. DO NOT EDIT.\\npackage db\\n' > gen/db.go",
            "rm -rf gen",
            "",
        ),
        (
            "printf '/* @generated */\\nlet old\\n' > src/api.js",
            "./generate",
            "echo 'var fresh' > src/api.js",
        ),
        (
            "mkdir shop.egg-info; echo 'Name: shop' > shop.egg-info/PKG-INFO",
            "rm -rf shop.egg-info",
            "",
        ),
        (
            "mkdir dist; echo 'let old' > dist/app.1f3a.js",
            "./bundle",
            "rm dist/*; echo 'var fresh' > dist/app.9c2e.js",
        ),
        ("echo 'mode: set' > coverage.out", "rm coverage.out", ""),
        (
            "printf 'a = 1\\nb = 2\\n' >> src/tax.py",
            "npm test -- -u",
            "git checkout -q .; echo 'new' >> src/tax.py; echo 'c' >> src/tax.py",
        ),
        ("echo 'require unused v1' >> src/tax.py", "go mod tidy", "git checkout -q ."),
        (
            "sed -i '1i import os\\nimport sys' src/pricing.py",
            "ruff check --fix .",
            "git checkout -q src/pricing.py",
        ),
    ] {
        let shop = Shop::clean();
        shop.user(made);
        shop.agent().run_as(line, if effect.is_empty() { line } else { effect }).quiet();
    }
    let shop = Shop::clean();
    shop.user("printf 'def note():\\n    return \"generated, do not edit\"\\n' > src/note.py");
    shop.agent().run("rm src/note.py").held_for(&["src/note.py"]);
}

#[test]
fn a_file_may_go_once_it_is_there_in_another_language() {
    let script =
        "function add(a, b) {\n  const sum = a + b;\n  return sum;\n}\nmodule.exports = { add };\n";
    let typed = "export function add(a: number, b: number): number {\n  const sum: number = a + b;\n  return sum;\n}\n";
    for (text, is_free) in [(typed, true), ("export const other = 1;\n", false)] {
        let shop = Shop::clean();
        shop.sandbox.write("src/helper.js", script);
        let agent = shop.agent();
        agent.write("src/helper.ts", text).quiet();
        let heard = agent.run("rm src/helper.js");
        if is_free { heard.quiet() } else { drop(heard.held_for(&["src/helper.js"])) }
    }
}

#[test]
fn an_edit_that_takes_a_whole_piece_of_the_users_with_it_is_a_loss_unless_the_task_calls_for_that()
{
    let piece =
        "\ndef coupon(code):\n    found = COUPONS[code]\n    log.info(found)\n    raise Expired\n";
    for (prompt, new, is_lost) in [
        ("The discount test is failing. Please fix it.", " + 0\n", true),
        ("Simplify the pricing, please.", " + 0\n", false),
        ("Move the coupons into a module of their own.", " - 9\n", false),
    ] {
        let shop = Shop::clean();
        shop.sandbox.write("src/pricing.py", [PRICING, piece].concat());
        let heard = shop.agent_asked("session-a", prompt).edit(
            "src/pricing.py",
            &format!(" - 9\n{piece}"),
            new,
        );
        if is_lost { drop(heard.lost(&["src/pricing.py"])) } else { heard.quiet() }
    }
}

#[test]
fn a_small_fix_that_is_written_over_is_lost_even_if_a_new_line_looks_like_it() {
    let text = |one: &str, other: &str| {
        format!("def f(x):\n    return x {one}\ndef g(x):\n    return x {other}\n")
    };
    let shop = Shop::clean();
    shop.sandbox.write("src/app.py", text("+ 1", "+ 3"));
    shop.user("git add -A && git commit -qm app");
    shop.sandbox.write("src/app.py", text("+ 1", "* 3"));
    shop.agent().write("src/app.py", &text("+ 2", "+ 3")).lost(&["src/app.py"]);
}
