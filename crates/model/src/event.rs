//! What an agent did, in the one shape that every host is reduced to.

mod checkout;
pub mod disk;
mod self_report;
pub mod tree;
mod wire;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub use checkout::{Checkout, Checkouts, may_switch, switches_branch};
pub use disk::DiskFacts;
pub use self_report::{Impression, JudgedReport, SelfReport};
pub use tree::TreeFacts;
pub use wire::EventError;

/// One thing that happened in a run.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Event {
    pub kind: EventKind,
    /// The session that it belongs to.
    pub run: Option<String>,
    /// The subagent that acted, if it was not the session's own agent.
    pub agent: Option<String>,
    /// The project that the run works on. An absolute path also says where the project ends.
    pub project: Option<String>,
    /// The folder that relative paths start from.
    pub cwd: Option<String>,
    /// For a command line: the worktrees that it runs in, as they are when it is reported.
    pub checkouts: Checkouts,
    /// For a command line: what its tasks and scripts hold, and which of its targets exist.
    pub disk: DiskFacts,
    /// What the working tree showed, if it was looked at.
    pub tree: Option<Box<TreeFacts>>,
    pub at: Option<Timestamp>,
    /// The tokens that the agent has used so far in all: input that was not read from a cache, and
    /// output. A subagent's are not in its parent's.
    pub tokens: Option<u64>,
    /// How it came to be on record, if not in the usual way.
    pub via: Option<Via>,
}

/// The unusual ways in which an event comes to be on record.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Via {
    /// A subagent's event, told as progress of the parent's call that started it.
    Progress,
    /// A prompt that is the text of a slash command or skill which the user invoked. It can ask
    /// for a step, but someone else may have written it, so it teaches nothing about the user.
    SlashCommand,
    /// A prompt that shows a command which the user ran: `$ `, the command, and on the lines
    /// below its output. It asks for nothing.
    UserShell,
    /// A prompt that the user pasted. It can show a check's result, and asks for nothing.
    Pasted,
    /// A prompt that is not known to be the user's: another agent's, a channel's, a hook's or a
    /// scheduled one. It asks for nothing.
    Relayed,
    /// A command that was typed into a shell which an earlier call has opened.
    Stdin,
}

impl From<EventKind> for Event {
    fn from(kind: EventKind) -> Self {
        Self { kind, ..Self::default() }
    }
}

impl Event {
    /// A copy that is fit to be stored: its texts are redacted, and keep `edge` bytes of each end.
    #[must_use]
    pub fn for_keeping(&self, edge: usize) -> Self {
        let keep = |text: &str| sakshi_secrets::redact_and_shorten(text, edge);
        let keep_call = |call: &Call| Call {
            tool: call.tool,
            input: keep(&call.input),
            old: call.old.as_deref().map(keep),
            new: call.new.as_deref().map(keep),
            more_paths: call.more_paths.iter().take(64).map(|path| keep(path)).collect(),
            id: call.id.as_deref().map(keep),
        };
        let kind = match &self.kind {
            EventKind::Prompt(text) => EventKind::Prompt(keep(text)),
            EventKind::Stop(text) => EventKind::Stop(keep(text)),
            EventKind::Call(call) => EventKind::Call(keep_call(call)),
            EventKind::Tool(call, report) => {
                EventKind::Tool(keep_call(call), Report { output: keep(&report.output), ..*report })
            }
            EventKind::SelfReport(it) => EventKind::SelfReport(it.reworded(keep(it.words()))),
            bare @ (EventKind::Start | EventKind::Compact) => bare.clone(),
        };
        let [run, agent, project, cwd] = [&self.run, &self.agent, &self.project, &self.cwd]
            .map(|name| name.as_deref().map(keep));
        let checkouts = self.checkouts.for_keeping();
        let (disk, tree) = (self.disk.for_keeping(), self.tree.clone());
        Self { kind, run, agent, project, cwd, checkouts, disk, tree, ..*self }
    }
}

