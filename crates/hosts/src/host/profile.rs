//! A host's names, files and variables, as data.

/// What other crates need to know of a host. Paths are relative, and written with `/`.
#[derive(Debug)]
pub struct Profile {
    /// Its name on the command line, which is also the name of its program.
    pub id: &'static str,
    /// Another name that the command line takes.
    pub alias: &'static str,
    pub name: &'static str,
    /// Its own folder, in a home or a project.
    pub folder: &'static str,
    /// The file for hooks in the user's folder for this host.
    pub user_hook_file: &'static str,
    /// A project's files for hooks, each overriding those before it. Ours go into the last.
    pub project_hook_files: &'static [&'static str],
    /// Files of a home or a project that are not there for our hooks, but can switch them off.
    pub switch_files: &'static [&'static str],
    /// Text in its settings that switches hooks off.
    pub switches: &'static [&'static str],
    /// The user's own rule files, and folders of such, in the user's folder for this host.
    pub user_rule_files: &'static [&'static str],
    /// Where in a home it keeps our plugin.
    pub plugin_folders: &'static [&'static str],
    pub has_status_line: bool,
    /// The variable that tells a hook which folder the host was started in.
    pub project_variable: Option<&'static str>,
    /// Variables that it sets only in the shells that it runs for its agent.
    pub shell_variables: &'static [&'static str],
    /// Variables that it sets there, and in the person's own terminals too.
    pub terminal_variables: &'static [&'static str],
    /// Any other variables that its adapter reads.
    pub other_variables: &'static [&'static str],
    pub mcp: McpClient,
}

#[derive(Debug)]
pub struct McpClient {
    /// The name that it gives, if anything here depends on knowing it.
    pub client: Option<&'static str>,
    /// The variable in which it names the session. Any program that it starts inherits this.
    pub session_variable: Option<&'static str>,
    /// The key of a request's `_meta` that holds the id of the call.
    pub call_key: Option<&'static str>,
    /// Those that hold the ids of the session and of the agent in it.
    pub session_key: Option<&'static str>,
    pub agent_key: Option<&'static str>,
    /// An argument that it adds to every tool, for its own use.
    pub added_argument: Option<&'static str>,
    /// Whether it holds back a command that repeats parts of what a tool has returned.
    pub distrusts_echoes: bool,
}
