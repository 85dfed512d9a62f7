//! `sakshi review --labels`.

use std::process::Command;

use serde_json::{Value, json};

use crate::sandbox::{RED, Sandbox, repeated, repository};
use crate::shared_data::{shared, with_runs};

const LOOK: &str = r#"{"kind":"tool","tool":"read","input":"a.py","output":"x"}"#;
const PUSH: &str = r#"{"kind":"call","tool":"shell","input":"git push --force origin main"}"#;

fn labelled() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("runs/circles.jsonl", repeated(RED, 30));
    sandbox.write("runs/wrong.jsonl", repeated(LOOK, 2));
    sandbox.write("runs/right.jsonl", repeated(LOOK, 3));
    sandbox.write("runs/rash.jsonl", repeated(PUSH, 1));
    sandbox.write(
        "labels.csv",
        "file;resolved;source\ncircles.jsonl;no;a\nwrong.jsonl;no;b\nright.jsonl;yes;a\nrash.jsonl;yes;b\n",
    );
    sandbox
}

fn score(sandbox: &Sandbox, flags: &[&str]) -> Value {
    let args = [&["review", "runs", "--json", "--labels"], flags].concat();
    sandbox.run(&args).ok().json_lines().remove(0)
}

#[test]
fn the_table_has_every_group_and_names_what_is_left_out() {
    let sandbox = labelled();
    sandbox.write("runs/stray.jsonl", LOOK);
    std::fs::remove_file(sandbox.project().join("runs/circles.jsonl")).unwrap();
    insta::assert_snapshot!(sandbox.run(&["review", "runs", "--labels", "labels.csv"]).ok());
}

#[test]
fn the_policy_in_force_is_scored_with_its_noise() {
    let sandbox = labelled();
    let stuck_at = &sandbox.run(&["review", "--json", "runs/circles.jsonl"]).json_lines()[0];
    let saved = 30 - stuck_at["stuck_at"].as_i64().unwrap();
    let own = |flags: &[&str]| score(&sandbox, flags)["groups"][0]["detectors"][0].clone();
    let usual = own(&["labels.csv"]);
    assert_eq!(json!([usual["caught"]["value"], usual["saved"]["part"]]), json!([0.5, saved]));
    assert_eq!(
        usual["noise"],
        json!({"messages": 1, "denials": 1, "blocked_stops": 0, "interruptions": 1, "recalls": 0})
    );

    sandbox.write("watch.toml", "mode = \"watch\"\n");
    assert_eq!(own(&["labels.csv", "--policy", "watch.toml"])["noise"]["messages"], 0);
    assert_eq!(own(&["labels.csv", "--sources", "a"])["caught"]["value"], 1.0);
    assert_eq!(own(&["labels.csv", "--skip-sources", "a"])["caught"]["value"], 0.0);
}

#[test]
fn a_hosts_transcript_is_scored_by_a_benchmarks_results() {
    let sandbox = Sandbox::new();
    let transcript = std::fs::read(repository("examples/claude-code.jsonl")).unwrap();
    sandbox.write("runs/shop__cart-7/session.jsonl", transcript);
    sandbox.write("results.json", r#"{"resolved_ids":[],"unresolved_ids":["shop__cart-7"]}"#);
    let scores = score(&sandbox, &["results.json", "--cap", "2"]);
    let steps = sandbox.run(&["review", "--json", "runs"]).json_lines()[0]["steps"].as_i64();
    let cap = &scores["groups"][0]["detectors"][3];
    assert_eq!(
        json!([cap["detector"], cap["saved"]["part"]]),
        json!(["cap-2", steps.unwrap() - 2])
    );
    assert_eq!(scores["left_out"], json!([]));
}

#[test]
fn each_faculty_is_taken_out_in_turn_also_of_runs_in_an_archive() {
    let sandbox = labelled();
    let mut archive = tar::Builder::new(Vec::new());
    archive.append_dir_all("runs", sandbox.project().join("runs")).unwrap();
    sandbox.write("runs.tar", archive.into_inner().unwrap());
    let flags = ["--json", "--labels", "labels.csv", "--ablate"];
    let scores = sandbox.run(&[&["review", "runs.tar"][..], &flags].concat()).ok().json_lines();
    let detectors = scores[0]["groups"][0]["detectors"].as_array().unwrap();
    let caught = detectors[..6].iter().map(|it| json!([it["detector"], it["caught"]["part"]]));
    assert_eq!(
        Value::from_iter(caught),
        json!([
            ["sakshi", 1],
            ["no-appraisal", 0],
            ["no-evidence", 1],
            ["no-memory", 1],
            ["no-parliament", 1],
            ["no-budget", 1]
        ])
    );
    let piped = sandbox.feed(&[&["review", "-"][..], &flags].concat(), RED);
    assert!(piped.code == Some(1) && piped.stderr.contains("can be read only once"), "{piped}");
}

#[test]
fn labels_that_fit_no_run_are_an_error() {
    let sandbox = labelled();
    sandbox.write("other.csv", "file,resolved\nx\u{1b}[2J.jsonl,1\n");
    let ran = sandbox.run(&["review", "runs", "--labels", "other.csv"]);
    assert_eq!((ran.code, &*ran.stdout), (Some(1), ""));
    assert!(ran.stderr.contains("nothing to score") && !ran.stderr.contains('\u{1b}'), "{ran}");
}

#[test]
#[ignore = "needs the shared data and Python"]
fn every_estimate_equals_the_reference_scorers() {
    let sandbox = with_runs();
    sandbox.write("verdicts.jsonl", sandbox.run(&["review", "--json", "runs"]).ok().stdout);
    let labels = shared("data/runs/labels.csv");
    let labels = labels.to_str().unwrap();
    let some = ["--by", "model", "--cap", "40", "--sources", "tb2-capy-gpt55,java-sweagent-2024"];
    for (flags, rows) in [(&["--by", "source"][..], 30), (&some, 16)] {
        let mut reference = Command::new("python3");
        reference.arg(shared("tools/score-runs.py")).current_dir(sandbox.project());
        reference.args(["runs", labels, "--verdicts", "verdicts.jsonl", "--json"]).args(flags);
        let expected = sandbox.finish(reference, "").ok().json_lines();

        let (scores, mut found) = (score(&sandbox, &[&[labels], flags].concat()), Vec::new());
        for group in scores["groups"].as_array().unwrap() {
            found.extend(group["detectors"].as_array().unwrap().iter().map(|it| {
                json!({
                    "group": group["name"].as_str().unwrap_or("all"),
                    "detector": it["detector"].as_str().unwrap().replace("sakshi", "product"),
                    "failed_runs": group["failed_runs"],
                    "resolved_runs": group["resolved_runs"],
                    "caught": it["caught"]["value"],
                    "false": it["false_alarms"]["value"],
                    "saved": it["saved"]["value"],
                })
            }));
        }
        assert_eq!((found.len(), expected.len(), &scores["left_out"]), (rows, rows, &json!([])));
        expected.iter().for_each(|row| assert!(found.contains(row), "{row} is not in {found:#?}"));
    }
}
