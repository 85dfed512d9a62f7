//! Reading labels, and finding their runs.

use sakshi_scoring::{Cause, Labels, Pairing, RunName};

/// A run is `file`, `file#id`, or `file#id#` for a subagent's.
fn pair(labels: &Labels, runs: &[&str]) -> Pairing {
    let names = runs.iter().map(|run| {
        let mut parts = run.split('#');
        let (file, run) = (parts.next().unwrap(), parts.next());
        RunName { file, run, is_subagent: parts.next().is_some(), duplicate_of: None }
    });
    labels.pair(&names.collect::<Vec<_>>())
}

/// `1`, `0` or `-` for each run, and the causes of what was left out.
fn outcome(text: &str, runs: &[&str]) -> (String, Vec<Cause>) {
    let pairing = pair(&Labels::read("labels", text, None).unwrap(), runs);
    let mut marks = vec!["-"; runs.len()];
    for (at, label) in &pairing.pairs {
        marks[*at] = if label.resolved { "1" } else { "0" };
    }
    (marks.concat(), pairing.omissions.iter().map(|omission| omission.cause).collect())
}

#[track_caller]
fn assert_all_paired(text: &str, runs: &[&str], expected: &str) {
    assert_eq!(outcome(text, runs), (expected.to_owned(), vec![]), "{text}");
}

#[test]
fn tables_are_read_as_they_are_saved() {
    for text in [
        "file,resolved\na.jsonl,1\nb.jsonl,0",
        "\u{feff}Nightly;;\r\n\r\n File ;Resolved;note\r\na.jsonl;WAHR;x\r\n\"b.jsonl\";0,0;y\r\n",
        "path\tpassed\nC:\\out\\runs\\a.jsonl\tyes\n./runs/b.jsonl.gz\tno\n",
        ",instance_id,reward\n0,a,1.000\n1,b,0.000\n",
        "{\"file\":\"a.jsonl\",\"resolved\":true}\n{\"file\":\"b.jsonl\",\"resolved\":false}\n",
        "file,run,resolved\na.jsonl,1,1\nb.jsonl,2,0",
    ] {
        assert_all_paired(text, &["runs/a.jsonl", "runs/b.jsonl"], "10");
    }
    assert_all_paired("file,resolved\ncaf\u{e9}.jsonl,1", &["cafe\u{301}.jsonl.gz"], "1");
}

#[test]
fn a_path_is_matched_by_whole_names_from_its_end() {
    let runs = ["out/t1/run.json", "out/t11/run.json"];
    assert_all_paired("file,resolved\nt11/run.json,0\nt1/run.json,1", &runs, "10");
    assert_all_paired("file,resolved\n/old/t11/run.json,0\nout/t1,1", &runs, "10");
    assert_eq!(
        outcome("file,resolved\nrun.json,1", &runs),
        ("--".into(), vec![Cause::Ambiguous, Cause::NoLabel, Cause::NoLabel])
    );
    assert_eq!(
        outcome("file,resolved\nt1/run.json,1\nt2/run.json,0", &runs[..1]),
        ("1".into(), vec![Cause::NoRun])
    );
}

#[test]
fn a_run_column_names_one_of_a_files_runs() {
    let runs = ["all.jsonl#x", "all.jsonl#y"];
    assert_all_paired("file,run,resolved\nall.jsonl,y,1\nall.jsonl,x,0", &runs, "01");
    assert_all_paired("run,resolved\ny,1\nx,0", &runs, "01");
    let labels = Labels::read("l.csv", "file,resolved\nall.jsonl,1", None).unwrap();
    assert_eq!(
        pair(&labels, &runs).omissions[0].detail,
        "l.csv:2: `all.jsonl` holds 2 runs (`x`, `y`); name one in a `run` column"
    );
    assert_eq!(
        outcome("run,resolved\nx,1", &["x.jsonl#x", "x/subagents/a.jsonl#x#"]),
        ("1-".into(), vec![Cause::NoLabel])
    );
}

#[test]
fn nothing_is_dropped_in_silence() {
    use Cause::*;
    let text = "file,resolved\na,1\na.jsonl,1\nb,1\nb,0\nc,maybe\nd,\n,1\ne,0\nf,0.5\n";
    assert_eq!(
        outcome(text, &["a.jsonl", "b.jsonl", "c.jsonl"]),
        ("1--".into(), [&[Unreadable; 4][..], &[Contradicted, Repeated, NoRun, NoLabel]].concat())
    );
}

#[test]
fn results_of_benchmarks_name_files_folders_and_ids() {
    let runs = ["o/m.a__x.js-1.traj.json", "o/a__x-12/run.json", "o/out.jsonl#a__x-123"];
    for text in [
        r#"{"resolved_ids":["a__x.js-1"],"unresolved_ids":["a__x-12"],"empty_patch_ids":["a__x-123"],
            "submitted_ids":["a__x.js-1","a__x-12","a__x-123"],"incomplete_ids":["b"]}"#,
        r#"{"resolved":["a/x.js:pr-1"],"unresolved":["a/x:pr-12","a/x:pr-123"]}"#,
        r#"{"resolved":["a__x.js-1"],"no_logs":[]}"#,
        r#"{"a__x.js-1":{"resolved":true},"a__x-12":{"resolved":false},"a__x-123":{"resolved":false}}"#,
    ] {
        assert_all_paired(text, &runs, "100");
    }
    let both = r#"{"resolved":["a"],"unresolved":["a","b"]}"#;
    assert_eq!(outcome(both, &["a.traj", "b.traj"]), ("-0".into(), vec![Cause::Contradicted]));
}

#[test]
fn failure_is_presumed_only_aloud_and_where_the_ids_fit() {
    let text = r#"{"resolved":["a","b"]}"#;
    let runs = ["a.traj", "1/b.traj", "2/b.traj", "c.traj"];
    assert_eq!(outcome(text, &runs).0, "1--0");
    assert!(
        pair(&Labels::read("r", text, None).unwrap(), &runs).notes[0]
            .contains("(1) count as failed")
    );
    assert_eq!(outcome(text, &["x.traj", "y.traj"]).0, "--");
}

#[test]
fn a_source_that_is_left_out_draws_no_complaint() {
    let text = "file,resolved,source\na,1,s\nb,0,t\ngone,0,t\n";
    let mut labels = Labels::read("l.csv", text, None).unwrap();
    labels.choose_sources(&[], &["t".into()]).unwrap();
    let pairing = pair(&labels, &["a.jsonl", "b.jsonl"]);
    assert_eq!((pairing.pairs.len(), pairing.omissions), (1, vec![]));
    let refusal = labels.choose_sources(&["u".into()], &[]).unwrap_err();
    assert_eq!(refusal.to_string(), "l.csv has no source `u`; it has `s`, `t`");
}

#[test]
fn unusable_labels_say_what_they_lack() {
    for (text, by, expected) in [
        ("file,score\na,1", None, "l has no column `resolved`; it has `file`, `score`"),
        ("who,resolved\na,1", None, "l has no column `file`; it has `who`, `resolved`"),
        ("file,resolved\na,1", Some("model"), "l has no column `model`"),
        ("file,resolved\na,2", None, "l:2: `2` is no verdict"),
        (r#"{"resolved":["a"]}"#, Some("model"), "l is a list of results"),
        (r#"{"resolved":["a""#, None, "l:1: not valid JSON"),
        ("", None, "l has no rows"),
    ] {
        let error = Labels::read("l", text, by).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error}");
    }
}
