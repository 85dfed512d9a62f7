use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::payloads::{call, quiet};
use crate::sandbox::{RED, Sandbox, repeated};

fn specific(reply: &str) -> Value {
    serde_json::from_str::<Value>(reply).unwrap()["hookSpecificOutput"].take()
}

#[test]
fn a_loop_is_advised_then_denied_once_across_processes() {
    let sandbox = Sandbox::new();
    let advice = specific(&sandbox.go_round());
    assert!(
        advice["additionalContext"]
            .as_str()
            .unwrap()
            .starts_with("[sakshi] `make test` has failed 3 times")
    );
    assert_eq!(
        specific(&sandbox.hook(sandbox.before(4, "make test")))["permissionDecision"],
        "deny"
    );
    assert_eq!(sandbox.hook(sandbox.before(5, "make test")), "");
    let run = &sandbox.runs()[0];
    assert_eq!(
        json!([run["run"], run["project"], run["steps"], run["host"]]),
        json!(["s1", "$SCRATCH/home/project", 5, "claude"])
    );
}

#[test]
fn a_destructive_call_is_held_and_the_person_is_told_until_they_agree() {
    let sandbox = Sandbox::new();
    for id in 1..=2 {
        let reply: Value =
            serde_json::from_str(&sandbox.hook(sandbox.before(id, "git push -f"))).unwrap();
        assert_eq!(reply["hookSpecificOutput"]["permissionDecision"], "deny");
        let is_told =
            reply["systemMessage"].as_str().is_some_and(|it| it.contains("sakshi answer"));
        assert_eq!(is_told, id == 1);
    }
    sandbox.hook(sandbox.payload("UserPromptSubmit", json!({"prompt": "yes, go ahead"})));
    assert_eq!(sandbox.hook(sandbox.before(3, "git push -f")), "");
}

#[test]
fn one_variable_turns_everything_off() {
    let sandbox = Sandbox::new();
    let off = |args: &[&str], stdin: String| {
        let mut command = sandbox.command(args);
        command.env("SAKSHI_OFF", "1");
        quiet(sandbox.finish(command, stdin))
    };
    assert_eq!(off(&["hook", "claude"], sandbox.before(1, "git push -f")), "");
    assert_eq!(off(&["observe"], repeated(RED, 3)).matches("proceed").count(), 3);
    assert!(!sandbox.sakshi_home().exists());
}

#[test]
fn the_store_is_made_in_the_platforms_data_folder_and_is_private() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(&["hook", "claude"]);
    command.env_remove("SAKSHI_HOME").env("XDG_DATA_HOME", sandbox.home().join("data"));
    quiet(sandbox.finish(command, sandbox.red(1)));
    let folder = sandbox.home().join("data/sakshi");
    assert!(folder.join("sakshi.db").exists());
    for entry in walkdir::WalkDir::new(folder) {
        let entry = entry.unwrap();
        assert_eq!(entry.metadata().unwrap().permissions().mode() & 0o077, 0, "{entry:?}");
    }
}

#[test]
fn no_secret_reaches_the_store_the_spool_or_the_log() {
    let token = format!("ghp_{}", "Zq9".repeat(12));
    let secrets =
        [&token, "swordfish", "c2VjcmV0OnNlY3JldA", "hunter2", "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC"];
    let sandbox = Sandbox::new();
    let command = format!("PASSWORD=swordfish ./deploy {token} postgres://ada:hunter2@db/shop");
    let output = format!(
        "error: Authorization: Basic {}\n-----BEGIN PRIVATE {}\n{}\n-----END PRIVATE KEY-----",
        secrets[2], "KEY-----", secrets[4]
    );
    let send = |first: usize| {
        sandbox.hook(
            sandbox.payload(
                "UserPromptSubmit",
                json!({"prompt": format!("Delete the key {token} now")}),
            ),
        );
        [0, 1, 2].map(|id| sandbox.hook(sandbox.failure(first + id, &command, &output))).concat()
    };
    assert!(send(1).contains("REDACTED_"));
    sandbox.hook(sandbox.payload(&token, json!({})));
    sandbox.run(&["hook", &token]).ok();
    sandbox.database().pragma_update(None, "user_version", 999).unwrap();
    send(4);

    let files: Vec<_> = walkdir::WalkDir::new(sandbox.sakshi_home())
        .into_iter()
        .flatten()
        .filter(|it| it.path().is_file())
        .collect();
    assert!(files.iter().any(|file| file.path().parent().unwrap().ends_with("spool")));
    for file in files {
        let content = String::from_utf8_lossy(&fs::read(file.path()).unwrap()).to_lowercase();
        for secret in secrets {
            assert!(!content.contains(&secret.to_lowercase()), "{secret} in {file:?}");
        }
    }
}

