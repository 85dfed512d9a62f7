//! Claude Code. `tools`, `results` and `prompts` keep no state and know no file layout, so that hooks
//! and transcripts give the same events.

mod atif;
mod hook;
mod jobs;
mod lookback;
mod prompts;
mod reader;
mod results;
mod setup;
mod tools;
mod usage;

use sakshi_transcript::folders::Folder;

use super::{Adapter, McpClient, Profile, Transcripts};

pub(super) static ADAPTER: Adapter = Adapter {
    profile: PROFILE,
    protocol: hook::PROTOCOL,
    transcripts: TRANSCRIPTS,
    setup: setup::SETUP,
};

const PROFILE: Profile = Profile {
    id: "claude",
    alias: "claude-code",
    name: "Claude Code",
    folder: ".claude",
    user_hook_file: "settings.json",
    // Our command holds a path of this computer, so it does not go into the file that a team commits.
    project_hook_files: &[".claude/settings.json", ".claude/settings.local.json"],
    switch_files: &[".claude/settings.json"],
    switches: &["disableAllHooks", "\"sakshi@"],
    user_rule_files: &["CLAUDE.md", "rules"],
    plugin_folders: &[".claude/plugins/cache/sakshi"],
    has_status_line: true,
    project_variable: Some("CLAUDE_PROJECT_DIR"),
    shell_variables: &["CLAUDE_CODE_CHILD_SESSION"],
    // The editor extensions set it.
    terminal_variables: &["CLAUDECODE"],
    other_variables: &[setup::FOLDER_VARIABLE],
    mcp: McpClient {
        client: Some("claude-code"),
        session_variable: Some("CLAUDE_CODE_SESSION_ID"),
        call_key: Some("claudecode/toolUseId"),
        session_key: None,
        agent_key: None,
        added_argument: None,
        distrusts_echoes: false,
    },
};

const TRANSCRIPTS: Transcripts = Transcripts {
    format: reader::FORMAT,
    folders: |root| vec![Folder { path: root.join("projects"), prefix: "", depth: 2 }],
    is_main: |file| !file.file_name().is_some_and(|it| it.to_string_lossy().starts_with("agent-")),
    of_subagent: usage::subagent_file,
    usage: |lines, is_subagent, _| {
        lines.iter().filter_map(|line| usage::in_line(line, is_subagent)).collect()
    },
    benchmark_agent: atif::AGENT,
};
