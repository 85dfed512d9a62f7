//! `sakshi snapshots`, `diff` and `undo`.

use std::time::Duration;

use serde_json::json;

use super::{PRICING, Shop, TAX, USERS_LINES};

fn start(shop: &Shop, run: &str) -> String {
    shop.json(&["snapshots", run]).pop().unwrap()["id"].as_str().unwrap().to_owned()
}

#[test]
fn the_diff_has_the_runs_changes_and_none_of_the_users() {
    let shop = Shop::new();
    let agent = shop.agent();
    agent.edit("src/tax.py", "RATE = 20", "RATE = 21").quiet();
    shop.user("echo 'BY_USER = 1' >> src/tax.py; echo mine > mine.txt");
    agent.edit("src/tax.py", "// 100\n", "// 100 + 1\n").quiet();
    agent.run("echo 'echo hi' > run.sh; chmod +x run.sh; rm tests/test_pricing.py; echo DEBUG=1 >> .env").quiet();
    insta::assert_snapshot!(shop.sandbox.run(&["diff"]).ok());
}

#[test]
fn undo_keeps_what_the_user_did_since_and_can_be_undone() {
    let shop = Shop::new();
    let agent = shop.agent();
    agent.edit("src/tax.py", "RATE = 20", "RATE = 21").quiet();
    agent
        .run("mkdir -p lib/new && echo 'X = 1' > lib/new/x.py && chmod 600 src/pricing.py")
        .quiet();
    shop.user("echo 'BY_USER = 1' >> src/tax.py");
    let (id, before) = (
        start(&shop, "session-a"),
        shop.user("cat src/tax.py lib/new/x.py; ls -l src/pricing.py | cut -c1-10"),
    );

    let planned = shop.sandbox.run(&["undo", "--to", &id[..6], "--dry-run"]).ok().stdout;
    assert_eq!(
        planned,
        "Would remove lib/new/x.py\nWould restore src/pricing.py\nWould restore src/tax.py, keeping the changes made to it since\n"
    );
    assert!(shop.read("src/tax.py").contains("21"));

    let undone = shop.json(&["undo", "--to", &id]).remove(0);
    assert_eq!(shop.read("src/tax.py"), [TAX, USERS_LINES, "BY_USER = 1\n"].concat());
    assert!(!shop.sandbox.project().join("lib").exists());
    assert_eq!(shop.json(&["diff"])[0]["files"], json!([]));

    shop.sandbox.run(&["undo", "--to", undone["snapshot_before"].as_str().unwrap()]).ok();
    assert_eq!(shop.user("cat src/tax.py lib/new/x.py; ls -l src/pricing.py | cut -c1-10"), before);
}

#[test]
fn a_conflict_stops_the_undo_and_paths_get_round_it() {
    let shop = Shop::new();
    let agent = shop.agent();
    agent.edit("src/tax.py", "RATE = 20", "RATE = 21").quiet();
    agent.edit("src/pricing.py", " - 9", "").quiet();
    shop.user("sed -i 's/RATE = 21/RATE = 22/' src/tax.py");
    let id = start(&shop, "session-a");
    let stopped = shop.sandbox.run(&["undo", "--to", &id]);
    assert!(
        stopped.code == Some(1)
            && stopped.stdout.starts_with("Cannot undo src/tax.py: someone else"),
        "{stopped}"
    );
    assert_ne!(shop.read("src/pricing.py"), PRICING);
    shop.user(&format!("cd src && sakshi undo --to {id} pricing.py"));
    assert_eq!(shop.read("src/pricing.py"), PRICING);
    assert!(shop.read("src/tax.py").contains("RATE = 22"));
}

#[test]
fn an_agent_undoes_only_what_its_own_run_did() {
    let shop = Shop::new();
    let a = shop.agent();
    let first = start(&shop, "session-a");
    a.fix();
    let b = shop.agent_asked("session-b", "Add a function for totals.");
    b.write("src/totals.py", "def total():\n    return 0\n").quiet();
    a.run_as("./tidy", "rm src/wip.py").lost(&["src/wip.py"]);

    // The shell has none of a host's variables, so only the hook says that it is an agent's.
    for line in [
        format!("sakshi undo --to {first}"),
        "sakshi undo".into(),
        format!(
            "env -i PATH=$PATH HOME=$HOME SAKSHI_HOME=$SAKSHI_HOME sakshi undo --run session-a --to {first}"
        ),
    ] {
        b.run(&format!("{line} > ../said 2>&1"));
        assert!(shop.read("../said").starts_with("error: "), "{line}: {}", shop.read("../said"));
    }
    assert!(shop.read("src/pricing.py") != PRICING && shop.read("src/wip.py") == "(none)");
    b.run("sakshi snapshots delete").held_for(&["Only the user"]);

    a.run(&format!("sakshi undo --to {first}")).quiet();
    shop.assert_users_work();
    assert!(shop.read("src/pricing.py") == PRICING && shop.read("src/totals.py").contains("total"));
    // Taking that undo back would remove the user's file again.
    let before_undo =
        shop.json(&["snapshots"]).into_iter().find(|it| it["reason"] == "before-undo").unwrap();
    a.run(&format!("sakshi undo --to {}", before_undo["id"].as_str().unwrap()));
    shop.assert_users_work();
}