#[test]
fn worktrees_are_one_project_and_namesakes_are_two() {
    let sandbox = Sandbox::new();
    sandbox.write("a/shop/.git/worktrees/fix/commondir", "../..\n");
    sandbox.write("fix/.git", "gitdir: ../a/shop/.git/worktrees/fix\n");
    sandbox.write("a/shop/src/main.c", "");
    sandbox.write("b/shop/.git/HEAD", "");
    for folder in ["a/shop/src", "fix", "b/shop"] {
        let mut fields = call(1, "ls");
        (fields["cwd"], fields["session_id"]) =
            (json!(sandbox.project().join(folder)), folder.into());
        sandbox.hook(sandbox.payload("PreToolUse", fields));
    }
    let project_of = |session: &str| {
        sandbox.runs().into_iter().find(|run| run["run"] == session).unwrap()["project"].take()
    };
    assert_eq!(project_of("a/shop/src"), project_of("fix"));
    assert_ne!(project_of("a/shop/src"), project_of("b/shop"));
}

#[test]
fn a_mute_holds_for_its_kind_command_and_project_until_it_is_taken_back() {
    let sandbox = Sandbox::new();
    sandbox.run(&["mute", "destructive", "--command", "git push"]).ok();
    assert_eq!(sandbox.hook(sandbox.before(1, "cd x && sudo git push -f")), "");
    assert!(sandbox.hook(sandbox.before(2, "git push -f && dropdb shop")).contains("dropdb"));
    assert!((3..=5).any(|id| sandbox.hook(sandbox.red(id)).contains("failed 3 times")));
    let mut elsewhere = call(9, "git push -f");
    (elsewhere["cwd"], elsewhere["session_id"]) = (json!(sandbox.home()), "s2".into());
    assert!(sandbox.hook(sandbox.payload("PreToolUse", elsewhere)).contains("deny"));

    let muted = sandbox.run(&["why", "--run", "s1", "--step", "1"]).ok();
    assert!(muted.stdout.contains("No message"), "{muted}");
    assert_eq!(
        sandbox.run(&["mute"]).stdout,
        "destructive for `git push` in $SCRATCH/home/project\n"
    );
    sandbox.run(&["unmute", "destructive", "--command", "git  push"]).ok();
    assert!(sandbox.hook(sandbox.before(10, "git push -f")).contains("deny"));
    assert_eq!(sandbox.run(&["unmute", "loop"]).code, Some(1));
}

#[test]
fn a_kind_can_be_muted_everywhere() {
    let sandbox = Sandbox::new();
    sandbox.run(&["mute", "loop", "--everywhere"]).ok();
    assert_eq!(sandbox.go_round(), "");
    assert_eq!(sandbox.runs()[0]["findings"][0]["kind"], "loop");
}

#[test]
fn the_state_is_shown_only_when_asked_for() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.hook(sandbox.red(1)), "");
    sandbox.write(sandbox.sakshi_home().join("policy.toml"), "awareness = 'report'");
    let shown = specific(&sandbox.hook(sandbox.failure(2, "pytest", "error: y")));
    assert!(
        shown["additionalContext"].as_str().unwrap().contains("`check:make test` ×1"),
        "{shown}"
    );
}

#[test]
fn observe_carries_a_named_run_from_one_process_to_the_next() {
    let sandbox = Sandbox::new();
    let named = RED.replacen('{', r#"{"run":"r","project":"shop","#, 1);
    let action =
        |line: &str| sandbox.feed(&["observe"], line).ok().json_lines()[0]["action"].take();
    assert_eq!([RED; 3].map(action), ["proceed"; 3]);
    assert_eq!([&*named; 3].map(action), ["proceed", "proceed", "advise"]);
    assert_eq!(
        json!([sandbox.runs()[0]["project"], sandbox.runs()[0]["steps"]]),
        json!(["shop", 3])
    );
}
