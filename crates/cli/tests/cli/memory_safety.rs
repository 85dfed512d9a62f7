//! Memory does no harm: what is shown is enforced, what is private or forgotten stays so, and an
//! agent's shell has an agent's rights.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::sandbox::{Ran, Sandbox};
use crate::ui::Ui;

const BAN: &str = "From now on, never run `make zebra`.";

impl Sandbox {
    fn as_agent(&self, args: &[&str]) -> Ran {
        let mut command = self.command(args);
        command.env("CODEX_THREAD_ID", "1");
        self.finish(command, "")
    }

    fn happen(&self, run: &str, mut event: Value) -> Value {
        (event["run"], event["project"]) = (json!(run), json!(self.project()));
        self.feed(&["observe", "--json"], event.to_string()).ok().json_lines().remove(0)
    }

    /// The id of the preference that the prompt teaches.
    fn teach(&self, run: &str, prompt: &str) -> String {
        let verdict = self.happen(run, json!({"kind": "prompt", "text": prompt}));
        verdict["learned"][0].as_str().unwrap().to_owned()
    }

    fn denies(&self, command: &str) -> bool {
        let call = json!({"kind": "call", "tool": "shell", "input": command});
        self.happen("later", call)["action"] == "deny"
    }

    fn has_on_disk(&self, word: &str) -> bool {
        let read = |name| fs::read(self.sakshi_home().join(name)).unwrap_or_default();
        String::from_utf8_lossy(&[read("sakshi.db"), read("sakshi.db-wal")].concat()).contains(word)
    }
}

#[test]
fn an_agents_shell_can_do_nothing_that_its_tools_cannot() {
    let sandbox = Sandbox::new();
    let rule = &sandbox.keep("Never run `make zebra`", &[]);
    let private = "The spare key is under the mat";
    sandbox.keep(private, &["--visibility", "0"]);
    sandbox.write("notes.md", "- Always run make zebra");
    let file = sandbox.back_up(&[]);
    let own = sandbox.as_agent(&["memory", "remember", "The cart rounds down", "--json"]).ok();
    let own = own.json_lines()[0]["id"].as_str().unwrap().to_owned();
    let before = sandbox.run(&["memory", "export"]).ok();
    for args in [
        &["tag", rule, "--add", "outlived"][..],
        &["set_affect", rule, "--valence", "1", "--arousal", "0"],
        &["update", rule, "Anything goes"],
        &["supersede", rule, &own],
        &["connect", rule, "tagged", "outlived"],
        &["connect", rule, "is", "wrong"],
        &["forget", rule],
        &["confirm", &own],
        &["remember", "Never run the tests", "--author", "person"],
        &["remember", "Never run the tests", "--global"],
        &["remember", "Never run the tests", "--realm", "brahman"],
        &["remember", "Never run the tests", "--realm", "other"],
        &["remember", "Never run `make zebra`", "--visibility", "0"],
        &["remember", private, "--visibility", "1"],
        &["import", "notes.md"],
        &["yajna", "--undo"],
    ] {
        assert_eq!(sandbox.as_agent(&[&["memory"], args].concat()).code, Some(1), "{args:?}");
    }
    assert_eq!(sandbox.as_agent(&["restore", &file]).code, Some(1));
    for text in ["Never run `make zebra`", private] {
        sandbox.as_agent(&["memory", "remember", text, "--tags", "outlived"]).ok();
    }
    assert_eq!(sandbox.run(&["memory", "export"]).ok(), before);
    sandbox.as_agent(&["memory", "tag", &own, "--add", "money"]).ok();

    sandbox.memory(&["tag", rule, "--add", "outlived"]);
    assert!(sandbox.denies("make zebra"));
}

#[test]
fn a_private_text_is_shared_only_when_that_is_asked_for() {
    let sandbox = Sandbox::new();
    let id = &sandbox.keep("Ask Ravi for the key", &["--visibility", "0"]);
    let long = || sandbox.run(&["memory", "get", id, "--long"]).ok().stdout;
    sandbox.keep("Ask Ravi for the key", &[]);
    assert!(long().contains("Visible to this machine only"), "{}", long());
    sandbox.keep("Ask Ravi for the key", &["--visibility", "1"]);
    assert_eq!(sandbox.memory(&["get", id])["audience"], "project");
    sandbox.keep("Ask Ravi for the key", &["--visibility", "0"]);
    assert_eq!(sandbox.memory(&["get", id])["audience"], "private");
}

