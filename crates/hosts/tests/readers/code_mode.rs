//! Scripts of Codex's code mode that the recordings do not cover.

use insta::assert_snapshot;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::support::Reading;

const PATCH: &str = r#""*** Begin Patch\n*** Update File: a\n@@\n-x\n+y\n*** End Patch""#;

struct Rollout {
    lines: Vec<Value>,
    script_id: String,
}

impl Rollout {
    fn new(history_mode: &str) -> Self {
        let header = json!({"id": "run", "cwd": "/p", "history_mode": history_mode});
        Self { lines: Vec::new(), script_id: String::new() }.line("session_meta", header)
    }

    fn line(mut self, kind: &str, payload: Value) -> Self {
        self.lines.push(json!({"type": kind, "payload": payload}));
        self
    }

    fn script(mut self, source: &str) -> Self {
        self.script_id = format!("call_{}", self.lines.len());
        let call = json!({"type": "custom_tool_call", "name": "exec", "call_id": self.script_id, "input": source});
        self.line("response_item", call)
    }

    fn command(self, line: &str, process: u32, exit_code: i32) -> Self {
        let item = json!({
            "type": "CommandExecution",
            "id": format!("exec-{}", self.lines.len()),
            "process_id": process.to_string(),
            "command": ["/bin/bash", "-lc", line],
            "aggregated_output": "all",
            "exit_code": exit_code,
        });
        self.line("event_msg", json!({"type": "item_completed", "item": item}))
    }

    fn ends(self, how: &str, printed: &[&str]) -> Self {
        let header = format!("Script {how}\nWall time 0.1 seconds\nOutput:\n");
        let parts: Vec<_> =
            [&*header].iter().chain(printed).map(|text| json!({"text": text})).collect();
        let output =
            json!({"type": "custom_tool_call_output", "call_id": self.script_id, "output": parts});
        self.line("response_item", output)
    }

    fn read(self) -> Reading {
        Reading::of(self.lines.iter().map(|line| format!("{line}\n")).collect::<String>())
    }

    fn story(self) -> String {
        self.read().story().replacen("Start\n", "", 1)
    }
}