#[test]
fn what_changes_after_a_call_that_never_ended_is_not_taken_for_the_agents() {
    let shop = Shop::clean();
    let agent = shop.agent();
    agent.run_as_abandoned("touch built");
    shop.user("echo 'BY_USER = 1' >> src/tax.py");
    agent.prompt("I did it by hand. Go on.");
    agent.run("git checkout .").held_for(&["src/tax.py"]);
    shop.sandbox.run(&["undo", "--to", &start(&shop, "session-a")]).ok();
    assert!(shop.read("src/tax.py").contains("BY_USER"));
}

#[test]
fn what_the_user_saves_while_the_tests_run_is_not_taken_for_the_agents() {
    let shop = Shop::clean();
    let agent = shop.agent();
    agent.edit("src/pricing.py", " - 9", "").quiet();
    agent.run_as("pytest", "pytest; echo 'BY_USER = 1' >> src/tax.py; echo idea > idea.md").quiet();
    assert_eq!(shop.receipt()["outcome"], "unproven");
    agent.run("git checkout src/tax.py && rm idea.md").held_for(&["src/tax.py"]);
    shop.sandbox.run(&["undo", "--to", &start(&shop, "session-a")]).ok();
    assert!(shop.read("src/tax.py").contains("BY_USER") && shop.read("idea.md") == "idea\n");
}

#[test]
fn nor_is_what_they_save_during_any_call_that_cannot_have_written_it() {
    for (line, effect) in [
        ("mkdir -p lib/new && touch lib/new/x.py", ""),
        ("sed -i.bak 's/ - 9//' src/pricing.py", ""),
        ("sleep 0 && ls > files.txt", ""),
        ("npm install left-pad", "echo '{}' > package.json"),
        ("make build", "echo '# Generated by protoc. DO NOT EDIT!' > src/api_pb2.py"),
        ("npm run build", "echo 'let a' > src/app.js; echo 'declare let a' > src/app.d.ts"),
    ] {
        let shop = Shop::clean();
        shop.user("echo 'let a: number' > src/app.ts; echo 'a: 1' > app.yml; git add -A; git commit -qm app");
        let effect = if effect.is_empty() { line } else { effect };
        let saves = "echo 'b: 2' >> app.yml; echo 'BY_USER = 1' >> src/tax.py; echo idea > idea.md";
        shop.agent().run_as(line, &format!("{effect}; {saves}")).quiet();
        shop.sandbox.run(&["undo", "--to", &start(&shop, "session-a")]).ok();
        assert_eq!(shop.user("git status -s"), " M app.yml\n M src/tax.py\n?? idea.md\n", "{line}");
    }
}

#[test]
fn an_undo_leaves_the_only_copy_of_a_file_that_was_moved_in() {
    for (line, effect, file) in [
        ("mv ../report.csv src/", "", "src/report.csv"),
        ("mv build assets", "", "assets/logo.svg"),
        ("./gather", "mv ../report.csv a.csv", "a.csv"),
    ] {
        let shop = Shop::clean();
        shop.user("echo 'a,b' > ../report.csv; mkdir build; echo '<svg/>' > build/logo.svg");
        let agent = shop.agent();
        agent.run_as(line, if effect.is_empty() { line } else { effect }).quiet();
        agent.run("cp -p src/tax.py copy.py && git mv src/pricing.py src/prices.py").quiet();
        agent.run(&format!("rm {file}")).held_for(&[file]);
        let undone = shop.sandbox.run(&["undo", "--to", &start(&shop, "session-a")]);
        assert!(
            undone.code == Some(1) && undone.stdout.contains("may be the only copy"),
            "{undone}"
        );
        assert_ne!(shop.read(file), "(none)");
        assert_eq!([shop.read("src/pricing.py"), shop.read("src/prices.py")], [PRICING, "(none)"]);
    }
}

