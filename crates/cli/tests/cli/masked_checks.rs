//! Real test runs with their exit codes hidden, scored by the shared folder's own script.

use std::process::Command;

use serde_json::Value;

use crate::shared_data::{shared, with_runs};

#[test]
#[ignore = "needs the shared data"]
fn test_runs_are_read_from_their_output_alone() {
    let sandbox = with_runs();
    let mut scorer = Command::new("python3");
    scorer.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env("HOME", sandbox.home());
    scorer.arg(shared("tools/masked-checks.py")).current_dir(sandbox.project());
    let scored = scorer.args(["runs", "--sakshi", env!("CARGO_BIN_EXE_sakshi")]).output().unwrap();
    assert!(scored.status.success(), "{}", String::from_utf8_lossy(&scored.stderr));

    let lines = String::from_utf8(scored.stdout).unwrap();
    let score: Value = serde_json::from_str(lines.lines().last().unwrap()).unwrap();
    let share = |key: &str| score[key].as_f64().unwrap();
    assert_eq!(score["reader"], "sakshi");
    assert!(share("false_pass") <= 0.005, "{score}");
    assert!(share("passes_read") >= 0.96 && share("failures_read") >= 0.96, "{score}");
}
