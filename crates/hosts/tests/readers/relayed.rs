//! Events and results that a transcript tells of indirectly.

use sakshi_model::event::{EventKind, Via};
use serde_json::{Value, json};
use tempfile::tempdir;

use crate::support::*;

fn lines(lines: &[Value]) -> String {
    lines.iter().map(|line| format!("{line}\n")).collect()
}

fn user(content: Value) -> Value {
    json!({"type": "user", "sessionId": "s", "message": {"content": content}})
}

fn with(mut line: Value, key: &str, value: Value) -> Value {
    line[key] = value;
    line
}

fn call(id: &str, name: &str, input: Value) -> Value {
    let call =
        json!({"type": "tool_use", "id": format!("{id:_>24}"), "name": name, "input": input});
    json!({"type": "assistant", "sessionId": "s", "message": {"content": [call]}})
}

fn result(id: &str, text: &str) -> Value {
    user(json!([{"type": "tool_result", "tool_use_id": format!("{id:_>24}"), "content": text}]))
}

fn subagent_work() -> [Value; 3] {
    [
        user("Run the suite.".into()),
        call("b", "Bash", json!({"command": "pytest"})),
        result("b", "4 passed"),
    ]
}

fn parent_with_progress() -> String {
    let progress = subagent_work().map(|message| {
        let data = json!({"type": "agent_progress", "agentId": "a1", "message": message});
        json!({"type": "progress", "sessionId": "s", "data": data})
    });
    lines(&[call("a", "Task", json!({}))]) + &lines(&progress) + &lines(&[result("a", "Green.")])
}

fn prompts(reading: &Reading) -> Vec<(Option<Via>, &str)> {
    let prompts = reading.events.iter().filter_map(|event| match &event.kind {
        EventKind::Prompt(text) => Some((event.via, text.as_str())),
        _ => None,
    });
    prompts.collect()
}

#[test]
fn progress_lines_are_the_subagents_events() {
    let reading = Reading::of(parent_with_progress());
    let story = "Start\n1 Other Task {}\n  | Prompt(\"Run the suite.\")\n  | 2 Shell pytest\n  \
        | 2 -> exit 0 \"4 passed\"\n1 -> Ok \"Green.\"\n";
    assert_eq!(reading.story(), story);
    for event in &reading.events {
        assert_eq!(event.via, event.agent.as_ref().map(|_| Via::Progress));
    }
}

#[test]
fn a_subagents_own_file_takes_the_place_of_progress_lines() {
    let folder = tempdir().unwrap();
    let main = write(&folder.path().join("s.jsonl"), &parent_with_progress());
    let own = subagent_work()
        .map(|line| with(with(line, "agentId", "a1".into()), "isSidechain", true.into()));
    write(&folder.path().join("s/subagents/agent-a1.jsonl"), &lines(&own));
    let reading = Reading::of_session(&main);
    assert_eq!(reading.events.iter().filter(|event| event.agent.is_some()).count(), 3);
    assert!(reading.events.iter().all(|event| event.via.is_none()));
}

#[test]
fn a_slash_command_is_a_prompt_if_it_has_a_text() {
    let meta = |text: &str| with(user(text.into()), "isMeta", true.into());
    let reading = Reading::of(lines(&[
        user("<command-name>/model</command-name><command-args>big</command-args>".into()),
        user("<local-command-stdout>Set</local-command-stdout>".into()),
        user("<command-name>/ship</command-name>\n<command-args>to beta</command-args>".into()),
        meta("Squash, then push."),
        with(meta("A skill that the agent chose."), "sourceToolUseID", "t".into()),
    ]));
    let expected = [(None, "/ship to beta"), (Some(Via::SlashCommand), "Squash, then push.")];
    assert_eq!(prompts(&reading), expected);
}

#[test]
fn a_command_that_the_user_ran_comes_with_its_output() {
    let claude = lines(&[
        user("<bash-input>pytest</bash-input>".into()),
        user("<bash-stdout>4 passed</bash-stdout><bash-stderr></bash-stderr>".into()),
    ]);
    let text = "<user_shell_command>\n<command>\npytest\n</command>\n<result>\nExit code: 0\n\
        Duration: 1 seconds\nOutput:\n4 passed\n</result>\n</user_shell_command>";
    let message = json!({"type": "message", "role": "user", "content": [{"text": text}]});
    let codex = lines(&[json!({"type": "response_item", "payload": message})]);
    let text = "I ran the following shell command:\n```sh\npytest\n```\n\n\
        This produced the following result:\n```\n4 passed\n```";
    let gemini = lines(&[
        json!({"sessionId": "s", "projectHash": "h", "startTime": "2026-01-01T00:00:00Z"}),
        json!({"id": "m", "type": "user", "content": [{"text": text}]}),
    ]);
    for transcript in [claude, codex, gemini] {
        let reading = Reading::of(transcript);
        assert_eq!(prompts(&reading), [(Some(Via::UserShell), "$ pytest\n4 passed")]);
    }
}

