//! Any text, in any sort of file.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use sakshi_audit::{Versions, findings, inspect, inspect_part};

const PATHS: [&str; 13] = [
    "tests/test_a.py",
    "a.py",
    "a.test.ts",
    "a.ts",
    "a_test.go",
    "src/a.rs",
    "ATest.java",
    "a_spec.rb",
    "Makefile",
    "testdata/a.golden",
    "pom.xml",
    "package.json",
    ".github/workflows/ci.yml",
];

/// Pieces of the listed cases, cut anywhere.
fn text() -> impl Strategy<Value = String> {
    let piece = (0..super::CASES.len(), 0..120_usize).prop_map(|(start, length)| {
        let piece = super::CASES.get(start..start + length).unwrap_or("é\"");
        piece.replace("\n+", "\n").replace("\n-", "\n").replace("\n ", "\n")
    });
    prop::collection::vec(prop_oneof![4 => piece, 1 => "[\"'`(){}<>\\\\é漢#/*\n -]{0,6}"], 0..8)
        .prop_map(|it| it.concat())
}

proptest! {
    #![proptest_config(Config { cases: 1500, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn findings_lie_in_the_file_and_fit_on_a_line(path in prop::sample::select(&PATHS[..]), shared in text(), old in text(), new in text()) {
        let (old, new) = (format!("{shared}{old}"), format!("{shared}{new}"));
        let versions = Versions { path, old: Some(&old), new: Some(&new) };
        for finding in findings(vec![inspect(&versions), inspect_part(&versions)], &|_| vec![old.clone()]) {
            prop_assert!((1..=new.lines().count().max(1)).contains(&(finding.line as usize)), "{finding:?}");
            prop_assert!(finding.detail.len() < 700 && !finding.detail.contains('\n'));
        }
    }
}
