// SWEEP: all of this file.
#![allow(missing_docs)]

use std::io::Read;
use std::path::PathBuf;

use sakshi_supervisor::event::{Call, Cut, Ending, Report, Tool};
use serde::{Deserialize, Serialize};

use crate::hook::{Decision, Hook, HookSession, Reply};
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

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Say {
    Context(String),
    Deny(String),
    Block(String),
    Notice(String),
    Halt(String),
    Resume(String),
}

fn replies(says: &[(usize, Say)]) -> Vec<(usize, Reply)> {
    let reply = |say: &Say| match say {
        Say::Context(text) => Reply::new(Decision::Advise, text),
        Say::Deny(text) => Reply::new(Decision::Deny, text),
        Say::Block(text) => Reply::new(Decision::Block, text),
        Say::Halt(text) => Reply::new(Decision::Halt, text),
        Say::Resume(text) => Reply::new(Decision::Resume, text),
        Say::Notice(text) => Reply::notice(text),
    };
    says.iter().map(|(event, say)| (*event, reply(say))).collect()
}

impl HookSession {
    pub fn reply(&mut self, hook: &Hook, says: &[(usize, Say)]) -> Option<String> {
        self.respond(hook, &replies(says))
    }

    pub fn postpone(&mut self, hook: &Hook, says: &[(usize, Say)]) {
        self.defer(hook, &replies(says));
    }
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Call")]
pub(crate) struct CallKeys {
    #[serde(getter = "tool_of")]
    tool: Tool,
    input: String,
    old: Option<String>,
    new: Option<String>,
    more_paths: Vec<String>,
    id: Option<String>,
}

fn tool_of(call: &Call) -> Tool {
    call.tool
}

impl From<CallKeys> for Call {
    fn from(keys: CallKeys) -> Self {
        let mut call = Self::new(keys.tool, keys.input);
        (call.old, call.new, call.more_paths, call.id) =
            (keys.old, keys.new, keys.more_paths, keys.id);
        call
    }
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Report")]
pub(crate) struct ReportKeys {
    output: String,
    #[serde(getter = "code_of")]
    exit_code: Option<i64>,
    ending: Option<Ending>,
    cut: Option<Cut>,
}

fn code_of(report: &Report) -> Option<i64> {
    report.exit_code
}

impl From<ReportKeys> for Report {
    fn from(keys: ReportKeys) -> Self {
        let mut report = Self::new(keys.output, keys.exit_code);
        (report.ending, report.cut) = (keys.ending, keys.cut);
        report
    }
}

pub type Memo = HookSession;
