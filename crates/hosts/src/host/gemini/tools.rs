//! Gemini CLI's tools as calls.

use sakshi_model::event::{Call, Tool};
use sakshi_transcript::calls::{self, ToolCall};
use sakshi_transcript::json::{Json, Members};

/// The call that a tool's name and input stand for. One that lacks what its tool needs is `Other`.
pub(super) fn request(name: &str, input: Json) -> ToolCall {
    let members = input.members();
    let call = known_call(name, &members).unwrap_or_else(|| calls::other(name, input));
    let workdir = members.first_of(&["dir_path", "directory"]).string();
    ToolCall { workdir: workdir.filter(|_| call.tool == Tool::Shell), call }
}

fn known_call(name: &str, input: &Members) -> Option<Call> {
    let text = |key| input.get(key).string();
    match name {
        "run_shell_command" => Some(Call::new(Tool::Shell, text("command")?)),
        "read_file" => calls::lookup(Tool::Read, input, &["file_path", "absolute_path", "path"]),
        "read_many_files" => calls::lookup(Tool::Read, input, &["paths", "include"]),
        "grep_search" | "search_file_content" | "glob" => {
            calls::lookup(Tool::Search, input, &["pattern"])
        }
        "list_directory" => calls::lookup(Tool::Search, input, &["dir_path", "path"]),
        "write_file" => calls::edit(input.get("file_path"), None, text("content")),
        "replace" => calls::edit(input.get("file_path"), text("old_string"), text("new_string")),
        _ => None,
    }
}

/// A subagent ends its turn with a call. This is the message that it hands back in it.
pub(super) fn final_report(name: &str, input: Json) -> Option<String> {
    (name == "complete_task").then(|| {
        let result = input.get("result").or(input);
        result.get("response").or(result).string().unwrap_or_default()
    })
}
