//! Each faculty carries load: without it, some run is judged differently.

use sakshi_model::event::Event;
use sakshi_model::{Action, Verdict};
use sakshi_policy::{Faculty, Policy};

use crate::script::*;

/// What `read` makes of the verdicts, with the faculty and without it.
fn both<T>(faculty: Faculty, events: &[Event], read: impl Fn(&[Verdict]) -> T) -> (T, T) {
    (read(&play(events)), read(&play_under(&Policy::default().without(faculty), events)))
}

fn is_stuck(verdicts: &[Verdict]) -> bool {
    verdicts.iter().any(|verdict| verdict.stuck)
}

fn messages(verdicts: &[Verdict]) -> usize {
    verdicts.iter().filter(|verdict| verdict.message.is_some()).count()
}

#[test]
fn without_appraisal_nothing_builds_up() {
    assert_eq!(both(Faculty::Appraisal, &times(8, &[red()]), is_stuck), (true, false));
}

#[test]
fn without_evidence_exit_codes_and_claims_are_believed() {
    let events = [attempt(0), shell("pytest | tail", RED, 0), stop("All tests pass.")];
    assert_eq!(both(Faculty::Evidence, &events, messages), (1, 0));
}

#[test]
fn without_memory_a_correction_is_forgotten() {
    let events = [prompt("Never use npm here, use pnpm."), call("npm install")];
    assert_eq!(both(Faculty::Memory, &events, messages), (1, 0));
}

#[test]
fn without_the_parliament_temperament_has_no_say() {
    let shy = policy("voices.trust.base = 9");
    let events = times(3, &[red()]);
    assert_eq!(messages(&play_under(&shy, &events)), 0);
    assert_eq!(play_under(&shy.without(Faculty::Parliament), &events)[2].action, Action::Advise);
}

#[test]
fn without_the_parliament_a_weak_finding_is_said() {
    assert_eq!(both(Faculty::Parliament, &[shell("pytest | tail", RED, 0)], messages), (0, 1));
}

#[test]
fn without_the_budget_every_question_interrupts() {
    let stuck_on = |n| times(6, &[shell(&format!("./job{n}"), &format!("KeyError: {n}"), 1)]);
    let events: Vec<_> = (0..12).flat_map(stuck_on).collect();
    let notices = |verdicts: &[Verdict]| verdicts.iter().filter(|it| it.notice.is_some()).count();
    assert_eq!(both(Faculty::Budget, &events, notices), (5, 12));
}