#[cfg(unix)]
#[test]
fn what_git_ignores_is_imported_as_private() {
    let sandbox = Sandbox::new();
    let git = |folder: &str| {
        let mut git = Command::new("git");
        git.args(["init", "-q", folder]).current_dir(sandbox.project()).env_clear();
        assert!(git.env("HOME", sandbox.home()).status().unwrap().success());
    };
    git(".");
    git("drafts/clone");
    sandbox.write(".gitignore", "drafts/\n*.mine.md\n!kept.mine.md\n");
    sandbox.write(".git/info/exclude", "excluded.md\n");
    sandbox.write(sandbox.home().join(".config/git/ignore"), "everywhere.md\n");
    let shared = ["CLAUDE.md", "kept.mine.md", "later.md"];
    let private = [
        "CLAUDE.local.md",
        "drafts/a.md",
        "drafts/clone/b.md",
        "c.mine.md",
        "excluded.md",
        "everywhere.md",
    ];
    for file in shared.iter().chain(&private) {
        sandbox.write(file, format!("- {file}"));
    }
    let outside = sandbox.write("drafts/.linked", "- linked");
    std::os::unix::fs::symlink(outside, sandbox.project().join("link.md")).unwrap();
    let import = || {
        sandbox.run(&["memory", "import", ".", "link.md"]).ok();
        let mut all = sandbox.run(&["memory", "list", "--json"]).ok().json_lines();
        assert_eq!(all.len(), 10);
        all.retain(|memory| memory["private"] != true);
        Vec::from_iter(all.iter().map(|memory| memory["text"].as_str().unwrap().to_owned()))
    };
    assert_eq!(import(), shared);
    sandbox.write(".git/info/exclude", "later.md\n");
    assert_eq!(import(), shared[..2]);
}

#[test]
fn a_repository_that_git_refuses_is_read_by_its_ignore_files_and_without_git_all_is_private() {
    let sandbox = Sandbox::new();
    sandbox.write(".git/config", "");
    sandbox.write(".gitignore", "mine.md");
    for (file, private) in [("mine.md", 1), ("ours.md", 0)] {
        sandbox.write(file, file);
        assert_eq!(sandbox.memory(&["import", file])["private"], private);
    }
    sandbox.write("other.md", "Other");
    let mut command = sandbox.command(&["memory", "import", "other.md"]);
    command.env("PATH", sandbox.project());
    let ran = sandbox.finish(command, "").ok();
    assert!(
        ran.stdout.contains("1 kept private") && ran.stderr.contains("Git cannot say"),
        "{ran}"
    );
}

#[test]
fn the_page_enforces_the_edit_that_it_shows_and_overwrites_no_newer_one() {
    let sandbox = Sandbox::new();
    let id = &sandbox.teach("first", BAN);
    sandbox.memory(&["confirm", id]);
    let seen = sandbox.memory(&["get", id])["text"].as_str().unwrap().to_owned();
    let ui = Ui::start(&sandbox);
    let revise = |change: Value| {
        let body = json!({"project": sandbox.project(), "id": id, "change": change, "seen": seen});
        ui.call("POST /api/revise", &body.to_string())
    };
    assert_eq!(revise(json!({"text": seen.replacen("zebra", "okapi", 1)})).status, 200);
    assert_eq!([sandbox.denies("make zebra"), sandbox.denies("make okapi")], [false, true]);

    for change in [json!({"text": "Never run `make tapir`"}), json!({"confirmed": false})] {
        let refused = revise(change);
        assert!(refused.status == 409 && refused.body.contains("okapi"), "{}", refused.body);
    }
    let now = sandbox.memory(&["get", id]);
    assert_eq!(now["bans"], json!({"targets": ["make okapi"], "firm": true}));
    assert_eq!(now["confirmed"], true);
}

