//! The envelope that all hosts put around a hook's input.

use super::news::News;
use super::point::{self, Point};
use crate::json::{Json, Members};
use crate::strings::clip;
use crate::{Host, ledger};

/// Why a payload cannot be read. No message quotes it, since it may hold secrets.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum HookError {
    /// Nothing but white space came.
    #[error("the payload is empty")]
    Empty,
    /// The JSON breaks off.
    #[error("the payload is truncated")]
    Truncated,
    /// It is something other than one JSON object.
    #[error("the payload is not JSON, or not one object (line {line}, column {column})")]
    NotJson {
        /// The line of the fault, from 1.
        line: usize,
        /// Its column, from 1.
        column: usize,
    },
    /// A field is absent, empty or of no use.
    #[error("the payload has no usable `{0}`")]
    Missing(&'static str),
    /// The event's name is none that this host is known to send.
    #[error("the payload names an unknown event for {}", .0.name())]
    UnknownEvent(Host),
}

pub(crate) struct Payload<'a> {
    pub(crate) point: Point,
    pub(crate) session: String,
    pub(crate) agent: Option<String>,
    pub(crate) cwd: Option<String>,
    pub(crate) fields: Members<'a>,
}

impl<'a> Payload<'a> {
    pub(super) fn parse(host: Host, text: &'a str) -> Result<Option<Self>, HookError> {
        let fields = object(text.trim_start_matches('\u{feff}').trim_ascii())?;
        let event = match fields.get("hook_event_name").tag() {
            "" => return Err(HookError::Missing("hook_event_name")),
            event if point::is_idle(host, event) => return Ok(None),
            event => event,
        };
        let point = Point::named(host, event).ok_or(HookError::UnknownEvent(host))?;
        let session = name(fields.get("session_id")).ok_or(HookError::Missing("session_id"))?;
        let is_of_tool =
            point.can_refuse_call(host) || matches!(point, Point::AfterTool | Point::AfterFailure);
        if is_of_tool && fields.get("tool_name").tag().is_empty() {
            return Err(HookError::Missing("tool_name"));
        }
        let (agent, cwd) = (name(fields.get("agent_id")), name(fields.get("cwd")));
        if agent.is_none() && matches!(point, Point::SubagentStart | Point::SubagentStop) {
            return Err(HookError::Missing("agent_id"));
        }
        Ok(Some(Self { point, session, agent, cwd, fields }))
    }

    pub(crate) fn get(&self, key: &str) -> Json<'a> {
        self.fields.get(key)
    }

    pub(crate) fn transcript(&self) -> Option<String> {
        name(self.get("agent_transcript_path").or(self.get("transcript_path")))
    }

    pub(crate) fn start(&self) -> News {
        if self.get("source").tag() == "compact" { News::Compact } else { News::Start }
    }

    pub(crate) fn stop(&self, text: &str) -> News {
        let is_prolonged = self.get("stop_hook_active").is_true();
        News::Stop { text: clip(text.to_owned()), is_prolonged }
    }
}

/// An id or a path.
pub(crate) fn name(value: Json) -> Option<String> {
    ledger::name(value.text().as_deref())
}

fn object(text: &str) -> Result<Members<'_>, HookError> {
    match text.as_bytes().first() {
        None => Err(HookError::Empty),
        Some(b'{') => serde_json::from_str(text).map_err(|error| match error.is_eof() {
            true => HookError::Truncated,
            false => HookError::NotJson { line: error.line(), column: error.column() },
        }),
        Some(_) => Err(HookError::NotJson { line: 1, column: 1 }),
    }
}
