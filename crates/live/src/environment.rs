//! What this process knows of the computer that it runs on.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::Context;
use sakshi_git::Project;
use sakshi_policy::Protected;

pub const TEAM_URL: &str = "SAKSHI_TEAM_URL";

/// Environment variables by name. No value is empty.
pub type Variables = BTreeMap<String, String>;

/// All that this crate needs from the process's environment. What costs a system call, and is seldom
/// needed, is a function. It holds passwords, so it has no `Debug`.
#[derive(Clone)]
pub struct Environment {
    /// Where the store, the spool and the fault log live.
    pub data_folder: Option<PathBuf>,
    /// The user's own policy file, whether or not it exists.
    pub user_policy: Option<PathBuf>,
    /// The user's home folder, and the variables that hosts set.
    pub hosts: sakshi_hosts::Environment,
    pub working_folder: PathBuf,
    /// `XDG_CONFIG_HOME`, below which Git may keep the user's settings.
    pub config_home: Option<PathBuf>,
    /// The files, commands and hosts that agents must leave alone.
    pub protected: Protected,
    pub team_url: Option<String>,
    pub proxies: Variables,
    /// Variables that a notification's program must not inherit.
    pub withheld_variables: Vec<&'static str>,
    /// Whether the user has turned the supervisor off.
    pub is_off: bool,
    /// Whether a host runs this process for its agent.
    pub is_agents_shell: fn() -> bool,

    /// This program, to be started again in the background.
    pub program: fn() -> io::Result<PathBuf>,
    /// Shows a warning to the user. A hook never calls it.
    pub warn: fn(&str),
}

impl Environment {
    pub fn folder(&self) -> anyhow::Result<&Path> {
        self.data_folder
            .as_deref()
            .context("there is no home folder for the store; set SAKSHI_HOME")
    }

    /// The user's own policy file, for writing.
    pub fn user_policy_file(&self) -> anyhow::Result<&Path> {
        self.user_policy.as_deref().context("there is no home folder for your policy")
    }

    pub fn project(&self) -> Project {
        Project::at(&self.working_folder).with_home(self.hosts.home())
    }

    /// A path for people: from the working directory or the home folder where that is shorter.
    pub fn shorten(&self, path: &Path) -> String {
        match path.strip_prefix(&self.working_folder) {
            Ok(relative) if !relative.as_os_str().is_empty() => relative.display().to_string(),
            _ => self.abbreviate(path),
        }
    }

    /// A path that reads the same from every working directory, with `~` for the home folder.
    pub fn abbreviate(&self, path: &Path) -> String {
        let below = self.hosts.home().and_then(|home| path.strip_prefix(home).ok());
        below.map_or_else(|| path.to_owned(), |it| Path::new("~").join(it)).display().to_string()
    }
}
