//! The host's own account of a command, patch or MCP call that has ended.

use sakshi_model::event::{Ending, Tool};
use sakshi_transcript::builder::EventBuilder;
use sakshi_transcript::calls::{self, ToolCall, patch};
use sakshi_transcript::json::Members;

use super::results::{self, Status, ToolOutput};

/// The exit code of a command that the host killed.
const KILLED: i64 = -1;

/// A call and its result, from an `item_completed` or from one of the older `…_end` events.
pub(super) struct CompletedItem {
    /// The id of the model's call, or a new one if a script made it.
    pub(super) id: Option<String>,
    /// The session that a command could be polled under.
    pub(super) job: Option<String>,
    pub(super) request: ToolCall,
    pub(super) answer: ToolOutput,
}

impl CompletedItem {
    pub(super) fn read(item: &Members) -> Option<Self> {
        let (request, mut answer) = match item.get("type").tag() {
            "CommandExecution" | "exec_command_end" => command(item)?,
            "FileChange" | "patch_apply_end" => file_change(item),
            "McpToolCall" | "mcp_tool_call_end" => mcp_call(item),
            _ => return None,
        };
        if item.get("status").tag() == "declined" {
            answer.status = Status::Ended(Ending::Denied);
        }
        let id = item.first_of(&["call_id", "id"]).string();
        Some(Self { id, job: item.get("process_id").string(), request, answer })
    }

    /// Records the result as that of the open call `id`.
    pub(super) fn answer(mut self, id: &str, builder: &mut EventBuilder) {
        let Some(open) = builder.open_call(id) else { return };
        if open.printed.is_some() && self.answer.status == Status::Exited(KILLED) {
            self.answer.status = Status::Ended(Ending::Interrupted);
        }
        if self.answer.output.is_empty() {
            self.answer.output = open.printed.clone().unwrap_or_default();
        }
        self.answer.record(id, builder);
    }

    /// Records the call as a step of its own, and its result.
    pub(super) fn record(self, builder: &mut EventBuilder) {
        if let Some(id) = builder.call(self.id, self.request) {
            self.answer.record(&id, builder);
        }
    }
}

fn command(item: &Members) -> Option<(ToolCall, ToolOutput)> {
    // The person's own `!command` is no step, and a poll is on record as one already.
    if matches!(item.get("source").tag(), "user_shell" | "unified_exec_interaction") {
        return None;
    }
    let cwd = item.get("cwd").text().map(|cwd| path_of(&cwd));
    let request = calls::command(item.get("command"), cwd)?;
    let outputs = ["aggregated_output", "formatted_output", "stdout", "stderr"];
    let mut outputs = outputs.iter().filter_map(|key| item.get(key).text());
    let output = outputs.find(|output| !output.is_empty()).unwrap_or_default();
    let answer = match item.get("exit_code").integer() {
        Some(code) => results::exit(&output, code),
        None => ToolOutput::new(output, status(item, request.call.tool)),
    };
    Some((request, answer))
}

fn file_change(item: &Members) -> (ToolCall, ToolOutput) {
    let output = ["stdout", "stderr"].map(|key| item.get(key).text().unwrap_or_default()).concat();
    let answer = ToolOutput::new(output, status(item, Tool::Edit));
    (patch::call_of_changes(item.get("changes")).into(), answer)
}

fn mcp_call(item: &Members) -> (ToolCall, ToolOutput) {
    let invocation = item.get("invocation").members();
    let field = |key| invocation.get(key).or(item.get(key));
    let name = format!("mcp__{}__{}", field("server").tag(), field("tool").tag());
    let result = item.get("result");
    let error = result.get("Err").or(item.get("error"));
    let result = result.get("Ok").or(result).members();
    let output = error.get("message").or(error).or(result.get("content")).joined_text();
    let status = if error.is_present() || result.get("isError").is_true() {
        Status::Ended(Ending::Failed)
    } else {
        status(item, Tool::Other)
    };
    (calls::other(&name, field("arguments")).into(), ToolOutput::new(output, status))
}

fn status(item: &Members, tool: Tool) -> Status {
    match item.get("status").tag() {
        "failed" => Status::Ended(Ending::Failed),
        _ if item.get("success").raw() == "false" => Status::Ended(Ending::Failed),
        status if status != "completed" && tool == Tool::Shell => Status::Unknown,
        _ => Status::Succeeded,
    }
}

/// The path in a `file://` URL. Anything else is a path already.
pub(super) fn path_of(url: &str) -> String {
    let Some(path) = url.strip_prefix("file://") else { return url.to_owned() };
    let has_drive = path.get(2..3) == Some(":");
    let path = path.strip_prefix('/').filter(|_| has_drive).unwrap_or(path);
    percent_encoding::percent_decode_str(path).decode_utf8_lossy().into_owned()
}
