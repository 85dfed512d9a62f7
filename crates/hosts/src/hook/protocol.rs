//! What a host says about its hooks: when they run, what they are sent, and what a reply can do.

use serde::{Deserialize, Serialize};

use super::event::HookEvent;
use super::payload::Payload;
use super::reply::Reply;
use crate::host::Host;

/// A point in a host's work at which a hook runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Point {
    SessionStart,
    Prompt,
    BeforeTool,
    Permission,
    AfterTool,
    AfterFailure,
    AfterBatch,
    SubagentStart,
    SubagentStop,
    Stop,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ability {
    /// Tell the agent something.
    Advise,
    /// Keep a call from running. At a permission prompt, also let it run.
    Deny,
    /// Keep the agent from stopping.
    Block,
    Halt,
}

pub(crate) struct HookSpec {
    /// The host's name for its event.
    pub(crate) name: &'static str,
    pub(crate) point: Point,
    pub(crate) abilities: &'static [Ability],
}

pub(crate) struct Protocol {
    /// The hooks that we register.
    pub(crate) hooks: &'static [HookSpec],
    /// Its other events, which tell us nothing. Any name beyond these is a fault.
    pub(crate) ignored_events: &'static [&'static str],
    pub(crate) keys: Keys,
    /// What a payload tells, after what the transcript shows of the time since the last hook.
    pub(crate) parse: fn(&Payload) -> Vec<HookEvent>,
    /// What to print for a reply, which asks for nothing that the hook cannot do.
    pub(crate) render: fn(&HookSpec, &Reply) -> Option<String>,
    /// What to print to say yes at a permission prompt.
    pub(crate) allow: fn(&HookSpec) -> Option<String>,
    pub(crate) quirks: Quirks,
}

/// The keys that every payload may have. Of several for one thing, the first that is present counts.
pub(crate) struct Keys {
    pub(crate) event: &'static [&'static str],
    pub(crate) session: &'static [&'static str],
    pub(crate) agent: &'static [&'static str],
    pub(crate) cwd: &'static [&'static str],
    pub(crate) tool: &'static [&'static str],
    pub(crate) transcript: &'static [&'static str],
    pub(crate) time: &'static [&'static str],
}

/// The ways in which hosts differ from one hook to the next.
pub(crate) struct Quirks {
    /// If not, a call is taken for the subagent's while one is at work.
    pub(crate) names_subagents: bool,
    /// If so, a prompt does not show that the turn before it is over.
    pub(crate) prompts_during_turn: bool,
    /// The reasons of the hooks that blocked a stop come back as a prompt.
    pub(crate) sends_block_as_prompt: bool,
    /// A stop's message begins with those of the turn's earlier stops.
    pub(crate) repeats_earlier_stops: bool,
    /// If no hook follows a failed edit: the output to give an edit that is never heard of again.
    pub(crate) lost_edit_output: Option<&'static str>,
    /// A halt after a call makes the transcript show the call as refused, though it has run.
    pub(crate) records_halt_as_refusal: bool,
    /// If a failed call carries no advice, but a denial can stand in for its error: that denial's
    /// reason, given the error and the advice.
    pub(crate) error_with_advice: Option<fn(&str, &str) -> String>,
}

impl Point {
    pub(super) fn is_stop(self) -> bool {
        matches!(self, Self::Stop | Self::SubagentStop)
    }
}

impl HookSpec {
    pub(crate) const fn new(
        name: &'static str,
        point: Point,
        abilities: &'static [Ability],
    ) -> Self {
        Self { name, point, abilities }
    }

    pub(super) fn can(&self, ability: Ability) -> bool {
        self.abilities.contains(&ability)
    }
}

impl Keys {
    /// The spelling that most hosts share.
    pub(crate) const SNAKE_CASE: Self = Self {
        event: &["hook_event_name"],
        session: &["session_id"],
        agent: &["agent_id"],
        cwd: &["cwd"],
        tool: &["tool_name"],
        transcript: &["agent_transcript_path", "transcript_path"],
        time: &["timestamp"],
    };
}

impl Host {
    /// The events that a hook must be registered for.
    pub fn hook_events(self) -> Vec<&'static str> {
        self.protocol().hooks.iter().map(|hook| hook.name).collect()
    }

    pub(crate) fn protocol(self) -> &'static Protocol {
        &self.adapter().protocol
    }

    pub(super) fn hook_at(self, point: Point) -> Option<&'static HookSpec> {
        self.protocol().hooks.iter().find(|hook| hook.point == point)
    }

    pub(super) fn can(self, ability: Ability, point: Point) -> bool {
        self.hook_at(point).is_some_and(|hook| hook.can(ability))
    }
}
