use std::fs;

use insta::assert_snapshot;

use crate::sandbox::{Sandbox, repository};

#[test]
fn the_example_is_answered_as_the_manual_shows_it() {
    let ran =
        Sandbox::new().run(&["compare", repository("examples/results.csv").to_str().unwrap()]).ok();
    let manual = fs::read_to_string(repository("docs/compare.md")).unwrap();
    let shown = manual.split("```text\n").nth(1).unwrap().split("```").next().unwrap();
    assert!(ran.stdout.starts_with(shown), "{ran}");
}

#[test]
fn a_windows_sheet_is_read_and_what_is_left_out_is_named() {
    let sandbox = Sandbox::new();
    let sheet = b"Lauf 7\r\n\r\nTask;Repo;alt;gr\xfcn\r\na;x;0,5;0,75\r\nb;x;0,5;0,5\r\nc;x;1;#DIV/0!\r\nd;y;0;0,5\r\n";
    sandbox.write("run.csv", sheet);
    assert_snapshot!(sandbox.run(&["compare", "run.csv", "--by", "repo"]).ok());
    assert_eq!(sandbox.run(&["compare", "run.csv", "--strict"]).code, Some(1));
}

#[test]
fn two_files_give_json_with_a_line_for_each_measure() {
    let sandbox = Sandbox::new();
    let results = |resolved: bool, cost: u32| -> String {
        (0..8)
            .map(|task| {
                format!(
                    "{{\"id\":{task},\"resolved\":{resolved},\"cost\":{}}}\n",
                    cost * task + cost
                )
            })
            .collect()
    };
    sandbox.write("main/results.jsonl", results(false, 2));
    sandbox.write("branch/results.jsonl", results(true, 3));
    let files = ["compare", "main/results.jsonl", "branch/results.jsonl", "--json"];
    let measures = ["--score", "resolved", "--score", "cost", "--lower-is-better=cost"];
    let lines = sandbox.run(&[&files[..], &measures].concat()).ok().json_lines();
    assert_eq!(lines[0]["answer"], "`branch` is better than `main` on `resolved`.");
    assert!(lines[0]["welch"].is_null() && lines[1]["welch"].is_array());
    assert_eq!(
        (&lines[1]["verdict"], &lines[1]["holm_p"]),
        (&"worse".into(), &(4.0 / 256.0).into())
    );
}

#[test]
fn names_stay_text_in_the_terminal_the_page_and_the_csv() {
    let sandbox = Sandbox::new();
    let ran = sandbox
        .feed(&["compare", "--out", "out"], "task,=1+1,<img src=x>\u{1b}[2J\nx,1,3\ny,2,3\n")
        .ok();
    let written =
        |name: &str| fs::read_to_string(sandbox.project().join("out").join(name)).unwrap();
    for text in [ran.stdout, written("comparison.html"), written("comparison-1.svg")] {
        assert!(!text.contains('\u{1b}') && text.contains("img src"), "{text}");
    }
    assert!(
        !written("comparison.html").contains("<img")
            && !written("comparison-1.svg").contains("<img")
    );
    assert!(written("comparison-tests.csv").contains("score,'=1+1,"));
}
