//! What the guard keeps agents away from, taken from the lists of operations and of hosts.

use sakshi_hosts::Host;
use sakshi_policy::{Protected, ProtectedHost};

use crate::PERSON_ONLY_COMMANDS;

/// All of it but this machine's own paths.
pub fn protected() -> Protected {
    let hosts = Host::ALL.map(Host::profile).map(|it| ProtectedHost {
        program: it.id,
        folder: it.folder,
        user_hook_file: it.user_hook_file,
        hook_file: it.project_hook_files.last().copied(),
        switch_files: it.switch_files,
        switches: it.switches,
        plugin_folders: it.plugin_folders,
        variables: [it.shell_variables, it.terminal_variables],
    });
    Protected { commands: PERSON_ONLY_COMMANDS, hosts: hosts.into(), ..Protected::default() }
}
