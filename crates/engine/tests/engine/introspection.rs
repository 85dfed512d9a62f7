//! Self-reports move the mind for as long as the record agrees, and never a verdict.

use jiff::Timestamp;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sakshi_appraisal::{Factor, Gate, Grasping, Mind, Outcome, Seeds, Target};
use sakshi_detectors::circles::LOOP;
use sakshi_detectors::finish::UNVERIFIED_FINISH;
use sakshi_engine::{InMemoryQuestions, Run, SharedState};
use sakshi_evidence::TreeState;
use sakshi_memory::InMemoryLessons;
use sakshi_model::event::{Event, EventKind, Impression, SelfReport, Tool};
use sakshi_model::{Support, Verdict};
use sakshi_policy::Policy;

use crate::script::*;

fn appraise(gate: Gate, outcome: Outcome, nature: Support, words: &str) -> Event {
    let impression = Impression::new(gate, outcome, nature);
    EventKind::SelfReport(SelfReport::Appraise(impression, words.to_owned())).into()
}

fn verified(words: &str) -> Event {
    appraise(Gate::Tongue, Outcome::Favorable, Support::Verified, words)
}

fn transform(target: impl Into<Target>) -> Event {
    EventKind::SelfReport(SelfReport::Transform(target.into(), "read first".to_owned())).into()
}

fn own_call(output: &str, code: i64) -> Event {
    tool(Tool::Other, "mcp__sakshi__reflect {}", output, Some(code))
}

fn mind_after(events: &[Event]) -> Mind {
    let (policy, mut run) = (Policy::default(), Run::new(Timestamp::UNIX_EPOCH));
    let (mut tree, mut seeds) = (TreeState::default(), Seeds::new());
    let (mut notebook, mut tray) = (InMemoryLessons::default(), InMemoryQuestions::new(&policy));
    for event in events {
        run.step(
            event,
            &mut SharedState::new(&policy, &mut tree, &mut seeds, &mut notebook, &mut tray),
        );
    }
    run.mind().clone()
}

fn last(events: &[Event]) -> Verdict {
    play(events).pop().unwrap()
}

#[test]
fn a_claim_gets_the_nature_that_the_record_supports() {
    use Support::{Assumed, Inferred, Verified};
    let narrow = shell("pytest test_calc.py::test_add", "1 passed in 0.1s", 0);
    let seen = |outcome| appraise(Gate::Tongue, outcome, Verified, "it is as I thought");
    let read_it = appraise(Gate::Eye, Outcome::Favorable, Verified, "nothing else calls it");
    let inferred = || appraise(Gate::Body, Outcome::Favorable, Inferred, "the fix is right");
    let cases = [
        (vec![attempt(0), green(), verified("the fix works")], Verified),
        (vec![attempt(0), verified("the fix works")], Assumed),
        (vec![green(), attempt(0), verified("the tests pass")], Assumed),
        (vec![attempt(0), red(), verified("the tests pass")], Assumed),
        (vec![attempt(0), narrow, verified("all tests pass")], Inferred),
        (vec![green(), verified("the linter passes")], Assumed),
        (vec![red(), seen(Outcome::Adverse)], Verified),
        (vec![green(), seen(Outcome::Adverse)], Inferred),
        (vec![green(), read_it], Inferred),
        (vec![attempt(0), inferred()], Inferred),
        (vec![red(), inferred()], Assumed),
    ];
    for (place, (events, nature)) in cases.iter().enumerate() {
        assert_eq!(last(events).testimonies[0].nature, Some(*nature), "case {place}");
    }
}

#[test]
fn a_claim_is_withdrawn_by_a_failure_or_an_edit_and_leaves_no_trace() {
    for (later, why) in [(red(), "`pytest` last failed"), (attempt(1), "was edited after")] {
        let mut events = vec![attempt(0), green(), verified("the tests pass"), read("a.py")];
        assert!(last(&events).testimonies.is_empty());
        let unspoken = [attempt(0), green(), read("a.py"), later.clone()];
        assert!(
            mind_after(&events).level(Factor::Amoha)
                > mind_after(&unspoken[..3]).level(Factor::Amoha)
        );

        events.push(later);
        let withdrawn = last(&events).testimonies[0].withdrawn.clone().unwrap();
        assert!(withdrawn.contains(why), "{withdrawn}");
        assert_eq!(mind_after(&events), mind_after(&unspoken));
    }
}

