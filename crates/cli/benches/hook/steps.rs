//! What the hooks of the benchmarks are sent.

use std::path::Path;

use serde_json::{Value, json};

/// A working agent's steps, in turn: read, edit, a failing check, a search, a passing check.
pub(crate) fn step(number: usize) -> (&'static str, String, String, i32) {
    let (file, listing) =
        (format!("src/module{}.rs", number / 5 % 400), "let value = compute(input);\n".repeat(60));
    let tests = "test parser::reads ... ok\n".repeat(40);
    match number % 5 {
        0 => ("read", file, listing, 0),
        1 => ("edit", file, "updated".to_owned(), 0),
        2 => (
            "shell",
            "cargo test 2>&1".to_owned(),
            format!(
                "{tests}error[E0425]: no `x{number}`\ntest result: FAILED. 40 passed; 1 failed"
            ),
            101,
        ),
        3 => ("shell", format!("grep -n value {file} | head -60"), listing, 0),
        _ => (
            "shell",
            "cargo test 2>&1".to_owned(),
            format!("{tests}test result: ok. 41 passed; 0 failed"),
            0,
        ),
    }
}

pub(crate) fn payload(project: &Path, number: usize) -> Value {
    let (tool, input, output, code) = step(number);
    let (name, input, response) = match tool {
        "read" => (
            "Read",
            json!({"file_path": input}),
            json!({"type": "text", "file": {"content": output}}),
        ),
        "edit" => (
            "Edit",
            json!({"file_path": input, "old_string": format!("a{number}"), "new_string": "b"}),
            json!({"filePath": input}),
        ),
        _ => ("Bash", json!({"command": input}), json!({"stdout": output, "stderr": ""})),
    };
    let mut payload = json!({"session_id": "run-0", "cwd": project, "tool_name": name, "tool_input": input, "tool_use_id": format!("toolu_{number}")});
    if code == 0 {
        (payload["hook_event_name"], payload["tool_response"]) = ("PostToolUse".into(), response);
    } else {
        (payload["hook_event_name"], payload["error"]) =
            ("PostToolUseFailure".into(), format!("Exit code {code}\n{output}").into());
    }
    payload
}
