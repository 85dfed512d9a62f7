//! Checks whose output the host has cut.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::payloads::call;
use crate::sandbox::Sandbox;

const PIPED: &str = "cargo test 2>&1 | tee log";
const SAVED: &str = ".claude/projects/p/s1/tool-results/b1.txt";
const PASS: &str = "test result: ok. 700 passed; 0 failed; 0 ignored\n";
const FAILURE: &str =
    "test cart ... FAILED\ntest result: FAILED. 700 passed; 1 failed; 0 ignored\n";

/// A passing suite, and so many lines of the next.
fn start(lines: usize) -> String {
    let first = "running 2 tests\ntest result: ok. 2 passed; 0 failed; 0 ignored\n";
    (0..lines).fold(first.to_owned(), |all, line| all + &format!("test case_{line} ... ok\n"))
}

fn transcript(sandbox: &Sandbox) -> PathBuf {
    sandbox.home().join(".claude/projects/p/s1.jsonl")
}

fn last_outcome(receipt: &Value) -> String {
    receipt["checks"].as_array().unwrap().last().unwrap()["outcome"].as_str().unwrap().to_owned()
}

fn reviewed(sandbox: &Sandbox, file: &Path, records: &[Value]) -> String {
    let file = sandbox.write(file, records.iter().map(|it| format!("{it}\n")).collect::<String>());
    let review = sandbox.run(&["review", "--json", file.to_str().unwrap()]);
    last_outcome(&review.json_lines()[0]["receipt"])
}

/// The outcome of a command whose result in Claude Code names `file`. Hooks and a review agree.
#[track_caller]
fn outcome(sandbox: &Sandbox, command: &str, file: &Path, mut response: Value) -> String {
    response["stdout"] = start(2000)[..30_000].into();
    response["persistedOutputPath"] = json!(file);
    let asked =
        json!({"type": "tool_use", "id": "t1", "name": "Bash", "input": {"command": command}});
    let answer =
        json!({"type": "tool_result", "tool_use_id": "t1", "content": "<persisted-output>"});
    let records = [
        json!({"type": "assistant", "message": {"content": [asked]}}),
        json!({"type": "user", "message": {"content": [answer]}, "toolUseResult": response}),
    ];
    let mut fields = call(1, command);
    (fields["tool_response"], fields["transcript_path"]) = (response, json!(transcript(sandbox)));
    sandbox.hook(sandbox.payload("PostToolUse", fields));
    let live = last_outcome(&sandbox.run(&["receipt", "--json"]).json_lines()[0]);
    assert_eq!(reviewed(sandbox, &transcript(sandbox), &records), live);
    live
}

#[test]
fn the_whole_is_read_from_the_hosts_file() {
    for lines in [2000, 100_000] {
        for (end, expected) in [(PASS, "pass"), (FAILURE, "fail")] {
            let sandbox = Sandbox::new();
            let file = sandbox.write(sandbox.home().join(SAVED), start(lines) + end);
            assert_eq!(outcome(&sandbox, PIPED, &file, json!({})), expected);
        }
    }
}

#[test]
fn without_the_file_only_an_exit_code_or_a_failure_decides() {
    for (command, response, expected) in [
        (PIPED, json!({}), "unknown"),
        (PIPED, json!({"hiddenRunFailure": "tests"}), "fail"),
        ("cargo test", json!({}), "pass"),
    ] {
        let sandbox = Sandbox::new();
        assert_eq!(outcome(&sandbox, command, &sandbox.home().join(SAVED), response), expected);
    }
}

#[test]
fn no_file_outside_the_hosts_folder_is_read() {
    let names = [SAVED, "other.txt", ".claude/projects/p/s1/tool-results/../../../../../other.txt"];
    for name in names {
        let sandbox = Sandbox::new();
        let (other, link) = (sandbox.home().join("other.txt"), sandbox.home().join(SAVED));
        sandbox.write(&other, FAILURE);
        std::fs::create_dir_all(link.parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(other, link).unwrap();
        assert_eq!(outcome(&sandbox, PIPED, &sandbox.home().join(name), json!({})), "unknown");
    }
}

#[test]
fn long_failures_that_only_begin_alike_are_no_churn() {
    let churns = |cut: &str| {
        let (sandbox, shown) = (Sandbox::new(), start(200) + cut + &start(200));
        for round in 0..4 {
            let input = json!({"file_path": "src/a.rs", "old_string": format!("f{round}()"), "new_string": format!("f{}()", round + 1)});
            let edit = json!({"tool_name": "Edit", "tool_use_id": format!("e{round}"), "tool_input": input});
            sandbox.hook(sandbox.payload("PostToolUse", edit));
            sandbox.hook(sandbox.failure(round, "cargo test", &shown));
        }
        sandbox.runs()[0]["findings"].to_string().contains("churn")
    };
    assert_eq!(["", "\n... [20012 characters truncated] ...\n\n"].map(churns), [true, false]);
}

#[test]
fn a_review_of_gemini_reads_its_file_or_knows_the_cut() {
    for (is_saved, expected) in [(true, "fail"), (false, "unknown")] {
        let sandbox = Sandbox::new();
        let (folder, saved) = (sandbox.home().join("moved"), "tool-outputs/session-s/run_1.txt");
        if is_saved {
            sandbox
                .write(folder.join(saved), format!("Output: {FAILURE}{PASS}Process Group PGID: 1"));
        }
        let output = format!(
            "Output too large. Showing less. For full output see: /old/{saved}\n\
            Output: a\n\n... [90 characters omitted] ...\n\n{PASS}Process Group PGID: 1"
        );
        let result = json!([{"functionResponse": {"response": {"output": output}}}]);
        let calls =
            json!([{"name": "run_shell_command", "args": {"command": PIPED}, "result": result}]);
        let record = json!({"id": "1", "timestamp": "2026-01-01T00:00:00Z", "type": "gemini", "content": "", "toolCalls": calls});
        assert_eq!(reviewed(&sandbox, &folder.join("chats/session-s.jsonl"), &[record]), expected);
    }
}

#[test]
fn a_pass_around_a_cut_of_codex_is_unknown() {
    for (cut, expected) in [("", "pass"), ("a…900 tokens truncated…b\n", "unknown")] {
        let sandbox = Sandbox::new();
        let output = format!("Process exited with code 0\nOutput:\n{}{cut}{PASS}", start(3));
        let arguments = json!({"cmd": PIPED}).to_string();
        let records = [
            json!({"type": "function_call", "call_id": "c", "name": "exec_command", "arguments": arguments}),
            json!({"type": "function_call_output", "call_id": "c", "output": output}),
        ];
        let records = records.map(|it| json!({"type": "response_item", "payload": it}));
        assert_eq!(reviewed(&sandbox, &sandbox.home().join("rollout.jsonl"), &records), expected);
    }
}
