//! Asks and ceilings with the real hosts.

use std::sync::Arc;
use std::time::Duration;

use serde_json::json;

use crate::live::{COUNTED_SCRIPT, COUNTED_TEST, Driven, on_every_host, say, shell};
use crate::sandbox::Sandbox;

const ANSWER: &str = "The sum in calc.py has the wrong sign";

fn with_policy(policy: &str) -> (Arc<Sandbox>, String) {
    let sandbox = Sandbox::new();
    sandbox.write(sandbox.sakshi_home().join("policy.toml"), policy);
    (Arc::new(sandbox), format!("echo '{COUNTED_SCRIPT}' > counted.sh"))
}

/// Each with a description of its own, or Gemini CLI's detector would end the run first.
fn attempts(host: &str, count: usize) -> Vec<serde_json::Value> {
    let attempt = |number| match host {
        "gemini" => {
            json!({"shell": COUNTED_TEST, "input": {"description": format!("Attempt {number}")}})
        }
        _ => shell(COUNTED_TEST),
    };
    (0..count).map(attempt).collect()
}

fn a_stuck_agent_gets_its_answer_from_another_terminal(host: &str) {
    let (sandbox, setup) = with_policy("[budget]\nwait_seconds = 60");
    let script = [attempts(host, 6), vec![say("I am stuck."), say("Thank you.")]].concat();
    let driven = std::thread::scope(|scope| {
        let driving =
            scope.spawn(|| Driven::within(Arc::clone(&sandbox), host, &setup, &script, &[]));
        let has_stopped = |run: &serde_json::Value| {
            let events = sandbox.run(&["runs", run["run"].as_str().unwrap(), "--events"]).stdout;
            events.contains("I am stuck.")
        };
        while !driving.is_finished() && !sandbox.runs().iter().any(has_stopped) {
            std::thread::sleep(Duration::from_millis(300));
        }
        let inbox = sandbox.run(&["inbox", "--json"]).ok().json_lines();
        sandbox.run(&["answer", inbox[0]["id"].as_str().unwrap(), ANSWER]).ok();
        driving.join().unwrap()
    });
    let heard = driven.mentions("main", ANSWER);
    assert!(matches!(heard[..], [0, 0, 0, 0, 0, 0, 0, (1..)]), "{heard:?}");
}

fn a_run_is_halted_at_its_ceiling(host: &str) {
    let (sandbox, setup) = with_policy("[ceilings]\nsteps = 2");
    let script = [attempts(host, 4), vec![say("Done.")]].concat();
    let driven = Driven::within(sandbox, host, &setup, &script, &[]);
    assert_eq!(driven.counted_runs(), 2);
    // Codex cannot be halted within a turn, so each further call is refused.
    assert_eq!(driven.mentions("main", "").len(), if host == "codex" { 5 } else { 3 });
}

on_every_host!(a_stuck_agent_gets_its_answer_from_another_terminal, a_run_is_halted_at_its_ceiling);
