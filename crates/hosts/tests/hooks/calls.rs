//! No call is counted twice, and none is missed.

use std::fs;

use sakshi_engine::Supervisor;
use sakshi_hosts::Host;
use sakshi_model::Action;
use sakshi_model::event::EventKind;
use sakshi_policy::Policy;
use serde_json::{Value, json};

use crate::say;
use crate::support::*;

fn patch(id: &str, old: &str) -> Value {
    let patch = format!("*** Begin Patch\n*** Update File: a.py\n@@\n-{old}\n+new\n*** End Patch");
    json!({"tool_name": "apply_patch", "tool_use_id": id, "tool_input": {"command": patch}})
}

fn in_background(id: &str, command: &str) -> Value {
    with(bash(id, command), json!({"tool_response": {"stdout": "", "backgroundTaskId": "job"}}))
}

#[test]
fn without_a_transcript_a_third_failed_patch_draws_advice_and_a_fourth_is_denied() {
    let policy = Policy::default();
    let (mut supervisor, mut live) = (Supervisor::new(&policy), Live::new(Host::Codex));
    let mut actions = |id| -> Vec<_> {
        let events = live.events("PreToolUse", patch(id, "gone"));
        events.iter().map(|event| supervisor.observe(event).action).collect()
    };
    assert_eq!(actions("1"), [Action::Proceed]);
    assert_eq!(actions("2"), [Action::Proceed; 2]);
    assert_eq!(actions("3"), [Action::Proceed; 2]);
    assert_eq!(actions("4"), [Action::Advise, Action::Deny]);
}

#[test]
fn a_patch_that_we_denied_has_not_failed() {
    let mut live = Live::new(Host::Codex);
    live.hear("PreToolUse", patch("1", "x"));
    live.reply(&[(0, say::deny("No."))]);
    assert_eq!(live.hear("PreToolUse", patch("2", "x")), ["call a.py"]);
    assert_eq!(live.hear("Stop", json!({})), ["a.py -> Failed", "Stop(\"\")"]);
}

#[test]
fn a_patch_in_a_script_that_still_runs_is_not_given_up() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let script = json!({"type": "custom_tool_call", "name": "exec", "call_id": "c", "input": ""});
    fs::write(&file, json!({"type": "response_item", "payload": script}).to_string()).unwrap();
    let rollout = json!({"transcript_path": file.path()});
    let mut live = Live::new(Host::Codex);
    live.hear("PreToolUse", with(patch("1", "x"), rollout.clone()));
    assert_eq!(live.hear("PreToolUse", with(patch("2", "y"), rollout)), ["call a.py"]);
}

#[test]
fn an_exit_code_is_found_behind_much_else_and_is_otherwise_unknown() {
    let item = json!({"type": "CommandExecution", "id": "1", "command": ["make"], "exit_code": 2});
    let ended = json!({"type": "event_msg", "payload": {"type": "item_completed", "item": item}});
    let file = tempfile::NamedTempFile::new().unwrap();
    for (lines_after, result) in [(0, "exit 2"), (1_000, "exit 2"), (3_000, "unknown")] {
        let filler = format!("{:?}\n", "x".repeat(1_000)).repeat(lines_after);
        fs::write(&file, format!("{ended}\n{filler}")).unwrap();
        let answer = json!({"transcript_path": file.path(), "tool_response": "error: no"});
        let heard = Live::new(Host::Codex).hear("PostToolUse", with(bash("1", "make"), answer));
        assert_eq!(heard, ["call make".to_owned(), format!("make -> {result}")]);
    }
}

#[test]
fn an_id_that_a_model_server_uses_again_names_a_new_call() {
    let mut live = Live::new(Host::Claude);
    let failed = with(bash("call_0", "make"), json!({"error": "Exit code 2"}));
    for _ in 0..2 {
        assert_eq!(live.hear("PreToolUse", bash("call_0", "make")), ["call make"]);
        assert_eq!(live.hear("PostToolUseFailure", failed.clone()), ["make -> exit 2"]);
        assert!(live.hear("PostToolBatch", json!({"tool_calls": [failed]})).is_empty());
    }
}

