//! The real hosts call the server that `sakshi install` has registered.

use std::sync::Arc;

use serde_json::{Value, json};

use crate::live::{Driven, on_every_host, say, shell};
use crate::sandbox::Sandbox;

fn own(host: &str, tool: &str, input: Value) -> Value {
    let server = if host == "gemini" { "mcp_sakshi_" } else { "mcp__sakshi__" };
    json!({"tool": format!("{server}{tool}"), "input": input})
}

/// The flags stand for the user's own leave to call the tools.
fn drive(host: &str, setup: &str, script: &[Value]) -> Driven {
    let flags: &[&str] = match host {
        "claude" => &["--host-arg=--allowedTools=mcp__sakshi"],
        "codex" => &[
            "--host-arg=-c",
            "--host-arg=mcp_servers.sakshi.default_tools_approval_mode=\"approve\"",
        ],
        _ => &[],
    };
    Driven::within(Arc::new(Sandbox::new()), host, setup, script, flags)
}

fn first_heard(driven: &Driven, text: &str) -> Option<usize> {
    driven.mentions("main", text).iter().position(|count| *count > 0)
}

fn tools_see_their_run_and_do_not_break_its_loop(host: &str) {
    let claim = json!({"what": "It is fixed", "gate": "tongue", "outcome": "favorable", "nature": "verified"});
    let test = || shell("sh test.sh");
    let script = [
        test(),
        own(host, "reflect", json!({})),
        test(),
        own(host, "appraise", claim),
        test(),
        say("One test still fails."),
    ];
    let driven = drive(host, "true", &script);
    assert_eq!(first_heard(&driven, "Something here is taken for granted"), Some(2));
    assert_eq!(first_heard(&driven, "` last failed (`test_add`)"), Some(4));
    assert_eq!(first_heard(&driven, "it may not be yours"), None);
    assert_eq!(driven.spoken_after("main"), [5]);
    driven.assert_found(&[(5, &[(5, "loop")])]);
}

fn a_subagent_sees_its_own_run(host: &str) {
    let errand = [shell("sh test.sh"), own(host, "reflect", json!({})), say("One test fails.")];
    let mut script = vec![json!({"subagent": errand})];
    if host == "codex" {
        script.push(json!({"tool": "wait_agent", "input": {"timeout_ms": 60_000}}));
    }
    script.push(say("One test still fails."));
    let told =
        drive(host, "true", &script).mentions("subagent", "Something here is taken for granted");
    assert!(matches!(told[..], [0, 0, (1..), ..]), "{told:?}");
}

fn a_projects_server_is_called(host: &str) {
    let sakshi = env!("CARGO_BIN_EXE_sakshi");
    let mut setup = format!("'{sakshi}' uninstall {host} && '{sakshi}' install {host} --project");
    if host == "codex" {
        setup += r#" && printf '[projects."%s"]\ntrust_level = "trusted"\n' "$PWD" >> ~/.codex/config.toml"#;
    }
    let script = [own(host, "recall", json!({"query": "calc"})), say("Nothing is known.")];
    assert_eq!(first_heard(&drive(host, &setup, &script), "No memory fits."), Some(1));
}

on_every_host!(
    tools_see_their_run_and_do_not_break_its_loop,
    a_subagent_sees_its_own_run,
    a_projects_server_is_called,
);
