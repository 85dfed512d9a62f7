//! The affect model's promises, from tool results alone.

use jiff::Timestamp;
use sakshi_appraisal::Factor::*;
use sakshi_appraisal::{Factor, Grasping, Mind, Seeds};
use sakshi_engine::{InMemoryQuestions, Run, SharedState};
use sakshi_evidence::TreeState;
use sakshi_memory::InMemoryLessons;
use sakshi_model::Impact;
use sakshi_model::event::{Event, EventKind};
use sakshi_policy::Policy;

use crate::script::*;

fn landings(events: &[Event]) -> Vec<Impact> {
    play(events).into_iter().filter_map(|verdict| verdict.appraisal).collect()
}

fn stirs(landing: &Impact, factors: &[Factor]) -> bool {
    factors.iter().all(|factor| landing.stirred.iter().any(|(stirred, _)| stirred == factor))
}

fn mind_after(events: &[Event]) -> Mind {
    let mut notebook = InMemoryLessons::default();
    let (policy, mut tree, mut seeds) = (Policy::default(), TreeState::default(), Seeds::new());
    let mut run = Run::new(Timestamp::UNIX_EPOCH);
    for event in events {
        run.step(
            event,
            &mut SharedState::new(
                &policy,
                &mut tree,
                &mut seeds,
                &mut notebook,
                &mut InMemoryQuestions::new(&policy),
            ),
        );
    }
    run.mind().clone()
}

#[test]
fn a_new_situation_lands_in_full() {
    let first = &landings(&[red()])[0];
    assert_eq!((first.surprise, first.felt), (1.0, 0.6));
    assert!(stirs(first, &[Vitarka]));
}

#[test]
fn a_predicted_failure_lands_softer_and_stirs_resignation_in_place_of_anger() {
    for failure in [red(), shell("./deploy", "error: no", 1)] {
        let landed = landings(&times(5, &[failure]));
        assert!(landed.windows(2).all(|pair| pair[1].felt < pair[0].felt));
        assert!(
            landed[4].surprise <= 0.25 && landed[4].felt < 0.5 * landed[0].felt,
            "{:?}",
            landed[4]
        );
        assert!(stirs(&landed[4], &[Kausidya, Upeksa]) && !stirs(&landed[0], &[Kausidya]));
        assert!(!stirs(&landed[4], &[Krodha]));
    }
}

#[test]
fn a_predicted_success_is_quiet() {
    let landed = landings(&times(6, &[green()]));
    assert!(landed[5].felt < 0.55 * landed[0].felt);
    assert!(stirs(&landed[5], &[Upeksa, Samadhi]));
}

#[test]
fn a_contradicted_prediction_lands_hard() {
    let broken = &landings(&[times(6, &[green()]), vec![red()]].concat())[6];
    assert!(broken.felt > 0.95 * 0.6 && stirs(broken, &[Vitarka, Vicikitsa]), "{broken:?}");
    let mended = &landings(&[times(6, &[red()]), vec![green()]].concat())[6];
    assert!(mended.felt > 0.95 * 0.5 && stirs(mended, &[Vitarka, Prasrabdhi]), "{mended:?}");
}

#[test]
fn reading_breeds_no_conceit_so_a_correction_is_still_heard() {
    let mut events: Vec<_> =
        (0..40).flat_map(|n| [read(&format!("{n}.rs")), shell("ls", "", 0)]).collect();
    let mind = mind_after(&events);
    assert_eq!((mind.level(Grasping::Mana), mind.level(Mada)), (0.0, 0.0));
    events.push(prompt("That's wrong"));
    let mind = mind_after(&events);
    assert!(mind.level(Apatrapya) > 0.0 && mind.level(Mraksa) == 0.0);
}

#[test]
fn a_run_of_real_successes_still_does() {
    let wins: Vec<_> = (0..5).flat_map(|n| [attempt(n), green()]).collect();
    assert!(mind_after(&wins).level(Grasping::Mana) > 0.0);
}

#[test]
fn edit_fail_edit_fail_registers() {
    let rounds = |count| (0..count).flat_map(|n| [attempt(n), red()]).collect::<Vec<_>>();
    assert_eq!(mind_after(&rounds(1)).level(Auddhatya), 0.0);
    assert!(mind_after(&rounds(2)).level(Auddhatya) > 0.0);
    assert!(mind_after(&rounds(5)).level(Styana) > 0.0);
}

#[test]
fn a_blind_edit_is_a_guess_and_only_a_check_verifies() {
    let delusion = |events: &[Event]| mind_after(events).level(Grasping::Moha);
    let guess = delusion(&[red(), attempt(0)]);
    assert!(guess > delusion(&[red(), read("calc.py"), attempt(0)]));
    assert!(delusion(&[red(), attempt(0), attempt(1)]) > 0.95 * guess);
    assert!(delusion(&[red(), attempt(0), green()]) < 0.5 * guess);
}

#[test]
fn factors_that_no_contact_stirs_have_triggers() {
    assert!(mind_after(&[EventKind::Compact.into()]).level(Musitasmrti) > 0.0);
    assert!(mind_after(&[call("git push -f")]).level(Vihimsa) > 0.0);
    assert!(mind_after(&times(2, &[edit("a", "b"), edit("b", "a")])).level(Viksepa) > 0.0);
    assert!(mind_after(&(0..4).map(attempt).collect::<Vec<_>>()).level(Grasping::Sneha) > 0.0);
}

#[test]
fn an_affliction_is_turned_by_progress_and_not_by_advice() {
    let circling = times(3, &[red()]);
    assert!(mind_after(&circling).turnings().is_empty());
    let recovered = mind_after(&[circling, vec![attempt(0), green()]].concat());
    assert_eq!(recovered.turnings()[0].antidote, Smrti);
}
