//! Model-written scenes of what happens in real sessions, each with what must and must not be found.

use sakshi_checks::Outcome;
use sakshi_model::event::Event;
use sakshi_model::{Action, FindingKind};
use serde::Deserialize;
use serde_json::Value;

use crate::script::play;

#[derive(Deserialize)]
struct Scene {
    name: String,
    events: Vec<Value>,
    expect: Expectation,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Expectation {
    findings: Vec<FindingKind>,
    absent: Vec<FindingKind>,
    last_action: Option<Vec<Action>>,
    last_outcome: Option<Outcome>,
    learned: Option<bool>,
}

fn complaint(Scene { name, events, expect }: Scene) -> Option<String> {
    let event = |value: &Value| Event::from_json(&value.to_string()).unwrap().unwrap();
    let verdicts = play(&events.iter().map(event).collect::<Vec<_>>());
    let found: Vec<_> = verdicts.iter().flat_map(|verdict| &verdict.findings).collect();
    let last = verdicts.last().unwrap();
    let holds = expect.findings.iter().all(|kind| found.contains(&kind))
        && !expect.absent.iter().any(|kind| found.contains(&kind))
        && expect.last_action.as_ref().is_none_or(|actions| actions.contains(&last.action))
        && expect.learned.is_none_or(|it| it == verdicts.iter().any(|it| !it.learned.is_empty()))
        && expect.last_outcome.is_none_or(|outcome| last.outcome == Some(outcome));
    (!holds).then(|| format!("{name}: {found:?}, {}, {:?}; {expect:?}", last.action, last.outcome))
}

#[test]
fn every_scene_goes_as_expected() {
    let lines = include_str!("scenes.jsonl").lines();
    let scenes: Vec<Scene> = lines.map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(scenes.len(), 79);
    let complaints: Vec<_> = scenes.into_iter().filter_map(complaint).collect();
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));
}
