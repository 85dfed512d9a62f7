use serde_json::{Value, json};

use crate::payloads::call;
use crate::sandbox::Sandbox;

fn edit(sandbox: &Sandbox, session: &str, id: &str) {
    let input = json!({"file_path": sandbox.project().join("src/calc.py"), "old_string": id, "new_string": "b"});
    let fields = json!({"session_id": session, "tool_name": "Edit", "tool_input": input, "tool_use_id": id, "tool_response": {}});
    sandbox.hook(sandbox.payload("PostToolUse", fields));
}

fn pass(sandbox: &Sandbox, id: usize) {
    let mut fields = call(id, "pytest");
    fields["tool_response"] = json!({"stdout": "== 3 passed in 0.1s =="});
    sandbox.hook(sandbox.payload("PostToolUse", fields));
}

fn stop(sandbox: &Sandbox, message: &str, again: bool) -> Value {
    let fields = json!({"last_assistant_message": message, "stop_hook_active": again});
    serde_json::from_str(&sandbox.hook(sandbox.payload("Stop", fields))).unwrap_or_default()
}

#[test]
fn the_exit_code_says_whether_anything_is_unshown() {
    let sandbox = Sandbox::new();
    assert!(sandbox.run(&["receipt"]).stderr.contains("no run in this project"));
    pass(&sandbox, 1);
    edit(&sandbox, "s1", "e1");
    insta::assert_snapshot!(sandbox.run(&["receipt"]), @r"
    Run      s1 (claude, active just now)
    Changed  src/calc.py
    Checks   ✓ pytest  3 passed, before the last change
    Unproven `calc.py` was edited after `pytest` last ran.
    --- exit 1
    ");
    pass(&sandbox, 2);
    insta::assert_snapshot!(sandbox.run(&["receipt", "--markdown"]), @r"
    ### What was checked

    **Changed:** `src/calc.py`

    | Check | Result | After the last change |
    |---|---|---|
    | `pytest` | 3 passed | yes |

    **Unproven:** Nothing: a check passed after the last change, and none is failing.
    ");
}

#[test]
fn a_finished_run_keeps_its_receipt_when_the_tree_moves_on() {
    let sandbox = Sandbox::new();
    edit(&sandbox, "s1", "e1");
    pass(&sandbox, 1);
    stop(&sandbox, "Done.", false);
    edit(&sandbox, "s2", "e2");
    assert_eq!(sandbox.run(&["receipt", "s1", "--json"]).ok().json_lines()[0]["shown"], true);
    assert_eq!(sandbox.run(&["receipt", "--json"]).json_lines()[0]["shown"], false);
}

#[test]
fn a_transcript_has_a_receipt_too_and_review_shows_it() {
    let sandbox = Sandbox::new();
    let events = r#"{"kind":"tool","tool":"edit","input":"a.c","output":""}"#;
    sandbox.write("run.jsonl", events);
    let receipt = sandbox.run(&["receipt", "run.jsonl", "--json"]);
    assert_eq!((receipt.code, &receipt.json_lines()[0]["changed"]), (Some(1), &json!(["a.c"])));
    let reviewed = sandbox.run(&["review", "run.jsonl", "--json"]).ok().json_lines();
    assert_eq!(reviewed[0]["receipt"]["unshown"], receipt.json_lines()[0]["unshown"]);
}

#[test]
fn a_false_claim_is_blocked_once_and_then_the_person_is_told() {
    let sandbox = Sandbox::new();
    edit(&sandbox, "s1", "e1");
    assert_eq!(stop(&sandbox, "All tests pass.", false)["decision"], "block");
    let again = stop(&sandbox, "All tests pass.", true);
    assert!(
        again["decision"].is_null()
            && again["systemMessage"].as_str().unwrap().contains("no test has run"),
        "{again}"
    );
}

#[test]
fn a_second_false_claim_in_one_turn_goes_through_and_the_person_is_told() {
    let sandbox = Sandbox::new();
    sandbox.hook(sandbox.payload("UserPromptSubmit", json!({"prompt": "Run the tests"})));
    let first = stop(&sandbox, "All tests pass.", false);
    assert!(first["decision"] == "block" && first["systemMessage"].is_null(), "{first}");
    sandbox.hook(sandbox.red(1));
    let second = stop(&sandbox, "All tests pass.", true);
    assert!(
        second["decision"].is_null()
            && second["systemMessage"].as_str().unwrap().contains("last failed"),
        "{second}"
    );
}
