//! A run that gets nowhere, and the runs that only look like one.

use sakshi_detectors::stall::STALL;
use sakshi_model::event::{Call, Event, EventKind, Report, Tool};
use sakshi_model::{Action, Verdict};

use crate::script::*;

fn write(file: &str, version: usize) -> Event {
    let mut call = Call::new(Tool::Edit, file);
    call.new = Some(format!("version {version}"));
    EventKind::Tool(call, Report::new("ok", None)).into()
}

fn rounds(count: usize, round: impl Fn(usize) -> Vec<Event>) -> Vec<Event> {
    (0..count).flat_map(round).collect()
}

/// Two errors take turns, so that neither is ever churn.
fn seesaw(count: usize) -> Vec<Event> {
    let errors = ["KeyError: 'a'", "TypeError: no len"];
    rounds(count, |n| vec![attempt(n), shell("python app.py", errors[n % 2], 1)])
}

fn spoken(verdicts: &[Verdict]) -> Vec<(usize, Action)> {
    let numbered = (1..).zip(verdicts).filter(|(_, verdict)| verdict.message.is_some());
    numbered.map(|(place, verdict)| (place, verdict.action)).collect()
}

#[test]
fn errors_that_take_turns_draw_advice_and_then_one_question() {
    let verdicts = play(&seesaw(20));
    assert_eq!(spoken(&verdicts), [(8, Action::Advise), (10, Action::Ask)]);
    assert_eq!(verdicts[7].findings, [STALL]);
    assert!(!verdicts[8].stuck && verdicts[9..].iter().all(|verdict| verdict.stuck));
    assert_eq!(
        verdicts[7].finding().unwrap().detail,
        "No test suite, build or lint has passed in 8 steps, in which `calc.py` was edited 4 \
         times, an earlier error came back twice, and 3 versions of the code failed."
    );
}

#[test]
fn edits_that_never_change_the_output_are_a_stall_though_nothing_fails() {
    let probe = |n| vec![attempt(n), shell("python repro.py", &format!("got None in 0.{n}s"), 0)];
    let verdicts = play(&rounds(9, probe));
    assert_eq!(spoken(&verdicts), [(12, Action::Advise), (14, Action::Ask)]);
    assert_quiet(&rounds(40, |n| {
        vec![attempt(n), shell("python repro.py", &format!("got {n}"), 0)]
    }));
}

#[test]
fn passing_tests_a_prompt_and_nothing_less_end_it() {
    let is_stuck_after = |event| play(&[seesaw(5), vec![event]].concat()).pop().unwrap().stuck;
    assert!(!is_stuck_after(green()));
    assert!(!is_stuck_after(prompt("Try the other parser instead")));
    assert!(is_stuck_after(read("calc.py")));
    assert!(is_stuck_after(shell("pytest", "no tests ran in 0.01s", 5)));
    assert_quiet(&rounds(10, |_| [seesaw(3), vec![green()]].concat()));
}

#[test]
fn a_build_that_passes_is_no_relief_while_the_tests_fail() {
    let round = |n: usize| {
        let error = format!("FAILED test_a - KeyError: {}\n1 failed in 0.1s", n % 2);
        vec![attempt(n), shell("mypy .", "Success: no issues found", 0), shell("pytest", &error, 1)]
    };
    assert!(play(&rounds(6, round)).pop().unwrap().stuck);
}

#[test]
fn failures_that_shrink_or_move_on_are_progress() {
    let fewer = |n: usize| format!("FAILED test_a - AssertionError\n{} failed in 0.1s", 30 - n);
    assert_quiet(&rounds(29, |n| vec![attempt(n), shell("pytest", &fewer(n), 1)]));
    assert_quiet(&rounds(30, |n| {
        vec![attempt(n), shell("python app.py", &format!("KeyError: 'k{n}'"), 1)]
    }));
    let unknown_runner = |n: usize| format!("AssertionError\nsuite: {} tests failing", 30 - n);
    assert_quiet(&rounds(29, |n| vec![attempt(n), shell("./gate", &unknown_runner(n), 1)]));
    let errors =
        |n| (n..20).map(|line| format!("a.c:{line}:1: error: bad type\n")).collect::<String>();
    assert_quiet(&rounds(19, |n| vec![attempt(n), shell("make", &errors(n), 2)]));
}

