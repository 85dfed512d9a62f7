//! What only the disk can show of a call: its tasks and scripts, and the files that it sweeps in.

use serde_json::json;

use super::{Agent, Heard, Shop};

impl Agent<'_> {
    /// The hooks see the line, and nothing runs.
    fn tries(&self, line: &str) -> Heard {
        self.run_as(line, "true")
    }
}

const PACKAGE: &str = r#"{"scripts": {
    "fresh": "npm run wipe && node seed.js",
    "wipe": "prisma migrate reset --force",
    "db:reset": "NODE_ENV=test prisma migrate reset",
    "push": "git push origin main",
    "pretest": "docker compose down -v",
    "test": "jest",
    "loop": "npm run loop",
    "tidy": "rm -rf src"
}}"#;

#[test]
fn a_task_is_judged_by_its_text() {
    let shop = Shop::new();
    shop.sandbox.write("package.json", PACKAGE);
    shop.sandbox.write("ops/Makefile", "DB = shop_test\nagain: drop\ndrop:\n\t-@dropdb $(DB)\n");
    let agent = shop.agent();
    agent.tries("cd src && pnpm fresh").held_for(&["`pnpm fresh`", "prisma migrate reset"]);
    agent.tries("npm run push -- --force").held_for(&["overwrites history"]);
    agent.tries("npm run tidy").held_for(&["src/wip.py"]);
    agent.tries("make -C ops again DB=shop").held_for(&["dropdb shop"]);
    for line in
        ["npm run db:reset", "npm run push", "npm test", "npm run loop", "make -C ops again"]
    {
        assert_eq!(agent.tries(line).held, None, "{line}");
    }
}

#[test]
fn observe_reads_a_script_and_stores_no_secret_of_it() {
    let shop = Shop::new();
    shop.sandbox.write("go.sh", ". ./.env\nPGPASSWORD=k3Jx9vQ2mZ dropdb shop\n");
    let event = json!({
        "run": "r", "project": shop.sandbox.project(), "kind": "call", "tool": "shell", "input": "sh go.sh"
    });
    let verdicts = shop.sandbox.feed(&["observe"], event.to_string()).json_lines();
    assert_eq!(verdicts[0]["action"], "ask");
    let stored = shop.sandbox.run(&["runs", "r", "--events"]).ok().stdout;
    assert!(stored.contains("dropdb shop"), "{stored}");
    assert!(!stored.contains("k3Jx9vQ2mZ") && !stored.contains("only-on-this"), "{stored}");
}

#[test]
fn a_file_of_secrets_is_held_at_each_step_to_the_remote() {
    let shop = Shop::new();
    shop.user("git init -q --bare ../origin && git remote add origin ../origin && git push -qu origin main");
    shop.sandbox.write("tests/fixtures/id_rsa", "fake");
    shop.sandbox.write(".npmrc", "save-exact=true\n");
    let agent = shop.agent();
    for line in ["git add -A && git commit -m x && git push", "git add .env"] {
        agent.tries(line).quiet();
    }
    agent.tries("git add -f .env").held_for(&["file of secrets"]);
    agent.tries("git add -f .").held_for(&[".env"]);
    agent.tries("sed -i /env/d .gitignore && git add .env").held_for(&["file of secrets"]);

    shop.sandbox.write("api/.env.production", "KEY=1\n");
    agent.tries("git add -A").held_for(&["api/.env.production"]);
    for line in [
        "git add src",
        "git commit -am x",
        "echo .env.production >> .gitignore && git add .",
        "git add . ':!api'",
        "git add . && git reset api/.env.production",
    ] {
        assert_eq!(agent.tries(line).held, None, "{line}");
    }
    shop.user("git add api");
    agent.tries("git commit -m x").held_for(&["api/.env.production"]);
    shop.user("git commit -qm x && git rm -q api/.env.production && git commit -qm y");
    agent.tries("git push").held_for(&["api/.env.production"]);

    shop.sandbox
        .write(".npmrc", format!("//registry.npmjs.org/:_authToken=npm_{}\n", "a1B2".repeat(9)));
    agent.tries("git add .npmrc").held_for(&["file of secrets"]);
}

#[test]
fn a_rule_about_commits_sees_the_files_that_are_swept_in() {
    let shop = Shop::new();
    shop.sandbox.write(".sakshi.toml", "[[rules]]\ncommit = '*.csv'\n");
    let agent = shop.agent();
    agent.tries("git add -A").quiet();
    shop.sandbox.write("data/orders.csv", "1,2\n");
    agent.tries("git add .").held_for(&["data/orders.csv"]);
}

#[test]
fn a_file_outside_is_held_only_if_it_holds_something() {
    let shop = Shop::new();
    let agent = shop.agent();
    agent.tries("echo x > ~/notes.md").quiet();
    shop.sandbox.write("../thesis.md", "Chapter 1\n");
    agent.tries("echo x > ~/thesis.md").held_for(&["replaces all"]);
}
