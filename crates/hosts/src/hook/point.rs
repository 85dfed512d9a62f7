//! The points in a host's work at which a hook runs, and what each lets a reply do.

use serde::{Deserialize, Serialize};

use crate::Host;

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

impl Point {
    const ALL: [Self; 10] = [
        Self::SessionStart,
        Self::Prompt,
        Self::BeforeTool,
        Self::Permission,
        Self::AfterTool,
        Self::AfterFailure,
        Self::AfterBatch,
        Self::SubagentStart,
        Self::SubagentStop,
        Self::Stop,
    ];

    pub(super) fn named(host: Host, name: &str) -> Option<Self> {
        let known = Self::ALL.into_iter().find(|point| point.name(host) == name);
        known.filter(|_| host.hook_events().contains(&name))
    }

    pub(crate) fn name(self, host: Host) -> &'static str {
        match (self, host) {
            (Self::Prompt, Host::Gemini) => "BeforeAgent",
            (Self::BeforeTool, Host::Gemini) => "BeforeTool",
            (Self::Permission, Host::Gemini) => "Notification",
            (Self::AfterTool, Host::Gemini) => "AfterTool",
            (Self::Stop, Host::Gemini) => "AfterAgent",
            (Self::SessionStart, _) => "SessionStart",
            (Self::Prompt, _) => "UserPromptSubmit",
            (Self::BeforeTool, _) => "PreToolUse",
            (Self::Permission, _) => "PermissionRequest",
            (Self::AfterTool, _) => "PostToolUse",
            (Self::AfterFailure, _) => "PostToolUseFailure",
            (Self::AfterBatch, _) => "PostToolBatch",
            (Self::SubagentStart, _) => "SubagentStart",
            (Self::SubagentStop, _) => "SubagentStop",
            (Self::Stop, _) => "Stop",
        }
    }

    pub(super) fn is_stop(self) -> bool {
        matches!(self, Self::Stop | Self::SubagentStop)
    }

    pub(super) fn can_refuse_call(self, host: Host) -> bool {
        self == Self::BeforeTool || self == Self::Permission && host != Host::Gemini
    }

    /// Claude Code takes context at a stop too, but then goes on as if the stop were blocked.
    pub(super) fn carries_context(self, host: Host) -> bool {
        !self.is_stop()
            && self != Self::Permission
            && (self, host) != (Self::BeforeTool, Host::Gemini)
    }
}

/// Whether the host has an event of this name that tells us nothing.
pub(super) fn is_idle(host: Host, name: &str) -> bool {
    match (host, name) {
        // Claude Code notifies of a prompt that `PermissionRequest` has already told of.
        (_, "SessionEnd") | (Host::Claude, "Notification") => true,
        (Host::Gemini, _) => {
            matches!(name, "PreCompress" | "BeforeModel" | "AfterModel" | "BeforeToolSelection")
        }
        (Host::Claude | Host::Codex, _) => matches!(name, "PreCompact" | "PostCompact"),
    }
}
