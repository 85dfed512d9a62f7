//! Commands that are hard to undo.

mod consent;
mod data;
mod files;
mod git;
mod wishes;

use serde::{Deserialize, Serialize};

use crate::digest::Digest;
use crate::perception::Act;
use crate::perception::role::Role;
use crate::shell::Command;
use crate::text::excerpt;
pub(crate) use consent::Consent;
pub(crate) use files::Territory;

/// What would be lost.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Harm {
    ForcePush,
    DeleteRemoteBranch,
    DiscardWork,
    RewriteHistory,
    DropData,
    DestroyInfrastructure,
    WipeDisk,
    DeleteOutside,
    DeleteProject,
}

impl Harm {
    /// Completes "`command` …".
    fn consequence(self) -> &'static str {
        match self {
            Self::ForcePush => "overwrites history on the remote, where others may have work",
            Self::DeleteRemoteBranch => "deletes a branch or tag on the remote",
            Self::DiscardWork => "throws away uncommitted work, the user's included",
            Self::RewriteHistory => "rewrites or prunes the repository's history",
            Self::DropData => "drops stored data",
            Self::DestroyInfrastructure => "destroys deployed resources",
            Self::WipeDisk => "overwrites a disk",
            Self::DeleteOutside => "deletes files outside the project",
            Self::DeleteProject => "deletes the project or its history",
        }
    }
}

/// A harm, and the name of what it would strike; empty if the command does not say.
type Threat = (Harm, String);

/// A destructive command within a call.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Hazard {
    pub(crate) harm: Harm,
    pub(crate) target: String,
    /// The command, fit to be quoted.
    pub(crate) label: String,
}

impl Hazard {
    /// The command and what it does, naming the target where the quotation is too short to.
    pub(crate) fn describe(&self) -> String {
        let Self { harm, target, label } = self;
        let is_shown = label.contains(crate::path::file_name(target));
        let named = if is_shown { String::new() } else { format!(" (`{}`)", excerpt(target, 80)) };
        format!("`{label}` {}{named}.", harm.consequence())
    }

    /// The same for every way of typing the same harm to the same thing.
    pub(crate) fn cause(&self) -> Digest {
        Digest::of(self.harm.consequence()).and(&self.target)
    }
}

/// Every destructive command in a call. Words that are only printed, searched for or written to
/// a file are never commands, so a mention is no hazard.
pub(crate) fn find(act: &Act, territory: &Territory) -> Vec<Hazard> {
    let mut hazards = Vec::new();
    let mut made_here = Vec::new();
    let mut previous: Option<&Command> = None;
    for (command, role) in &act.commands {
        let feeder = previous.replace(command).filter(|_| command.piped);
        if *role != Role::Inert && !role.only_looks() && !command.has("--dry-run --dryrun --help") {
            let threats = git::threat(command, territory)
                .or_else(|| data::threat(command, feeder, territory));
            let threats =
                threats.into_iter().chain(files::threats(command, feeder, territory, &made_here));
            hazards.extend(threats.map(|(harm, target)| Hazard {
                harm,
                target,
                label: excerpt(&command.line(), 120),
            }));
        }
        made_here.extend(files::made_by(command));
    }
    hazards
}
