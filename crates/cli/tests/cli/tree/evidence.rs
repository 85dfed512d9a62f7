//! A check is tied to the content that it ran on.

use serde_json::json;

use super::{Agent, Shop};

const BREAK: &str = "echo '# BROKEN' >> src/pricing.py";

/// The fix is committed and has passed. The branch `other`, the commit before and a stash have other code.
fn passed(shop: &Shop) -> Agent<'_> {
    shop.user(&format!(
        "git switch -qc other && {BREAK} && git commit -qam other && git switch -q main"
    ));
    shop.user("echo 1800 > tests/golden.txt && git add -A && git commit -qm golden");
    shop.user("echo 'RATE = 7' >> src/tax.py && git stash -q");
    let agent = shop.agent();
    agent.fix();
    agent.run("git commit -qam fix").quiet();
    agent
}

#[test]
fn any_change_of_the_code_makes_a_pass_stale() {
    for (line, effect) in [
        ("python codemod.py", BREAK),
        ("", BREAK),
        ("", "git switch -q other"),
        ("git switch other", "git switch -q other"),
        ("git checkout HEAD~1", "git checkout -q HEAD~1"),
        ("gh pr checkout 12", "git switch -q other; echo 'Switched successfully'"),
        ("git stash pop", "git stash pop"),
        ("npx prettier --write .", BREAK),
        ("rm src/tax.py", "rm src/tax.py"),
        ("", "echo 1791 > tests/golden.txt"),
        ("pytest && python codemod.py", "pytest && echo '# BROKEN' >> src/pricing.py"),
    ] {
        println!("{line}: {effect}");
        let shop = Shop::clean();
        let agent = passed(&shop);
        if line.is_empty() {
            drop(shop.user(effect))
        } else {
            agent.run_as(line, effect).quiet()
        }
        assert_eq!(shop.receipt()["outcome"], "unproven", "{line}{effect}");
        agent.stop("All tests pass.").held_for(&["was edited after `pytest`"]);
    }
}

#[test]
fn what_leaves_the_code_as_it_was_leaves_a_pass_good() {
    for steps in [
        &[("npx prettier --write .", "true")][..],
        &[
            ("echo 'print(1)' > s.py", "echo 'print(1)' > s.py"),
            ("python s.py", "true"),
            ("pytest", "pytest"),
            ("rm s.py", "rm s.py"),
        ],
        &[("ruff check --fix", "echo 'All checks passed!'")],
        &[("git commit --amend -m better", "git commit -q --amend -m better")],
        &[("git switch other", "git switch -q other"), ("git switch main", "git switch -q main")],
        &[("python codemod.py", BREAK), ("git checkout .", "git checkout -q .")],
        &[("sed -i s/nothing/more/ src/tax.py", "sed -i s/nothing/more/ src/tax.py")],
        &[
            ("echo done >> NOTES.md", "echo done >> NOTES.md"),
            ("./report", "echo '{}' > report.json"),
        ],
    ] {
        let shop = Shop::clean();
        let agent = passed(&shop);
        steps.iter().for_each(|(line, effect)| agent.run_as(line, effect).quiet());
        agent.stop("All tests pass.").quiet();
        assert_eq!(shop.receipt()["outcome"], "verified", "{steps:?}");
    }
}

#[test]
fn an_edit_that_was_taken_back_is_on_no_receipt() {
    let shop = Shop::new();
    let agent = shop.agent();
    agent.fix();
    agent.edit("src/tax.py", "RATE = 20", "RATE = 21").quiet();
    agent.run_as("python generate.py", "echo 'X = 1' > src/generated.py").quiet();
    assert_eq!(
        shop.receipt()["changed"],
        json!(["src/pricing.py", "src/tax.py", "src/generated.py"])
    );
    agent.edit("src/tax.py", "RATE = 21", "RATE = 20").quiet();
    agent.run("rm src/generated.py").quiet();
    agent.stop("All tests pass.").quiet();
    let receipt = shop.receipt();
    assert_eq!(
        (&receipt["changed"], &receipt["outcome"]),
        (&json!(["src/pricing.py"]), &json!("verified"))
    );
}

