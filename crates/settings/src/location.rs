//! Which file holds a host's hooks, and which its MCP servers.

use std::fmt;
use std::path::{Path, PathBuf};

use sakshi_hosts::{Homes, Host};
use serde::Serialize;

/// How far an installation reaches.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    /// Every project of this user.
    User,
    /// Agents started in one folder.
    Project,
}

impl fmt::Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::User => "user",
            Self::Project => "project",
        })
    }
}

/// A file that a host reads hooks or MCP servers from. It need not exist.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SettingsFile {
    host: Host,
    scope: Scope,
    path: PathBuf,
    has_hooks: bool,
}

impl SettingsFile {
    /// The user's file, or `None` if `homes` names no folder for this host.
    pub fn of_user(host: Host, homes: &Homes) -> Option<Self> {
        let path = user_folder(host, homes)?.join(file_name(host));
        Some(Self { host, scope: Scope::User, path, has_hooks: true })
    }

    /// The project's file to install into. Our command holds a path of this computer, so for
    /// Claude Code it is the personal file and not the one that a team commits.
    pub fn of_project(host: Host, project: &Path) -> Self {
        let name = if host == Host::Claude { "settings.local.json" } else { file_name(host) };
        let path = host_folder(host, project).join(name);
        Self { host, scope: Scope::Project, path, has_hooks: true }
    }

    /// The file with a scope's MCP servers. Gemini CLI keeps them in the same file as its hooks.
    pub fn of_server(host: Host, scope: Scope, homes: &Homes, project: &Path) -> Option<Self> {
        let hooks = match scope {
            Scope::User => Self::of_user(host, homes)?,
            Scope::Project => Self::of_project(host, project),
        };
        let path = match (host, scope) {
            (Host::Gemini, _) => return Some(hooks),
            (Host::Codex, _) => hooks.path.with_file_name("config.toml"),
            (Host::Claude, Scope::Project) => project.join(".mcp.json"),
            (Host::Claude, Scope::User) => {
                set(&homes.claude_config_dir).or_else(|| set(&homes.home))?.join(".claude.json")
            }
        };
        Some(Self { host, scope, path, has_hooks: false })
    }

    /// Every file that the host reads hooks from in `project`, each overriding those before it.
    pub fn all(host: Host, homes: &Homes, project: &Path) -> Vec<Self> {
        let path = host_folder(host, project).join(file_name(host));
        let shared = Self { host, scope: Scope::Project, path, has_hooks: true };
        let mut files = Vec::from_iter(Self::of_user(host, homes));
        for file in [shared, Self::of_project(host, project)] {
            // In the home folder, the project's file is the user's.
            if !files.iter().any(|known| resolved(&known.path) == resolved(&file.path)) {
                files.push(file);
            }
        }
        files
    }

    /// Whose file it is.
    pub fn host(&self) -> Host {
        self.host
    }

    /// How far its hooks reach.
    pub fn scope(&self) -> Scope {
        self.scope
    }

    /// Whether our hooks belong in it.
    pub fn has_hooks(&self) -> bool {
        self.has_hooks
    }

    /// Whether our server belongs in it.
    pub fn has_server(&self) -> bool {
        !self.has_hooks || self.host == Host::Gemini
    }

    /// Where the host looks for it.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

fn set(folder: &Option<PathBuf>) -> Option<PathBuf> {
    folder.clone().filter(|path| !path.as_os_str().is_empty())
}

pub(crate) fn user_folder(host: Host, homes: &Homes) -> Option<PathBuf> {
    let moved = match host {
        Host::Claude => set(&homes.claude_config_dir),
        Host::Codex => set(&homes.codex_home),
        Host::Gemini => set(&homes.gemini_cli_home).map(|home| host_folder(host, &home)),
    };
    moved.or_else(|| Some(host_folder(host, &set(&homes.home)?)))
}

/// The path without symbolic links, as far as it exists.
pub(crate) fn resolved(path: &Path) -> PathBuf {
    let through = |known: &Path| {
        let (real, rest) = (known.canonicalize().ok()?, path.strip_prefix(known).ok()?);
        Some(real.components().chain(rest.components()).collect())
    };
    path.ancestors().find_map(through).unwrap_or_else(|| path.to_owned())
}

fn host_folder(host: Host, parent: &Path) -> PathBuf {
    parent.join(format!(".{}", host.id()))
}

fn file_name(host: Host) -> &'static str {
    match host {
        Host::Claude | Host::Gemini => "settings.json",
        Host::Codex => "hooks.json",
    }
}
