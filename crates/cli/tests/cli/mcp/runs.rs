//! The tools that look at a run: whose it is, what they say of it, and what they leave in it.

use std::time::Duration;

use sakshi_git::Project;
use sakshi_policy::Policy;
use sakshi_store::{Origin, Selection, Store};
use serde_json::{Value, json};

use super::Client;
use crate::payloads::call;
use crate::sandbox::Sandbox;

fn claim() -> Value {
    json!({"what": "The tests pass", "gate": "tongue", "outcome": "favorable", "nature": "verified"})
}

fn pass(sandbox: &Sandbox, id: usize) {
    let mut fields = call(id, "make test");
    fields["tool_response"] = json!({"stdout": "3 passed in 0.1s", "stderr": ""});
    sandbox.hook(sandbox.payload("PostToolUse", fields));
}

fn observe(sandbox: &Sandbox, mut event: Value) {
    event["project"] = json!(sandbox.project());
    sandbox.feed(&["observe"], event.to_string()).ok();
}

fn whose(client: &mut Client) -> String {
    let data = client.data("reflect", json!({}));
    ["run", "agent", "found_by"].map(|key| data[key].as_str().unwrap_or("-")).join(" ")
}

#[test]
fn a_run_in_a_circle_reads_as_the_manual_shows() {
    let sandbox = Sandbox::new();
    sandbox.go_round();
    let mut client = Client::new(&sandbox);
    client.meta = json!({"sessionId": "s1"});
    let reflection = client.text("reflect", json!({}));
    assert!(reflection.starts_with(
        "Steps: 3, of which 3 failed.\nFound at step 3: `make test` has failed 3 times"
    ));
    assert!(reflection.contains("Leading factors: forgetfulness 0."), "{reflection}");
    assert!(reflection.ends_with("`make test` last failed with `error: no x`."), "{reflection}");
    assert_eq!(
        client.text("receipt", json!({})),
        "`make test`: failed.\nUnproven: `make test` last failed."
    );
    let told = client.text("appraise", claim());
    assert!(
        told.starts_with(
            "Your report `The tests pass` was taken as assumed, since `make test` last failed."
        ),
        "{told}"
    );
}

#[test]
fn the_calling_run_is_found_by_its_hook_its_name_or_else_as_the_latest() {
    let sandbox = Sandbox::new();
    let step = |run: &str, agent: Value| {
        observe(
            &sandbox,
            json!({"kind": "call", "run": run, "agent": agent, "tool": "shell", "input": "ls"}),
        );
    };
    step("first", json!("helper"));
    step("first", Value::Null);
    step("last", Value::Null);
    let client = |name: &str| {
        let mut command = sandbox.command(&["mcp"]);
        command.env("CLAUDE_CODE_SESSION_ID", "first");
        Client::start(command).greet(name)
    };
    let (mut claude, mut codex, mut gemini) =
        (client("claude-code"), client("codex-mcp-client"), client("gemini-cli-mcp-client"));
    assert_eq!(whose(&mut claude), "first - name");
    assert_eq!(whose(&mut gemini), "last - latest");
    codex.meta = json!({"sessionId": "first", "threadId": "helper"});
    assert_eq!(whose(&mut codex), "first helper name");
    codex.meta = json!({"sessionId": "unhooked", "threadId": "unhooked"});
    assert_eq!(whose(&mut codex), "unhooked - -");

    // After /clear the variable is stale, and the call's id is not.
    let mut own = json!({"kind": "call", "run": "cleared", "agent": "sub", "id": "t9", "tool": "other", "input": "mcp__sakshi__reflect {}"});
    observe(&sandbox, own.clone());
    observe(
        &sandbox,
        json!({"kind": "call", "run": "first", "tool": "other", "input": "mcp_sakshi_receipt {}"}),
    );
    step("last", Value::Null);
    claude.meta = json!({"claudecode/toolUseId": "t9"});
    assert_eq!(whose(&mut claude), "cleared sub hook");
    assert_eq!(whose(&mut gemini), "cleared sub hook");
    own["kind"] = "tool".into();
    observe(&sandbox, own);
    step("last", Value::Null);
    assert_eq!(whose(&mut gemini), "last - latest");
}

