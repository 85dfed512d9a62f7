//! Which file holds a host's hooks, and which its MCP servers.

use std::path::{Path, PathBuf};

use sakshi_settings::{Change, Editor, Request, SettingsError, read_json, resolved};
use serde::Serialize;

use crate::host::{Environment, Host};

/// How far an installation reaches.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    /// Every project of this user.
    User,
    /// Agents started in one folder.
    Project,
}

serde_plain::derive_display_from_serialize!(Scope);

/// A file that a host reads hooks or MCP servers from. It need not exist.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SettingsFile {
    host: Host,
    scope: Scope,
    path: PathBuf,
    has_hooks: bool,
}

impl SettingsFile {
    /// The user's file, or `None` if the environment names no folder for this host.
    pub fn of_user(host: Host, environment: &Environment) -> Option<Self> {
        let path = (host.setup().user_folder)(environment)?.join(host.profile().user_hook_file);
        Some(Self { host, scope: Scope::User, path, has_hooks: true })
    }

    /// The project's file to install into.
    pub fn of_project(host: Host, project: &Path) -> Self {
        Self::in_project(host, project, host.profile().project_hook_files.last().unwrap_or(&""))
    }

    /// The file with a scope's MCP servers, which may be the one with its hooks.
    pub fn of_server(
        host: Host,
        scope: Scope,
        environment: &Environment,
        project: &Path,
    ) -> Option<Self> {
        let hooks = match scope {
            Scope::User => Self::of_user(host, environment)?,
            Scope::Project => Self::of_project(host, project),
        };
        let path = (host.setup().server_file)(&hooks, environment, project)?;
        Some(Self { host, scope, has_hooks: path == hooks.path, path })
    }

    /// Every file that the host reads hooks from in `project`, each overriding those before it.
    pub fn all(host: Host, environment: &Environment, project: &Path) -> Vec<Self> {
        let mut files = Vec::from_iter(Self::of_user(host, environment));
        for name in host.profile().project_hook_files {
            let file = Self::in_project(host, project, name);
            // In the home folder, the project's file is the user's.
            if !files.iter().any(|known| resolved(&known.path) == resolved(&file.path)) {
                files.push(file);
            }
        }
        files
    }

    fn in_project(host: Host, project: &Path, name: &str) -> Self {
        let path = name.split('/').fold(project.to_owned(), |path, part| path.join(part));
        Self { host, scope: Scope::Project, path, has_hooks: true }
    }

    /// What [`apply`](Self::apply) would do. Nothing is written.
    pub fn preview(&self, request: Request) -> Result<Change, SettingsError> {
        sakshi_settings::preview(&self.path, &*self.editor(), request)
    }

    /// Carries out the request in one atomic write, through any symbolic link.
    pub fn apply(&self, request: Request) -> Result<Change, SettingsError> {
        sakshi_settings::apply(&self.path, &*self.editor(), request)
    }

    pub fn host(&self) -> Host {
        self.host
    }

    pub fn scope(&self) -> Scope {
        self.scope
    }

    pub fn has_hooks(&self) -> bool {
        self.has_hooks
    }

    pub fn has_server(&self) -> bool {
        self.editor().has_server()
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn editor(&self) -> Box<dyn Editor> {
        (self.host.setup().editor)(self)
    }

    /// The command that installs into it.
    pub(super) fn install_command(&self) -> String {
        let flag = if self.scope == Scope::Project { " --project" } else { "" };
        format!("sakshi install {}{flag}", self.host.id())
    }
}

impl Environment {
    pub fn user_hook_files(&self) -> Vec<PathBuf> {
        let files = Host::ALL.into_iter().filter_map(|host| SettingsFile::of_user(host, self));
        files.map(|file| file.path).collect()
    }

    pub fn user_rule_files(&self) -> Vec<PathBuf> {
        let of_host = |host: Host| {
            let folder = (host.setup().user_folder)(self);
            host.profile()
                .user_rule_files
                .iter()
                .filter_map(move |name| Some(folder.as_ref()?.join(name)))
        };
        Host::ALL.into_iter().flat_map(of_host).collect()
    }
}

/// A setting as the host sees it, and the JSON file that decides it: the last in which `read` finds it.
pub(crate) fn nearest_setting<T>(
    files: &[SettingsFile],
    read: impl Fn(&serde_json::Value) -> Option<T>,
) -> Option<(T, &Path)> {
    files.iter().rev().find_map(|file| Some((read(&read_json(file.path()).ok()?)?, file.path())))
}