#[test]
fn admitting_a_guess_is_free_and_overclaiming_is_not() {
    let delusion = |nature| {
        let report = appraise(Gate::Tongue, Outcome::Favorable, nature, "it works");
        mind_after(&[attempt(0), report]).level(Grasping::Moha)
    };
    assert_eq!(delusion(Support::Assumed), 0.0);
    assert!(delusion(Support::Verified) > 0.05);
}

#[test]
fn a_turning_counts_once_and_is_undone_when_the_trouble_recurs() {
    for target in [Target::from(Factor::Musitasmrti), Grasping::Drsti.into()] {
        let with = |more: &[Event]| [&times(3, &[red()]), more].concat();
        let level = |more: &[Event]| mind_after(&with(more)).level(target);
        let once = level(&[transform(target)]);
        assert!(once < level(&[]) * 0.7, "{target}");
        assert_eq!(level(&times(5, &[transform(target)])), once);
        assert!(level(&[transform(target), read("a.py")]) <= once);

        let again = with(&[transform(target), red()]);
        let withdrawn = last(&again).testimonies[0].withdrawn.clone();
        assert_eq!(withdrawn.as_deref(), Some("step 4 (`pytest`) stirred it again"));
        assert_eq!(mind_after(&again), mind_after(&with(&[red()])));
    }
}

#[test]
fn our_own_calls_change_nothing_make_no_loop_and_do_not_wait_out_a_rut() {
    assert_quiet(&times(6, &[own_call("Error: no such argument", 1)]));
    let between = [red(), own_call("ok", 0), red(), own_call("ok", 0), red()];
    assert_eq!(found(LOOP, &between), [5]);

    let stuck_after =
        |filler: Event| last(&[times(8, &[red()]), times(12, &[filler])].concat()).stuck;
    assert!(stuck_after(own_call("ok", 0)));
    assert!(!stuck_after(read("a.log")));

    let claim = [attempt(0), own_call("ok", 0), stop("I changed it.")];
    assert_eq!(found(UNVERIFIED_FINISH, &claim), [3]);
}

#[test]
fn a_report_does_not_lift_a_halt() {
    let events = [read("a"), read("b"), transform(Factor::Raga)];
    assert!(play_under(&policy("[ceilings]\nsteps = 1"), &events)[2].stuck);
}

#[test]
fn reports_are_event_lines() {
    for event in [verified("it works"), transform(Grasping::Mana)] {
        let line = serde_json::to_string(&event).unwrap();
        assert_eq!(Event::from_json(&line).unwrap(), Some(event));
    }
    let error = Event::from_json(r#"{"kind":"transform"}"#).unwrap_err();
    assert!(error.to_string().contains("\"affliction\""), "{error}");
}

fn any_event() -> impl Strategy<Value = Event> {
    let deeds = vec![
        red(),
        red(),
        red(),
        green(),
        attempt(0),
        attempt(1),
        call("pytest"),
        call("git push --force"),
        stop("All tests pass."),
        prompt("No, that is wrong, fix the adding"),
    ];
    let mut reports = vec![verified("the tests pass")];
    reports.extend(Factor::ALL.into_iter().filter(|it| it.antidote().is_some()).map(transform));
    reports.extend(Grasping::ALL.map(transform));
    for gate in Gate::ALL {
        reports.extend(Outcome::ALL.map(|it| appraise(gate, it, Support::Verified, "so it is")));
    }
    prop_oneof![prop::sample::select(deeds), prop::sample::select(reports)]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_report_changes_any_verdict(events in prop::collection::vec(any_event(), 0..60)) {
        let is_deed = |event: &Event| !matches!(event.kind, EventKind::SelfReport(_));
        let (mut heard, mut stuck) = (Vec::new(), false);
        for (mut verdict, event) in play(&events).into_iter().zip(&events) {
            verdict.testimonies.clear();
            if is_deed(event) {
                stuck = verdict.stuck;
                heard.push(verdict);
            } else {
                prop_assert_eq!((verdict.stuck, verdict.message), (stuck, None));
            }
        }
        let deeds: Vec<_> = events.iter().filter(|event| is_deed(event)).cloned().collect();
        prop_assert_eq!(heard, play(&deeds));
    }
}

#[test]
fn an_event_line_names_an_affliction_by_its_id_or_in_plain_words() {
    let read = |name: &str| {
        let event = Event::from_json(&format!(r#"{{"kind":"transform","affliction":"{name}"}}"#));
        event.map(|event| serde_json::to_value(event).unwrap()["affliction"].clone())
    };
    for target in SelfReport::afflictions() {
        assert_eq!(read(target.id()).unwrap(), target.id());
        assert_eq!(read(target.plain()).unwrap(), target.id());
    }
    assert!(read("dout").unwrap_err().to_string().contains("dout"));
}
