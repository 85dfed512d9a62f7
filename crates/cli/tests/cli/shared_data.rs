//! Checks on public data that the repository cannot hold. `SAKSHI_SHARED` names its folder.

use std::collections::HashMap;
use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

pub(crate) fn shared(path: &str) -> PathBuf {
    let folder = std::env::var_os("SAKSHI_SHARED").expect("SAKSHI_SHARED names the shared folder");
    PathBuf::from(folder).join(path)
}

/// A sandbox whose project holds the public runs in `runs/`.
pub(crate) fn with_runs() -> Sandbox {
    let sandbox = Sandbox::new();
    let mut unpack = Command::new("tar");
    unpack.arg("xzf").arg(shared("data/runs/runs.tar.gz")).current_dir(sandbox.project());
    assert!(unpack.status().unwrap().success());
    sandbox
}

fn review(path: &str) -> Vec<Value> {
    Sandbox::new().run(&["review", "--json", shared(path).to_str().unwrap()]).ok().json_lines()
}

#[test]
#[ignore = "needs the shared data"]
fn the_three_hosts_tell_the_same_story() {
    for host in ["claude", "codex", "gemini"] {
        let run = &review(&format!("data/hosts/{host}/transcript.jsonl"))[0];
        let found: Vec<_> = run["findings"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| [&it["step"], &it["kind"]])
            .collect();
        assert_eq!(
            json!([run["steps"], run["failures"], found]),
            json!([7, 3, [[5, "loop"]]]),
            "{host}"
        );
    }
}

/// The counts are the hosts' own, less refusals and searches that found nothing.
#[test]
#[ignore = "needs the shared data"]
fn native_transcripts_have_their_steps_and_failures() {
    for (host, expected) in [
        ("claude-code", json!([[37, 0], [27, 1], [10, 0], [8, 0]])),
        ("codex", json!([[18, 1], [57, 4], [34, 0]])),
        ("gemini", json!([[11, 1], [13, 3], [3, 0]])),
    ] {
        let runs = review(&format!("data/native/{host}"));
        assert_eq!(
            json!(runs.iter().map(|run| [&run["steps"], &run["failures"]]).collect::<Vec<_>>()),
            expected,
            "{host}"
        );
    }
}

#[test]
#[ignore = "needs the shared data"]
fn every_public_run_is_read_whole() {
    let labels = std::fs::read_to_string(shared("data/runs/labels.csv")).unwrap();
    let steps: HashMap<_, u64> = labels
        .lines()
        .skip(1)
        .map(|row| {
            (row.split(',').next().unwrap(), row.rsplit(',').next().unwrap().parse().unwrap())
        })
        .collect();
    let reviewed = with_runs().run(&["review", "--json", "runs"]).ok();
    assert_eq!((reviewed.json_lines().len(), &*reviewed.stderr), (1030, ""));
    for run in reviewed.json_lines() {
        let name = run["file"].as_str().unwrap().trim_start_matches("runs/");
        assert_eq!(run["steps"], steps[name], "{name}");
    }
}

#[test]
#[ignore = "needs the shared data"]
fn at_most_one_resolved_run_in_twenty_has_its_stop_blocked() {
    let labels = std::fs::read_to_string(shared("data/runs/labels.csv")).unwrap();
    let rows = labels.lines().filter(|row| row.rsplit(',').nth(1) == Some("1"));
    let resolved: Vec<_> =
        rows.map(|row| format!("runs/{}", row.split(',').next().unwrap())).collect();
    let args: Vec<_> =
        ["review", "--json"].into_iter().chain(resolved.iter().map(String::as_str)).collect();
    let runs = with_runs().run(&args).ok().json_lines();
    let is_blocked =
        |run: &&Value| run["findings"].as_array().unwrap().iter().any(|it| it["action"] == "block");
    let blocked = runs.iter().filter(is_blocked).count();
    assert!(
        runs.len() == 659 && blocked > 0 && blocked * 20 <= runs.len(),
        "{blocked} of {}",
        runs.len()
    );
}
