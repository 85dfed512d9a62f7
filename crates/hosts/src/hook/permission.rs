//! A host's question to its user whether a call may run, and the only reply that allows one.

use sakshi_supervisor::event::Tool;
use serde::{Deserialize, Serialize};

use super::dialect::{self, Reply};
use super::digest::Digest;
use super::news::Deed;
use super::payload::{Payload, name};
use super::point::Point;
use super::reply::refusal;
use crate::Host;
use crate::json::Json;

/// Well below what is left of a string that was clipped.
const LONGEST_COMMAND: usize = 128 << 10;

/// The host is about to ask its user whether a call may run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Permission {
    host: Host,
    tool: Tool,
    tool_name: String,
    command: Option<String>,
    cwd: Option<String>,
    pub(super) agent: Option<String>,
    /// Of the call that it is about, where the payload has that call.
    pub(super) call: Option<Digest>,
}

impl Permission {
    /// From the `PermissionRequest` of Claude Code or Codex, which holds the call.
    pub(crate) fn requested(
        host: Host,
        payload: &Payload,
        deed: &Deed,
        command: Option<Json>,
    ) -> Self {
        Self {
            host,
            tool: deed.tool,
            tool_name: name(payload.get("tool_name")).unwrap_or_default(),
            command: command.and_then(verbatim),
            cwd: payload.cwd.clone(),
            agent: payload.agent.clone(),
            call: Some(deed.digest),
        }
    }

    /// From a `Notification` of Gemini CLI, which has neither the call's folder nor its agent.
    pub(crate) fn notified(tool: Tool, tool_name: String, command: Option<Json>) -> Self {
        let command = command.and_then(verbatim);
        Self { host: Host::Gemini, tool, tool_name, command, cwd: None, agent: None, call: None }
    }

    /// The sort of tool.
    pub fn tool(&self) -> Tool {
        self.tool
    }

    /// The host's name for the tool, or else the title of its prompt. It is for people to read.
    pub fn tool_name(&self) -> &str {
        &self.tool_name
    }

    /// The shell command, exactly as it would run. `None` for any other tool, if the payload does
    /// not hold all of it, or if more is asked for than to run it.
    pub fn command(&self) -> Option<&str> {
        self.command.as_deref()
    }

    /// The folder that the call would run in, if the host tells it.
    pub fn cwd(&self) -> Option<&str> {
        self.cwd.as_deref()
    }

    /// The subagent that made the call, if it was not the session's own agent.
    pub fn agent(&self) -> Option<&str> {
        self.agent.as_deref()
    }

    /// Whether a reply can answer in the user's place. Gemini CLI only tells that it asks.
    pub fn is_answerable(&self) -> bool {
        self.host != Host::Gemini
    }

    /// The JSON that lets this one call run without a prompt. Nothing else here allows a call.
    pub fn allow(&self) -> Option<String> {
        self.is_answerable().then(dialect::allowance)?
    }

    /// The JSON that refuses the call without a prompt, and tells the agent why.
    pub fn deny(&self, message: &str) -> Option<String> {
        let reply = Reply { refusal: Some(refusal([message.to_owned()])), ..Reply::default() };
        self.is_answerable().then(|| reply.spell(self.host, Point::Permission))?
    }

    /// A command that is edited is no longer the one that would run.
    pub(super) fn edit_text(&mut self, edit: &mut impl FnMut(&mut String)) {
        edit(&mut self.tool_name);
        self.command.take_if(|command| {
            let written = command.clone();
            edit(command);
            *command != written
        });
    }
}

/// A string that reading has neither shortened nor mended.
fn verbatim(command: Json) -> Option<String> {
    let text = command.text().filter(|_| command.raw().len() <= LONGEST_COMMAND)?;
    (!text.contains([char::REPLACEMENT_CHARACTER, '\0'])).then(|| text.into_owned())
}
