//! A run reads the same through every operation.

use jiff::{SignedDuration, Timestamp};
use sakshi_app::Caller;
use sakshi_app::receipt::GetReceipt;
use sakshi_app::runs::{GetStatus, ListRuns, Overview, ShowRun};
use serde_json::{Value, from_value, json};

use crate::scratch::{Scratch, agent};

fn shell(kind: &str, command: &str) -> Value {
    json!({"kind": kind, "tool": "shell", "input": command})
}

#[test]
fn only_the_page_gives_a_runs_state() {
    let (scratch, now) = (Scratch::new(), Timestamp::now());
    scratch.observe("silent", now - SignedDuration::from_hours(1), shell("tool", "ls"));
    scratch.observe("stopped", now, json!({"kind": "stop", "text": "Done."}));
    scratch.observe("busy", now, shell("tool", "ls"));
    scratch.observe("held", now, shell("call", "git push --force"));

    let (app, person) = (&scratch.app, &Caller::Person);
    let overview = app.call(person, from_value::<Overview>(json!({"most": 1})).unwrap()).unwrap();
    let listed = overview["runs"].as_array().unwrap().iter().map(|it| &it["head"]["run"]);
    assert_eq!(
        json!([Vec::from_iter(listed), overview["more"]]),
        json!([["held", "busy", "stopped"], true])
    );
    for (run, state) in
        [("held", "asking"), ("busy", "working"), ("stopped", "resting"), ("silent", "resting")]
    {
        let list = ListRuns { run: Some(run.into()), here: false, limit: 1, with_details: true };
        let views = [
            json!(app.call(person, list).unwrap()[0]),
            json!(app.call(person, GetStatus::Named(run)).unwrap().run),
            app.call(person, from_value::<ShowRun>(json!({"run": run})).unwrap()).unwrap(),
        ];
        assert_eq!(
            views.each_ref().map(|view| view["standing"].as_str()),
            [None, None, Some(state)],
            "{run}"
        );
    }
}

#[test]
fn a_run_without_steps_is_unproven_for_everyone() {
    let scratch = Scratch::new();
    scratch.observe("s1", Timestamp::now(), json!({"kind": "prompt", "text": "Fix the cart"}));
    let receipt =
        |caller| scratch.app.call(&caller, GetReceipt::Current).unwrap().judged.for_page();
    let page =
        scratch.app.call(&Caller::Person, from_value::<ShowRun>(json!({"run": "s1"})).unwrap());
    for receipt in [receipt(Caller::Person), receipt(agent("s1")), page.unwrap()["receipt"].take()]
    {
        let why = ["The run has no steps, so nothing was checked."];
        assert_eq!(receipt["sections"][2], json!({"title": "Unproven", "warnings": why}));
        assert_eq!(receipt["shown"], false);
    }
}
