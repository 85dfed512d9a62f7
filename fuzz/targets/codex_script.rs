//! A patch or a script of Codex's code mode and, after a NUL, what it printed.
#![no_main]

use sakshi_fuzz::{parts, reading};
use serde_json::json;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let [input, output] = parts(text);
    let name = if input.starts_with("***") { "apply_patch" } else { "exec" };
    let output = ["Script completed\nWall time 0.4 seconds\nOutput:\n", output]
        .map(|text| json!({"type": "input_text", "text": text}));
    let lines = [
        ("session_meta", json!({"id": "s", "cwd": "/p"})),
        (
            "response_item",
            json!({"type": "custom_tool_call", "call_id": "c", "name": name, "input": input}),
        ),
        (
            "response_item",
            json!({"type": "custom_tool_call_output", "call_id": "c", "output": output}),
        ),
    ]
    .map(|(kind, payload)| {
        json!({"timestamp": "2026-01-01T00:00:00Z", "type": kind, "payload": payload}).to_string()
    });
    reading::check(lines.join("\n").as_bytes());
});
