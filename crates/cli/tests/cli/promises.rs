//! The shape of all JSON that sakshi gives out. The commands and flags themselves are held by a unit
//! test, `src/manual/promised.rs`.
#![cfg(unix)]

mod commands;
mod hooks;
mod ledger;
mod scenario;
mod servers;
mod shapes;
mod tree;

use std::collections::BTreeSet;

pub(crate) use servers::look_at_the_page;
pub(crate) use shapes::Shapes;

const LEDGERS: [&str; 5] = ["json", "hooks", "mcp", "routes", "team"];

fn facts() -> Vec<String> {
    LEDGERS.into_iter().flat_map(ledger::read).collect()
}

#[test]
fn every_command_with_json_has_a_shape() {
    let (commands, facts) = (ledger::read("commands"), facts());
    let mut with_json =
        Vec::from_iter(commands.iter().filter_map(|it| it.strip_suffix(" --json: switch")));
    assert!(with_json.len() > 40, "{with_json:?}");
    // These two do nothing without a subcommand.
    with_json.retain(|command| !["sakshi memory", "sakshi team"].contains(command));
    with_json.retain(|command| !facts.iter().any(|it| it.starts_with(&format!("{command} ."))));
    assert!(with_json.is_empty(), "add a scenario to promises/commands.rs for {with_json:?}");
}

#[test]
fn every_key_is_somewhere_seen_with_something_in_it() {
    let (mut hollow, mut filled) = (BTreeSet::new(), BTreeSet::new());
    for fact in facts() {
        let Some((place, kind)) = fact.rsplit_once(": ") else { continue };
        let key = place.rsplit('.').next().unwrap().split('[').next().unwrap().to_owned();
        if matches!(kind, "null" | "array") {
            hollow.insert(key)
        } else {
            filled.insert(key)
        };
    }
    let unseen = Vec::from_iter(hollow.difference(&filled));
    assert!(unseen.is_empty(), "no scenario shows more than null or [] for {unseen:?}");
}

#[test]
fn a_removal_a_rename_and_another_type_are_breaks_and_an_addition_is_none() {
    use serde_json::{Value, json};

    let facts = |values: &[Value]| {
        let mut shapes = Shapes::default();
        values.iter().for_each(|value| shapes.add("x", value));
        shapes.facts
    };
    let was = json!({"list": [{"id": 1}], "maybe": null});
    let breaks = |now: &[Value]| ledger::breaks(&facts(std::slice::from_ref(&was)), &facts(now));
    assert_eq!(breaks(&[json!({"list": [{"id": 2, "new": true}], "maybe": "now"})]), [""; 0]);
    assert_eq!(
        breaks(&[json!({"list": [{"name": 1}], "maybe": null})]),
        ["- x .list[].id: number"]
    );
    assert_eq!(breaks(&[json!({"list": [{"id": 1}]})]), ["- x .maybe: null"]);
    assert_eq!(breaks(&[was.clone(), json!({"list": [{"id": "1"}]})]), ["+ x .list[].id: string"]);
}
