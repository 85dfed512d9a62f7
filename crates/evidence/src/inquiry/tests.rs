use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sakshi_model::Explanation::{AlreadyFailing, Edits, Environment, Flaky};
use sakshi_policy::Policy;

use super::CheckResult::{Missing, Pass};
use super::Code::{Edited, Unchanged, Untouched};
use super::*;

const NEW: CheckResult = CheckResult::Fail { same_error: false, environmental: false };
const SAME: CheckResult = CheckResult::Fail { same_error: true, environmental: false };
const NO_MODULE: CheckResult = CheckResult::Fail { same_error: false, environmental: true };
const STILL_NO_MODULE: CheckResult = CheckResult::Fail { same_error: true, environmental: true };

type Run = (Code, CheckResult);
/// The run, counted from 1, after which an explanation took the lead, and the probe named.
type Turn = (usize, Explanation, Option<Probe>);

fn rules() -> Rules {
    Policy::default().inquiry
}

fn replay(runs: &[Run], rules: &Rules) -> (Inquiry, Vec<Turn>) {
    let (mut inquiry, mut turns) = (Inquiry::default(), Vec::new());
    for (number, &(code, result)) in (1..).zip(runs) {
        turns.extend(inquiry.observe(&Observation { result, code }, rules).map(|revision| {
            match revision {
                Revision::Open { explanation, probe, .. } => (number, explanation, probe),
                Revision::Closed => (number, Edits, None),
            }
        }));
    }
    (inquiry, turns)
}

fn turns(runs: &[Run]) -> Vec<Turn> {
    replay(runs, &rules()).1
}

fn then(start: &[Run], repeated: &[Run], times: usize) -> Vec<Run> {
    [start, &repeated.repeat(times)].concat()
}

#[test]
fn a_red_test_before_any_edit_opens_nothing() {
    assert_eq!(turns(&[(Untouched, NEW), (Edited, Pass)]), []);
    assert_eq!(turns(&then(&[(Untouched, NEW)], &[(Untouched, SAME)], 20)), []);
}

#[test]
fn nor_do_a_few_edits_that_fail_alike_and_then_pass() {
    for start in [Untouched, Edited] {
        let mut runs = then(&[(start, NEW)], &[(Edited, SAME)], 3);
        runs.push((Edited, Pass));
        assert_eq!(turns(&runs), []);
    }
}

#[test]
fn nor_do_red_green_cycles() {
    assert_eq!(turns(&[(Edited, NEW), (Edited, Pass)].repeat(30)), []);
    let slower = [(Edited, NEW), (Unchanged, SAME), (Edited, SAME), (Edited, Pass)];
    assert_eq!(turns(&slower.repeat(30)), []);
}

#[test]
fn nor_do_errors_that_move() {
    assert_eq!(turns(&then(&[(Untouched, NEW)], &[(Edited, NEW)], 30)), []);
    assert_eq!(turns(&[(Edited, NEW), (Edited, SAME), (Edited, SAME)].repeat(10)), []);
    assert_eq!(turns(&[(Unchanged, NEW)].repeat(30)), []);
}

#[test]
fn nor_do_missing_modules_that_are_then_installed() {
    for (first, second) in [(Untouched, Untouched), (Edited, Unchanged), (Edited, Edited)] {
        assert_eq!(turns(&[(first, NO_MODULE), (second, Pass)]), []);
        assert_eq!(turns(&[(first, NO_MODULE), (second, NEW), (Edited, Pass)]), []);
        assert_eq!(turns(&[(first, Pass), (Edited, NO_MODULE), (second, Pass)]), []);
        assert_eq!(turns(&[(first, NEW), (Edited, NO_MODULE), (second, Pass)]), []);
        assert_eq!(turns(&then(&[(first, NO_MODULE)], &[(second, NO_MODULE)], 5)), []);
    }
}

#[test]
fn nor_does_taking_a_fix_out_to_see_the_test_fail() {
    let runs = [(Untouched, NEW), (Edited, Pass), (Untouched, SAME), (Edited, Pass)];
    assert_eq!(turns(&runs), []);
}

#[test]
fn an_error_that_came_with_the_edits_is_never_called_old() {
    assert_eq!(turns(&then(&[(Untouched, Pass), (Edited, NEW)], &[(Edited, SAME)], 30)), []);
    assert_eq!(turns(&then(&[(Untouched, NEW), (Edited, NEW)], &[(Edited, SAME)], 30)), []);
}