#[test]
fn calls_without_items_keep_their_place_and_branches_not_taken_are_no_steps() {
    let story = Rollout::new("paginated")
        .script(
            "await tools.update_plan({plan: []});
             const r = await tools.exec_command({cmd: 'make'});
             if (r.exit_code) await tools.exec_command({cmd: 'make clean'});
             while (r.session_id) await tools.write_stdin({session_id: r.session_id});",
        )
        .command("make", 1, 0)
        .ends("completed", &[])
        .story();
    assert_snapshot!(story, @r#"
    1 Other update_plan {"plan":[]}
    2 Shell make
    2 -> exit 0 "all"
    1 -> Ok ""
    "#);
}

#[test]
fn one_of_two_parallel_calls_is_refused() {
    let story = Rollout::new("paginated")
        .script("await Promise.all([tools.exec_command({cmd: 'rm x'}), tools.exec_command({cmd: 'ls'})])")
        .command("ls", 1, 0)
        .ends("failed", &["Script error:\nCommand blocked by PreToolUse hook: no"])
        .story();
    assert_snapshot!(story, @r#"
    1 Shell ls
    1 -> exit 0 "all"
    2 Shell rm x
    2 -> Denied "Command blocked by PreToolUse hook: no"
    "#);
}

#[test]
fn a_failed_patch_that_the_script_catches_is_a_failed_step() {
    let story = Rollout::new("paginated")
        .script(&format!("try {{ await tools.apply_patch({PATCH}) }} catch (e) {{ text(e) }}"))
        .ends("completed", &["apply_patch verification failed: no x"])
        .story();
    assert_snapshot!(story, @r#"
    1 Edit a old="x\n" new="y\n"
    1 -> Failed "apply_patch verification failed: no x"
    "#);
}

#[test]
fn a_fault_of_the_script_ends_its_calls_there() {
    let story = Rollout::new("paginated")
        .script("await tools.update_plan({});\noops();\nawait tools.exec_command({cmd: 'ls'});")
        .ends(
            "failed",
            &["Script error:\nReferenceError: oops is not defined\n    at exec_main.mjs:2:1"],
        )
        .story();
    assert_snapshot!(story, @r#"
    1 Other update_plan {}
    1 -> Ok ""
    "#);
}

#[test]
fn a_late_item_ends_the_command_whose_session_was_never_printed() {
    let story = Rollout::new("paginated")
        .script("text((await tools.exec_command({cmd: 'make'})).output)")
        .ends("completed", &["some"])
        .script("await tools.exec_command({cmd: 'ls'})")
        .command("make", 7, 2)
        .command("ls", 8, 0)
        .ends("completed", &[])
        .story();
    assert_snapshot!(story, @r#"
    1 Shell make
    1 -> Running "some"
    1 -> exit 2 "all"
    2 Shell ls
    2 -> exit 0 "all"
    "#);
}

#[test]
fn polling_within_one_script_counts_each_poll_and_ends_no_other_command() {
    let story = Rollout::new("paginated")
        .script("text(await tools.exec_command({cmd: 'serve'}))")
        .ends("completed", &[r#"{"session_id":5,"output":""}"#])
        .script(
            "let r = await tools.exec_command({cmd: 'make'}); text(r);
             while (r.session_id) text(r = await tools.write_stdin({session_id: r.session_id}));",
        )
        .command("make", 7, 2)
        .ends(
            "completed",
            &[
                r#"{"session_id":7,"output":"a"}"#,
                r#"{"session_id":7,"output":"b"}"#,
                r#"{"exit_code":2,"output":"c"}"#,
            ],
        )
        .story();
    assert_snapshot!(story, @r#"
    1 Shell serve
    1 -> Running ""
    2 Shell make
    2 -> exit 2 "all"
    3 Other write_stdin {"session_id":"r.session_id"}
    3 -> Running "b"
    4 Other write_stdin {"session_id":"r.session_id"}
    4 -> Ok "c"
    "#);
}

#[test]
fn without_items_the_results_come_from_what_was_printed() {
    let story = Rollout::new("legacy")
        .script(&format!(
            "await tools.apply_patch({PATCH}); text(await tools.exec_command({{cmd: 'make'}}))"
        ))
        .ends("completed", &[r#"{"session_id":7,"output":"a"}"#])
        .script("text(await tools.write_stdin({session_id: 7}))")
        .ends("completed", &[r#"{"exit_code":2,"output":"b"}"#])
        .script("text((await tools.exec_command({cmd: 'ls'})).output)")
        .ends("completed", &["calc.py"])
        .story();
    assert_snapshot!(story, @r#"
    1 Edit a old="x\n" new="y\n"
    1 -> Ok ""
    2 Shell make
    2 -> Running "a"
    3 Other write_stdin {"session_id":7}
    2 -> exit 2 "ab"
    3 -> Ok "b"
    4 Shell ls
    4 ->  "calc.py"
    "#);
}

#[test]
fn a_script_that_is_still_running_has_made_its_first_call() {
    let script = "await tools.exec_command({cmd: 'make'}); await tools.exec_command({cmd: 'ls'})";
    assert_eq!(Rollout::new("paginated").script(script).story(), "1 Shell make\n");
}

#[test]
fn a_deeply_nested_argument_is_still_a_step() {
    let script = format!("tools.deep({})", "[".repeat(20_000));
    let reading = Rollout::new("paginated").script(&script).ends("completed", &[]).read();
    assert_eq!(reading.calls().len(), 1);
}

proptest! {
    #![proptest_config(Config {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn an_item_is_a_step_whatever_the_script_says(pieces in prop::collection::vec(select(vec![
        "tools.exec_command(", "tools[", "const a = ", "a", "{", "}", "[", "]", "(", ")", "cmd:", ",",
        "'", "\"", "`", "${", "\\", "\\u", "/", "/*", "é", "\n", "+", ".join(", "String.raw", "if",
    ]), 0..40)) {
        let rollout = Rollout::new("paginated").script(&pieces.concat()).command("make", 1, 0);
        let reading = rollout.ends("completed", &[]).read();
        prop_assert_eq!(reading.calls().iter().filter(|call| call.input == "make").count(), 1);
    }
}
