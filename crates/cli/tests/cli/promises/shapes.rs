//! JSON as facts: each place in it, and the type of what is there.

use std::collections::{BTreeSet, HashSet};

use serde_json::Value;

use super::ledger;
use crate::sandbox::Sandbox;

/// The objects whose keys are data.
const MAPS: &[&str] =
    &[".arguments", ".factors", ".grasping", ".groups", ".caps_by_source", ".spent", ".parameters"];

#[derive(Default)]
pub(crate) struct Shapes {
    pub(super) facts: BTreeSet<String>,
}

impl Shapes {
    pub(crate) fn add(&mut self, subject: &str, value: &Value) {
        self.walk(subject, "", value);
    }

    fn walk(&mut self, subject: &str, place: &str, value: &Value) {
        let kind = match value {
            Value::Null => "null",
            Value::Bool(_) => "boolean",
            Value::Number(_) => "number",
            Value::String(_) => "string",
            Value::Array(items) => {
                // In a tuple, the places have types of their own.
                let kinds = items.iter().filter(|it| !it.is_null()).map(std::mem::discriminant);
                let is_tuple = HashSet::<_>::from_iter(kinds).len() > 1;
                for (index, item) in items.iter().enumerate() {
                    let index = if is_tuple { index.to_string() } else { String::new() };
                    self.walk(subject, &format!("{place}[{index}]"), item);
                }
                "array"
            }
            Value::Object(members) => {
                let is_map = MAPS.iter().any(|map| place.ends_with(map));
                for (key, member) in members {
                    self.walk(
                        subject,
                        &format!("{place}.{}", if is_map { "*" } else { key }),
                        member,
                    );
                }
                "object"
            }
        };
        let place = if place.is_empty() { "." } else { place };
        self.facts.insert(format!("{subject} {place}: {kind}"));
    }

    /// Runs `sakshi COMMAND ARGS --json`, and returns its first line.
    #[track_caller]
    pub(crate) fn run(&mut self, sandbox: &Sandbox, command: &str, args: &[&str]) -> Value {
        let words =
            Vec::from_iter(command.split(' ').chain(args.iter().copied()).chain(["--json"]));
        let ran = sandbox.run(&words);
        let mut lines = ran.json_lines();
        assert!(!lines.is_empty(), "sakshi {words:?} printed nothing: {ran}");
        lines.iter().for_each(|line| self.add(&format!("sakshi {command}"), line));
        lines.remove(0)
    }

    #[track_caller]
    pub(crate) fn hold(&self, name: &str) {
        ledger::hold(name, &self.facts);
    }
}
