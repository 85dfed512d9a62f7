//! What keeps an installation from working, and how to mend it.

use std::path::PathBuf;

use sakshi_hosts::Host;

use crate::error::SettingsError;
use crate::location::{Scope, SettingsFile};

/// Something that keeps our hooks from running as they should.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Problem {
    /// A file of the host's cannot be read or understood.
    #[error("{0}")]
    Unreadable(SettingsError),
    /// We can edit the file, but the host cannot read it.
    #[error("{} cannot read {}, because it has {flaw}", file.host().name(), file.path().display())]
    Rejected {
        /// The file.
        file: SettingsFile,
        /// What the host stumbles over, such as "comments".
        flaw: &'static str,
    },
    /// Only some events are hooked.
    #[error("{} has no sakshi hook for {}", file.path().display(), events.join(", "))]
    MissingEvents {
        /// The file.
        file: SettingsFile,
        /// The events without a hook.
        events: Vec<&'static str>,
    },
    /// The binary has moved or is gone.
    #[error("the hooks in {} run {}, which does not exist", file.path().display(), binary.display())]
    BinaryMissing {
        /// The file.
        file: SettingsFile,
        /// What the hooks name.
        binary: PathBuf,
    },
    /// The binary is there but cannot be run.
    #[error("the hooks in {} run {}, which is not executable", file.path().display(), binary.display())]
    BinaryNotExecutable {
        /// The file.
        file: SettingsFile,
        /// What the hooks name.
        binary: PathBuf,
    },
    /// The binary that our server's entry names is gone, or cannot be run.
    #[error("the MCP server in {} is {}, which cannot be run", file.path().display(), binary.display())]
    ServerCannotStart {
        /// The file.
        file: SettingsFile,
        /// What the entry names.
        binary: PathBuf,
    },
    /// One of the host's own settings turns the hooks off.
    #[error("`{setting}` in {} turns sakshi's hooks off", file.display())]
    SwitchedOff {
        /// The file with the setting.
        file: PathBuf,
        /// The setting's keys.
        setting: &'static str,
    },
    /// Gemini CLI is not told to pass our variables on.
    #[error("the hooks in {} do not get SAKSHI_OFF and the like where Gemini CLI holds variables back", .0.path().display())]
    VariablesLost(SettingsFile),
    /// The command is not one that Windows can run for this host.
    #[error("the hooks in {} are written for a POSIX shell, which {} does not use on Windows", .0.path().display(), .0.host().name())]
    WrongShell(SettingsFile),
    /// Gemini CLI is set to run in its sandbox, by this variable or in this file.
    #[error(
        "{0} turns Gemini CLI's sandbox on, where sakshi's hooks are dropped or cannot reach the store, so it runs unsupervised"
    )]
    Sandboxed(String),
    /// Both scopes have our hooks.
    #[error("{} has sakshi's hooks both for the user and for this project, and may run them twice", .0.name())]
    BothScopes(Host),
    /// Codex has no record that the user approved these hooks.
    #[error("Codex silently skips sakshi's hooks in {} until you approve them", file.display())]
    HooksNotApproved {
        /// The file with the hooks.
        file: PathBuf,
        /// The events whose hooks have no record.
        events: Vec<String>,
    },
    /// The host does not trust the project's folder.
    #[error("{} does not trust {}, and will not run sakshi's hooks there", host.name(), folder.display())]
    FolderNotTrusted {
        /// The host.
        host: Host,
        /// The project's folder.
        folder: PathBuf,
    },
}

impl Problem {
    /// What to do about it, as one sentence.
    pub fn remedy(&self) -> String {
        match self {
            Self::Unreadable(_) => "Mend that file; sakshi does not touch it until then.".into(),
            Self::Rejected { flaw, .. } => format!("Save the file without {flaw}."),
            Self::MissingEvents { file, .. } => format!("Run `{}` to add them.", install(file)),
            Self::BinaryMissing { file, .. } => {
                format!("Run `{}` to point them at this binary.", install(file))
            }
            Self::BinaryNotExecutable { file, .. } => {
                format!("Make it executable, or run `{}` to use this binary.", install(file))
            }
            Self::ServerCannotStart { file, .. } => {
                format!("Run `{}` to point it at this binary.", install(file))
            }
            Self::SwitchedOff { setting, .. } => {
                format!("Change `{setting}` there if you want sakshi to run.")
            }
            Self::WrongShell(file) if file.host() == Host::Codex => {
                "Run Codex and sakshi in WSL.".into()
            }
            Self::VariablesLost(file) | Self::WrongShell(file) => {
                format!("Run `{}` to mend them.", install(file))
            }
            Self::Sandboxed(_) => {
                "Turn it off, or start Gemini CLI in a container of your own that has sakshi."
                    .into()
            }
            Self::BothScopes(host) => {
                format!("Run `sakshi uninstall {} --project` to keep only the user's.", host.id())
            }
            Self::HooksNotApproved { .. } => {
                "Start `codex`, type /hooks, and trust each of sakshi's hooks.".into()
            }
            Self::FolderNotTrusted { host, .. } => {
                format!("Start `{}` in that folder, and trust the folder when asked.", host.id())
            }
        }
    }
}

fn install(file: &SettingsFile) -> String {
    let flag = if file.scope() == Scope::Project { " --project" } else { "" };
    format!("sakshi install {}{flag}", file.host().id())
}
