//! The supervisor's own event lines.

use std::collections::VecDeque;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use sakshi_supervisor::event::{Call, Ending, Event, EventKind};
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
    reader: |_| Box::<EventLines>::default(),
    subagent_folders: |_, _| Vec::new(),
};

const MOST_OPEN_CALLS: usize = 1024;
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

#[derive(Default)]
struct EventLines {
    open: VecDeque<CallKey>,
}

/// Digests of the two things that can tie a result to its call.
#[derive(Clone, Copy)]
struct CallKey {
    id: Option<u64>,
    input: u64,
}

impl CallKey {
    fn of(event: &Event, call: &Call) -> Self {
        let hasher = BuildHasherDefault::<DefaultHasher>::default();
        let whose = (&event.run, &event.agent);
        Self {
            id: call.id.as_ref().map(|id| hasher.hash_one((whose, id))),
            input: hasher.hash_one((whose, call.tool, &call.input)),
        }
    }

    fn matches(self, other: Self) -> bool {
        self.id.zip(other.id).map_or(self.input == other.input, |(own, other)| own == other)
    }
}

impl Reader for EventLines {
    fn read(&mut self, line: &str, ledger: &mut Ledger) -> Result<(), String> {
        let event = match Event::from_json(line) {
            Ok(event) => event,
            Err(error) => mend(line, &error.to_string(), ledger)?,
        };
        if let Some(event) = event {
            self.announce(&event, ledger);
            ledger.push(event);
        }
        Ok(())
    }
}

impl EventLines {
    /// Puts a call before a result that had none, so that every step is one call in any format.
    fn announce(&mut self, event: &Event, ledger: &mut Ledger) {
        match &event.kind {
            EventKind::Call(call) => self.keep_open(CallKey::of(event, call)),
            EventKind::Tool(call, report) => {
                let key = CallKey::of(event, call);
                let place = self.open.iter().rposition(|open| open.matches(key));
                if place.and_then(|place| self.open.remove(place)).is_none() {
                    let mut before = Event::from(EventKind::Call(call.clone()));
                    (before.run, before.agent) = (event.run.clone(), event.agent.clone());
                    (before.project, before.cwd) = (event.project.clone(), event.cwd.clone());
                    before.at = event.at;
                    ledger.push(before);
                }
                if report.ending == Some(Ending::Running) && key.id.is_some() {
                    self.keep_open(key);
                }
            }
            _ => {}
        }
    }

    fn keep_open(&mut self, key: CallKey) {
        if self.open.len() == MOST_OPEN_CALLS {
            self.open.pop_front();
        }
        self.open.push_back(key);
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
    let bare = json!({"kind": kind, "tool": "other", "input": members.get("input").string().unwrap_or_default()});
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
