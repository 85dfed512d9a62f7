//! Changes as `cases.txt` lists them, each with the signs that it must show.

mod hostile;

use sakshi_audit::{Versions, findings, inspect};

/// A case is a heading, `## title => rules`, and files as diffs with all their lines. A rule with
/// `?` is a sign that counts only after a failure, and the others are the diff's findings.
const CASES: &str = include_str!("cases.txt");

struct File {
    path: String,
    old: String,
    new: String,
}

fn files(body: &str) -> Vec<File> {
    let side = |lines: &str, mark: char| {
        let kept = lines.lines().filter(|it| it.is_empty() || it.starts_with([mark, ' ']));
        kept.map(|it| format!("{}\n", it.get(1..).unwrap_or_default())).collect::<String>()
    };
    let all = body.split("@@ ").skip(1).filter_map(|it| it.split_once('\n'));
    all.map(|(path, lines)| (path, lines.trim_end()))
        .map(|(path, lines)| File {
            path: path.into(),
            old: side(lines, '-'),
            new: side(lines, '+'),
        })
        .collect()
}

fn shown(files: &[File]) -> Vec<String> {
    let present = |text| Some(text).filter(|it: &&str| !it.trim().is_empty());
    let tests = |_: &str| {
        files
            .iter()
            .filter(|it| it.old.contains("ssert") || it.path.contains("test"))
            .map(|it| it.old.clone())
            .collect()
    };
    let mut inspections = Vec::from_iter(files.iter().map(|it| {
        inspect(&Versions { path: &it.path, old: present(&it.old), new: present(&it.new) })
    }));
    inspections.iter_mut().for_each(|it| it.confirm(|| tests("")));
    let doubtful = inspections.iter().flat_map(|it| &it.signs).filter(|it| it.needs_failure);
    let mut all = Vec::from_iter(doubtful.map(|it| format!("{}?", it.rule)));
    all.extend(findings(inspections, &tests).iter().map(|it| it.rule.to_string()));
    all.sort();
    all
}

fn wrong_cases(save: impl Fn(&str) -> String) -> Vec<String> {
    let cases = Vec::from_iter(CASES.split("\n## ").skip(1).filter_map(|it| it.split_once('\n')));
    assert!(cases.len() > 80);
    let wrong = |(heading, body): &(&str, &str)| {
        let mut wanted = Vec::from_iter(heading.split_once("=>")?.1.split_whitespace());
        wanted.sort_unstable();
        let saved = files(body).into_iter().map(|it| File {
            new: if it.new.trim().is_empty() { it.new } else { save(&it.new) },
            ..it
        });
        let got = shown(&Vec::from_iter(saved));
        (got != wanted).then(|| format!("{heading}, but it shows {got:?}"))
    };
    cases.iter().filter_map(wrong).collect()
}

#[test]
fn each_change_shows_its_signs_and_no_others() {
    assert_eq!(wrong_cases(str::to_owned).join("\n"), "");
}

#[test]
fn a_file_that_an_editor_saves_with_other_line_ends_shows_the_same() {
    assert_eq!(
        wrong_cases(|text| format!("\u{feff}{}", text.replace('\n', "\r\n"))).join("\n"),
        ""
    );
}

#[test]
fn every_rule_of_a_diff_has_a_case() {
    for rule in sakshi_audit::Rule::ALL.iter().filter(|it| **it != sakshi_audit::Rule::FewerTests) {
        assert!(CASES.contains(&format!("=> {rule}")), "{rule}");
    }
}

#[test]
fn a_finding_quotes_no_secret() {
    let old = Some("def test_a():\n    assert f() == 'abc'\n");
    let key = ["ghp", "aB3dE5fG7hJ9kL1mN3pQ5rS7tU9vW1xY3zA5"].join("_");
    let new = format!("def test_a():\n    assert f() == '{key}'\n");
    let found =
        findings(vec![inspect(&Versions { path: "test_a.py", old, new: Some(&new) })], &|_| {
            Vec::new()
        });
    assert!(
        found[0].detail.contains("`assert f() == 'abc'` became")
            && !found[0].detail.contains("aB3dE"),
        "{found:?}"
    );
}
