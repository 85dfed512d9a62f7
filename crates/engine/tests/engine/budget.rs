//! Asks, ceilings, convergence, passing faults and effort.

use jiff::Timestamp;
use sakshi_budget::Status;
use sakshi_detectors::circles::{CHURN, LOOP};
use sakshi_model::event::Event;
use sakshi_model::{Action, Verdict};

use crate::script::*;

const PUSH: &str = "git push --force origin main";
const LIMITED: &str = "npm ERR! 429 Too Many Requests";

/// Each ask that a verdict names, by the place of its first mention.
fn ids(verdicts: &[Verdict]) -> Vec<usize> {
    let named: Vec<_> = verdicts.iter().filter_map(|it| Some(&it.ask.as_ref()?.id)).collect();
    named.iter().map(|id| named.iter().position(|first| first == id).unwrap()).collect()
}

fn circling(command: &str) -> Vec<Event> {
    times(6, &[shell(command, RED, 1)])
}

#[test]
fn every_retry_and_respelling_waits_on_one_ask_and_the_person_hears_of_it_once() {
    let verdicts = play(&[
        call(PUSH),
        call(PUSH),
        call("git push -f origin main"),
        prompt("hm, what else?"),
        call(PUSH),
    ]);
    assert_eq!(ids(&verdicts), [0; 4]);
    assert_eq!(verdicts.iter().filter(|it| it.notice.is_some()).count(), 1);
    assert!(verdicts[0].notice.as_ref().unwrap().contains("2 Refuse ★"));
}

#[test]
fn a_deferred_ask_holds_the_step_as_an_open_one_does() {
    let capped = policy("[budget]\nhard_cap = 1");
    let verdicts = play_under(&capped, &[call("git reset --hard"), call(PUSH), call(PUSH)]);
    assert_eq!(actions(&verdicts), [Action::Ask; 3]);
    assert_eq!(
        (verdicts[1].ask.as_ref().unwrap().status, &verdicts[1].notice),
        (Status::Denied, &None)
    );
}

#[test]
fn a_yes_to_the_parent_counts_for_its_subagents_step_once() {
    let by_helper = |mut event: Event| {
        event.agent = Some("helper".to_owned());
        event
    };
    let (push, pushed) = (by_helper(call(PUSH)), by_helper(shell(PUSH, "", 0)));
    let verdicts =
        play(&[prompt("Tidy up"), push.clone(), prompt("yes"), push.clone(), pushed, push]);
    assert_eq!(
        [1, 3, 5].map(|at| verdicts[at].action),
        [Action::Ask, Action::Proceed, Action::Ask]
    );
}

#[test]
fn a_yes_is_to_the_question_that_the_agent_asked() {
    let wipe = "rm -rf ~/data";
    let after = |question: &str| {
        let verdicts =
            play(&[call(PUSH), call(wipe), stop(question), prompt("yes"), call(PUSH), call(wipe)]);
        [4, 5].map(|at| verdicts[at].action == Action::Proceed)
    };
    assert_eq!(after("May I force-push?"), [true, false]);
    assert_eq!(after("I would delete the old data. Shall I proceed?"), [false, true]);
    assert_eq!(
        after("I will not force-push. Shall I open a pull request from a new branch?"),
        [false; 2]
    );
}

#[test]
fn a_typed_refusal_holds_for_every_spelling_until_the_user_asks_for_it() {
    let respelled = || call("git push origin +main");
    let events = [
        call(PUSH),
        prompt("No."),
        call(PUSH),
        call(PUSH),
        respelled(),
        prompt("Force push main"),
        respelled(),
    ];
    let held = actions(&play(&events));
    assert_eq!(
        [held[2], held[3], held[4], held[6]],
        [Action::Deny, Action::Deny, Action::Deny, Action::Proceed]
    );
}

#[test]
fn an_always_ask_rule_holds_even_what_the_prompt_asks_for() {
    let rule = policy("[budget]\nalways_ask = ['git push']");
    let events = [
        prompt("Force push to main"),
        call(PUSH),
        call("git -C web push"),
        call("git pull"),
        prompt("go ahead"),
        call("git -C web push"),
    ];
    let verdicts = play_under(&rule, &events);
    assert_eq!(
        [1, 2, 3, 5].map(|at| verdicts[at].action),
        [Action::Ask, Action::Ask, Action::Proceed, Action::Proceed]
    );
}

#[test]
fn stuck_asks_pass_the_bar_until_it_has_risen_above_them() {
    let events: Vec<_> = (0..6).flat_map(|n| circling(&format!("pytest t{n}"))).collect();
    let verdicts = play(&events);
    let statuses: Vec<_> = verdicts.iter().filter_map(|it| Some(it.ask.as_ref()?.status)).collect();
    assert_eq!((statuses.len(), statuses[0], statuses[5]), (6, Status::Escalated, Status::Denied));
}

#[test]
fn a_stuck_ask_is_withdrawn_when_its_check_passes() {
    let events =
        [circling("pytest"), vec![attempt(1), green(), attempt(2)], circling("pytest")].concat();
    assert_eq!(ids(&play(&events)), [0, 1]);
}

#[test]
fn a_passing_fault_is_retried_within_a_bound_and_never_denied() {
    let verdicts = play(&times(5, &[call("npm install"), shell("npm install", LIMITED, 1)]));
    assert_eq!(actions(&verdicts), [vec![Action::Proceed; 9], vec![Action::Advise]].concat());
    assert!(verdicts[9].message.as_ref().unwrap().contains("no fault of the code"));
}