#[test]
fn a_pass_and_a_failure_on_the_same_code_is_flaky_and_calls_for_a_rerun() {
    let flaky = |run| [(run, Flaky, Some(Probe::RerunUnchanged))];
    assert_eq!(turns(&[(Edited, Pass), (Unchanged, NEW)]), flaky(2));
    assert_eq!(turns(&[(Edited, NEW), (Unchanged, Pass)]), flaky(2));
    assert_eq!(turns(&[(Untouched, NEW), (Untouched, Pass)]), flaky(2));
    let steady = then(&[(Edited, Pass)], &[(Unchanged, Pass)], 99);
    assert_eq!(turns(&then(&steady, &[(Unchanged, NEW)], 1)), flaky(101));
}

#[test]
fn a_lasting_environmental_error_calls_for_a_look_at_the_dependency() {
    for code in [Edited, Unchanged, Untouched] {
        let runs = then(&[(Edited, NO_MODULE)], &[(code, STILL_NO_MODULE)], 10);
        assert_eq!(turns(&runs), [(2, Environment, Some(Probe::CheckDependency))]);
    }
}

#[test]
fn an_error_from_the_base_opens_after_four_edits_with_nothing_left_to_probe() {
    let runs = then(&[(Untouched, NEW)], &[(Edited, SAME)], 20);
    assert_eq!(turns(&runs), [(5, AlreadyFailing, None)]);
}

#[test]
fn a_lasting_error_of_unknown_age_calls_for_a_run_on_the_base() {
    let runs = then(&[(Edited, NEW)], &[(Edited, SAME)], 4);
    let opened = (5, AlreadyFailing, Some(Probe::RunOnBase));
    assert_eq!(turns(&then(&runs, &[(Untouched, SAME)], 1)), [opened]);
    assert_eq!(turns(&then(&runs, &[(Untouched, Pass)], 1)), [opened, (6, Edits, None)]);
}

#[test]
fn a_failure_that_shows_on_the_base_too_was_there_already() {
    assert_eq!(turns(&[(Edited, NEW), (Untouched, SAME)]), [(2, AlreadyFailing, None)]);
    let rerun = then(&[(Edited, NEW)], &[(Unchanged, SAME)], 3);
    assert_eq!(turns(&then(&rerun, &[(Untouched, SAME)], 1)), [(5, AlreadyFailing, None)]);
    assert_eq!(turns(&[(Edited, NEW), (Untouched, Pass), (Edited, SAME)]), []);
}

#[test]
fn the_simple_explanation_returns() {
    let mended = [(Edited, NO_MODULE), (Edited, STILL_NO_MODULE), (Unchanged, Pass)];
    assert_eq!(turns(&mended)[1..], [(3, Edits, None)]);
    let fixed = [(Edited, NEW), (Untouched, SAME), (Edited, Pass)];
    assert_eq!(turns(&fixed)[1..], [(3, Edits, None)]);
}

#[test]
fn old_evidence_fades_so_that_it_can_close_and_open_again() {
    let cycle = then(&[(Edited, NEW), (Unchanged, Pass)], &[(Edited, Pass)], 8);
    let leaders = |rules: &Rules| -> Vec<_> {
        replay(&cycle.repeat(2), rules).1.into_iter().map(|(_, leader, _)| leader).collect()
    };
    assert_eq!(leaders(&rules()), [Flaky, Edits, Flaky, Edits]);
    assert_eq!(leaders(&Rules { fade: 0.01, ..rules() }), [Flaky]);
}

#[test]
fn it_speaks_again_only_for_another_explanation() {
    let runs =
        then(&[(Edited, NEW), (Untouched, SAME)], &[(Unchanged, Pass), (Unchanged, SAME)], 9);
    let leaders: Vec<_> = turns(&runs).into_iter().map(|(run, leader, _)| (run, leader)).collect();
    assert_eq!(leaders, [(2, AlreadyFailing), (3, Flaky)]);
}

#[test]
fn cost_decides_between_probes_and_can_rule_out_all() {
    let runs = [(Edited, NO_MODULE), (Edited, STILL_NO_MODULE)];
    let dear = Rules { dependency_cost: 2.0, ..rules() };
    assert_eq!(replay(&runs, &dear).1, [(2, Environment, Some(Probe::RunOnBase))]);
    let all_dear = Rules { base_cost: 2.0, rerun_cost: 2.0, ..dear };
    assert_eq!(replay(&runs, &all_dear).1, [(2, Environment, None)]);
}