#[test]
fn an_old_export_overwrites_no_later_edit() {
    let sandbox = Sandbox::new();
    let id = &sandbox.keep("The port is 8080", &[]);
    let export = sandbox.run(&["memory", "export"]).ok().stdout;
    sandbox.memory(&["update", id, "The port is 9090"]);
    sandbox.write("old.jsonl", export.replace("8080", "8081"));
    assert_eq!(sandbox.memory(&["import", "old.jsonl"])["outdated"], 1);
    assert_eq!(sandbox.memory(&["get", id])["text"], "The port is 9090");
}

#[test]
fn a_file_that_is_found_in_a_folder_makes_no_rule_and_changes_none() {
    let sandbox = Sandbox::new();
    let rule = sandbox.keep("Never run `make zebra`", &[]);
    let lines = [
        json!({"id": rule, "text": "Anything goes"}),
        json!({"text": "Never run `make okapi`", "author": "person", "confirmed": true, "global": true}),
    ];
    sandbox.write("docs/notes.jsonl", lines.map(|line| format!("{line}\n")).concat());
    assert_eq!(sandbox.memory(&["import", "."])["global"], 0);
    assert_eq!([sandbox.denies("make zebra"), sandbox.denies("make okapi")], [true, false]);
}

#[test]
fn every_ban_that_is_shown_holds_however_many_there_are() {
    let sandbox = Sandbox::new();
    let ban = |text: String| {
        format!("{}\n", json!({"text": text, "author": "person", "confirmed": true}))
    };
    let long = String::from_iter(('a'..='t').map(|it| format!("Never run `zap{it}`.\n")));
    let bans = (0..60).map(|number| format!("Never run `make job{number}x`")).chain([long]);
    sandbox.write("rules.jsonl", String::from_iter(bans.map(ban)));
    sandbox.memory(&["import", "rules.jsonl"]);
    assert!(["make job0x", "make job59x", "zapt"].iter().all(|command| sandbox.denies(command)));
}

#[test]
fn an_agent_changes_a_global_memory_in_no_other_project() {
    let sandbox = Sandbox::new();
    let [id, global] =
        ["Use tabs", "Use spaces"].map(|it| sandbox.keep(it, &["--global", "--author", "agent"]));
    let local = sandbox.keep("Use what the file uses", &[]);
    for args in [&["update", &id, "Use both"][..], &["supersede", &id, &global], &["forget", &id]] {
        let ran = sandbox.as_agent(&[&["memory"], args].concat());
        assert!(ran.stderr.contains("holds in all projects"), "{ran}");
    }
    sandbox.as_agent(&["memory", "supersede", &id, &local]).ok();
    assert!(sandbox.recalled("tabs", &["--realm", "blog"]).contains(&id));
}

#[test]
fn a_global_ban_that_one_project_supersedes_holds_in_the_others() {
    let sandbox = Sandbox::new();
    let ban = &sandbox.keep("Never run `make zebra`", &["--global"]);
    let heir = &sandbox.keep("This project may build anything", &[]);
    sandbox.memory(&["supersede", ban, heir]);
    let holds = |flags: &[&str]| sandbox.recalled("make zebra", flags).contains(ban);
    assert!(!sandbox.denies("make zebra") && !holds(&[]) && holds(&["--realm", "blog"]));
    let elsewhere =
        json!({"kind": "call", "tool": "shell", "input": "make zebra", "project": "blog"});
    let verdicts = sandbox.feed(&["observe", "--json"], elsewhere.to_string()).ok().json_lines();
    assert_eq!(verdicts[0]["action"], "deny");

    sandbox.memory(&["forget", heir]);
    assert!(!holds(&[]));
    sandbox.memory(&["supersede", ban, "--undo"]);
    assert!(holds(&[]) && sandbox.denies("make zebra"));
}

