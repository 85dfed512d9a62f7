//! The hosts' live hooks: payloads in, events out, and replies in each host's dialect.
//!
//! [`Hook::read`] keeps no state and does the reading of files. A session's [`Memo`] then tells
//! which of the hook's events are new, and words the reply. It reads a file only to count tokens.
//!
//! ```
//! use sakshi_hosts::Host;
//! use sakshi_hosts::hook::{Hook, Memo, Say};
//!
//! let payload = br#"{"session_id": "s", "hook_event_name": "BeforeTool",
//!     "tool_name": "run_shell_command", "tool_input": {"command": "git push --force"}}"#;
//! let hook = Hook::read(Host::Gemini, payload, jiff::Timestamp::UNIX_EPOCH)?.unwrap();
//!
//! let mut memo = Memo::default();
//! assert_eq!(memo.admit(&hook).len(), 1);
//! let reply = memo.reply(&hook, &[(0, Say::Deny("Ask first.".into()))]);
//! assert_eq!(reply.unwrap(), r#"{"decision":"deny","reason":"Ask first."}"#);
//! # Ok::<(), sakshi_hosts::hook::HookError>(())
//! ```

mod dialect;
pub(crate) mod digest;
mod gauge;
mod halt;
mod lane;
mod memo;
pub(crate) mod news;
pub(crate) mod payload;
pub(crate) mod permission;
pub(crate) mod point;
mod reply;
pub(crate) mod tail;
mod twins;

use std::borrow::Cow;
use std::time::Duration;

use jiff::Timestamp;
use sakshi_supervisor::event::Tool;
use serde::{Deserialize, Serialize};

use self::dialect::Reply;
use self::news::News;
use self::payload::Payload;
use self::point::Point;
use self::twins::Fingerprint;
use crate::{Host, claude, codex, gemini, strings};

pub use self::memo::Memo;
pub use self::payload::HookError;
pub use self::permission::Permission;
pub use self::reply::Say;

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
    news: Vec<News>,
}

impl Hook {
    /// Reads what `host` wrote to a hook's standard input. An event of no use to us is `None`.
    pub fn read(host: Host, payload: &[u8], now: Timestamp) -> Result<Option<Self>, HookError> {
        // The strict check is several times faster than the lossy one on valid text.
        let text =
            str::from_utf8(payload).map_or_else(|_| String::from_utf8_lossy(payload), Cow::from);
        let text = strings::clip_all(&text);
        let Some(fields) = Payload::parse(host, &text)? else { return Ok(None) };
        let news = match host {
            Host::Claude => claude::hook::news(&fields),
            Host::Codex => codex::hook::news(&fields),
            Host::Gemini => gemini::hook::news(&fields),
        };
        Ok((!news.is_empty()).then(|| Self {
            fingerprint: Fingerprint::of(payload, &fields, &news),
            transcript: fields.transcript(),
            host,
            point: fields.point,
            session: fields.session,
            agent: fields.agent,
            cwd: fields.cwd,
            at: now,
            news,
        }))
    }

    /// The host that ran the hook.
    pub fn host(&self) -> Host {
        self.host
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
        let runs = |news: &News| matches!(news, News::Before(deed, _) if deed.tool == Tool::Shell);
        self.is_before_call() && self.news.iter().any(runs)
    }

    /// A reply that needs no [`Memo`]: why the call must not run, and what to tell the person.
    pub fn reply_alone(&self, refusal: Option<String>, notices: Vec<String>) -> Option<String> {
        let refusal = refusal.filter(|_| self.is_before_call());
        Reply { refusal, notice: reply::joined(notices), ..Reply::default() }
            .spell(self.host, self.point)
    }

    /// A refusal for a payload that cannot be read, if it seems to stand before a call.
    pub fn refuse_unread(host: Host, payload: &[u8], reason: String) -> Option<String> {
        let name = format!("\"{}\"", Point::BeforeTool.name(host));
        memchr::memmem::find(payload, name.as_bytes())?;
        Reply { refusal: Some(reason), ..Reply::default() }.spell(host, Point::BeforeTool)
    }

    /// The subagent that the host names. Gemini CLI names none.
    pub fn agent(&self) -> Option<&str> {
        self.agent.as_deref()
    }

    /// What the host is about to ask its user, if that is why it ran the hook. Such a hook admits
    /// no event.
    pub fn permission(&self) -> Option<&Permission> {
        self.news.iter().find_map(News::permission)
    }

    /// The agent's working directory. In Codex's tool hooks it is that of the call, which may lie
    /// outside the project.
    pub fn cwd(&self) -> Option<&str> {
        self.cwd.as_deref()
    }

    /// Takes the values of files that hold secrets out of the calls that read or write them.
    pub fn redact_file_values(&mut self) {
        self.news.iter_mut().for_each(News::redact_file_values);
    }

    /// Visits every free text: inputs, outputs, both sides of edits, prompts and messages.
    pub fn edit_text(&mut self, mut edit: impl FnMut(&mut String)) {
        self.news.iter_mut().for_each(|news| news.edit_text(&mut edit));
    }
}