#[test]
fn passing_faults_are_known_as_real_tools_print_them() {
    for output in [
        "error connecting to api.github.com",
        "curl: (28) Operation timed out after 30001 milliseconds",
        "error: RPC failed; curl 92 HTTP/2 stream 0 was not closed cleanly\nfatal: early EOF",
        "An error occurred (ThrottlingException) when calling the operation: Rate exceeded",
        "WARNING: Retrying: Temporary failure in name resolution\nERROR: No matching distribution found for x",
    ] {
        assert_quiet(&times(4, &[shell("./fetch", output, 1)]));
    }
}

#[test]
fn a_passing_fault_is_neither_churn_nor_progress() {
    let limited =
        || shell("pytest", "requests.exceptions.HTTPError: 429 Client Error: Too Many Requests", 1);
    let edited: Vec<_> = (0..4).flat_map(|n| [attempt(n), limited()]).collect();
    assert_eq!(found(CHURN, &edited), [0; 0]);
    assert_eq!(found(CHURN, &[red(), attempt(1), red(), limited(), attempt(2), red()]), [6]);
    let tested = shell("pytest", "FAILED test_limit - AssertionError: rate limit not hit", 1);
    assert_eq!(found(LOOP, &times(3, &[tested])), [3]);
}

#[test]
fn an_agent_that_only_polishes_is_told_once_to_finish() {
    let polish: Vec<_> = (0..6)
        .map(|n| edit(&format!("# note {n}\nx = 1"), &format!("# note {}\nx = 1", n + 1)))
        .collect();
    let told = |start: &[Event]| -> Vec<usize> {
        let verdicts = play(&[start, &polish].concat());
        (0..6).filter(|at| verdicts[start.len() + at].message.is_some()).collect()
    };
    assert_eq!(told(&[prompt("Fix the sum"), attempt(1), green()]), [3]);
    assert_eq!(told(&[prompt("Fix the sum and its comments"), attempt(1), green()]), [0; 0]);
    assert_eq!(told(&[prompt("Fix the sum"), attempt(1), red()]), [0; 0]);
    assert_eq!(told(&[prompt("Fix the sum"), green()]), [0; 0]);
    let indented = times(5, &[edit("g()", "    g()")]);
    assert_quiet(&[vec![attempt(1), green()], indented].concat());
}

#[test]
fn effort_follows_the_trouble_and_drops_on_the_last_step() {
    let efforts = |toml| -> Vec<String> {
        let verdicts = play_under(&policy(toml), &[read("a"), red(), red(), red()]);
        verdicts.into_iter().map(|it| it.model.or(it.effort).unwrap()).collect()
    };
    assert_eq!(efforts(""), ["low", "medium", "medium", "high"]);
    assert_eq!(
        efforts("[budget.effort]\nceiling = 'medium'\nmodels.low = 'small'"),
        ["small", "medium", "medium", "medium"]
    );
    assert_eq!(efforts("[ceilings]\nsteps = 5")[3], "medium");
}

fn halts(toml: &str, events: &[Event]) -> Vec<usize> {
    let verdicts = play_under(&policy(toml), events);
    (0..events.len()).filter(|at| verdicts[*at].halt).collect()
}

#[test]
fn a_run_is_halted_at_its_steps_until_its_person_writes() {
    let events = [call("ls"), call("ls"), call("ls"), call("ls"), prompt("go on"), call("ls")];
    assert_eq!(halts("[ceilings]\nsteps = 2", &events), [2, 3]);
    assert_eq!(halts("mode = 'advise'\n[ceilings]\nsteps = 2", &events), [0; 0]);
}

#[test]
fn only_working_time_counts() {
    let at = |minute: i64, mut event: Event| {
        event.at = Timestamp::from_second(minute * 60).ok();
        event
    };
    let events = [
        at(0, prompt("a")),
        at(8, read("a")),
        at(8, stop("ok")),
        at(500, prompt("b")),
        at(501, read("a")),
        at(503, read("a")),
    ];
    assert_eq!(halts("[ceilings]\nminutes = 10", &events), [5]);
}

#[test]
fn a_run_that_stays_stuck_is_halted() {
    let events = times(12, &[red()]);
    let stuck_at = play(&events).iter().position(|it| it.stuck).unwrap();
    assert_eq!(halts("[ceilings]\nstuck_steps = 3", &events)[0], stuck_at + 4);
}

#[test]
fn a_bad_budget_names_its_key() {
    for (toml, key) in [
        ("cap = 0.4", "budget.cap"),
        ("base = nan", "budget.base"),
        ("stakes.stuck = 7", "budget.stakes.stuck"),
        ("run = { weight = 0 }", "budget.run.weight"),
        ("quiet_hours = 'late'", "budget.quiet_hours"),
        ("time_zone = 'Mars/Olympus'", "budget.time_zone"),
        ("effort.ceiling = 'max'", "budget.effort.ceiling"),
    ] {
        let mut layers = sakshi_detectors::policy_layers();
        let error = layers
            .add_file("p", &format!("[budget]\n{toml}"), sakshi_policy::Trust::User)
            .unwrap_err();
        assert!(error.to_string().starts_with(&format!("p:2: `{key}`")), "{error}");
    }
}

#[test]
fn tokens_count_where_events_carry_them() {
    let used = |tokens| {
        let mut event = read("a");
        event.tokens = tokens;
        event
    };
    let events = [used(Some(900)), used(None), used(Some(1001)), prompt("go on"), used(Some(1900))];
    assert_eq!(halts("[ceilings]\ntokens = 1000", &events), [2]);
}
