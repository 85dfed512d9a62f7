//! What agents are kept away from.

use std::path::PathBuf;

/// The supervisor's own files and commands. The loop knows no host and no operation, so whoever
/// runs it passes these in, through [`Policy::guarding`](crate::Policy::guarding).
#[derive(Debug, Clone, Default)]
pub struct Protected {
    /// What `~` stands for.
    pub home: Option<String>,
    /// The folders of the store and of the user's policy.
    pub folders: Vec<String>,
    /// The program, and the user's settings files that start it.
    pub files: Vec<String>,
    /// The subcommands that only a person may run, such as `runs delete`.
    pub commands: &'static [&'static str],
    pub hosts: Vec<ProtectedHost>,
    pub rules: RulePlaces,
}

/// Where the rules are that hold beside a project's own.
#[derive(Debug, Clone, Default)]
pub struct RulePlaces {
    /// The user's own rule files, and folders of such.
    pub user_files: Vec<PathBuf>,
    /// Where each project's rules are kept as they were last read.
    pub cache: Option<PathBuf>,
    /// This program, since another one may read a file differently.
    pub program: Option<PathBuf>,
}

/// Where a host keeps what starts the supervisor. Paths are relative to a home or a project.
#[derive(Debug, Clone)]
pub struct ProtectedHost {
    pub program: &'static str,
    pub folder: &'static str,
    /// The name of the user's file for hooks in that folder.
    pub user_hook_file: &'static str,
    /// The project's file that our hooks go into.
    pub hook_file: Option<&'static str>,
    /// Files that can only switch them off.
    pub switch_files: &'static [&'static str],
    /// Text in its settings that does so.
    pub switches: &'static [&'static str],
    pub plugin_folders: &'static [&'static str],
    /// The variables by which `sakshi memory` knows that it runs in this host's shell.
    pub variables: [&'static [&'static str]; 2],
}
