//! The exact replies that end a turn, and those that go on with it after a wait.

use sakshi_hosts::Host;
use sakshi_hosts::Host::{Claude, Codex, Gemini};
use serde_json::{Value, json};

use crate::say;
use crate::support::*;

fn halt(host: Host, event: &str) -> Value {
    let (call, mut live) = (bash("1", "ls"), Live::new(host));
    let more =
        json!({"agent_id": "a", "tool_calls": [call], "notification_type": "ToolPermission"});
    live.hear(event, with(more, call));
    live.reply(&[(9, say::halt("T"))])
}

#[test]
fn a_halt_asks_to_stop_only_where_the_host_obeys_and_always_tells_the_person() {
    let stops: [(Host, &[&str]); 3] = [
        (Claude, &["UserPromptSubmit", "PreToolUse", "PostToolBatch", "SubagentStop", "Stop"]),
        (Codex, &["SessionStart", "UserPromptSubmit", "SubagentStop", "Stop"]),
        (Gemini, &["BeforeAgent", "BeforeTool", "AfterTool", "AfterAgent"]),
    ];
    for (host, stops) in stops {
        for event in host.hook_events() {
            let reply = halt(host, event);
            let expected = stops.contains(&event).then(|| json!([false, "T"]));
            let stop = reply.get("continue").map(|go_on| json!([go_on, reply["stopReason"]]));
            assert_eq!(
                (stop, &reply["systemMessage"]),
                (expected, &json!("T")),
                "{host:?} {event}"
            );
        }
    }
}

#[test]
fn a_halt_before_a_call_denies_it_too() {
    let denial = json!({"systemMessage": "T", "hookSpecificOutput": {"hookEventName": "PreToolUse",
        "permissionDecision": "deny", "permissionDecisionReason": "T"}});
    assert_eq!(halt(Codex, "PreToolUse"), denial);
    let stop = json!({"continue": false, "stopReason": "T"});
    assert_eq!(halt(Claude, "PreToolUse"), with(denial, stop));
    assert_eq!(halt(Gemini, "BeforeTool")["decision"], "deny");
}

#[test]
fn a_halt_outranks_an_answer_which_then_comes_with_the_next_prompt() {
    let mut live = Live::new(Claude);
    live.hear("Stop", json!({}));
    let reply = live.reply(&[(0, say::resume("Red.")), (0, say::halt("T"))]);
    assert_eq!(reply, json!({"continue": false, "stopReason": "T", "systemMessage": "T"}));
    live.hear("UserPromptSubmit", json!({"prompt": "Go on."}));
    assert_eq!(live.reply(&[])["hookSpecificOutput"]["additionalContext"], "Red.");
}

#[test]
fn a_call_after_which_gemini_was_halted_is_not_counted_again() {
    let chat = tempfile::NamedTempFile::new().unwrap();
    let mut live = Live::new(Gemini);
    live.hear("BeforeTool", gemini_shell("ls"));
    live.hear("AfterTool", gemini_answer(gemini_shell("ls"), "Output: a"));
    live.reply(&[(0, say::halt("T"))]);
    let response = json!({"response": {"error": "Agent execution stopped by hook: T"}});
    let call = json!({"id": "c", "name": "run_shell_command", "args": {"command": "ls"},
        "status": "error", "result": [{"functionResponse": response}]});
    let message = json!({"id": "m", "type": "gemini", "timestamp": live.now, "toolCalls": [call]});
    std::fs::write(&chat, format!("{message}\n")).unwrap();
    let heard = live.hear("BeforeAgent", json!({"prompt": "On.", "transcript_path": chat.path()}));
    assert_eq!(heard, [r#"Prompt("On.")"#]);
}

#[test]
fn an_answer_holds_at_a_stop_where_a_block_would_not() {
    for host in Host::ALL {
        let mut live = Live::new(host);
        live.hear(stop_event(host), json!({"last_assistant_message": "One."}));
        assert_eq!(live.reply(&[(0, say::block("T"))])["decision"], "block");
        live.hear(stop_event(host), json!({"stop_hook_active": true}));
        let reply = live.reply(&[(0, say::resume("Red.")), (0, say::notice("Sent."))]);
        assert_eq!(reply, json!({"decision": "block", "reason": "Red.", "systemMessage": "Sent."}));
    }
}

#[test]
fn a_stop_is_answered_after_other_hooks_have_come_and_gone() {
    let mut live = Live::new(Claude);
    let stop = live.read("Stop", json!({})).unwrap();
    live.session.admit(&stop);
    assert_eq!(live.session.respond(&stop, &[(0, say::advice("Mind this."))]), None);
    live.hear("PreToolUse", with(bash("1", "ls"), json!({"agent_id": "a"})));
    live.reply(&[]);
    live.session = serde_json::from_value(json!(live.session)).unwrap();
    assert_eq!(live.session.respond(&stop, &[(0, say::block("Too late."))]), None);
    let reply = live.session.respond(&stop, &[(0, say::resume("Red."))]);
    assert_eq!(reply.unwrap(), r#"{"decision":"block","reason":"Red.\nMind this."}"#);
}

#[test]
fn an_answer_is_context_anywhere_else_and_waits_if_it_must() {
    let mut live = Live::new(Gemini);
    live.hear("BeforeTool", gemini_shell("ls"));
    assert_eq!(live.reply(&[(0, say::resume("Red."))]), Value::Null);
    live.hear("AfterTool", gemini_answer(gemini_shell("ls"), "Output: a"));
    assert_eq!(live.reply(&[])["hookSpecificOutput"]["additionalContext"], "Red.");
}

#[test]
fn only_the_first_run_of_the_main_agents_stop_hook_may_wait() {
    let mut live = Live::new(Claude);
    let hooks =
        [("SubagentStop", json!({"agent_id": "a"})), ("Stop", json!({})), ("Stop", json!({}))];
    let may_wait = hooks.map(|(event, payload)| {
        let hook = live.read(event, payload).unwrap();
        live.session.admit(&hook);
        live.session.may_wait(&hook)
    });
    assert_eq!(may_wait, [false, true, false]);
}
