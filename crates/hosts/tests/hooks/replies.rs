//! The exact replies, and what becomes of words that a hook cannot carry.

use sakshi_hosts::Host;
use sakshi_hosts::hook::{Decision, Reply};
use sakshi_model::Verdict;
use sakshi_model::event::{Call, Event, EventKind, Tool};
use serde_json::{Value, json};

use crate::say;
use crate::support::*;

const STOPS: [(Host, &str, &str); 3] = [
    (Host::Claude, "Stop", "UserPromptSubmit"),
    (Host::Codex, "Stop", "UserPromptSubmit"),
    (Host::Gemini, "AfterAgent", "BeforeAgent"),
];

fn first(say: fn(&str) -> Reply) -> [(usize, Reply); 1] {
    [(0, say("T"))]
}

fn context(event: &str, text: &str) -> Value {
    json!({"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}})
}

#[test]
fn every_registered_event_is_read_and_carries_context_only_where_the_host_takes_it() {
    for host in Host::ALL {
        for event in host.hook_events() {
            let call = bash("1", "ls");
            let mut live = Live::new(host);
            live.hear(event, with(json!({"agent_id": "a", "tool_calls": [call], "notification_type": "ToolPermission"}), call));
            let is_mute = ["Stop", "SubagentStop", "AfterAgent", "BeforeTool"].contains(&event)
                || ["PermissionRequest", "Notification"].contains(&event);
            let expected = if is_mute { Value::Null } else { context(event, "T") };
            assert_eq!(live.reply(&first(say::advice)), expected, "{host:?} {event}");
        }
    }
}

#[test]
fn a_verdict_becomes_one_decision() {
    let call = Event::from(EventKind::Call(Call::new(Tool::Shell, "ls")));
    let stop = Event::from(EventKind::Stop("Done.".into()));
    for (event, fields, decision) in [
        (&call, json!({"action": "advise"}), Decision::Advise),
        (&call, json!({"action": "deny"}), Decision::Deny),
        (&call, json!({"action": "ask"}), Decision::Deny),
        (&stop, json!({"action": "ask"}), Decision::Advise),
        (&stop, json!({"action": "block"}), Decision::Block),
        (&stop, json!({"action": "block", "answer": "a1"}), Decision::Resume),
        (&call, json!({"action": "deny", "halt": true, "notice": "T"}), Decision::Halt),
        (&call, json!({"action": "deny", "message": null, "state": "T"}), Decision::Advise),
    ] {
        let plain = with(json!(Verdict::default()), json!({"message": "T"}));
        let verdict = serde_json::from_value(with(plain, fields.clone())).unwrap();
        assert_eq!(Reply::of(event, verdict), Reply::new(decision, "T"), "{fields}");
    }
}

#[test]
fn a_deny_has_each_hosts_shape_and_takes_the_context_with_it() {
    let says = [(0, say::advice("Why.")), (0, say::deny("No.")), (0, say::notice("Held."))];
    for host in [Host::Claude, Host::Codex] {
        let mut live = Live::new(host);
        live.hear("PreToolUse", bash("1", "ls"));
        let denial = json!({"hookEventName": "PreToolUse", "permissionDecision": "deny",
            "permissionDecisionReason": "No.\nWhy."});
        assert_eq!(
            live.reply(&says),
            json!({"hookSpecificOutput": denial, "systemMessage": "Held."})
        );
    }
    let mut live = Live::new(Host::Gemini);
    live.hear("BeforeTool", gemini_shell("ls"));
    let denial = json!({"decision": "deny", "reason": "No.\nWhy.", "systemMessage": "Held."});
    assert_eq!(live.reply(&says), denial);
}

#[test]
fn nothing_to_say_is_no_reply_and_a_deny_always_has_a_reason() {
    let mut live = Live::new(Host::Gemini);
    live.hear("SessionStart", json!({}));
    assert_eq!(live.reply(&[(0, say::advice(" "))]), Value::Null);
    live.hear("BeforeTool", gemini_shell("ls"));
    assert_eq!(live.reply(&[(0, say::deny(""))])["reason"], "[sakshi] Held back.");
}

#[test]
fn a_refusal_of_anything_but_what_the_hook_stands_before_is_context() {
    let mut live = Live::new(Host::Claude);
    let invalid = with(bash("1", "ls"), json!({"tool_response": "<tool_use_error>no"}));
    assert_eq!(live.hear("PostToolBatch", json!({"tool_calls": [invalid]}))[0], "call ls");
    assert_eq!(live.reply(&first(say::deny)), context("PostToolBatch", "T"));
    live.hear("PreToolUse", bash("2", "ls"));
    assert_eq!(live.reply(&first(say::block)), context("PreToolUse", "T"));
    live.hear("PreToolUse", bash("3", "ls"));
    assert_eq!(live.reply(&[(7, say::deny("T"))]), context("PreToolUse", "T"));
}

#[test]
fn a_stop_is_blocked_once_between_two_prompts() {
    let block = json!({"decision": "block", "reason": "T"});
    for (host, stop, prompt) in STOPS {
        let mut live = Live::new(host);
        live.hear(stop, json!({"last_assistant_message": "One."}));
        assert_eq!(live.reply(&first(say::block)), block);
        live.hear(stop, json!({"last_assistant_message": "Two."}));
        assert_eq!(live.reply(&first(say::block)), Value::Null);
        live.hear(prompt, json!({"prompt": "More."}));
        assert_eq!(live.reply(&[]), context(prompt, "T"));
        live.hear(stop, json!({}));
        assert_eq!(live.reply(&first(say::block)), block);
    }
}

#[test]
fn a_turn_that_a_hook_has_prolonged_may_end() {
    for (host, stop, _) in STOPS {
        let mut live = Live::new(host);
        live.hear(stop, json!({"stop_hook_active": true}));
        let says = [(0, say::block("T")), (0, say::notice("Unchecked."))];
        assert_eq!(live.reply(&says), json!({"systemMessage": "Unchecked."}));
    }
}

#[test]
fn context_waits_for_its_own_agent_and_is_said_once() {
    let mut live = Live::new(Host::Gemini);
    let invoke = json!({"tool_name": "invoke_agent", "tool_input": {"prompt": "Go."}});
    live.hear("BeforeTool", invoke.clone());
    let says = [(0, say::advice("Parent.")), (1, say::advice("Child."))];
    assert_eq!(live.reply(&says), Value::Null);
    for expected in [context("AfterTool", "Child."), Value::Null] {
        live.hear("BeforeTool", gemini_shell("ls"));
        assert_eq!(live.reply(&[]), Value::Null);
        live.hear("AfterTool", gemini_answer(gemini_shell("ls"), "Output: a"));
        assert_eq!(live.reply(&[]), expected);
    }
    live.hear("AfterTool", gemini_answer(invoke, "Done."));
    assert_eq!(live.reply(&[]), context("AfterTool", "Parent."));
}

#[test]
fn only_the_latest_context_waits_and_it_fits_every_host() {
    let mut live = Live::new(Host::Gemini);
    live.hear("BeforeTool", gemini_shell("ls"));
    let says: Vec<_> =
        (0..9).map(|n| (0, say::advice(&format!("{n}{}", "é".repeat(9_000))))).collect();
    live.reply(&says);
    live.hear("AfterTool", gemini_shell("ls"));
    let reply = live.reply(&[]);
    let text = reply["hookSpecificOutput"]["additionalContext"].as_str().unwrap();
    assert_eq!(text.lines().map(|line| &line[..1]).collect::<String>(), "5678");
    assert!(text.len() <= 9_000);
}

#[test]
fn the_answer_to_a_hook_that_has_returned_comes_with_the_next() {
    let mut live = Live::new(Host::Claude);
    let spooled = live.read("PreToolUse", bash("1", "ls")).unwrap();
    live.session.admit(&spooled);
    live.session.defer(&spooled, &first(say::deny));
    assert_eq!(live.hear("PostToolUse", bash("1", "ls")), ["ls -> exit 0"]);
    assert_eq!(live.reply(&[]), context("PostToolUse", "T"));
}

#[test]
fn gemini_gets_advice_about_a_failed_edit_with_the_error_and_about_other_errors_later() {
    let mut live = Live::new(Host::Gemini);
    let mut fail = |kind, says: &[(usize, Reply)]| {
        let error = json!({"error": {"type": kind, "message": "No match."}});
        live.hear("AfterTool", json!({"tool_name": "replace", "tool_response": error}));
        live.reply(says)
    };
    assert_eq!(fail("edit_no_occurrence_found", &[]), Value::Null);
    let reason = "No match.\n\n<hook_context>Read &lt;it&gt;.</hook_context>";
    let restated = fail("edit_no_occurrence_found", &[(1, say::advice("Read <it>."))]);
    assert_eq!(restated, json!({"decision": "deny", "reason": reason}));

    assert_eq!(fail("no_space_left", &first(say::advice)), Value::Null);
    live.hear("AfterTool", gemini_answer(gemini_shell("ls"), "Output: a"));
    assert_eq!(live.reply(&[]), context("AfterTool", "T"));
}
