//! What is read of a host's permission prompt, and what may answer it.

use jiff::Timestamp;
use sakshi_hosts::Host;
use sakshi_hosts::Host::{Claude, Codex, Gemini};
use sakshi_hosts::hook::{Hook, Permission};
use sakshi_model::event::Tool;
use serde_json::{Value, json};

use crate::say;
use crate::support::*;

fn request(tool: &str, input: Value) -> Value {
    json!({"tool_name": tool, "tool_input": input})
}

fn asked(host: Host, payload: Value) -> Permission {
    Live::new(host).read("PermissionRequest", payload).unwrap().permission().unwrap().clone()
}

fn notification(details: Value) -> Value {
    json!({"notification_type": "ToolPermission", "details": details})
}

#[test]
fn a_request_is_told_in_full_and_answered_in_the_hosts_words() {
    let command = " cd 'a b' &&\n\tmake \"é\" ";
    for host in [Claude, Codex] {
        let call = request("Bash", json!({"command": command, "description": "Build"}));
        let asked = asked(host, with(call, json!({"agent_id": "a"})));
        assert_eq!((asked.tool(), asked.tool_name()), (Tool::Shell, "Bash"));
        assert_eq!(asked.command(), Some(command));
        assert_eq!((asked.cwd(), asked.agent()), (Some("/project"), Some("a")));
        let answer = |decision| {
            format!(
                r#"{{"hookSpecificOutput":{{"hookEventName":"PermissionRequest","decision":{decision}}}}}"#
            )
        };
        assert_eq!(asked.allow(), Some(answer(r#"{"behavior":"allow"}"#)));
        assert_eq!(asked.deny("No."), Some(answer(r#"{"behavior":"deny","message":"No."}"#)));
    }
}

#[test]
fn there_is_no_command_unless_it_is_all_that_is_asked_for() {
    for (host, tool, input) in [
        (Claude, "mcp__x__run", json!({"command": "ls"})),
        (Claude, "PowerShell", json!({"command": "ls"})),
        (Claude, "Bash", json!({"command": "ls", "dangerouslyDisableSandbox": true})),
        (Claude, "Bash", json!({"command": ["ls"]})),
        (Claude, "Bash", json!({"command": "ls ".repeat(400_000)})),
        (Codex, "apply_patch", json!({"command": "*** Begin Patch\n*** End Patch"})),
        (Codex, "Bash", json!({"command": "ls", "description": "network-access example.com"})),
        (Codex, "Bash", json!({"command": "ls", "env": {"PATH": "."}})),
    ] {
        assert!(asked(host, request(tool, input)).command().is_none(), "{host:?} {tool}");
    }
    for broken in [&b"\xff"[..], br"\ud83d"] {
        let start = br#"{"session_id": "s", "hook_event_name": "PermissionRequest",
            "tool_name": "Bash", "tool_input": {"command": "rm "#;
        let payload = [start, broken, br#""}}"#].concat();
        let hook = Hook::read(Claude, &payload, Timestamp::UNIX_EPOCH).unwrap().unwrap();
        assert_eq!(hook.permission().unwrap().command(), None);
    }
}

#[test]
fn a_command_that_was_redacted_is_no_command() {
    let call = request("Bash", json!({"command": "login hunter2"}));
    let mut hook = Live::new(Claude).read("PermissionRequest", call).unwrap();
    hook.edit_text(|_| {});
    assert_eq!(hook.permission().unwrap().command(), Some("login hunter2"));
    hook.edit_text(|text| *text = text.replace("hunter2", "…"));
    assert_eq!(hook.permission().unwrap().command(), None);
    assert!(!json!(hook).to_string().contains("hunter2"));
}

#[test]
fn a_prompt_is_no_event_and_counts_once_however_often_it_is_told() {
    let mut live = Live::new(Claude);
    for id in ["1", "2"] {
        live.hear("PreToolUse", bash(id, "ls"));
        let hook =
            live.read("PermissionRequest", request("Bash", json!({"command": "ls"}))).unwrap();
        for is_first in [true, false] {
            assert_eq!(live.session.admit(&hook), []);
            assert_eq!(live.session.permission(&hook).is_some(), is_first);
        }
        assert_eq!(
            live.read("Notification", json!({"notification_type": "permission_prompt"})),
            None
        );
        assert_eq!(live.hear("PostToolUse", bash(id, "ls")), ["ls -> exit 0"]);
    }
}

#[test]
fn gemini_only_tells_that_it_asks() {
    let mut live = Live::new(Gemini);
    assert_eq!(live.read("Notification", json!({"notification_type": "Other"})), None);
    let edit = live.read("Notification", notification(json!({"type": "edit", "command": "ls"})));
    let edit = edit.unwrap().permission().unwrap().clone();
    assert_eq!((edit.tool(), edit.command()), (Tool::Edit, None));

    live.hear("BeforeTool", request("invoke_agent", json!({"prompt": "Go."})));
    let hook = live.read("Notification", notification(json!({"type": "exec", "command": "ls"})));
    let hook = hook.unwrap();
    assert_eq!(live.session.admit(&hook), []);
    let asked = live.session.permission(&hook).unwrap();
    assert_eq!(
        (asked.command(), asked.cwd(), asked.agent()),
        (Some("ls"), None, Some("subagent-1"))
    );
    assert_eq!((asked.is_answerable(), asked.allow(), asked.deny("No.")), (false, None, None));
}

#[test]
fn nothing_that_is_said_allows_a_call() {
    let says = [say::advice, say::deny, say::block, say::notice, say::halt, say::resume];
    for host in Host::ALL {
        for (event, say) in host.hook_events().iter().flat_map(|event| says.map(|say| (event, say)))
        {
            let (call, mut live) = (bash("1", "ls"), Live::new(host));
            let more = json!({"agent_id": "a", "tool_calls": [call]});
            live.hear(event, with(with(more, call), notification(json!({}))));
            let reply = live.reply(&[(0, say("T"))]).to_string();
            assert!(!reply.contains("allow") && !reply.contains("approve"), "{event}: {reply}");
        }
    }
}
