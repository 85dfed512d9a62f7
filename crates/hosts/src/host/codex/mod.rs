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

use std::path::{Path, PathBuf};

use sakshi_trajectories::Agent;
use sakshi_transcript::folders::Folder;
use sakshi_transcript::usage::Usage;
use sakshi_transcript::{Format, Formats};
use serde_json::Value;

use super::{HostAdapter, McpClient, Profile, Subagent, Transcripts};

pub(super) struct Codex;

const PROFILE: Profile = Profile {
    id: "codex",
    alias: "codex-cli",
    name: "Codex",
    folder: ".codex",
    user_hook_file: "hooks.json",
    project_hook_files: &[".codex/hooks.json"],
    switch_files: &[".codex/config.toml"],
    switches: &["hooks = false", "hooks=false", "hooks.state"],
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
        distrusts_echoes: false,
    },
};

impl HostAdapter for Codex {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }
}

impl Transcripts for Codex {
    fn format(&self) -> Format {
        reader::FORMAT
    }

    fn transcript_folders(&self, user_folder: &Path) -> Vec<Folder> {
        let folder = |name| Folder { path: user_folder.join(name), prefix: "rollout-", depth: 4 };
        reader::FOLDERS.map(folder).into()
    }

    fn is_main_transcript(&self, file: &Path) -> bool {
        !Formats(&[reader::FORMAT]).is_subagent_file(file)
    }

    fn subagent_transcript(&self, subagent: &Subagent) -> Option<PathBuf> {
        Some(subagent.named_file.to_owned())
    }

    fn usage(&self, lines: &[&str], _: bool, state: &mut Value) -> Vec<Usage> {
        let mut known: usage::UsageState = serde_json::from_value(state.take()).unwrap_or_default();
        let found = lines.iter().filter_map(|line| known.in_line(line)).collect();
        *state = serde_json::to_value(known).unwrap_or_default();
        found
    }

    fn benchmark_agent(&self) -> Agent {
        atif::AGENT
    }
}