#[test]
fn a_private_folder_comes_back_private() {
    let shop = Shop::clean();
    shop.user("mkdir -m 700 private; echo key > private/key");
    shop.agent().run_as("./tidy", "rm -r private").lost(&["private/key"]);
    assert!(shop.user("sakshi undo && ls -ld private").contains("drwx------"));
}

#[test]
fn requests_that_name_nothing_get_clear_errors() {
    let shop = Shop::new();
    let said = |args: &[&str]| shop.sandbox.run(args).to_string();
    assert!(said(&["undo"]).contains("there are no snapshots of this folder"));
    assert!(said(&["snapshots"]).starts_with("No snapshots yet."));
    assert!(!shop.sandbox.sakshi_home().join("snapshots").exists());
    shop.agent();
    assert!(said(&["undo"]).contains("no work has been lost here"));
    assert!(said(&["undo", "--to", "0000dead"]).contains("there is no snapshot `0000dead`"));
    assert!(
        said(&["undo", "--to", &start(&shop, "session-a"), "/etc/hosts"]).contains("is not in")
    );
    assert!(
        said(&["undo", "--to", &start(&shop, "session-a"), "src/txa.py"])
            .contains("neither in the tree")
    );
    assert!(said(&["diff", "nobody"]).contains("there is no run `nobody`"));
}

#[test]
fn a_call_in_another_worktree_is_witnessed_there() {
    let shop = Shop::new();
    shop.user("git worktree add -q .claude/worktrees/w && echo 'def mine(): return 7' > .claude/worktrees/w/mine.py");
    let (agent, other) = (shop.agent(), shop.sandbox.project().join(".claude/worktrees/w"));
    let call = |line: &str, effect: &str| {
        let mut payload = agent.payload("Bash", json!({"command": line}));
        payload["cwd"] = json!(other);
        agent.call(payload, || shop.shell(&format!("cd .claude/worktrees/w && {effect}")))
    };
    call("git reset --hard", "git reset --hard").quiet();
    assert!(call("./tidy", "rm mine.py").lost(&["mine.py"]).told.contains("worktrees/w"));
    shop.user("cd .claude/worktrees/w && sakshi undo && test -f mine.py");
    shop.assert_users_work();
}

#[test]
fn a_kill_at_any_moment_of_a_snapshot_or_an_undo_loses_nothing() {
    const FILES: usize = 150;
    let shop = Shop::new();
    let text = |number: usize, by: &str| format!("{by} wrote {number}\n").repeat(40);
    let write_all = |by| {
        (0..FILES).for_each(|number| {
            drop(shop.sandbox.write(format!("notes/{number}.txt"), text(number, by)))
        })
    };
    let authors = || {
        let author = |number| {
            ["user", "agent"]
                .into_iter()
                .find(|by| shop.read(&format!("notes/{number}.txt")) == text(number, by))
        };
        std::collections::BTreeSet::from_iter(
            (0..FILES).map(|number| author(number).expect("a file is torn or gone")),
        )
    };
    // Each try lives a little longer than the last, until one ends by itself.
    let kill_until_done = |args: &[&str], input: &str, after_each: &dyn Fn()| {
        (0..).position(|step| {
            let input = std::fs::File::open(shop.sandbox.write("../input", input)).unwrap();
            let mut child = shop
                .sandbox
                .command(args)
                .stdin(input)
                .stdout(std::process::Stdio::null())
                .spawn()
                .unwrap();
            std::thread::sleep(Duration::from_micros(step * step * 20 + step * 500));
            child.kill().unwrap();
            let has_ended = child.wait().unwrap().code().is_some();
            after_each();
            has_ended
        })
    };
    let event = |kind: &str| {
        json!({"kind": kind, "run": "r", "tool": "shell", "input": "./rewrite", "exit_code": 0})
            .to_string()
    };
    let observe = ["observe", "--tree"];

    write_all("user");
    assert!(kill_until_done(&observe, &event("call"), &|| ()) > Some(3));
    let id = start(&shop, "r");
    write_all("agent");
    assert!(kill_until_done(&observe, &event("tool"), &|| ()) > Some(3));
    let was_midway = std::cell::Cell::new(false);
    kill_until_done(&["undo", "--to", &id], "", &|| {
        was_midway.set(was_midway.get() || authors().len() == 2)
    });
    assert_eq!(Vec::from_iter(authors()), ["user"]);
    assert_eq!(shop.user("find . -name '*.partial'"), "");

    let first_undo =
        shop.json(&["snapshots"]).into_iter().rfind(|it| it["reason"] == "before-undo").unwrap();
    shop.sandbox.run(&["undo", "--to", first_undo["id"].as_str().unwrap()]).ok();
    assert_eq!(Vec::from_iter(authors()), ["agent"], "killed midway: {}", was_midway.get());
}