#[test]
fn a_poll_ends_the_background_job_and_its_notice_adds_nothing() {
    let mut live = Live::new(Host::Claude);
    assert_eq!(live.hear("PostToolUse", in_background("1", "make"))[1], "make -> Running");
    let poll = json!({"tool_name": "TaskOutput", "tool_use_id": "2", "tool_input": {"task_id": "job"},
        "tool_response": "<status>failed</status><exit_code>2</exit_code><output>no</output>"});
    assert!(live.hear("PostToolUse", poll.clone()).is_empty());
    let events = live.events("PostToolBatch", json!({"tool_calls": [poll]}));
    let EventKind::Tool(call, report) = &events[2].kind else { panic!("{events:?}") };
    assert_eq!((call.id.as_deref(), &*call.input), (Some("1"), "make"));
    assert_eq!((report.exit_code, &*report.output), (Some(2), "no"));

    let notice = "<task-notification><task-id>job</task-id><status>failed</status>";
    assert!(live.hear("UserPromptSubmit", json!({"prompt": notice})).is_empty());
}

#[test]
fn the_twins_of_parallel_calls_may_come_in_any_order() {
    let mut live = Live::new(Host::Gemini);
    let [one, two] = ["ls", "pwd"].map(|line| live.read("BeforeTool", gemini_shell(line)).unwrap());
    let counts = [&one, &two, &one, &two].map(|hook| live.session.admit(hook).len());
    assert_eq!(counts, [1, 1, 0, 0]);
}

#[test]
fn calls_inside_invoke_agent_are_the_subagents_until_it_returns_or_the_turn_ends() {
    let mut live = Live::new(Host::Gemini);
    let invoke =
        json!({"tool_name": "invoke_agent", "tool_input": {"agent_name": "aide", "prompt": "Go."}});
    live.hear("BeforeTool", gemini_shell("make"));
    assert_eq!(live.hear("BeforeTool", invoke.clone())[1], "aide-1: Prompt(\"Go.\")");
    assert_eq!(live.hear("BeforeTool", gemini_shell("ls")), ["aide-1: call ls"]);
    let made = gemini_answer(gemini_shell("make"), "Output: ok");
    assert_eq!(live.hear("AfterTool", made), ["make -> exit 0"]);
    live.hear("AfterTool", gemini_answer(invoke.clone(), "Done."));
    assert_eq!(live.hear("BeforeTool", gemini_shell("pwd")), ["call pwd"]);

    live.hear("BeforeTool", invoke);
    assert_eq!(live.hear("BeforeTool", gemini_shell("ls")), ["aide-2: call ls"]);
    live.hear("BeforeAgent", json!({"prompt": "Leave that."}));
    assert_eq!(live.hear("BeforeTool", gemini_shell("pwd")), ["call pwd"]);
}

#[test]
fn what_a_transcript_held_before_the_first_hook_is_history() {
    let call = json!({"id": "old", "name": "nope", "args": {}, "status": "error"});
    let message =
        json!({"type": "gemini", "timestamp": "1970-01-01T00:01:00Z", "toolCalls": [call]});
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, message.to_string()).unwrap();
    let payload = with(gemini_shell("ls"), json!({"transcript_path": file.path()}));
    for (first_hook, events) in [("1970-01-01T00:00:00Z", 3), ("1970-01-01T00:02:00Z", 1)] {
        let mut live = Live::new(Host::Gemini);
        live.now = first_hook.parse().unwrap();
        assert_eq!(live.hear("BeforeTool", payload.clone()).len(), events);
    }
}

#[test]
fn the_session_keeps_no_secret() {
    let mut live = Live::new(Host::Claude);
    live.hear("PreToolUse", bash("0", "passing through"));
    live.hear("PostToolUse", in_background("1", "PASSWORD=hunter2hunter2 deploy"));
    let task = json!({"prompt": "Please deploy with PASSWORD=hunter2hunter2"});
    live.hear("PreToolUse", json!({"tool_name": "Agent", "tool_input": task}));
    let stored = serde_json::to_string(&live.session).unwrap();
    assert!(!stored.contains("hunter2") && !stored.contains("passing"), "{stored}");
    assert_eq!(stored.matches("deploy").count(), 2);
}

#[test]
fn the_session_stops_growing() {
    let mut live = Live::new(Host::Claude);
    let mut size_after = |steps: std::ops::Range<u32>| {
        for step in steps {
            let agent = json!({"agent_id": format!("agent-{}", step / 100)});
            let id = |kind| format!("toolu_{kind}_{step:016}");
            live.hear("PreToolUse", with(bash(&id("lost"), "ls"), agent.clone()));
            live.hear("PostToolUse", with(bash(&id("done"), "ls"), agent));
        }
        serde_json::to_string(&live.session).unwrap().len()
    };
    let (full, later) = (size_after(1_000..3_000), size_after(3_000..6_000));
    assert!(later < full + full / 50, "{full} bytes, then {later}");
}
