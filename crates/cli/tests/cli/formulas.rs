//! No CSV file that a command writes holds a formula, and its numbers stay numbers.

use std::fs;

use crate::sandbox::Sandbox;

/// Every cell of every CSV file in a folder, as spreadsheets that split at either mark see it.
fn cells(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    let files = fs::read_dir(sandbox.project().join(folder)).unwrap().map(|it| it.unwrap().path());
    let mut cells = Vec::new();
    for file in files.filter(|file| file.extension().unwrap() == "csv") {
        let mut reader = csv::ReaderBuilder::new().has_headers(false).from_path(file).unwrap();
        for record in reader.records() {
            cells.extend(record.unwrap().iter().flat_map(|it| it.split(';')).map(String::from));
        }
    }
    for cell in &cells {
        let is_number = |text: &str| text.parse().is_ok_and(f64::is_finite);
        let is_live = cell.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
        assert!(is_number(cell) || !is_live && !cell.contains(char::is_control), "{cell:?}");
        assert!(!cell.strip_prefix('\'').is_some_and(is_number), "{cell}");
    }
    cells
}

#[test]
fn a_comparison_exports_no_formula() {
    let sandbox = Sandbox::new();
    let mut sheet = "task,agent,repo,@SUM(A1),\"x;=1\"\n".to_owned();
    for (task, repo) in [("=A1", "+cmd"), ("-A2", "+cmd"), ("\"\t=A3\"", "-7"), ("a;@b", "-7")] {
        sheet += &format!("{task},=old(),{repo},2,1\n{task},-new(),{repo},0.5,1\n");
    }
    let flags = ["--score", "@SUM(A1)", "--score", "x;=1", "--by", "repo", "--out", "out"];
    sandbox.feed(&[&["compare"], &flags[..]].concat(), sheet).ok();
    let cells = cells(&sandbox, "out");
    for wanted in ["'=old()", "'-new()", "'@SUM(A1)", "'=1", "'+cmd", "-7", "-1.5"] {
        assert!(cells.iter().any(|cell| cell == wanted), "no {wanted} in {cells:?}");
    }
}

#[test]
fn the_studies_export_no_formula() {
    let sandbox = Sandbox::new();
    let mut args = vec!["study", "all", "--out", "out"];
    args.extend(crate::study::SMALL.into_iter().flat_map(|setting| ["--set", setting]));
    sandbox.run(&args).ok();
    assert!(cells(&sandbox, "out").iter().any(|cell| cell.starts_with("-0.")));
}