/// The things that can happen.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum EventKind {
    /// The run began or was resumed.
    #[default]
    Start,
    /// The agent's context was replaced by a summary.
    Compact,
    /// A person, or the parent of a subagent, wrote this to the agent.
    Prompt(String),
    /// The agent ended its turn with this message.
    Stop(String),
    /// A tool is about to run.
    Call(Call),
    /// A tool has run. No `Call` needs to come before it.
    Tool(Call, Report),
    /// The agent said something of its own state.
    SelfReport(SelfReport),
}

/// The sorts of tool that the supervisor tells apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tool {
    Shell,
    Read,
    Edit,
    Search,
    /// Anything else: plans, polls, subagents, web pages, MCP tools.
    Other,
}

/// A request to run a tool.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Call {
    pub tool: Tool,
    /// The command line, the path (which ` [detail]` may follow), the query, or for
    /// [`Tool::Other`] the tool's name, a space and its arguments.
    pub input: String,
    /// The text that an edit replaces.
    pub old: Option<String>,
    /// The text that an edit writes. Without `old`, it is the whole file.
    pub new: Option<String>,
    /// Further files that the same edit changes, or those whose lines a search shows.
    #[serde(default)]
    pub more_paths: Vec<String>,
    /// The host's name for this call, which ties a result to it.
    pub id: Option<String>,
}

impl Call {
    pub fn new(tool: Tool, input: impl Into<String>) -> Self {
        Self { tool, input: input.into(), old: None, new: None, more_paths: Vec::new(), id: None }
    }
}

/// What came back from a tool.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// What the tool printed, without the host's wrapping.
    pub output: String,
    /// The exit code, where the host records one.
    pub exit_code: Option<i64>,
    /// What the host says of the call beyond an exit code.
    pub ending: Option<Ending>,
    /// The part of the output that is lost, if the host cut it and kept no copy.
    pub cut: Option<Cut>,
}

/// The part that an output lacks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Cut {
    /// Some of it, but not its end.
    Middle,
    /// Its end, and perhaps more.
    End,
}

impl Report {
    pub fn new(output: impl Into<String>, exit_code: Option<i64>) -> Self {
        Self { output: output.into(), exit_code, ending: None, cut: None }
    }

    #[must_use]
    pub fn ended(self, ending: Ending) -> Self {
        Self { ending: Some(ending), ..self }
    }
}

/// How a call ended, in the host's own judgement.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    /// It worked, whatever its output looks like.
    Ok,
    Failed,
    /// It goes on in the background, so its result is not known yet.
    Running,
    /// It was killed for taking too long.
    TimedOut,
    /// A person broke it off.
    Interrupted,
    /// It never ran: a hook, a rule or a person refused it.
    Denied,
}

/// The tool of sakshi's own MCP server that a host's name, such as `mcp__sakshi__reflect`, stands for.
pub fn own_tool(name: &str) -> Option<&str> {
    let Some(tool) = name.strip_prefix("mcp_sakshi_") else {
        return Some(name.strip_prefix("mcp_")?.rsplit_once("_sakshi__")?.1);
    };
    // With single underscores, a second word may belong to another server's name.
    (tool == "propose_rule" || !tool.trim_start_matches("ceremony_").contains('_')).then_some(tool)
}

#[cfg(test)]
mod tests {
    use super::own_tool;

    #[test]
    fn our_tools_are_known_in_each_hosts_spelling() {
        assert_eq!(own_tool("mcp_sakshi_propose_rule"), Some("propose_rule"));
        for name in ["mcp__sakshi__ask", "mcp_sakshi_ask", "mcp__plugin_x_sakshi__ask"] {
            assert_eq!(own_tool(name), Some("ask"), "{name}");
        }
        assert_eq!(own_tool("mcp_sakshi_ceremony_batch"), Some("ceremony_batch"));
        for name in ["ask", "mcp__other__ask", "mcp_sakshi_files_write", "mcp__notsakshi__ask"] {
            assert_eq!(own_tool(name), None, "{name}");
        }
    }
}
