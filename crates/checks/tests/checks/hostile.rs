//! Any command and any output give a consistent answer.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sakshi_checks::{Exit, Outcome, Purpose, View, read_text, readable, recognise};

use crate::check;

const FRAGMENTS: &str = "(FAILED |ok |Tests: |Ran |[0-9]{1,12}| passed| failed| in |s|, |\n|\r|\x1b\\[|=|é|✕ \
    |\\[lint\\] |\\$ tsc|a test\\$ |1\\.\\.|/| of | errors|: |│|2026-01-31T1Z \
    |Traceback \\(most recent call last\\):|  File \"|: command not found|\\PC){0,40}";
const WORDS: &str = "python|sh|npm|cargo|make|run|test|jest|-k|-C|-e|-|=|\\./é|\\PC{0,3}";

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn only_a_missing_outcome_has_a_gap(output in FRAGMENTS, code in proptest::option::of(0..3_i64)) {
        let exit = code.map_or(Exit::Hidden, Exit::Code);
        prop_assert!(read_text(&output).iter().all(|shown| shown.outcome.is_result()));
        let shown = check("make test").scan(&readable(&output)).judge(exit, &View::WHOLE);
        prop_assert_eq!(shown.gap.is_some(), !shown.outcome.is_result());
        prop_assert!(shown.outcome != Outcome::Pass || (code <= Some(0) && shown.failed <= Some(0)));
    }

    #[test]
    fn silence_never_passes_without_an_exit_code(words in proptest::collection::vec(WORDS, 1..6)) {
        if let Purpose::Check(check) | Purpose::Unclear(check) = recognise(&words[0], &words[1..]) {
            prop_assert_eq!(check.scan("").judge(Exit::Hidden, &View::WHOLE).outcome, Outcome::Unknown);
        }
    }
}

#[test]
fn a_colour_code_that_was_cut_short_hides_no_failure() {
    let output = readable("log \x1b[1;3\n1 failed, 2 passed in 0.03s");
    let shown = check("pytest").scan(&output).judge(Exit::Hidden, &View::WHOLE);
    assert_eq!((shown.outcome, shown.failed), (Outcome::Fail, Some(1)));
}

#[test]
fn a_flood_keeps_its_summary() {
    let output = format!("{}\x1b[32m2 passed\x1b[0m in 0.1s\r\n", "é noise\n".repeat(1 << 20));
    let shown = check("pytest").scan(&readable(&output)).judge(Exit::Hidden, &View::WHOLE);
    assert_eq!((shown.outcome, shown.passed), (Outcome::Pass, Some(2)));
}

#[test]
fn a_program_that_names_itself_without_end_is_no_check() {
    let words: Vec<_> = ["bun", "node"].repeat(100_000).into_iter().map(String::from).collect();
    assert!(!matches!(recognise("bun", &words), Purpose::Check(_)));
}
