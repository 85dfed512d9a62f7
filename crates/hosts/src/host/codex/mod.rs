//! Codex. `tools`, `results` and `prompts` know no file layout, so that hooks and rollouts give the
//! same events.

mod atif;
mod cell;
mod code_mode;
mod config;
mod hook;
mod items;
mod lookback;
mod prompts;
mod reader;
mod results;
mod script;
mod setup;
mod site;
mod tokens;
mod tools;
mod usage;

use sakshi_transcript::Formats;
use sakshi_transcript::folders::Folder;

use super::{Adapter, McpClient, Profile, Transcripts};

pub(super) static ADAPTER: Adapter = Adapter {
    profile: PROFILE,
    protocol: hook::PROTOCOL,
    transcripts: TRANSCRIPTS,
    setup: setup::SETUP,
};

const PROFILE: Profile = Profile {
    id: "codex",
    alias: "codex-cli",
    name: "Codex",
    folder: ".codex",
    user_hook_file: "hooks.json",
    project_hook_files: &[".codex/hooks.json"],
    switch_files: &[".codex/config.toml"],
    switches: &["hooks = false", "hooks=false", "hooks.state"],
    user_rule_files: &["AGENTS.md", "AGENTS.override.md"],
    plugin_folders: &[],
    has_status_line: false,
    project_variable: None,
    shell_variables: &["CODEX_THREAD_ID"],
    terminal_variables: &[],
    other_variables: &[setup::FOLDER_VARIABLE],
    mcp: McpClient {
        client: None,
        session_variable: None,
        call_key: Some("callId"),
        session_key: Some("sessionId"),
        agent_key: Some("threadId"),
        added_argument: None,
        distrusts_echoes: false,
    },
};

const TRANSCRIPTS: Transcripts = Transcripts {
    format: reader::FORMAT,
    folders: |root| {
        let folder = |name| Folder { path: root.join(name), prefix: "rollout-", depth: 4 };
        reader::FOLDERS.map(folder).into()
    },
    is_main: |file| !Formats(&[reader::FORMAT]).is_subagent_file(file),
    of_subagent: |subagent| Some(subagent.named_file.to_owned()),
    usage: |lines, _, state| usage::in_lines(lines, state),
    benchmark_agent: atif::AGENT,
};
