//! Codex's tools as calls.

use sakshi_model::event::{Call, Tool};
use sakshi_transcript::builder::EventBuilder;
use sakshi_transcript::calls::{self, ToolCall, command, patch};
use sakshi_transcript::json::{Json, Members};

/// The tool that polls a running command, and can type into it.
pub(super) const STDIN: &str = "write_stdin";

/// A tool's name as scripts of code mode spell it.
pub(super) fn full_name(namespace: &str, name: &str) -> String {
    match namespace.starts_with("mcp__") {
        true => format!("{}__{name}", namespace.trim_end_matches('_')),
        false => name.to_owned(),
    }
}

/// The call that a tool's name and input stand for. One that lacks what its tool needs is `Other`.
pub(super) fn request(name: &str, input: Json) -> ToolCall {
    known_request(name, input, &input.members()).unwrap_or_else(|| calls::other(name, input).into())
}

fn known_request(name: &str, input: Json, members: &Members) -> Option<ToolCall> {
    match name {
        "exec_command" | "shell" | "shell_command" | "local_shell" | "container.exec" | "Bash" => {
            let workdir = members.first_of(&["workdir", "working_directory"]).string();
            command(members.first_of(&["cmd", "command"]), workdir)
        }
        "unified_exec" => command(members.get("input"), None),
        STDIN => Some(Call::new(Tool::Shell, typed_command(&members.get("chars").text()?)?).into()),
        "apply_patch" => {
            let patch = members.first_of(&["input", "patch", "command"]).or(input);
            Some(patch::call(&patch.text()?).into())
        }
        "read_file" => calls::lookup(Tool::Read, members, &["file_path"]).map(Into::into),
        "view_image" => calls::lookup(Tool::Read, members, &["path"]).map(Into::into),
        "grep_files" => calls::lookup(Tool::Search, members, &["pattern"]).map(Into::into),
        "list_dir" => calls::lookup(Tool::Search, members, &["dir_path"]).map(Into::into),
        _ => None,
    }
}

/// The keys as a command line. One word without Enter is a key for some program, and a lone letter
/// or number is an answer to its question.
fn typed_command(keys: &str) -> Option<String> {
    // Ctrl-C and Ctrl-U start a new line too.
    let lines = keys.replace(['\r', '\u{3}', '\u{15}'], "\n");
    let lines = lines.replace(|c: char| c.is_control() && !c.is_whitespace(), "");
    let line = lines.trim();
    let is_entered =
        keys.contains(['\n', '\r']) && line.chars().filter(|c| c.is_alphabetic()).nth(1).is_some();
    (is_entered || line.contains(' ')).then(|| line.to_owned())
}

/// The running command that these arguments name.
pub(super) fn session(arguments: Json) -> Option<String> {
    arguments.get("session_id").integer().map(|session| session.to_string())
}

/// Records a call of the tool `name`. Returns its id if it is new.
pub(super) fn record(
    name: &str,
    session: Option<String>,
    id: Option<String>,
    request: ToolCall,
    builder: &mut EventBuilder,
) -> Option<String> {
    if name == STDIN && request.call.tool == Tool::Shell {
        builder.type_into(session, id, request)
    } else {
        builder.call(id, request)
    }
}

/// If the call polls a running command, that command's session, where the call names it.
pub(super) fn polled_job(call: &Call) -> Option<Option<String>> {
    let input = call.input.strip_prefix("write_stdin ").filter(|_| call.tool == Tool::Other)?;
    Some(Json::parse(input).and_then(session))
}
