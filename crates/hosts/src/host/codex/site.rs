//! A place in a script that calls a tool, and what is known of its call.

use sakshi_model::event::{Call, Ending, Tool};
use sakshi_transcript::calls::ToolCall;
use sakshi_transcript::json::Json;

use super::results::{self, Status, ToolOutput};
use super::script::WrittenCall;
use super::tools;

pub(super) struct CallSite {
    pub(super) request: ToolCall,
    pub(super) name: String,
    /// The running command that it polls or types into, if the script spells that out.
    pub(super) session: Option<String>,
    pub(super) line: usize,
    pub(super) is_literal: bool,
    pub(super) is_certain: bool,
    /// Whether the host is sure to write an item when this call ends.
    pub(super) leaves_item: bool,
    pub(super) progress: Progress,
}

#[derive(PartialEq)]
pub(super) enum Progress {
    Unseen,
    /// Recorded under this id, and awaiting its result.
    Called(String),
    Done,
}

/// How well an item fits a site, from best to worst. A site in a loop fits again.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    Same,
    SameAgain,
    Computed,
    ComputedAgain,
    SameTool,
}

impl CallSite {
    pub(super) fn new(written: WrittenCall, host_writes_items: bool) -> Self {
        let WrittenCall { name, argument, is_literal, is_certain, line } = written;
        let argument = argument.to_string();
        let argument = Json::parse(&argument).unwrap_or_default();
        let mut request = tools::request(&name, argument);
        if name == "exec_command" && request.call.tool == Tool::Other && !is_literal {
            request.call.tool = Tool::Shell;
        }
        let leaves_item = host_writes_items
            && name != tools::STDIN
            && (matches!(request.call.tool, Tool::Shell | Tool::Edit) || name.starts_with("mcp__"));
        let (session, progress) = (tools::session(argument), Progress::Unseen);
        Self { request, name, session, line, is_literal, is_certain, leaves_item, progress }
    }

    pub(super) fn is_done(&self) -> bool {
        self.progress == Progress::Done
    }

    pub(super) fn is_poll(&self) -> bool {
        self.name == tools::STDIN
    }

    /// Whether its result is a process's output and state.
    pub(super) fn runs_process(&self) -> bool {
        self.request.call.tool == Tool::Shell || self.is_poll()
    }

    pub(super) fn fit(&self, item: &Call) -> Option<Fit> {
        let own = &self.request.call;
        let is_same = match (own.tool, item.tool) {
            _ if self.is_poll() => return None,
            (Tool::Shell, Tool::Shell) => own.input == item.input,
            (Tool::Edit, Tool::Edit) => {
                let mut paths = [&item.input].into_iter().chain(&item.more_paths);
                let path = own.input.trim_start_matches(['.', '/']);
                !path.is_empty() && paths.any(|changed| changed.ends_with(path))
            }
            // Scripts spell a name with `_` for what is not allowed in an identifier.
            (Tool::Other, Tool::Other) if self.name.starts_with("mcp__") => {
                own.input.replace(['-', '.'], "_") == item.input.replace(['-', '.'], "_")
            }
            (Tool::Shell, Tool::Edit) if !self.is_literal => false,
            _ => return None,
        };
        match (is_same, self.is_literal, self.is_done()) {
            (true, _, false) => Some(Fit::Same),
            (true, _, true) => Some(Fit::SameAgain),
            (false, false, false) => Some(Fit::Computed),
            (false, false, true) => Some(Fit::ComputedAgain),
            (false, true, false) => Some(Fit::SameTool),
            (false, true, true) => None,
        }
    }

    /// Whether the site made a call, given that the script came past it and left no trace of one.
    /// A poll under a condition is usually there for a command that turned out not to need it.
    pub(super) fn is_presumed_called(&self) -> bool {
        let only_polls = self.is_poll() && self.request.call.tool != Tool::Shell;
        self.is_certain || self.progress != Progress::Unseen || !self.leaves_item && !only_polls
    }

    /// The result of a call that left no item and printed no result of its own. What the script
    /// printed is this call's output only if it `is_alone` there.
    pub(super) fn presumed_answer(&self, printed: &str, is_alone: bool) -> Option<ToolOutput> {
        let own_output = if is_alone { printed } else { "" };
        let tool = self.request.call.tool;
        let caught_error = match tool {
            Tool::Edit => printed.find("apply_patch verification failed"),
            _ => printed.find("Command blocked by ").filter(|_| self.leaves_item),
        };
        if let Some(start) = caught_error {
            return Some(results::error(&printed[start..]));
        }
        self.is_presumed_called().then(|| match (tool, self.leaves_item) {
            (Tool::Shell, true) => ToolOutput::new(own_output, Status::Running(None)),
            (Tool::Shell, false) => results::read(tool, own_output),
            (_, true) => ToolOutput::new(own_output, Status::Ended(Ending::Failed)),
            (_, false) => ToolOutput::new(own_output, Status::Succeeded),
        })
    }
}