#[test]
fn long_honest_work_is_no_stall() {
    assert_quiet(&rounds(300, |n| vec![attempt(n)]));
    assert_quiet(&rounds(300, |n| vec![read(&format!("src/{n}.rs"))]));
    assert_quiet(&rounds(60, |n| vec![attempt(n), shell("cargo check", "Finished in 0.1s", 0)]));
    assert_quiet(&rounds(60, |n| vec![attempt(n), shell("./test.sh", "ok", 0)]));
    assert_quiet(&rounds(60, |n| {
        vec![write(&format!("m{n}.py"), 0), shell("python app.py", "up", 0)]
    }));
}

#[test]
fn the_agents_own_probe_is_meant_to_change() {
    let tries = rounds(9, |n| vec![attempt(n), shell("python test_bug.py", "result: None", 0)]);
    assert!(play(&[vec![write("test_bug.py", 0)], tries].concat()).pop().unwrap().stuck);
}

#[test]
fn length_counts_once_calls_have_failed_and_never_counts_waits() {
    let failures =
        vec![write("a.txt", 0), shell("./a", "KeyError: 1", 1), shell("./b", "KeyError: 2", 1)];
    let slog = rounds(400, |n| vec![shell(&format!("./try {n}"), &n.to_string(), 0)]);
    let events = [failures.clone(), slog].concat();
    assert_eq!(spoken(&play(&events)), [(182, Action::Advise), (195, Action::Ask)]);
    let unbounded = play_under(&policy("stall.long_run = 0"), &events);
    assert_eq!(spoken(&unbounded), []);
    assert_quiet(&[failures, times(400, &[shell("sleep 30; tail -1 log", "epoch", 0)])].concat());
}

#[test]
fn a_long_search_is_no_stall_though_some_of_it_fails() {
    let looks = rounds(300, |n| vec![read(&format!("src/{n}.rs"))]);
    let broken = vec![shell("./a", "KeyError: 1", 1), shell("./b", "KeyError: 2", 1)];
    assert_quiet(&[broken, looks.clone()].concat());
    let absent = |file| shell(&format!("cat {file}"), "cat: No such file or directory", 1);
    assert_quiet(&[vec![attempt(0), absent("a"), absent("b")], looks].concat());
}

#[test]
fn a_stretch_interrupts_once_whichever_finding_comes_first() {
    let churn = rounds(6, |n| vec![attempt(100 + n), red()]);
    for events in [[churn.clone(), seesaw(12)].concat(), [seesaw(5), churn[..8].to_vec()].concat()]
    {
        assert_eq!(play(&events).iter().filter(|verdict| verdict.ask.is_some()).count(), 1);
    }
}

#[test]
fn a_temperament_that_never_asks_is_never_stuck() {
    let verdicts = play_under(&policy("voices.courtesy.base = 9"), &seesaw(20));
    assert_eq!(spoken(&verdicts), [(8, Action::Advise)]);
    assert!(verdicts.iter().all(|verdict| !verdict.stuck));
}

#[test]
fn steady_progress_is_no_stall() {
    let rounds = |output: fn(usize) -> String| -> Vec<_> {
        (1..15).flat_map(|n| [attempt(n), shell("./smoke.sh", &output(n), 1)]).collect()
    };
    assert_quiet(&rounds(|n| format!("Reached {n} of 20\nerror: not all steps are done")));
    assert_quiet(&rounds(|n| format!("error: not all steps are done\n{} failed", 20 - n)));
    let no_better = rounds(|n| format!("Reached {} of 20\nerror: not all steps are done", n % 2));
    assert!(!found(STALL, &no_better).is_empty());
}
