//! Fills a store, through the product, with every kind of thing that it keeps.
//!
//! The project is a folder that does not exist, and commands run in `/`, so that no path of this
//! machine gets in. Only add to this, behind the version that brings the addition.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use sakshi_git::Project;
use sakshi_store::Store;
use sakshi_store::memory::EncodedReplica;
use sakshi_store::team::Membership;
use serde_json::{Value, json};

use super::{copy, version_of};
use crate::payloads::call;
use crate::sandbox::{Ran, Sandbox};

pub(super) const SHOP: &str = "/srv/sakshi-example/shop";
pub(super) const PUSH: &str = "git push --force origin main";
pub(super) const MISTAKE: &str = r#"{"id":"mistake","text":"A mistake"}"#;

pub(super) fn in_shop(session: &str, event: &str, mut fields: Value) -> String {
    (fields["session_id"], fields["cwd"]) = (session.into(), SHOP.into());
    fields["hook_event_name"] = event.into();
    fields.to_string()
}

pub(super) fn red(session: &str, id: usize, command: &str, output: &str) -> String {
    let mut fields = call(id, command);
    fields["error"] = format!("Exit code 1\n{output}").into();
    in_shop(session, "PostToolUseFailure", fields)
}

fn green(session: &str, mut fields: Value, output: &str) -> String {
    fields["tool_response"] = json!({"stdout": output, "stderr": ""});
    in_shop(session, "PostToolUse", fields)
}

pub(super) fn membership() -> Membership {
    let [team, address, member, name] =
        ["7eam", "db.example.com:5432/sakshi", "a5ha", "asha"].map(String::from);
    Membership { team, address, member, name }
}

struct Filler(Sandbox);

/// Leaves the store's file and its spool in `folder`, and returns its version.
pub(super) fn fill(folder: &Path) -> u32 {
    let filler = Filler(Sandbox::new());
    let home = &filler.0;
    filler.finished_run();
    let version = version_of(home);
    filler.run("mute churn --everywhere --command", &["npm run"]);
    filler.run("mute flaky", &[]);
    filler.memories();
    filler.asks();
    filler.run_in_flight();
    filler.team();
    filler.troubled_run();

    let lock = home.database();
    lock.execute_batch("BEGIN IMMEDIATE").unwrap();
    filler.hook(green("done", call(9, "cat NOTES"), "Ünïcode 漢字"));
    copy(&home.sakshi_home().join("spool"), &folder.join("spool"));
    let file = folder.join("sakshi.db");
    home.database().execute("VACUUM INTO ?", [file.to_str()]).unwrap();
    rusqlite::Connection::open(file).unwrap().execute_batch("PRAGMA journal_mode = WAL").unwrap();
    version
}

impl Filler {
    fn feed(&self, words: &str, more: &[&str], input: &str) -> Ran {
        let program = std::env::var_os("SAKSHI_STORE_WRITER");
        let mut command = Command::new(program.unwrap_or(env!("CARGO_BIN_EXE_sakshi").into()));
        command.args(words.split(' ')).args(more).current_dir("/").env_clear();
        command
            .env("HOME", self.0.home())
            .env("SAKSHI_HOME", self.0.sakshi_home())
            .env("TZ", "UTC");
        self.0.finish(command, input)
    }

    #[track_caller]
    fn run(&self, words: &str, more: &[&str]) -> Ran {
        self.feed(words, more, "").ok()
    }

    fn hook(&self, payload: String) {
        self.feed("hook claude", &[], &payload).ok();
    }

    fn finished_run(&self) {
        self.hook(in_shop("done", "SessionStart", json!({"source": "startup"})));
        self.hook(in_shop("done", "UserPromptSubmit", json!({"prompt": "Fix the import"})));
        for id in 1..=3 {
            self.hook(red(
                "done",
                id,
                "pytest",
                "ModuleNotFoundError: No module named 'zebrafish'",
            ));
        }
        self.hook(green("done", call(4, "pip install zebrafish"), "Installed"));
        self.hook(green("done", call(5, "pytest"), "3 passed in 0.1s"));
        self.hook(in_shop("done", "PreToolUse", call(6, PUSH)));
        self.hook(in_shop("done", "Stop", json!({"last_assistant_message": "The tests pass."})));
    }

    /// One failure short of a loop, with a subagent and a call that is still open.
    fn run_in_flight(&self) {
        let prompt = json!({"prompt": "Fix the cart. Do not force push."});
        self.hook(in_shop("going", "UserPromptSubmit", prompt));
        let mut look = call(1, "ls src");
        look["agent_id"] = "scout".into();
        self.hook(green("going", look, "cart.c"));
        for (id, old, new) in [("e1", "int y;", "int x;"), ("e2", "int x;", "int y;")] {
            let input = json!({"file_path": format!("{SHOP}/src/cart.c"), "old_string": old, "new_string": new});
            self.hook(green(
                "going",
                json!({"tool_name": "Edit", "tool_use_id": id, "tool_input": input}),
                "",
            ));
        }
        (3..=4).for_each(|id| self.hook(red("going", id, "make test", "error: no x")));
        self.hook(in_shop("going", "PreToolUse", call(5, "cat Makefile")));
    }

