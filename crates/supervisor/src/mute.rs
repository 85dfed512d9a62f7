//! The user's word that one kind of finding is not wanted.

use serde::{Deserialize, Serialize};

use crate::perception::Act;
use crate::sign::{Evidence, Sign};
use crate::verdict::FindingKind;

/// Silences a kind of finding. The finding is still recorded.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Mute {
    /// The kind.
    pub kind: FindingKind,
    /// Only about commands that start with these words; `None` for any.
    pub command: Option<String>,
}

impl Mute {
    /// A mute of `kind`, for one command or for all.
    pub fn new(kind: FindingKind, command: Option<&str>) -> Self {
        let tidy =
            |command| crate::redact(command).split_whitespace().collect::<Vec<_>>().join(" ");
        Self { kind, command: command.map(tidy) }
    }

    pub(crate) fn covers(&self, sign: &Sign, act: Option<&Act>) -> bool {
        let Some(act) = act else {
            return Some(self.kind) == sign.kind() && self.command.is_none();
        };
        // Muting one command must not hide a destructive one beside it.
        let is_subject = |command: &crate::shell::Command| match &sign.evidence {
            Evidence::Hazardous(hazard) => hazard.command == command.digest(),
            _ => act.main_command() == Some(command),
        };
        let names = |words: &str| {
            let mut commands = act.commands.iter().map(|(command, _)| command);
            commands.any(|command| is_subject(command) && command.starts_with(words))
                || (act.commands.is_empty() && act.label == words)
        };
        Some(self.kind) == sign.kind() && self.command.as_deref().is_none_or(names)
    }
}