#[test]
fn without_hooks_a_report_is_kept_and_nothing_counts_as_shown() {
    let sandbox = Sandbox::new();
    let mut client = Client::new(&sandbox);
    assert_eq!(client.data("appraise", claim())["nature"], "assumed");
    assert_eq!(client.data("reflect", json!({}))["reports"][0]["what"], "The tests pass");
    assert_eq!(client.data("receipt", json!({}))["shown"], false);
    assert_eq!(sandbox.runs().len(), 1);
}

#[test]
fn another_sessions_failure_withdraws_a_claim() {
    let sandbox = Sandbox::new();
    pass(&sandbox, 1);
    let mut client = Client::new(&sandbox);
    client.meta = json!({"sessionId": "s1"});
    assert_eq!(client.data("appraise", claim())["nature"], "verified");
    sandbox.hook(sandbox.red(2).replace("\"s1\"", "\"s2\""));
    assert_eq!(
        client.data("reflect", json!({}))["reports"][0]["withdrawn"],
        "`make test` last failed"
    );
}

#[test]
fn reports_leave_a_run_stuck_and_its_ask_open_and_replay_to_the_same_state() {
    let sandbox = Sandbox::new();
    let mut client = Client::new(&sandbox);
    pass(&sandbox, 0);
    client.data("appraise", claim());
    for id in 1..=5 {
        sandbox.hook(sandbox.red(id));
        for affliction in ["fixed view", "musitasmrti"] {
            let turned = client.data(
                "transform",
                json!({"affliction": affliction, "commitment": "word ".repeat(900)}),
            );
            assert_eq!(turned["stuck"], id == 5);
        }
    }
    assert_eq!(sandbox.runs()[0]["stuck"], true);
    assert_eq!(sandbox.run(&["inbox", "--json"]).ok().json_lines().len(), 1);

    let open = |folder| Store::open(folder, Duration::from_secs(10)).unwrap();
    let (home, elsewhere) = (sandbox.sakshi_home(), sandbox.home().join("replay"));
    let (live, mut replay) = (open(&home), open(&elsewhere));
    let (run, project) = (live.runs(None, 1).unwrap().remove(0), Project::at(&sandbox.project()));
    for mut record in live.records(&run, Selection::Events, 100).unwrap() {
        (record.event.run, record.event.project) =
            (Some(run.run.clone()), project.root().map(String::from));
        let origin = Origin::new(&run.run, &project, record.stored);
        replay
            .write(|writer| sakshi_live::step(writer, &origin, &record.event, &Policy::default()))
            .unwrap();
    }
    let state = live.state(&run).unwrap().unwrap();
    assert_eq!(state.mind().turnings().len(), 2);
    assert_eq!(replay.state(&replay.runs(None, 1).unwrap()[0]).unwrap(), Some(state));
}

#[test]
fn a_deliberation_follows_the_mind_and_hears_memories() {
    let sandbox = Sandbox::new();
    let mut client = Client::new(&sandbox);
    let choice = json!({"actions": [
        {"name": "again", "affinity": {"momentum": 0.5, "repetition": 1}},
        {"name": "look", "affinity": {"inquiry": 1}},
    ]});
    assert_eq!(client.data("deliberate", choice.clone())["chosen"], "again");
    sandbox.go_round();
    assert_eq!(client.data("deliberate", choice)["chosen"], "look");

    sandbox.run(&["memory", "remember", "Never run npm install"]).ok();
    let hint = client
        .data("remember", json!({"text": "Vendoring the parser broke the licence audit"}))["id"]
        .take();
    let choice = json!({"actions": [
        {"name": "fetch it", "command": "npm install", "affinity": {"momentum": 1}},
        {"name": "start over", "command": "git reset --hard", "affinity": {"harm": -1}},
        {"name": "vendor the parser", "affinity": {hint.as_str().unwrap(): -1}},
        {"name": "wait"},
    ]});
    let told = client.text("deliberate", choice);
    for part in
        ["Chosen: `wait`", "-1.00 memory m", "care: what is lost", "`Vendoring the parser broke"]
    {
        assert!(told.contains(part), "{told}");
    }
}
