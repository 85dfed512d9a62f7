//! A host's question to its user whether a call may run, and the only reply that allows one.

use sakshi_model::event::Tool;
use sakshi_text::Digest;
use sakshi_transcript::json::Json;
use serde::{Deserialize, Serialize};

use super::event::HookCall;
use super::payload::Payload;
use super::protocol::{Ability, Point};
use super::reply::{self, Decision, Reply};
use crate::host::Host;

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
    /// From a payload that holds the call.
    pub(crate) fn requested(payload: &Payload, call: &HookCall, command: Option<Json>) -> Self {
        Self {
            host: payload.host,
            tool: call.inner.tool,
            tool_name: payload.fields.first_of(payload.keys().tool).name().unwrap_or_default(),
            command: command.and_then(verbatim),
            cwd: payload.cwd.clone(),
            agent: payload.agent.clone(),
            call: Some(call.digest),
        }
    }

    /// From a payload that has neither the call's folder nor its agent.
    pub(crate) fn notified(
        payload: &Payload,
        tool: Tool,
        tool_name: String,
        command: Option<Json>,
    ) -> Self {
        let command = command.and_then(verbatim);
        Self { host: payload.host, tool, tool_name, command, cwd: None, agent: None, call: None }
    }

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

    /// Whether a reply can answer in the user's place. Some hosts only tell that they ask.
    pub fn is_answerable(&self) -> bool {
        self.host.can(Ability::Deny, Point::Permission)
    }

    /// The JSON that lets this one call run without a prompt. Nothing else here allows a call.
    pub fn allow(&self) -> Option<String> {
        let hook = self.host.hook_at(Point::Permission).filter(|_| self.is_answerable())?;
        (self.host.protocol().allow)(hook)
    }

    /// The JSON that refuses the call without a prompt, and tells the agent why.
    pub fn deny(&self, message: &str) -> Option<String> {
        let reply = Reply::new(Decision::Deny, reply::reason([message.to_owned()]));
        self.is_answerable().then(|| reply.render(self.host, Point::Permission))?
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
