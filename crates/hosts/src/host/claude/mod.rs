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

use std::path::{Path, PathBuf};

use sakshi_trajectories::Agent;
use sakshi_transcript::Format;
use sakshi_transcript::folders::Folder;
use sakshi_transcript::usage::Usage;
use serde_json::Value;

use super::{HostAdapter, McpClient, Profile, Subagent, Transcripts};

pub(super) struct Claude;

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
        distrusts_echoes: false,
    },
};

impl HostAdapter for Claude {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }
}

impl Transcripts for Claude {
    fn format(&self) -> Format {
        reader::FORMAT
    }

    fn transcript_folders(&self, user_folder: &Path) -> Vec<Folder> {
        vec![Folder { path: user_folder.join("projects"), prefix: "", depth: 2 }]
    }

    fn is_main_transcript(&self, file: &Path) -> bool {
        !file.file_name().is_some_and(|name| name.to_string_lossy().starts_with("agent-"))
    }

    fn subagent_transcript(&self, subagent: &Subagent) -> Option<PathBuf> {
        usage::subagent_file(subagent.named_file, subagent.id)
    }

    fn usage(&self, lines: &[&str], is_subagent: bool, _: &mut Value) -> Vec<Usage> {
        lines.iter().filter_map(|line| usage::in_line(line, is_subagent)).collect()
    }

    fn benchmark_agent(&self) -> Agent {
        atif::AGENT
    }
}
