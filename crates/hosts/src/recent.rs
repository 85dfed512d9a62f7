//! The transcripts that the hosts have left on this computer.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::format::{Folder, Format};
use crate::{codex, folders, session};

/// Where the hosts keep their files. The caller reads the environment; an empty value is unset.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Homes {
    /// The user's home folder.
    pub home: Option<PathBuf>,
    /// `CLAUDE_CONFIG_DIR`, which stands for `~/.claude`.
    pub claude_config_dir: Option<PathBuf>,
    /// `CODEX_HOME`, which stands for `~/.codex`.
    pub codex_home: Option<PathBuf>,
    /// `GEMINI_CLI_HOME`, which stands for `~` itself.
    pub gemini_cli_home: Option<PathBuf>,
}

/// What [`recent_transcripts`] found.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Recent {
    /// The main transcripts, newest first.
    pub transcripts: Vec<RecentTranscript>,
    /// The folders that were looked in, whether or not they exist.
    pub searched: Vec<PathBuf>,
}

/// A main transcript in a host's folder.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct RecentTranscript {
    /// Where it is.
    pub path: PathBuf,
    /// The format of the host whose folder it is in.
    pub format: Format,
    /// When it was last written.
    pub modified: SystemTime,
}

/// Lists the hosts' main transcripts. Empty files and subagents' files are left out.
pub fn recent_transcripts(homes: &Homes) -> Recent {
    let in_home = |name: &str| Some(set(&homes.home)?.join(name));
    let claude = set(&homes.claude_config_dir).cloned().or_else(|| in_home(".claude"));
    let codex = set(&homes.codex_home).cloned().or_else(|| in_home(".codex"));
    let gemini = set(&homes.gemini_cli_home).or(set(&homes.home)).map(|home| home.join(".gemini"));

    let mut recent = Recent::default();
    if let Some(root) = claude {
        let folder = Folder { path: root.join("projects"), prefix: "", depth: 2 };
        recent.search(Format::ClaudeCode, folder, |file| {
            !file.file_name().is_some_and(|name| name.to_string_lossy().starts_with("agent-"))
        });
    }
    if let Some(root) = codex {
        for name in codex::FOLDERS {
            let folder = Folder { path: root.join(name), prefix: "rollout-", depth: 4 };
            recent.search(Format::Codex, folder, |file| !session::is_subagent_file(file));
        }
    }
    if let Some(root) = gemini {
        let folder = Folder { path: root.join("tmp"), prefix: "session-", depth: 3 };
        recent.search(Format::Gemini, folder, |file| folders::folder_of(file).ends_with("chats"));
    }
    recent.transcripts.sort_by_key(|transcript| std::cmp::Reverse(transcript.modified));
    recent
}

fn set(variable: &Option<PathBuf>) -> Option<&PathBuf> {
    variable.as_ref().filter(|path| !path.as_os_str().is_empty())
}

impl Recent {
    fn search(&mut self, format: Format, folder: Folder, is_main: fn(&Path) -> bool) {
        let found = folders::files_in(&folder).filter(|path| is_main(path)).filter_map(|path| {
            let metadata = fs::metadata(&path).ok().filter(|metadata| metadata.len() > 0)?;
            Some(RecentTranscript { modified: metadata.modified().ok()?, path, format })
        });
        self.transcripts.extend(found);
        self.searched.push(folder.path);
    }
}
