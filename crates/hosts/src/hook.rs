//! The hosts' live hooks: payloads in, events out, and replies as each host takes them.
//!
//! [`Hook::read`] keeps no state and does the reading of files. A [`HookSession`] then tells which
//! of the hook's events are new, and makes one [`Reply`] of those to each. It reads a file only to
//! count tokens.
//!
//! ```
//! use sakshi_hosts::hook::{Decision, Hook, HookSession, Reply};
//!
//! let payload = br#"{"session_id": "s", "hook_event_name": "BeforeTool",
//!     "tool_name": "run_shell_command", "tool_input": {"command": "git push --force"}}"#;
//! let hook = Hook::read("gemini".parse()?, payload, jiff::Timestamp::UNIX_EPOCH)?.unwrap();
//!
//! let mut session = HookSession::default();
//! assert_eq!(session.admit(&hook).len(), 1);
//! let reply = session.respond(&hook, &[(0, Reply::new(Decision::Deny, "Ask first."))]);
//! assert_eq!(reply.unwrap(), r#"{"decision":"deny","reason":"Ask first."}"#);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod agent;
mod duplicates;
pub(crate) mod event;
pub(crate) mod payload;
pub(crate) mod permission;
pub(crate) mod protocol;
mod reply;
mod respond;
mod session;
mod tokens;
pub(crate) mod wire;

use std::time::Duration;

use jiff::Timestamp;
use sakshi_model::event::{Call, Tool};
use sakshi_transcript::json::strings;
use serde::{Deserialize, Serialize};

use self::duplicates::Fingerprint;
use self::event::HookEvent;
use self::payload::Payload;
use self::protocol::{Ability, Point, Quirks};
use crate::host::Host;

pub use self::payload::HookError;
pub use self::permission::Permission;
pub use self::reply::{Decision, Reply};
pub use self::session::HookSession;

/// How long a hook may wait at a stop. The installed time-out of that hook is longer.
pub const LONGEST_WAIT: Duration = Duration::from_secs(600);

/// What one run of a hook has been told, and what it has found in the transcript.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Hook {
    host: Host,
    point: Point,
    session: String,
    agent: Option<String>,
    cwd: Option<String>,
    transcript: Option<String>,
    at: Timestamp,
    fingerprint: Option<Fingerprint>,
    #[serde(rename = "news")]
    events: Vec<HookEvent>,
    /// Only a snapshot needs it, and none is taken of a spooled hook.
    #[serde(skip)]
    running_time: Option<Duration>,
}

impl Hook {
    /// Reads what `host` wrote to a hook's standard input. An event of no use to us is `None`.
    pub fn read(host: Host, payload: &[u8], now: Timestamp) -> Result<Option<Self>, HookError> {
        let text = sakshi_text::decode(payload).text;
        let text = strings::clip_all(&text);
        let Some(fields) = Payload::parse(host, &text)? else { return Ok(None) };
        let events = (host.protocol().parse)(&fields);
        Ok((!events.is_empty()).then(|| Self {
            fingerprint: Fingerprint::of(payload, &fields, &events),
            transcript: fields.transcript(),
            running_time: fields.running_time(),
            host,
            point: fields.point,
            session: fields.session,
            agent: fields.agent,
            cwd: fields.cwd,
            at: now,
            events,
        }))
    }

    pub fn host(&self) -> Host {
        self.host
    }

    /// How long its call ran, without the wait for permission, where the host says so.
    pub fn running_time(&self) -> Option<Duration> {
        self.running_time
    }

    /// The session, which a subagent shares with its parent.
    pub fn session(&self) -> &str {
        &self.session
    }

    /// Whether it comes before or after a call, as all but a few hooks of a run do.
    pub fn is_about_call(&self) -> bool {
        matches!(
            self.point,
            Point::BeforeTool | Point::AfterTool | Point::AfterFailure | Point::AfterBatch
        )
    }

    /// Whether it can keep a call from running.
    pub fn is_before_call(&self) -> bool {
        self.point == Point::BeforeTool
    }

    /// Whether that call runs a command.
    pub fn is_before_command(&self) -> bool {
        let runs = |event: &HookEvent| matches!(event, HookEvent::Before(call, _) if call.inner.tool == Tool::Shell);
        self.is_before_call() && self.events.iter().any(runs)
    }

    /// Whether it may tell of a start, a prompt, a stop, or a call that `may_write`.
    pub fn may_concern_tree(&self, may_write: impl Fn(&Call) -> bool) -> bool {
        self.events.iter().any(|event| match event {
            HookEvent::Before(call, _) | HookEvent::After(call, _) => may_write(&call.inner),
            HookEvent::BatchResult(call, _) => may_write(&call.inner),
            HookEvent::FromTranscript(found) => may_write(&found.call.inner),
            HookEvent::Start
            | HookEvent::Prompt(_)
            | HookEvent::Relayed(_)
            | HookEvent::Stop { .. } => true,
            HookEvent::JobEnd(..) | HookEvent::SubagentStart { .. } => true,
            _ => false,
        })
    }

    /// A reply that needs no [`HookSession`]: why the call must not run, and what to tell the person.
    pub fn reply_alone(&self, refusal: Option<String>, notices: Vec<String>) -> Option<String> {
        let message = refusal.filter(|_| self.is_before_call());
        Reply { decision: Decision::Deny, message, notice: reply::joined(notices) }
            .render(self.host, self.point)
    }

    /// A refusal for a payload that cannot be read, if it seems to stand before a call.
    pub fn refuse_unread(host: Host, payload: &[u8], reason: String) -> Option<String> {
        let name = format!("\"{}\"", host.hook_at(Point::BeforeTool)?.name);
        memchr::memmem::find(payload, name.as_bytes())?;
        Reply::new(Decision::Deny, reason).render(host, Point::BeforeTool)
    }

    /// The subagent that the host names. Some hosts name none.
    pub fn agent(&self) -> Option<&str> {
        self.agent.as_deref()
    }

    /// What the host is about to ask its user, if that is why it ran the hook. Such a hook admits
    /// no event.
    pub fn permission(&self) -> Option<&Permission> {
        self.events.iter().find_map(HookEvent::permission)
    }

    /// The agent's working directory. In some hosts' tool hooks it is that of the call, which may
    /// lie outside the project.
    pub fn cwd(&self) -> Option<&str> {
        self.cwd.as_deref()
    }

    /// Takes the values of files that hold secrets out of the calls that read or write them.
    pub fn redact_file_values(&mut self) {
        self.events.iter_mut().for_each(HookEvent::redact_file_values);
    }

    /// Visits every free text: inputs, outputs, both sides of edits, prompts and messages.
    pub fn edit_text(&mut self, mut edit: impl FnMut(&mut String)) {
        self.events.iter_mut().for_each(|event| event.edit_text(&mut edit));
    }

    fn can(&self, ability: Ability) -> bool {
        self.host.can(ability, self.point)
    }

    fn quirks(&self) -> &'static Quirks {
        &self.host.protocol().quirks
    }
}
