//! The agents that sakshi can sit in.

use serde::{Deserialize, Serialize};

use crate::hook::point::Point;

/// A coding agent with hooks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Host {
    /// Claude Code.
    Claude,
    /// Codex.
    Codex,
    /// Gemini CLI.
    Gemini,
}

/// A name that is no host's.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a host; use claude, codex or gemini")]
pub struct UnknownHost(String);

impl Host {
    /// Every host.
    pub const ALL: [Self; 3] = [Self::Claude, Self::Codex, Self::Gemini];

    /// Its name on the command line, which is also the name of its program.
    pub fn id(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
            Self::Gemini => "gemini",
        }
    }

    /// Its name for people.
    pub fn name(self) -> &'static str {
        match self {
            Self::Claude => "Claude Code",
            Self::Codex => "Codex",
            Self::Gemini => "Gemini CLI",
        }
    }

    /// The event at which the session's own agent is about to end its turn.
    pub fn stop_event(self) -> &'static str {
        Point::Stop.name(self)
    }

    /// The events that a hook must be registered for.
    pub fn hook_events(self) -> &'static [&'static str] {
        match self {
            Self::Claude => &[
                "SessionStart",
                "UserPromptSubmit",
                "PreToolUse",
                "PermissionRequest",
                "PostToolUse",
                "PostToolUseFailure",
                "PostToolBatch",
                "SubagentStart",
                "SubagentStop",
                "Stop",
            ],
            Self::Codex => &[
                "SessionStart",
                "UserPromptSubmit",
                "PreToolUse",
                "PermissionRequest",
                "PostToolUse",
                "SubagentStart",
                "SubagentStop",
                "Stop",
            ],
            Self::Gemini => &[
                "SessionStart",
                "BeforeAgent",
                "BeforeTool",
                "Notification",
                "AfterTool",
                "AfterAgent",
            ],
        }
    }
}

impl std::str::FromStr for Host {
    type Err = UnknownHost;

    fn from_str(name: &str) -> Result<Self, UnknownHost> {
        let bare = name.trim_end_matches("-code").trim_end_matches("-cli");
        let host = Self::ALL.into_iter().find(|host| host.id() == bare);
        host.ok_or_else(|| UnknownHost(name.to_owned()))
    }
}