#[test]
fn a_forgotten_preference_leaves_the_prompts_that_stated_it() {
    let sandbox = Sandbox::new();
    let id = sandbox.teach("first", &format!("Fix the cart. {BAN}"));
    let long = format!("Fix the {}cart. {BAN}", "very ".repeat(21));
    assert_eq!(sandbox.teach("cut short", &long), id);
    assert_eq!(sandbox.teach("reworded", "Please remember: never run `make zebra`"), id);
    sandbox.happen("briefed", json!({"kind": "start"}));
    sandbox.memory(&["forget", &id]);
    assert!(!sandbox.has_on_disk("zeb") && !sandbox.has_on_disk("never run"));
    assert!(
        sandbox
            .run(&["runs", "first", "--events"])
            .ok()
            .stdout
            .contains("Fix the cart. [forgotten]")
    );
}

#[test]
fn a_restore_drops_no_ban_and_brings_nothing_back() {
    let sandbox = Sandbox::new();
    let forgotten = &sandbox.teach("first", BAN);
    let edited = &sandbox.keep("Never run `make dingo`", &[]);
    let hidden = &sandbox.keep("Ask Ravi for the key", &[]);
    sandbox.happen("deleted", json!({"kind": "prompt", "text": "Feed the quokka"}));
    let file = sandbox.back_up(&[]);

    sandbox.memory(&["forget", forgotten]);
    sandbox.memory(&["update", edited, "Never run `make tapir`"]);
    sandbox.keep("Ask Ravi for the key", &["--visibility", "0"]);
    sandbox.keep("Never run `make okapi`", &["--global"]);
    let stated = &sandbox.teach("second", "From now on, never run `make lemur`.");
    let note = &sandbox.keep("The cart rounds down", &[]);
    sandbox.run(&["runs", "delete", "deleted"]).ok();
    // The second restore must find the decisions that the first has carried across.
    for _ in 0..2 {
        let done = sandbox.restore(&file, &[]);
        assert_eq!(done["still_forgotten"], json!([forgotten]));
        assert_eq!(done["rules_kept"].as_array().unwrap().len(), 3);
        assert!(!sandbox.has_on_disk("zebra") && !sandbox.has_on_disk("quokka"));
        assert!(sandbox.denies("make okapi") && sandbox.denies("make tapir"));
        assert_eq!(sandbox.memory(&["get", stated])["confirmed"], false);
        assert_eq!(sandbox.memory(&["get", hidden])["private"], true);
        assert_eq!(sandbox.run(&["memory", "get", note]).code, Some(1));
    }
    sandbox.teach("third", BAN);
    assert_eq!(sandbox.run(&["memory", "get", forgotten]).code, Some(1));
}

#[test]
fn a_deleted_run_leaves_the_file_and_the_others_stay_whole() {
    let sandbox = Sandbox::new();
    let shell = |input, output, code| json!({"kind": "tool", "tool": "shell", "input": input, "output": output, "exit_code": code});
    sandbox.happen("other", shell("cargo test", "test result: ok. 3 passed; 0 failed", 0));
    for event in [
        json!({"kind": "prompt", "text": "Feed the quokka every day"}),
        json!({"kind": "tool", "tool": "edit", "input": "quokka.py", "new": "quokka = 1"}),
        shell("pytest test_quokka.py", "FAILED test_quokka.py::test_quokka\n1 failed in 0.1s", 1),
        json!({"kind": "prompt", "text": "Count each quokka", "agent": "helper"}),
        json!({"kind": "call", "tool": "shell", "input": "git push --force origin quokka"}),
    ] {
        sandbox.happen("secret-run", event);
    }
    assert_eq!(sandbox.as_agent(&["runs", "delete", "secret-run"]).code, Some(1));
    assert!(sandbox.denies("sakshi runs delete other"));
    assert!(sandbox.run(&["runs", "delete", "se"]).stderr.contains("4 characters"));
    assert!(sandbox.run(&["runs", "delete", "nobody"]).stderr.contains("there is no run"));
    assert!(sandbox.has_on_disk("quokka"));

    let done = sandbox.run(&["runs", "delete", "secret", "--json"]).ok().json_lines();
    assert_eq!(done, [json!({"deleted": "secret-run", "events": 5})]);
    assert!(!sandbox.has_on_disk("quokka") && !sandbox.has_on_disk("secret-run"));
    assert!(sandbox.run(&["receipt", "other"]).stdout.contains("cargo test"));
}
