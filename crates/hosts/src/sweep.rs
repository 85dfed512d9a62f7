// SWEEP: all of this file.
#![allow(missing_docs)]

use std::io::Read;
use std::path::PathBuf;

use crate::{Environment, Host, OpenError, Recent, SessionPaths, formats};

pub struct Transcript;

impl Transcript {
    pub fn from_reader(
        source: impl Read + Send + 'static,
    ) -> Result<sakshi_transcript::Transcript, OpenError> {
        formats().read(source)
    }
}

pub fn group_sessions(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Vec<SessionPaths> {
    formats().group_sessions(paths)
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Homes {
    pub home: Option<PathBuf>,
    pub claude_config_dir: Option<PathBuf>,
    pub codex_home: Option<PathBuf>,
    pub gemini_cli_home: Option<PathBuf>,
}

impl Homes {
    fn environment(&self) -> Environment {
        Environment::read(self.home.clone(), |name| match name {
            "CLAUDE_CONFIG_DIR" => self.claude_config_dir.clone().map(Into::into),
            "CODEX_HOME" => self.codex_home.clone().map(Into::into),
            "GEMINI_CLI_HOME" => self.gemini_cli_home.clone().map(Into::into),
            _ => None,
        })
    }
}

pub fn recent_transcripts(homes: &Homes) -> Recent {
    homes.environment().recent_transcripts()
}

impl sakshi_settings::HasUserFile<Homes> for Host {
    fn user_file(self, homes: &Homes) -> Option<PathBuf> {
        Some(crate::install::SettingsFile::of_user(self, &homes.environment())?.path().to_owned())
    }
}
