//! What a verdict keeps so that a person can look into it, and object.

use sakshi_detectors::destructive::DESTRUCTIVE;
use sakshi_detectors::finish::FALSE_CLAIM;
use sakshi_model::Mute;
use sakshi_model::event::{Event, Tool};

use crate::script::*;

fn offered(events: &[Event]) -> Option<Mute> {
    play(events).into_iter().rev().find_map(|verdict| verdict.reasons?.mute)
}

#[test]
fn the_mute_on_offer_names_the_command_that_was_found_fault_with() {
    let failing = |command| times(3, &[shell(command, "error: no", 1)]);
    let cases = [
        (failing("cd api && CI=1 python3 -m pytest -x | tail"), "python3 -m pytest -x"),
        (failing("deploy --token abcdef0123456789 now"), "deploy --token REDACTED_681 now"),
        (vec![call("ls && git push --force origin main")], "git push --force origin main"),
        (vec![call("psql -c 'DROP TABLE users'")], "psql -c DROP TABLE users"),
        (times(3, &[tool(Tool::Read, "gone.txt", "Error: no such file", Some(1))]), "gone.txt"),
    ];
    for (events, words) in cases {
        assert_eq!(offered(&events).and_then(|mute| mute.command).as_deref(), Some(words));
    }
    let claim = [attempt(0), red(), stop("All tests pass.")];
    assert_eq!(offered(&claim), Some(sakshi_detectors::muting::mute(FALSE_CLAIM, None)));
}

#[test]
fn no_mute_is_offered_for_a_part_of_a_destructive_command() {
    for command in
        [format!("rm -rf /srv/{}", "x".repeat(300)), "psql <<E\nDROP TABLE users;\nE".into()]
    {
        let reasons = play(&[call(&command)]).remove(0).reasons.unwrap();
        assert_eq!((reasons.findings[0].kind, reasons.mute), (DESTRUCTIVE, None));
    }
}

#[test]
fn each_voices_footing_adds_up_to_its_strength() {
    let reasons = play(&times(3, &[red()])).pop().unwrap().reasons.unwrap();
    let voices = reasons.debate.unwrap().voices;
    assert_eq!(voices.len(), reasons.footings.len());
    assert!(reasons.footings.iter().any(|footing| !footing.stirred.is_empty()));
    for (voice, footing) in voices.iter().zip(&reasons.footings) {
        let sum = footing.base + footing.stirred.iter().map(|(_, added)| added).sum::<f64>();
        assert!((sum - voice.strength).abs() < 0.025, "{voice:?} {footing:?}");
    }
}

#[test]
fn a_result_keeps_a_glance_at_the_mind_and_a_quiet_call_does_not() {
    let verdicts = play(&[call("pytest"), red()]);
    assert_eq!(verdicts[0].mind, None);
    let glance = verdicts[1].mind.as_ref().unwrap();
    assert!(!glance.leading.is_empty());
    assert!(serde_json::to_string(glance).unwrap().len() < 140);
}
