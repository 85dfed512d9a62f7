use sakshi_detectors::circles::{CHURN, LOOP};
use sakshi_model::Action::{Advise, Ask};
use sakshi_model::event::{Event, Tool};

use crate::script::*;

fn rounds(count: usize, result: impl Fn(usize) -> Event) -> Vec<Event> {
    (0..count).flat_map(|round| [attempt(round), result(round)]).collect()
}

#[test]
fn one_error_that_outlasts_edits_is_churn() {
    let events = rounds(3, |round| shell("pytest", &format!("a.py:{round}0: KeyError: 'id'"), 1));
    assert_eq!((found(CHURN, &events), found(LOOP, &events)), (vec![6], vec![]));
    let message = last_message(&events);
    for part in ["`pytest` has failed 3 times", "KeyError: 'id'", "State the assumption"] {
        assert!(message.contains(part), "{message}");
    }
}

#[test]
fn edits_through_the_shell_count() {
    let round = |n| shell(&format!("sed -i 's/v{n}/w{n}/' calc.py && pytest"), RED, 1);
    assert_eq!(found(CHURN, &[0, 1, 2].map(round)), [3]);
}

#[test]
fn churn_that_goes_on_after_advice_is_stuck_and_asks_once() {
    let verdicts = play(&rounds(9, |_| red()));
    // The second piece of advice is another explanation: the error may have been there before.
    let spoken: Vec<_> = verdicts.iter().filter(|v| v.message.is_some()).collect();
    assert_eq!(
        spoken.iter().map(|v| (v.action, v.stuck)).collect::<Vec<_>>(),
        [(Advise, false), (Ask, true)]
    );
}

#[test]
fn an_error_that_moves_is_no_churn() {
    assert_quiet(&rounds(12, |round| shell("pytest", &format!("NameError: name 'x{round}'"), 1)));
}

#[test]
fn failures_that_shrink_are_no_churn() {
    let left = |round| {
        let failing = (round..8).map(|_| "E  KeyError: 'id'\n").collect::<String>();
        shell("pytest", &format!("{failing}{} failed, {round} passed", 8 - round), 1)
    };
    assert_quiet(&rounds(8, left));
}

#[test]
fn many_edits_before_one_run_are_one_round() {
    let edits: Vec<_> = (0..9).map(attempt).collect();
    assert_quiet(&[vec![red()], edits, vec![red()]].concat());
}

#[test]
fn edits_that_undo_each_other_are_churn_however_they_are_made() {
    let digests = |text: &str| tool(Tool::Edit, &format!("calc.py [{text}]"), "ok", None);
    let patch = |old, new| {
        let text =
            format!("*** Begin Patch\n*** Update File: calc.py\n@@\n-{old}\n+{new}\n*** End Patch");
        shell(&format!("apply_patch <<'EOF'\n{text}\nEOF"), "", 0)
    };
    for pair in [
        [edit("a", "b"), edit("b", "a")],
        [digests("replace 1a>2b"), digests("replace 2b>1a")],
        [digests("replace 1a>2b"), digests("undo")],
        [shell("sed -i 's/a/b/' calc.py", "", 0), shell("sed -i 's|b|a|g' ./calc.py", "", 0)],
        [patch("a", "b"), patch("b", "a")],
    ] {
        let events = times(2, &pair);
        assert_eq!(found(CHURN, &events), [3, 4], "{pair:?}");
        assert!(last_message(&events).contains("`calc.py` undo each other"));
    }
    assert_eq!(found(CHURN, &times(2, &[digests("write 1a"), digests("write 2b")])), [4]);
}

#[test]
fn taking_a_change_back_once_is_normal_work() {
    assert_quiet(&[edit("a", "print; a"), red(), edit("print; a", "a"), edit("a", "b"), green()]);
}

#[test]
fn taking_a_fix_out_to_see_its_test_fail_is_good_practice() {
    assert_quiet(&[edit("a", "b"), green(), edit("b", "a"), red(), edit("a", "b"), green()]);
}

#[test]
fn a_more_talkative_run_is_the_same_check() {
    let commands = ["pytest", "pytest -x", "pytest -vv --tb=long"];
    assert_eq!(found(CHURN, &rounds(3, |round| shell(commands[round], RED, 1))), [6]);
}

#[test]
fn following_the_advice_to_print_values_is_not_held_against_the_agent() {
    let probing =
        |round: usize| shell("pytest", &format!("value {}\n{RED}", round.saturating_sub(2)), 1);
    assert_eq!(found(CHURN, &rounds(9, probing)), [6]);
}

#[test]
fn a_suite_that_prints_something_new_each_round_is_left_alone() {
    let round = |(n, seen): (usize, &str)| {
        let output = format!("parsed {seen}\n{}{RED}", "collecting\n".repeat(30));
        [attempt(n), shell("pytest -s", &output, 1)]
    };
    let events: Vec<_> = ["a", "a b", "a b c"].into_iter().enumerate().flat_map(round).collect();
    let last = play(&events).pop().unwrap();
    assert_eq!((last.findings.len(), last.message), (1, None));
}
