//! The supervisor's own event lines, passed on as written so that a review equals what ran live.

use sakshi_model::event::Event;
use serde_json::{Value, json};

use crate::builder::EventBuilder;
use crate::format::{Format, Kind, Reader};
use crate::json::{self, Json, Members};

/// The supervisor's own format. A `Tool` event in it need not have a `Call`.
pub const EVENT_LINES: Format = Format {
    id: "events",
    name: "event lines",
    recognises: |line| {
        matches!(line.get("kind").tag(), "start" | "compact" | "prompt" | "stop" | "call" | "tool")
    },
    reader: |_| Box::new(EventLines),
    kind: Kind::Events,
};

impl Default for Format {
    fn default() -> Self {
        EVENT_LINES
    }
}

/// Every key that an event line can do without, or with a stand-in for.
const MENDABLE_KEYS: [&str; 16] = [
    "run",
    "agent",
    "project",
    "cwd",
    "at",
    "tokens",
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
    fn read(&mut self, line: &str, builder: &mut EventBuilder) -> Result<(), String> {
        let EventLine { event, fault } = EventLine::read(line);
        let Some(event) = event else { return fault.map_or(Ok(()), Err) };
        fault.into_iter().for_each(|fault| builder.warn(fault));
        builder.push(event);
        Ok(())
    }
}

/// One event line, read as far as it can be. With neither field, it is of an unknown kind.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct EventLine {
    /// The event, without any keys that are at fault.
    pub event: Option<Event>,
    pub fault: Option<String>,
}

impl EventLine {
    /// Reads a line. One bad key does not cost the whole event.
    pub fn read(line: &str) -> Self {
        match Event::from_json(line) {
            Ok(event) => Self { event, fault: None },
            Err(error) => match Event::respell(line).map(|line| Self::read(&line)) {
                Some(Self { event, fault }) => {
                    let more = fault.map(|fault| format!("; {fault}")).unwrap_or_default();
                    Self { event, fault: Some(format!("{error}{more}")) }
                }
                None => mend(line, &error.to_string()).unwrap_or_else(Self::broken),
            },
        }
    }

    pub fn broken(fault: String) -> Self {
        Self { event: None, fault: Some(fault) }
    }
}

fn mend(line: &str, fault: &str) -> Result<EventLine, String> {
    let members: Members = json::record(line)?;
    let kind = members.get("kind").tag();
    if !["kind", "tool", "input", "text"].iter().any(|key| members.has(key)) {
        return Ok(EventLine::default());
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
    let event = Event::from_json(&mended.to_string()).map_err(|error| error.to_string())?;
    // What is at fault is the kind itself.
    is_whole &= event.is_some();
    Ok(EventLine { event, fault: (!is_whole).then(|| fault.to_owned()) })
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
