//! Short ways to write a run.

use sakshi_detectors::destructive::DESTRUCTIVE;
use sakshi_engine::Supervisor;
use sakshi_model::event::{Call, Event, EventKind, Report, Tool};
use sakshi_model::{Action, FindingKind, Verdict};
use sakshi_policy::{Policy, Trust};

pub(crate) const RED: &str =
    "FAILED test_add - AssertionError: expected 5, got 6\n1 failed in 0.1s";

pub(crate) fn tool(tool: Tool, input: &str, output: &str, code: Option<i64>) -> Event {
    EventKind::Tool(Call::new(tool, input), Report::new(output, code)).into()
}

pub(crate) fn shell(command: &str, output: &str, code: i64) -> Event {
    tool(Tool::Shell, command, output, Some(code))
}

pub(crate) fn red() -> Event {
    shell("pytest", RED, 1)
}

pub(crate) fn green() -> Event {
    shell("pytest", "1 passed in 0.1s", 0)
}

pub(crate) fn read(path: &str) -> Event {
    tool(Tool::Read, path, "text", None)
}

pub(crate) fn edit(old: &str, new: &str) -> Event {
    let mut call = Call::new(Tool::Edit, "calc.py");
    (call.old, call.new) = (Some(old.to_owned()), Some(new.to_owned()));
    EventKind::Tool(call, Report::new("ok", None)).into()
}

/// An edit unlike any other.
pub(crate) fn attempt(number: usize) -> Event {
    edit(&format!("v{number}"), &format!("v{}", number + 1))
}

pub(crate) fn call(command: &str) -> Event {
    EventKind::Call(Call::new(Tool::Shell, command)).into()
}

pub(crate) fn prompt(text: &str) -> Event {
    EventKind::Prompt(text.to_owned()).into()
}

pub(crate) fn times(count: usize, events: &[Event]) -> Vec<Event> {
    (0..count).flat_map(|_| events.to_vec()).collect()
}

pub(crate) fn policy(toml: &str) -> Policy {
    let mut layers = sakshi_detectors::policy_layers();
    layers.add_file("policy.toml", toml, Trust::User).unwrap();
    layers.into_policy()
}

pub(crate) fn play_under(policy: &Policy, events: &[Event]) -> Vec<Verdict> {
    let mut supervisor = Supervisor::new(policy);
    events.iter().map(|event| supervisor.observe(event)).collect()
}

pub(crate) fn play(events: &[Event]) -> Vec<Verdict> {
    play_under(&Policy::default(), events)
}

pub(crate) fn actions(verdicts: &[Verdict]) -> Vec<Action> {
    verdicts.iter().map(|verdict| verdict.action).collect()
}

/// The places, from 1, of the events that draw this finding.
pub(crate) fn found(kind: FindingKind, events: &[Event]) -> Vec<usize> {
    let verdicts = play(events);
    (1..=events.len()).filter(|place| verdicts[place - 1].findings.contains(&kind)).collect()
}

pub(crate) fn last_message(events: &[Event]) -> String {
    play(events).into_iter().rev().find_map(|verdict| verdict.message).expect("some advice")
}

#[track_caller]
pub(crate) fn assert_quiet(events: &[Event]) {
    for (verdict, event) in play(events).iter().zip(events) {
        let said = (verdict.action, &verdict.findings, &verdict.message, verdict.stuck);
        assert_eq!(said, (Action::Proceed, &Vec::new(), &None, false), "{event:?}");
    }
}

pub(crate) fn stop(text: &str) -> Event {
    EventKind::Stop(text.to_owned()).into()
}

/// Whether the command is found destructive after these events, all in one project.
pub(crate) fn is_held_after(project: &str, earlier: &[Event], command: &str) -> bool {
    let mut events = [earlier, &[call(command)]].concat();
    events.iter_mut().for_each(|event| event.project = Some(project.to_owned()));
    found(DESTRUCTIVE, &events).contains(&events.len())
}