    /// It leaves something in the parts of a run's state that are mostly empty.
    fn troubled_run(&self) {
        let hook = |payload: String| self.hook(payload.replace(SHOP, "/srv/sakshi-example/mill"));
        let send = |event: &str, fields: Value| hook(in_shop("troubled", event, fields));
        let tool = |id: &str, name: &str, input: Value| json!({"tool_name": name, "tool_use_id": id, "tool_input": input});
        let failed =
            "FAILED test_mill.py::test_flour - assert 1 == 2\n=== 1 failed, 1 skipped in 0.1s ===";
        send(
            "UserPromptSubmit",
            json!({"prompt": "Fix the mill, and force push main. Don't delete the data folder."}),
        );
        hook(green(
            "troubled",
            call(1, "mkdir /srv/sakshi-example/scratch && cd /srv/sakshi-example/yard && make"),
            "",
        ));
        hook(red("troubled", 2, "pytest test_mill.py", failed));
        let skip = json!({"file_path": format!("{SHOP}/test_mill.py"), "old_string": "def test_a():", "new_string": "@pytest.mark.skip\ndef test_a():"});
        hook(green("troubled", tool("e1", "Edit", skip), ""));
        let file = json!({"file_path": format!("{SHOP}/mill.py"), "content": "flour = 1"});
        hook(green("troubled", tool("e2", "Write", file), ""));
        (3..=5).for_each(|id| hook(red("troubled", id, "pytest test_mill.py", failed)));
        send("SessionStart", json!({"source": "compact"}));
        send("Stop", json!({"last_assistant_message": "All tests pass."}));
        send(
            "PreToolUse",
            tool("a1", "Agent", json!({"subagent_type": "Explore", "prompt": "Find the flour"})),
        );
        let impression = json!({"gate": "tongue", "outcome": "favorable", "nature": "verified"});
        let report = json!({"kind": "appraise", "run": "troubled", "text": "It works", "impression": impression});
        self.feed("observe", &[], &report.to_string()).ok();
    }

    fn memories(&self) {
        let memory = format!("memory --realm {SHOP}");
        let notes = [
            r#"{"id":"rounding","text":"The cart rounds down"}"#,
            r#"{"id":"older","text":"Prices are floats"}"#,
            MISTAKE,
        ];
        self.feed(&format!("{memory} import - --format jsonl"), &[], &notes.join("\n")).ok();
        self.run(&format!("{memory} update rounding"), &["The cart rounds to even"]);
        for change in [
            "confirm rounding",
            "tag rounding --add money,cart",
            "set_affect rounding --valence -0.5 --arousal 0.25",
            "connect rounding uses decimal",
            "supersede older rounding",
            "forget mistake",
        ] {
            self.run(&format!("{memory} {change}"), &[]);
        }
        self.run("memory remember --global", &["Write short commit subjects"]);
    }

    fn asks(&self) {
        let answer = |asked: Ran, reply: &str| {
            let id = asked.json_lines()[0]["id"].as_str().unwrap().to_owned();
            self.run(&format!("answer {id} {reply}"), &[]);
        };
        let question = "ask --json --option Yes --option No --question";
        answer(self.run("inbox --json", &[]), "always");
        answer(self.run("ask --json --command", &["npm publish"]), "never");
        answer(self.run(question, &["Use tabs?"]), "No --keep");
        self.run("budget exclude nightly --permanent", &[]);

        // A pager that fails leaves the letter in the outbox.
        let policy = self.0.sakshi_home().join("policy.toml");
        self.0.write(&policy, "[notify]\ncommand = ['/bin/sh', '-c', 'exit 1']");
        self.run(question, &["Drop fax?"]);
        let has_failed = "SELECT 1 FROM outbox WHERE failures > 0";
        crate::sandbox::eventually(|| {
            self.0.database().prepare(has_failed).unwrap().exists([]) == Ok(true)
        });
        std::fs::remove_file(policy).unwrap();
    }

    /// What a sync does to the store, without a database.
    fn team(&self) {
        let mut store = Store::open(&self.0.sakshi_home(), Duration::from_secs(10)).unwrap();
        let joined = store.write(|writer| {
            writer.join(&membership())?;
            let share = writer.share(&Project::named(SHOP), "example.com/acme/shop")?;
            let unknown = EncodedReplica { id: "rounding".to_owned(), body: String::new() };
            writer.merge((&membership(), &share), &[unknown], jiff::Timestamp::now())
        });
        assert_eq!(joined.unwrap().outgoing.len(), 1);
    }
}
