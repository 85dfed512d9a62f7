//! The supervisor's own event lines, passed on as written so that a review equals what ran live.

use sakshi_supervisor::event::Event;
use serde_json::{Value, json};

use crate::format::{Dialect, Format, Reader};
use crate::json::{self, Json, Members};
use crate::ledger::Ledger;

pub(crate) const DIALECT: Dialect = Dialect {
    format: Format::Events,
    id: "events",
    name: "event lines",
    recognises: |line| {
        matches!(line.get("kind").tag(), "start" | "compact" | "prompt" | "stop" | "call" | "tool")
    },
    document_list: None,
    reader: |_| Box::new(EventLines),
    subagent_folders: |_, _| Vec::new(),
};

/// Every key that an event line can do without, or with a stand-in for.
const MENDABLE_KEYS: [&str; 15] = [
    "run",
    "agent",
    "project",
    "cwd",
    "at",
    "text",
    "id",
    "tool",
    "input",
    "old",
    "new",
    "more_paths",
    "output",
    "exit_code",
    "ending",
];

struct EventLines;

impl Reader for EventLines {
    fn read(&mut self, line: &str, ledger: &mut Ledger) -> Result<(), String> {
        let event = match Event::from_json(line) {
            Ok(event) => event,
            Err(error) => mend(line, &error.to_string(), ledger)?,
        };
        if let Some(event) = event {
            ledger.push(event);
        }
        Ok(())
    }
}

/// Reads a refused line without the keys that are at fault, and warns if there were any.
fn mend(line: &str, fault: &str, ledger: &mut Ledger) -> Result<Option<Event>, String> {
    let members: Members = json::record(line)?;
    let kind = members.get("kind").tag();
    if !members.has("kind") {
        return Ok(None);
    }
    if kind.is_empty() || matches!(kind, "call" | "tool") && !members.has("input") {
        return Err(fault.to_owned());
    }
    let input = members.get("input").string().unwrap_or_default();
    let bare = json!({"kind": kind, "tool": "other", "input": input});
    let mut mended = bare.clone();
    let mut is_whole = members.has("tool") || !matches!(kind, "call" | "tool");
    for key in MENDABLE_KEYS.into_iter().filter(|key| members.has(key)) {
        let mut trial = bare.clone();
        trial[key] = tree(members.get(key));
        if Event::from_json(&trial.to_string()).is_ok() {
            mended[key] = trial[key].take();
        } else {
            is_whole = false;
        }
    }
    if !is_whole {
        ledger.warn(fault);
    }
    Event::from_json(&mended.to_string()).map_err(|error| error.to_string())
}

/// The value as far as an event line could use it: text, a list of texts or a whole number.
fn tree(json: Json) -> Value {
    match (json.text(), json.integer()) {
        (Some(text), _) => text.into(),
        (None, Some(number)) => number.into(),
        _ if json.is_list() => json.texts().collect(),
        _ => Value::Bool(false),
    }
}