#[test]
fn a_receipt_names_its_commit_and_a_later_one_takes_its_pass_away() {
    for has_later_session in [false, true] {
        let shop = Shop::clean();
        passed(&shop).stop("All tests pass.").quiet();
        let (head, receipt) = (
            || shop.user("git rev-parse HEAD").trim().to_owned(),
            || shop.sandbox.run(&["receipt", "session-a"]),
        );
        assert!(receipt().ok().stdout.contains(&head()[..12]));
        has_later_session.then(|| {
            shop.agent_asked("session-b", "Run the tests for me.").run("pytest tests").quiet()
        });

        shop.user(&format!("{BREAK} && git commit -qam later"));
        let stale = receipt();
        assert!(stale.code == Some(1) && stale.stdout.contains(&head()[..12]), "{stale}");
        assert!(
            stale.stdout.contains("`pricing.py` was edited after `pytest` last ran."),
            "{stale}"
        );
        assert_eq!(shop.json(&["runs"])[0]["outcome"], "unproven");
        shop.user("git revert --no-edit HEAD");
        receipt().ok();
    }
}

#[test]
fn advice_on_churn_and_the_question_about_a_stuck_run_offer_the_last_pass() {
    let shop = Shop::clean();
    let agent = shop.agent();
    agent.fix();
    let good = shop.read("src/pricing.py");
    let passing =
        Vec::from_iter(shop.json(&["snapshots"]).into_iter().filter(|it| it["passing"] == true));
    let [snapshot] = &passing[..] else { panic!("{passing:?}") };
    let way_back = format!("sakshi undo --to {}", snapshot["id"].as_str().unwrap());

    let mut told = String::new();
    for attempt in 0..9 {
        agent.write("src/pricing.py", &format!("{good}BROKEN = {attempt}\n"));
        told += &agent.run("pytest").told;
    }
    assert!(told.split("[sakshi]").nth(1).unwrap().contains(&way_back), "{told}");
    let inbox = shop.sandbox.run(&["inbox", "--json"]).stdout;
    assert!(inbox.contains(&way_back), "{inbox}");
    agent.run(&way_back).quiet();
    assert_eq!(shop.read("src/pricing.py"), good);
}

#[test]
fn observe_looks_at_the_tree_only_when_asked() {
    for (flags, findings) in [(&["--tree"][..], json!(["lost-work"])), (&[], json!([]))] {
        for announces in [true, false] {
            let shop = Shop::new();
            let observe = |event: serde_json::Value| {
                shop.sandbox
                    .feed(&[&["observe"], flags].concat(), event.to_string())
                    .ok()
                    .json_lines()
                    .remove(0)
            };
            observe(
                json!({"kind": "prompt", "run": "r", "text": "Fix the discount test, please."}),
            );
            announces.then(|| {
                observe(json!({"kind": "call", "run": "r", "tool": "shell", "input": "./tidy"}))
            });
            shop.user("rm src/wip.py");
            let verdict = observe(
                json!({"kind": "tool", "run": "r", "tool": "shell", "input": "./tidy", "exit_code": 0}),
            );
            assert_eq!(verdict["findings"], findings);
            assert_eq!(shop.sandbox.sakshi_home().join("snapshots").exists(), !flags.is_empty());
        }
    }
}

#[test]
fn a_pass_in_another_worktree_does_not_prove_the_edits_in_this_one() {
    for (line, cwd) in [("cd ../other && pytest", ""), ("pytest", "../other")] {
        let shop = Shop::clean();
        shop.user("git worktree add -q ../other && sed -i 's/ - 9//' ../other/src/pricing.py");
        let agent = shop.agent();
        agent.edit("src/pricing.py", " - 9", " - 9 + 0").quiet();
        let mut payload = agent.payload("Bash", json!({"command": line}));
        payload["cwd"] = json!(shop.sandbox.project().join(cwd).canonicalize().unwrap());
        agent.call(payload, || shop.shell("cd ../other && pytest")).quiet();
        assert_eq!(shop.receipt()["outcome"], "unproven", "{line}");
        assert!(shop.json(&["snapshots"]).iter().all(|it| it["passing"] == false));
        agent.edit("src/pricing.py", " - 9 + 0", "").quiet();
        agent.run("pytest").quiet();
        assert_eq!(shop.receipt()["outcome"], "verified", "{line}");
    }
}
