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

use std::path::{Path, PathBuf};

use sakshi_trajectories::Agent;
use sakshi_transcript::Format;
use sakshi_transcript::folders::{Folder, folder_of};
use sakshi_transcript::usage::Usage;
use serde_json::Value;

use super::{HostAdapter, McpClient, Profile, Subagent, Transcripts};

pub(super) struct Gemini;

const PROFILE: Profile = Profile {
    id: "gemini",
    alias: "gemini-cli",
    name: "Gemini CLI",
    folder: ".gemini",
    user_hook_file: "settings.json",
    project_hook_files: &[".gemini/settings.json"],
    switch_files: &[],
    switches: &["hooksConfig"],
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
        distrusts_echoes: true,
    },
};

impl HostAdapter for Gemini {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }
}

impl Transcripts for Gemini {
    fn format(&self) -> Format {
        reader::FORMAT
    }

    fn transcript_folders(&self, user_folder: &Path) -> Vec<Folder> {
        vec![Folder { path: user_folder.join("tmp"), prefix: "session-", depth: 3 }]
    }

    fn is_main_transcript(&self, file: &Path) -> bool {
        folder_of(file).ends_with("chats")
    }

    fn subagent_transcript(&self, subagent: &Subagent) -> Option<PathBuf> {
        let latest = || usage::latest_subagent_file(subagent.named_file, subagent.session);
        subagent.known_file.map(Path::to_owned).or_else(latest)
    }

    fn usage(&self, lines: &[&str], _: bool, _: &mut Value) -> Vec<Usage> {
        lines.iter().filter_map(|line| usage::in_line(line)).collect()
    }

    fn benchmark_agent(&self) -> Agent {
        atif::AGENT
    }
}
