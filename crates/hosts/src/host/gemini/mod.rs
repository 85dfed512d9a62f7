//! Gemini CLI. `tools`, `results` and `prompts` keep no state and know no file layout, so that hooks
//! and chats give the same events.

mod atif;
mod feedback;
mod hook;
mod lookback;
mod prompts;
mod reader;
mod results;
mod setup;
mod tools;
mod usage;

use std::path::Path;

use sakshi_transcript::folders::{Folder, folder_of};

use super::{Adapter, McpClient, Profile, Transcripts};

pub(super) static ADAPTER: Adapter = Adapter {
    profile: PROFILE,
    protocol: hook::PROTOCOL,
    transcripts: TRANSCRIPTS,
    setup: setup::SETUP,
};

const PROFILE: Profile = Profile {
    id: "gemini",
    alias: "gemini-cli",
    name: "Gemini CLI",
    folder: ".gemini",
    user_hook_file: "settings.json",
    project_hook_files: &[".gemini/settings.json"],
    switch_files: &[],
    switches: &["hooksConfig"],
    user_rule_files: &["GEMINI.md"],
    plugin_folders: &[],
    has_status_line: false,
    project_variable: Some("GEMINI_PROJECT_DIR"),
    shell_variables: &["GEMINI_CLI"],
    terminal_variables: &[],
    other_variables: &[setup::HOME_VARIABLE, setup::SANDBOX_VARIABLE],
    mcp: McpClient {
        client: Some("gemini-cli-mcp-client"),
        session_variable: None,
        call_key: None,
        session_key: None,
        agent_key: None,
        added_argument: Some("wait_for_previous"),
        distrusts_echoes: true,
    },
};

const TRANSCRIPTS: Transcripts = Transcripts {
    format: reader::FORMAT,
    folders: |root| vec![Folder { path: root.join("tmp"), prefix: "session-", depth: 3 }],
    is_main: |file| folder_of(file).ends_with("chats"),
    of_subagent: |it| it.known_file.map(Path::to_owned).or_else(|| usage::latest_subagent_file(it)),
    usage: |lines, _, _| lines.iter().filter_map(|line| usage::in_line(line)).collect(),
    benchmark_agent: atif::AGENT,
};
