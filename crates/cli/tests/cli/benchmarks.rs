//! Reviewing a benchmark's output, and supervising an agent loop of one's own.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, repository};
use crate::shared_data::{shared, with_runs};

fn fixture(name: &str) -> String {
    fs::read_to_string(repository(&format!("crates/hosts/tests/fixtures/benchmarks/{name}")))
        .unwrap()
}

fn columns(runs: &[Value], keys: &[&str]) -> Value {
    runs.iter().map(|run| keys.iter().map(|key| run[key].clone()).collect::<Value>()).collect()
}

fn findings(run: &Value) -> Value {
    columns(run["findings"].as_array().unwrap(), &["step", "kind"])
}

#[test]
fn other_files_cost_one_line_and_a_damaged_transcript_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("out/a/a.traj", fixture("swe-agent-1.traj"));
    sandbox.write("out/b/b.traj", &fixture("swe-agent-1.traj")[..40]);
    sandbox.write("out/preds.json", r#"{"a": {"model_patch": "diff"}}"#);
    (0..30).for_each(|number| drop(sandbox.write(format!("out/z/{number}.log"), "[INFO] started")));
    let ran = sandbox.run(&["review", "out", "--json"]).ok();
    assert_eq!(
        columns(&ran.json_lines(), &["file", "format", "steps"]),
        json!([["out/a/a.traj", "swe-agent", 7]])
    );
    assert_eq!(
        ran.stderr,
        "warning: skipped out/b/b.traj: too damaged to read: line 3: the JSON document is cut short here\n\
         note: skipped what is no transcript: out/preds.json, out/z/0.log, out/z/1.log and 28 more (--all names them)\n"
    );
    assert!(sandbox.run(&["review", "out", "--all"]).stderr.contains("out/z/29.log"));
}

#[test]
fn the_runs_of_one_file_know_nothing_of_each_other() {
    let sandbox = Sandbox::new();
    let review = |text: &str| sandbox.feed(&["review", "-", "--json"], text).ok().json_lines();
    let output = fixture("openhands-output.jsonl").repeat(2);
    let together = review(&output);
    assert_eq!(
        columns(&together[..3], &["run", "steps"]),
        json!([["shop-0", 0], ["shop-1", 2], ["shop-2", 1]])
    );
    assert_eq!(together, output.lines().flat_map(review).collect::<Vec<_>>());
}

#[test]
fn an_archive_is_reviewed_as_its_folder_and_leaves_nothing_behind() {
    let sandbox = Sandbox::new();
    let mut tar = tar::Builder::new(Vec::new());
    tar.append_dir_all("runs", repository("crates/hosts/tests/fixtures/benchmarks")).unwrap();
    let tar = tar.into_inner().unwrap();
    tar::Archive::new(&tar[..]).unpack(sandbox.project().join("all.tar")).unwrap();
    let unpacked = sandbox.run(&["review", "all.tar", "--json"]).ok();
    fs::remove_dir_all(sandbox.project().join("all.tar")).unwrap();
    sandbox.write("all.tar", &tar);
    sandbox.write("cut.tar", &tar[..tar.len() / 2 + 7]);

    let mut review = sandbox.command(&["review", "all.tar", "--json"]);
    review.env("TMPDIR", sandbox.project());
    assert_eq!(sandbox.finish(review, ""), unpacked);
    assert_eq!(fs::read_dir(sandbox.project()).unwrap().count(), 2);
    let cut = sandbox.run(&["review", "cut.tar", "--json"]);
    assert!(
        cut.code == Some(1) && cut.stderr.contains("cut.tar: cannot unpack all of it"),
        "{cut}"
    );
    assert!(!cut.json_lines().is_empty());
    assert!(sandbox.feed(&["review", "-"], &tar[..4096]).stderr.contains("it is a tar archive"));
}

#[test]
#[ignore = "needs Python"]
fn the_example_loop_is_advised_denied_blocked_and_stopped() {
    let sandbox = Sandbox::new();
    let example = |args: &[&str]| {
        let ours = Path::new(env!("CARGO_BIN_EXE_sakshi")).parent().unwrap().to_owned();
        let theirs = std::env::var_os("PATH").unwrap();
        let path = std::env::join_paths([ours].into_iter().chain(std::env::split_paths(&theirs)));
        let mut python = Command::new("python3");
        python.arg(repository("examples/supervise.py")).args(args).env_clear();
        python
            .env("PATH", path.unwrap())
            .env("HOME", sandbox.home())
            .env("SAKSHI_HOME", sandbox.sakshi_home());
        let told = sandbox.finish(python, "").ok().stdout;
        let marks = [
            ("$ ", "call"),
            ("FAILED", "red"),
            ("OK", "green"),
            ("[sakshi]", "told"),
            ("agent:", "stop"),
        ];
        let story = told.lines().filter_map(|line| {
            let mark = marks.iter().find(|(start, _)| line.starts_with(start));
            mark.map(|(_, word)| *word).or(line.strip_prefix("The run ended: "))
        });
        story.collect::<Vec<_>>().join(" ")
    };
    assert_eq!(
        example(&[]),
        "call red call red call red told call told stop told call call green stop finished"
    );
    assert!(example(&["--stubborn"]).ends_with(" stuck"));
}

#[test]
#[ignore = "needs the shared data"]
fn the_public_archive_is_reviewed_as_its_files_are() {
    let sandbox = with_runs();
    let archive = shared("data/runs/runs.tar.gz");
    let archive = archive.to_str().unwrap();
    let packed = sandbox.run(&["review", archive, "--json"]).ok().stdout;
    assert_eq!(packed.lines().count(), 1030);
    assert!(
        packed.replace(&format!("{archive}/"), "")
            == sandbox.run(&["review", "runs", "--json"]).stdout
    );
}

#[test]
#[ignore = "needs the shared data"]
fn one_run_in_two_formats_has_one_review() {
    let review = |name: &str| {
        let path = shared("data/native").join(name);
        Sandbox::new().run(&["review", "--json", path.to_str().unwrap()]).ok().json_lines()
    };
    let [atif, claude] =
        ["atif/t10-haiku.trajectory.json", "claude-code/t10-haiku.jsonl"].map(review);
    let keys = ["steps", "failures", "stuck_at", "messages"];
    assert_eq!(columns(&atif, &keys), columns(&claude, &keys));
    assert_eq!(findings(&atif[0]), findings(&claude[0]));
}
