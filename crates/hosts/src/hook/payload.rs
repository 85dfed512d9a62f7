//! The envelope that all hosts put around a hook's input.

use sakshi_transcript::json::strings::clip;
use sakshi_transcript::json::{Json, Members};
use sakshi_transcript::tail::Tail;

use super::event::HookEvent;
use super::protocol::{Ability, Keys, Point};
use crate::host::Host;

/// Why a payload cannot be read. No message quotes it, since it may hold secrets.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum HookError {
    #[error("the payload is empty")]
    Empty,
    #[error("the payload is truncated")]
    Truncated,
    #[error("the payload is not JSON, or not one object (line {line}, column {column})")]
    NotJson {
        /// Both count from 1.
        line: usize,
        column: usize,
    },
    /// A field is absent, empty or of no use.
    #[error("the payload has no usable `{0}`")]
    Missing(&'static str),
    #[error("the payload names an unknown event for {}", .0.name())]
    UnknownEvent(Host),
}

pub(crate) struct Payload<'a> {
    pub(super) host: Host,
    pub(crate) point: Point,
    pub(crate) session: String,
    pub(crate) agent: Option<String>,
    pub(crate) cwd: Option<String>,
    pub(crate) fields: Members<'a>,
}

impl<'a> Payload<'a> {
    pub(super) fn parse(host: Host, text: &'a str) -> Result<Option<Self>, HookError> {
        let fields = object(text.trim_ascii())?;
        let (protocol, keys) = (host.protocol(), &host.protocol().keys);
        let missing = |keys: &[&'static str]| HookError::Missing(keys.first().unwrap_or(&""));
        let hook = match fields.first_of(keys.event).tag() {
            "" => return Err(missing(keys.event)),
            event if protocol.ignored_events.contains(&event) => return Ok(None),
            event => protocol.hooks.iter().find(|hook| hook.name == event),
        };
        let hook = hook.ok_or(HookError::UnknownEvent(host))?;
        let session = fields.first_of(keys.session).name().ok_or(missing(keys.session))?;
        let is_of_tool =
            hook.can(Ability::Deny) || matches!(hook.point, Point::AfterTool | Point::AfterFailure);
        if is_of_tool && fields.first_of(keys.tool).tag().is_empty() {
            return Err(missing(keys.tool));
        }
        let (agent, cwd) = (fields.first_of(keys.agent).name(), fields.first_of(keys.cwd).name());
        if agent.is_none() && matches!(hook.point, Point::SubagentStart | Point::SubagentStop) {
            return Err(missing(keys.agent));
        }
        Ok(Some(Self { host, point: hook.point, session, agent, cwd, fields }))
    }

    pub(super) fn keys(&self) -> &'static Keys {
        &self.host.protocol().keys
    }

    pub(crate) fn get(&self, key: &str) -> Json<'a> {
        self.fields.get(key)
    }

    pub(crate) fn transcript(&self) -> Option<String> {
        self.fields.first_of(self.keys().transcript).name()
    }

    pub(super) fn running_time(&self) -> Option<std::time::Duration> {
        self.get("duration_ms").integer()?.try_into().ok().map(std::time::Duration::from_millis)
    }

    pub(crate) fn tail(&self) -> Option<Tail> {
        Tail::open(&self.transcript()?)
    }

    /// For hosts that tell a compaction from a start by `source`.
    pub(crate) fn start(&self) -> HookEvent {
        if self.get("source").tag() == "compact" { HookEvent::Compact } else { HookEvent::Start }
    }

    /// For hosts that mark a prolonged turn with `stop_hook_active`.
    pub(crate) fn stop(&self, text: &str) -> HookEvent {
        let is_prolonged = self.get("stop_hook_active").is_true();
        HookEvent::Stop { text: clip(text.to_owned()), is_prolonged }
    }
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