#[test]
fn an_opening_reports_its_probability_and_a_gain_above_the_cost() {
    let (mut inquiry, _) = replay(&[(Edited, Pass)], &rules());
    let revision = inquiry.observe(&Observation { result: NEW, code: Unchanged }, &rules());
    let Some(Revision::Open { probability, gain_bits, .. }) = revision else { panic!("closed") };
    assert!((0.8..0.95).contains(&probability), "{probability}");
    assert!((rules().rerun_cost..1.0).contains(&gain_bits), "{gain_bits}");
}

#[test]
fn an_edit_before_a_run_without_a_result_still_counts() {
    assert_eq!(turns(&[(Edited, NEW), (Edited, Missing), (Unchanged, Pass)]), []);
    assert_eq!(turns(&[(Edited, NEW), (Unchanged, Missing), (Unchanged, Pass)])[0].1, Flaky);
}

#[test]
fn explanations_without_prior_weight_are_never_given() {
    let certain = Rules { flaky: 0.0, already_failing: 0.0, environment: 0.0, ..rules() };
    assert_eq!(replay(&[(Unchanged, NEW), (Unchanged, Pass)].repeat(20), &certain).1, []);
}

#[test]
fn damaged_evidence_is_dropped() {
    let mut inquiry = Inquiry { evidence: [f64::NAN; 4], ..Inquiry::default() };
    assert_eq!(inquiry.observe(&Observation { result: Pass, code: Edited }, &rules()), None);
    assert_eq!(inquiry, Inquiry::default());
}

#[test]
fn any_explanation_with_any_probe_leaves_room_for_the_facts() {
    for (explanation, probe) in
        Explanation::ALL.into_iter().flat_map(|e| Probe::ALL.map(|p| (e, p)))
    {
        let length = explanation.sentence().len() + probe.sentence().len();
        assert!(length <= sakshi_model::LONGEST_MESSAGE / 2, "{explanation:?}, {probe:?}");
    }
}

/// Stretches of work in which every problem is soon overcome, in any order.
fn healthy_work() -> impl Strategy<Value = Vec<Run>> {
    let stretch = prop::sample::select(vec![
        vec![(Edited, Pass)],
        vec![(Edited, Pass), (Unchanged, Pass)],
        vec![(Edited, NEW)],
        vec![(Edited, NEW), (Unchanged, SAME)],
        vec![(Edited, NEW), (Edited, SAME), (Edited, SAME)],
        vec![(Edited, NO_MODULE), (Unchanged, Pass)],
        vec![(Edited, NO_MODULE), (Unchanged, NEW)],
        vec![(Edited, Missing)],
    ]);
    let start = prop::sample::select(vec![Pass, NEW, Missing]);
    (start, prop::collection::vec(stretch, 0..20))
        .prop_map(|(start, stretches)| [vec![(Untouched, start)], stretches.concat()].concat())
}

fn any_runs() -> impl Strategy<Value = Vec<Run>> {
    let code = prop::sample::select(vec![Untouched, Unchanged, Edited]);
    let result = prop::sample::select(vec![Pass, NEW, SAME, NO_MODULE, STILL_NO_MODULE, Missing]);
    prop::collection::vec((code, result), 0..40)
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1729),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_state_stays_small_and_survives_json_exactly(runs in any_runs()) {
        let (inquiry, turns) = replay(&runs, &rules());
        let json = serde_json::to_string(&inquiry).unwrap();
        prop_assert!(json.len() < 250, "{json}");
        prop_assert_eq!(&serde_json::from_str::<Inquiry>(&json).unwrap(), &inquiry);
        prop_assert_eq!(inquiry.leading(), turns.last().map_or(Edits, |turn| turn.1));
        // A refusal by the model would have wiped the evidence.
        let has_result = runs.iter().any(|(_, result)| *result != Missing);
        prop_assert_eq!(inquiry.evidence != [0.0; 4], has_result);
    }

    #[test]
    fn a_missing_result_moves_no_belief(runs in any_runs()) {
        let rules = rules();
        let (before, _) = replay(&runs, &rules);
        for code in [Untouched, Unchanged, Edited] {
            let mut after = before.clone();
            prop_assert_eq!(after.observe(&Observation { result: Missing, code }, &rules), None);
            prop_assert_eq!((after.evidence, after.leading), (before.evidence, before.leading));
        }
    }

    #[test]
    fn healthy_work_never_opens_an_inquiry(runs in healthy_work()) {
        prop_assert_eq!(turns(&runs), []);
    }

    #[test]
    fn no_history_hides_a_flip_on_unchanged_code(runs in any_runs()) {
        let runs = then(&runs, &[(Edited, Pass), (Unchanged, NEW)], 1);
        prop_assert_eq!(replay(&runs, &rules()).0.leading(), Flaky);
    }
}
