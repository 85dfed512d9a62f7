//! The variables that tell where the hosts are, and whether one has started this process.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::Host;

/// The home folder and the hosts' variables. The caller reads them; an empty value is unset.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Environment {
    home: Option<PathBuf>,
    variables: Vec<(&'static str, OsString)>,
}

impl Environment {
    /// Asks `lookup` for each variable that a host's profile names.
    pub fn read(home: Option<PathBuf>, lookup: impl Fn(&str) -> Option<OsString>) -> Self {
        let names = Host::ALL.into_iter().map(Host::profile).flat_map(|it| {
            let listed = [it.shell_variables, it.terminal_variables, it.other_variables];
            listed.into_iter().flatten().chain(&it.project_variable).chain(&it.mcp.session_variable)
        });
        let values = names.filter_map(|&name| Some((name, lookup(name)?)));
        Self {
            home: home.filter(|home| !home.as_os_str().is_empty()),
            variables: values.filter(|(_, value)| !value.is_empty()).collect(),
        }
    }

    pub fn home(&self) -> Option<&Path> {
        self.home.as_deref()
    }

    /// The folder that a host was started in, where it tells its hooks.
    pub fn start_folder(&self, host: Host) -> Option<PathBuf> {
        self.path(host.profile().project_variable?)
    }

    /// The session that a host names to the MCP servers that it starts.
    pub fn mcp_session(&self, host: Host) -> Option<String> {
        Some(self.get(host.profile().mcp.session_variable?)?.to_str()?.to_owned())
    }

    /// Whether a host has marked this shell as one that it runs for its agent.
    pub fn is_agents_shell(&self, has_terminal: impl FnOnce() -> bool) -> bool {
        let profiles = Host::ALL.map(Host::profile);
        let has_any = |names: &[&str]| names.iter().any(|name| self.get(name).is_some());
        profiles.iter().any(|it| has_any(it.shell_variables))
            || profiles.iter().any(|it| has_any(it.terminal_variables)) && !has_terminal()
    }

    pub(super) fn get(&self, name: &str) -> Option<&OsStr> {
        self.variables.iter().find(|(known, _)| *known == name).map(|(_, value)| value.as_os_str())
    }

    /// The path in a variable, or else `default` in the home folder.
    pub(super) fn path_or_in_home(&self, name: &str, default: &str) -> Option<PathBuf> {
        self.path(name).or_else(|| Some(self.home.as_ref()?.join(default)))
    }

    fn path(&self, name: &str) -> Option<PathBuf> {
        self.get(name).map(PathBuf::from)
    }
}
