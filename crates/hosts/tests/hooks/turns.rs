//! Prompts, stops and subagents.

use sakshi_hosts::Host;
use sakshi_model::event::EventKind;
use serde_json::json;

use crate::say;
use crate::support::*;

#[test]
fn only_a_person_writes_a_prompt() {
    let notices = [
        (Host::Claude, "UserPromptSubmit", "<task-notification>\n<task-id>1</task-id>"),
        (Host::Claude, "UserPromptSubmit", "Stop hook feedback:\nGo on."),
        (Host::Codex, "UserPromptSubmit", "<hook_prompt>Go on.</hook_prompt>"),
        (Host::Gemini, "BeforeAgent", "<hook_context>Go on.</hook_context>"),
    ];
    for (host, event, notice) in notices {
        let mut live = Live::new(host);
        assert!(live.hear(event, json!({"prompt": notice})).is_empty(), "{notice}");
        assert!(live.hear(event, json!({"prompt": "[sakshi] Go on."})).is_empty());
        assert_eq!(live.hear(event, json!({"prompt": "Go on."})), ["Prompt(\"Go on.\")"]);
    }
}

#[test]
fn our_reason_behind_another_hooks_is_no_prompt() {
    let mut live = Live::new(Host::Gemini);
    live.hear("AfterAgent", json!({"prompt_response": "Done."}));
    live.reply(&[(0, say::block("[sakshi] Test it."))]);
    assert!(live.hear("BeforeAgent", json!({"prompt": "Lint it.\n[sakshi] Test it."})).is_empty());
}

#[test]
fn a_stop_has_only_what_gemini_said_since_the_last() {
    let mut live = Live::new(Host::Gemini);
    let mut stop = |all| live.hear("AfterAgent", json!({"prompt_response": all})).concat();
    assert_eq!(stop("Tests pass."), "Stop(\"Tests pass.\")");
    assert_eq!(stop("Tests pass.\nOne fails."), "Stop(\"One fails.\")");
    assert_eq!(stop("Something else."), "Stop(\"Something else.\")");
    assert_eq!(stop("[no response text]"), "Stop(\"\")");
}

#[test]
fn the_same_payload_is_news_again_after_other_events_or_a_while() {
    let mut live = Live::new(Host::Claude);
    let compact = |live: &mut Live| live.hear("SessionStart", json!({"source": "compact"})).len();
    assert_eq!([compact(&mut live), compact(&mut live)], [1, 0]);
    live.hear("PreToolUse", bash("1", "ls"));
    assert_eq!(compact(&mut live), 1);
    live.now += jiff::SignedDuration::from_mins(1);
    assert_eq!(compact(&mut live), 1);
}

#[test]
fn a_subagent_gets_the_task_of_its_type_and_none_that_was_refused() {
    let mut live = Live::new(Host::Claude);
    let task = |id, kind, task| {
        let input = json!({"subagent_type": kind, "prompt": task});
        json!({"tool_name": "Agent", "tool_use_id": id, "tool_input": input})
    };
    live.hear("PreToolUse", task("1", "Plan", "Refused."));
    let refusal = json!({"tool_response": "PreToolUse:Agent hook error: no"});
    live.hear(
        "PostToolBatch",
        json!({"tool_calls": [with(task("1", "Plan", "Refused."), refusal)]}),
    );
    live.hear("PreToolUse", task("2", "Explore", "Look."));
    live.hear("PreToolUse", task("3", "Plan", "Think."));
    let mut start =
        |id, kind| live.hear("SubagentStart", json!({"agent_id": id, "agent_type": kind}));
    assert_eq!(start("a", "Plan"), ["a: Prompt(\"Think.\")"]);
    assert_eq!(start("b", "Explore"), ["b: Prompt(\"Look.\")"]);
    assert_eq!(start("c", "Plan"), ["c: Start"]);
}

#[test]
fn claude_codes_hooks_find_what_only_its_files_tell() {
    let folder = tempfile::tempdir().unwrap();
    let (transcript, output) = (folder.path().join("s.jsonl"), folder.path().join("j1.output"));
    let message = |second: u8, text: &str, is_meta: bool| {
        let (at, message) =
            (format!("1970-01-01T00:00:0{second}Z"), json!({"role": "user", "content": text}));
        format!(
            "{}\n",
            json!({"type": "user", "timestamp": at, "isMeta": is_meta, "message": message})
        )
    };
    let mut live = Live::new(Host::Claude);
    let mut hear =
        |event, payload| live.hear(event, with(payload, json!({"transcript_path": transcript})));
    hear("SessionStart", json!({}));

    let mut text = message(2, "<bash-input>pytest</bash-input>", false)
        + &message(2, "<bash-stdout>4 passed</bash-stdout>", false);
    std::fs::write(&transcript, &text).unwrap();
    let heard = hear("UserPromptSubmit", json!({"prompt": "/ship"}));
    assert_eq!(heard, [r#"Prompt("$ pytest\n4 passed")"#, r#"Prompt("/ship")"#]);

    text += &(message(3, "<command-name>/ship</command-name>", false) + &message(3, "Push.", true));
    std::fs::write(&transcript, &text).unwrap();
    assert_eq!(hear("PreToolUse", bash("a", "make")), [r#"Prompt("Push.")"#, "call make"]);
    assert_eq!(hear("PreToolUse", bash("b", "ls")), ["call ls"]);

    hear(
        "PostToolUse",
        with(bash("a", "make"), json!({"tool_response": {"backgroundTaskId": "j1"}})),
    );
    std::fs::write(&output, "2 failed\n").unwrap();
    let notice = format!(
        "<task-notification><task-id>j1</task-id><output-file>{}</output-file>\
        <status>failed</status><summary>exit code 1</summary></task-notification>",
        output.display()
    );
    let events = live.events("UserPromptSubmit", json!({"prompt": notice}));
    assert!(matches!(&events[0].kind, EventKind::Tool(_, report) if report.output == "2 failed"));
}