#[test]
fn a_background_command_gets_the_output_that_is_read_from_its_file() {
    let notice = "<task-notification><task-id>j1</task-id><output-file>/t/j1.output</output-file>\
        <status>completed</status><summary>Done (exit code 0)</summary></task-notification>";
    for (tool, input, shown, output) in [
        ("Read", json!({"file_path": "/t/j1.output"}), "1\t2 failed", "2 failed"),
        ("Bash", json!({"command": "cat /t/j1.output | tail -3"}), "2 failed", "2 failed"),
        ("Bash", json!({"command": "grep passed /t/j1.output"}), "1 passed", ""),
    ] {
        let reading = Reading::of(lines(&[
            call("a", "Bash", json!({"command": "pytest | tail"})),
            result("a", "Command running in background with ID: j1."),
            user(notice.into()),
            call("b", tool, input),
            result("b", shown),
        ]));
        let story = reading.story();
        assert!(story.contains(&format!("1 -> exit 0 {output:?}")), "{story}");
    }
}

#[test]
fn an_excused_exit_code_is_kept() {
    let details = json!({"stdout": "", "returnCodeInterpretation": "No matches found"});
    let reading = Reading::of(lines(&[
        call("a", "PowerShell", json!({"command": "tsc && grep x y"})),
        with(result("a", ""), "toolUseResult", details),
    ]));
    assert_eq!(reading.story(), "Start\n1 Shell tsc && grep x y\n1 -> exit 1 \"\"\n");
}

/// A Codex rollout of scripts, each with what it printed.
fn scripts(scripts: &[(&str, &str)]) -> String {
    let items = scripts.iter().zip(0..).flat_map(|((source, printed), id)| {
        let (id, output) =
            (format!("call_{id:0>20}"), format!("Script completed\nOutput:\n{printed}"));
        [
            json!({"type": "custom_tool_call", "name": "exec", "call_id": id, "input": source}),
            json!({"type": "custom_tool_call_output", "call_id": id, "output": output}),
        ]
    });
    let items: Vec<_> =
        items.map(|item| json!({"type": "response_item", "payload": item})).collect();
    Reading::of(lines(&items)).story()
}

#[test]
fn a_poll_ends_its_command_however_the_script_prints_it() {
    let start = "const r = await tools.exec_command({cmd: 'make test'}); show(r.session_id)";
    let poll = "const r = await tools.write_stdin({session_id: 7}); show(r.session_id)";
    for (first, second, expected) in [
        (
            "{\n  \"session_id\": 7,\n  \"output\": \"a\"\n}",
            "{\n  \"exit_code\": 2,\n  \"output\": \"b\"\n}",
            "1 -> exit 2 \"ab\"",
        ),
        ("a\nSESSION_ID=7\nexit=undefined", "b\nexit code: 2", "1 -> exit 2 \"a\\nb\\n\""),
        ("a\nsession 7", "b", "1 ->  \"a\\nb\""),
    ] {
        let story = scripts(&[(start, first), (poll, second)]);
        assert!(story.contains(expected), "{story}");
    }
}

#[test]
fn one_printed_result_of_two_commands_is_given_to_neither() {
    let source = "const a = await tools.exec_command({cmd: 'make lint'});\n\
        const b = await tools.exec_command({cmd: 'make test'}); text(b)";
    let story = scripts(&[(source, r#"{"exit_code": 2, "output": "no"}"#)]);
    assert_eq!(story, "Start\n1 Shell make lint\n1 ->  \"\"\n2 Shell make test\n2 ->  \"\"\n");
}

#[test]
fn what_is_typed_into_a_shell_is_a_command_and_a_key_is_none() {
    let start =
        ("text(await tools.exec_command({cmd: 'bash'}))", r#"{"session_id": 7, "output": ""}"#);
    for (chars, expected) in [
        (r"git push -f\n", "2 Shell git push -f\n"),
        (r"\u0003make clean\r", "2 Shell make clean\n"),
        ("rm -rf data", "2 Shell rm -rf data\n"),
        (r"y\n", "2 Other write_stdin"),
        (r"\u0003", "2 Other write_stdin"),
    ] {
        let source = format!("text(await tools.write_stdin({{session_id: 7, chars: '{chars}'}}))");
        let story = scripts(&[start, (&source, r#"{"exit_code": 4, "output": "bye"}"#)]);
        assert!(story.contains(expected) && story.contains("1 -> exit 4"), "{story}");
    }
}

#[test]
fn a_monitor_is_a_command_that_runs_until_its_notice() {
    let notice = "<task-notification><task-id>m1</task-id><status>failed</status>\
        <summary>Monitor \"tests\" script failed (exit 3)</summary></task-notification>";
    let story = Reading::of(lines(&[
        call("a", "Monitor", json!({"command": "make test"})),
        result("a", "Monitor started (task m1, expires in 10s)."),
        user(notice.into()),
    ]))
    .story();
    assert_eq!(story, "Start\n1 Shell make test\n1 -> Running \"\"\n1 -> exit 3 \"\"\n");
}
