//! Codex's tools as calls.

use std::borrow::Cow;

use sakshi_supervisor::event::{Call, Tool};

use super::patch;
use crate::calls::{self, Request};
use crate::json::{Json, Members};
use crate::ledger::Ledger;

/// The tool that polls a running command, and can type into it.
pub(super) const STDIN: &str = "write_stdin";
const SHELLS: [&str; 8] = ["bash", "zsh", "sh", "dash", "fish", "pwsh", "powershell", "cmd"];

/// A tool's name as scripts of code mode spell it.
pub(crate) fn full_name(namespace: &str, name: &str) -> String {
    match namespace {
        _ if namespace.starts_with("mcp__") => {
            format!("{}__{name}", namespace.trim_end_matches('_'))
        }
        _ => name.to_owned(),
    }
}

/// The call that a tool's name and input stand for. One that lacks what its tool needs is `Other`.
pub(crate) fn request(name: &str, input: Json) -> Request {
    known_request(name, input, &input.members()).unwrap_or_else(|| calls::other(name, input).into())
}

fn known_request(name: &str, input: Json, members: &Members) -> Option<Request> {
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
    request: Request,
    ledger: &mut Ledger,
) -> Option<String> {
    if name == STDIN && request.call.tool == Tool::Shell {
        ledger.type_into(session, id, request)
    } else {
        ledger.call(id, request)
    }
}

/// A command given as a line or as a list of words. One that only applies a patch is an edit.
pub(crate) fn command(command: Json, workdir: Option<String>) -> Option<Request> {
    let line = if command.is_list() {
        let words: Vec<_> = command.texts().collect();
        if let [program, patch] = words.as_slice()
            && patch::is_program(program)
        {
            return Some(Request { call: patch::call(patch), workdir });
        }
        command_line(&words)
    } else {
        command.text()?.into_owned()
    };
    Some(match patch::in_command_line(&line) {
        Some((None, patch)) => Request { call: patch::call(patch), workdir },
        Some((Some(folder), patch)) => {
            let workdir = Some(calls::resolve(workdir.as_deref(), folder));
            Request { call: patch::call(patch), workdir }
        }
        None => Request { call: Call::new(Tool::Shell, line), workdir },
    })
}

/// The script of `bash -lc SCRIPT` and its like, or else the words quoted as a shell needs them.
fn command_line(words: &[Cow<str>]) -> String {
    if let [program, options @ .., script] = words
        && let name = program.rsplit(['/', '\\']).next().unwrap_or_default()
        && SHELLS.contains(&name.trim_end_matches(".exe"))
        && options.iter().all(|option| option.starts_with(['-', '/']))
        && options.last().is_some_and(|last| last.ends_with('c') || last == "-Command")
    {
        return script.to_string();
    }
    words.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(" ")
}

fn quoted(word: &str) -> Cow<'_, str> {
    let is_plain = |c: char| c.is_alphanumeric() || "-_./=:,+@%".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.into();
    }
    format!("'{}'", word.replace('\'', r"'\''")).into()
}

/// If the call polls a running command, that command's session, where the call names it.
pub(crate) fn polled_job(call: &Call) -> Option<Option<String>> {
    let input = call.input.strip_prefix("write_stdin ").filter(|_| call.tool == Tool::Other)?;
    Some(Json::parse(input).and_then(session))
}
