// SWEEP: all of this file.
#![allow(missing_docs)]

use sakshi_supervisor::event::{Call, Cut, Ending, Report, Tool};
use serde::{Deserialize, Serialize};

use super::{Decision, Hook, HookSession, Reply};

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
