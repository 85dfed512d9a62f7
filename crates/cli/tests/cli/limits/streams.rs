//! Hook payloads, event lines, transcripts, contacts and MCP messages.

use serde_json::json;

use super::{MIB, nested};
use crate::payloads::{is_denial, quiet};
use crate::sandbox::{RED, Sandbox};

#[test]
fn a_hook_has_no_opinion_of_an_endless_payload() {
    for host in ["claude", "codex", "gemini"] {
        let sandbox = Sandbox::new();
        assert_eq!(quiet(sandbox.flooded(&["hook", host], r#"{"prompt":""#, "x")), "");
        // On a busy machine, its time is up first.
        let report = sandbox.run(&["doctor", "--json"]).stdout;
        assert!(report.contains("larger than 128 MiB") || report.contains("cut off"), "{report}");
    }
}

#[test]
fn a_hook_has_no_opinion_of_a_deep_payload_and_holds_a_deep_command() {
    let sandbox = Sandbox::new();
    let beside = format!(r#""git push -f","more":{}"#, nested(r#"{"a":["#, "]}"));
    let deep = sandbox.before(1, "ls").replace(r#""ls""#, &beside);
    assert_eq!(quiet(sandbox.capped(&["hook", "claude"], &nested("[", "]"))), "");
    for unread in [deep, sandbox.before(2, &nested("$(", ")"))] {
        assert!(is_denial(&quiet(sandbox.capped(&["hook", "claude"], &unread))));
    }
}

#[test]
fn a_command_nested_in_any_way_gets_a_verdict() {
    let ways =
        [("$(", ")"), ("\"$(", ")\""), ("(", ")"), ("${a:-", "}"), ("<(", ")"), ("$((", "))")];
    let chains = ["eval ", "sudo ", "bash -c ", "cat <<a ", "a=$a$a;"].map(|word| (word, ""));
    let line = |(open, close)| {
        let event = json!({"kind": "call", "tool": "shell", "input": nested(open, close)});
        format!("{event}\n")
    };
    let lines: String = ways.into_iter().chain(chains).map(line).collect();
    let verdicts = Sandbox::new().capped(&["observe", "--no-store"], &lines).ok().json_lines();
    assert_eq!(verdicts.len(), ways.len() + chains.len());
}

#[test]
fn a_long_folder_is_not_repeated_in_each_command() {
    let (folder, commands) = ("a".repeat(MIB), "b;".repeat(2000));
    let event = json!({"kind": "call", "tool": "shell", "input": commands, "cwd": folder});
    Sandbox::new().capped(&["observe", "--no-store"], &event.to_string()).ok();
}

#[test]
fn a_line_that_is_too_long_or_deep_costs_only_itself() {
    let sandbox = Sandbox::new();
    let deep = format!(r#"{{"kind":"prompt","text":{}}}"#, nested("[", "]"));
    let lines = [RED, &"x".repeat(25 * MIB), &deep, RED].join("\n");

    let observed = sandbox.capped(&["observe"], &lines);
    observed.names(1, "standard input:2: the line is longer than 24 MiB");
    assert_eq!(observed.json_lines().len(), 4);

    let reviewed = sandbox.capped(&["review", "-", "--json"], &lines);
    reviewed.names(0, ":2: skipped: longer than 24 MiB");
    assert_eq!(reviewed.json_lines()[0]["steps"], 2);
}

#[test]
fn an_endless_message_ends_its_reader() {
    let sandbox = Sandbox::new();
    sandbox.flooded(&["mcp"], "", "x").names(1, "a message is longer than 8 MiB");
    sandbox.flooded(&["appraise"], "", "x").names(1, "does not end within 24 MiB");
    sandbox.capped(&["review", "/dev/zero"], "").names(1, "a binary file");
    sandbox.flooded(&["review", "-"], "", "y\n").names(1, "none of the known formats");
}

#[test]
#[ignore = "reads gigabytes"]
fn an_endless_line_is_given_up() {
    let sandbox = Sandbox::new();
    let limit = "does not end within 1 GiB";
    sandbox.capped(&["observe", "/dev/zero"], "").names(1, limit);
    sandbox.flooded(&["review", "-"], &format!("{RED}\n"), "x").names(0, limit);
    sandbox.flooded(&["appraise"], "", "[\n").names(1, "does not end within 24 MiB");
}

#[test]
#[ignore = "reads gigabytes"]
fn long_lines_do_not_pile_up() {
    let event =
        json!({"kind": "tool", "tool": "read", "input": "a", "output": "x".repeat(20 * MIB)});
    let sandbox = Sandbox::new();
    let mut file = std::fs::File::create(sandbox.project().join("run.jsonl")).unwrap();
    let line = format!("{event}\n");
    (0..56).for_each(|_| std::io::Write::write_all(&mut file, line.as_bytes()).unwrap());
    assert_eq!(sandbox.capped(&["observe", "run.jsonl"], "").ok().json_lines().len(), 56);
}

#[test]
#[ignore = "starts 100,000 runs"]
fn runs_in_memory_are_counted() {
    let sandbox = Sandbox::new();
    let lines: String =
        (0..60_000).map(|n| format!("{{\"kind\":\"start\",\"run\":\"{n}\"}}\n")).collect();
    sandbox.capped(&["observe", "--no-store"], &lines).names(1, "at most 50000 runs");
    sandbox.capped(&["review", "-", "--json"], &lines).names(0, "more than 50000 runs");
}
