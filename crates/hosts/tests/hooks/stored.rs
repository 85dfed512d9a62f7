//! Hooks in a spool, and sessions in a store, as the first release wrote them.

use sakshi_hosts::hook::{Hook, HookSession};
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Stored {
    Hook(Hook),
    Session(HookSession),
}

fn without_nulls(value: Value) -> Value {
    match value {
        Value::Object(members) => {
            let kept = members.into_iter().filter(|(_, value)| !value.is_null());
            kept.map(|(key, value)| (key, without_nulls(value))).collect()
        }
        Value::Array(items) => items.into_iter().map(without_nulls).collect(),
        plain => plain,
    }
}

#[test]
fn every_stored_key_is_read_and_written_again() {
    for line in include_str!("../fixtures/stored.jsonl").lines() {
        let stored: Stored = serde_json::from_str(line).unwrap();
        let again = serde_json::to_value(stored).unwrap();
        assert_eq!(without_nulls(again), without_nulls(serde_json::from_str(line).unwrap()));
    }
}
