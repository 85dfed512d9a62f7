//! A session of made-up payloads, and events in a form that is easy to compare.

use jiff::{SignedDuration, Timestamp};
use sakshi_hosts::Host;
use sakshi_hosts::hook::{Hook, HookSession, Reply};
use sakshi_model::event::{Event, EventKind};
use serde_json::{Value, json};

pub(crate) struct Live {
    host: Host,
    pub(crate) now: Timestamp,
    pub(crate) session: HookSession,
    last: Option<Hook>,
}

impl Live {
    pub(crate) fn new(host: Host) -> Self {
        Self { host, now: Timestamp::UNIX_EPOCH, session: HookSession::default(), last: None }
    }

    pub(crate) fn read(&mut self, event: &str, mut payload: Value) -> Option<Hook> {
        self.now += SignedDuration::from_secs(1);
        payload["hook_event_name"] = event.into();
        payload["session_id"] = "session".into();
        payload["cwd"] = "/project".into();
        if self.host == Host::Gemini {
            payload["timestamp"] = json!(self.now);
        }
        Hook::read(self.host, payload.to_string().as_bytes(), self.now).unwrap()
    }

    pub(crate) fn events(&mut self, event: &str, payload: Value) -> Vec<Event> {
        self.last = self.read(event, payload);
        self.last.iter().flat_map(|hook| self.session.admit(hook)).collect()
    }

    /// Admits a payload, and gives a line for each new event.
    pub(crate) fn hear(&mut self, event: &str, payload: Value) -> Vec<String> {
        self.events(event, payload).iter().map(line).collect()
    }

    /// The reply to the last payload, or `null`.
    pub(crate) fn reply(&mut self, says: &[(usize, Reply)]) -> Value {
        let reply = self.session.respond(self.last.as_ref().unwrap(), says);
        reply.map_or(Value::Null, |json| serde_json::from_str(&json).unwrap())
    }
}

pub(crate) fn line(event: &Event) -> String {
    let agent = event.agent.as_ref().map(|agent| format!("{agent}: ")).unwrap_or_default();
    match &event.kind {
        EventKind::Call(call) => format!("{agent}call {}", call.input),
        EventKind::Tool(call, report) => {
            let code = report.exit_code.map(|code| format!("exit {code}"));
            let ending = report.ending.map(|ending| format!("{ending:?}"));
            let how = code.or(ending).unwrap_or_else(|| "unknown".to_owned());
            format!("{agent}{} -> {how}", call.input)
        }
        other => format!("{agent}{other:?}"),
    }
}

/// `base` with the members of `more`.
pub(crate) fn with(mut base: Value, more: Value) -> Value {
    base.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    base
}

pub(crate) fn bash(id: &str, command: &str) -> Value {
    json!({"tool_name": "Bash", "tool_use_id": id, "tool_input": {"command": command}})
}

pub(crate) fn gemini_shell(command: &str) -> Value {
    json!({"tool_name": "run_shell_command", "tool_input": {"command": command}})
}

pub(crate) fn gemini_answer(call: Value, text: &str) -> Value {
    with(call, json!({"tool_response": {"llmContent": text}}))
}

pub(crate) fn stop_event(host: Host) -> &'static str {
    if host == Host::Gemini { "AfterAgent" } else { "Stop" }
}
