//! The tools of the scaffolds, and of any agent that a benchmark has run, as calls.

use sakshi_model::event::{Call, Tool};
use sakshi_text::Digest;
use sakshi_transcript::calls::{self, ToolCall};
use sakshi_transcript::json::{Json, Members};

use crate::agent::Agent;

/// The name under which keys sent to a running program are a call.
const KEYS: &str = "stdin ";
const PATHS: [&str; 7] =
    ["path", "file_path", "filePath", "absolute_path", "target_file", "file", "filename"];
const OLD_TEXTS: [&str; 6] =
    ["old_string", "oldString", "old_str", "old_text", "oldText", "search"];
const NEW_TEXTS: [&str; 8] = [
    "new_string",
    "newString",
    "new_str",
    "new_text",
    "newText",
    "replace",
    "content",
    "file_text",
];

/// What the model asked for.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Action {
    Call(ToolCall),
    /// To end the run, with this message.
    Finish(String),
}

impl From<Call> for Action {
    fn from(call: Call) -> Self {
        Self::Call(call.into())
    }
}

/// What a tool's name and arguments stand for. A call that lacks what its tool needs is `Other`.
pub(crate) fn action(name: &str, input: Json, agents: &[Agent]) -> Action {
    let members = input.members();
    let of_agent = || {
        let mut readings = agents.iter().map(|agent| (agent.call)(name, input));
        readings.find(|reading| reading.call.tool != Tool::Other).map(Action::Call)
    };
    of_scaffold(name, &members)
        .or_else(of_agent)
        .or_else(|| by_common_name(name, &members))
        .unwrap_or_else(|| calls::other(name, input).into())
}

fn of_scaffold(name: &str, input: &Members) -> Option<Action> {
    let text = |key: &str| input.get(key).string();
    let call = match name {
        "finish" | "submit" | "mark_task_complete" | "attempt_completion" | "task_done" => {
            let message = input.first_of(&["message", "final_thought", "result"]).string();
            return Some(Action::Finish(message.unwrap_or_default()));
        }
        "execute_bash" | "terminal" if text("is_input").is_some_and(|flag| flag == "true") => {
            keys(&text("command").unwrap_or_default())
        }
        "shell" if input.has("cwd") => return by_common_name(name, input),
        "bash_command" if input.has("keystrokes") => typed(&text("keystrokes")?),
        "execute_ipython_cell" => cell(&text("code")?),
        "str_replace_editor" | "file_editor" | "str_replace_based_edit_tool" | "text_editor" => {
            editor(&text("command")?, &text("path")?, text)?
        }
        // A draft that another model merges into the file: what it replaces is not on record.
        "edit_file" if input.has("content") => {
            partial_edit(&text("path")?, "", None, text("content"))
        }
        _ => return None,
    };
    Some(call.into())
}

/// Most agents name their tools and arguments alike.
fn by_common_name(name: &str, input: &Members) -> Option<Action> {
    let name = name.rsplit(['.', ':']).next()?.to_ascii_lowercase().replace(['_', '-'], "");
    let path = input.first_of(&PATHS);
    let call = match name.as_str() {
        "bash" | "shell" | "executebash" | "terminal" | "bashcommand" | "runcommand" | "exec"
        | "executecommand" | "runterminalcmd" | "runterminalcommand" => {
            let workdir = input.first_of(&["cwd", "workdir"]).string();
            let request = calls::command(input.first_of(&["command", "cmd"]), workdir)?;
            return Some(match request.call.input.as_str() {
                "C-c" | "ctrl+c" => keys("C-c").into(),
                _ => Action::Call(request),
            });
        }
        "read" | "readfile" | "view" | "viewfile" | "fsread" => {
            calls::lookup(Tool::Read, input, &PATHS)?
        }
        "grep" | "glob" | "find" | "ls" | "list" | "search" | "fssearch" | "searchfiles"
        | "listfiles" | "listdir" => {
            calls::lookup(Tool::Search, input, &["pattern", "regex", "path"])?
        }
        "write" | "writefile" | "writetofile" | "createfile" | "fswrite" => {
            calls::edit(path, None, input.first_of(&NEW_TEXTS).string())?
        }
        "applypatch" => calls::patch::call(&input.first_of(&["patchText", "patch"]).text()?),
        "edit" | "editfile" | "patch" | "fspatch" | "strreplace" | "multiedit" | "multipatch"
        | "replaceinfile" | "searchreplace" => {
            let parts: Vec<_> = input.get("edits").items().into_iter().map(Json::members).collect();
            let side = |keys: &[&str]| {
                let texts = parts.iter().chain([input]).filter_map(|it| it.first_of(keys).text());
                Some(texts.collect::<Vec<_>>().join("\n"))
            };
            partial_edit(&path.text()?, "", side(&OLD_TEXTS), side(&NEW_TEXTS))
        }
        _ => return None,
    };
    Some(call.into())
}

/// A command of the editor that SWE-agent and OpenHands share.
pub(crate) fn editor(
    command: &str,
    path: &str,
    argument: impl Fn(&str) -> Option<String>,
) -> Option<Call> {
    Some(match command {
        "view" => {
            let range = argument("view_range").unwrap_or_default();
            let bounds: Vec<_> =
                range.split([' ', ',', '[', ']']).filter(|it| !it.is_empty()).collect();
            Call::new(Tool::Read, with_detail(path, &bounds.join(":")))
        }
        "create" => write(path, argument("file_text").unwrap_or_default()),
        "str_replace" => partial_edit(path, "", argument("old_str"), argument("new_str")),
        "insert" => {
            let detail = format!("insert {}", argument("insert_line").unwrap_or_default());
            let new = argument("new_str").or_else(|| argument("insert_text"));
            partial_edit(path, &detail, None, new)
        }
        "undo_edit" => Call::new(Tool::Edit, with_detail(path, "undo")),
        _ => return None,
    })
}

pub(crate) fn write(path: &str, content: String) -> Call {
    Call { new: Some(content), ..Call::new(Tool::Edit, path) }
}

/// An edit of a part of a file. It has an old text, if only an empty one: `new` alone is a whole file.
pub(crate) fn partial_edit(
    path: &str,
    detail: &str,
    old: Option<String>,
    new: Option<String>,
) -> Call {
    let whole = write(&with_detail(path, detail), new.unwrap_or_default());
    Call { old: Some(old.unwrap_or_default()), ..whole }
}

pub(crate) fn with_detail(subject: &str, detail: &str) -> String {
    match detail.trim() {
        "" => subject.to_owned(),
        detail => format!("{subject} [{detail}]"),
    }
}

/// A notebook's cell as the command line that does the same, so that its checks and edits are seen.
pub(crate) fn cell(code: &str) -> Call {
    let code = code.trim();
    let escaped = code.lines().map(|line| {
        line.strip_prefix('!').or(line.strip_prefix('%').filter(|line| line.starts_with("pip ")))
    });
    let line = match (code.strip_prefix("%%bash"), escaped.collect::<Option<Vec<_>>>()) {
        (Some(script), _) => script.trim().to_owned(),
        (None, Some(commands)) => commands.join("\n"),
        (None, None) => format!("python - <<'CELL'\n{code}\nCELL"),
    };
    Call::new(Tool::Shell, line)
}

/// Keystrokes in a terminal. Only those that end with Enter are a command.
pub(crate) fn typed(keystrokes: &str) -> Call {
    if keystrokes.ends_with(['\n', '\r']) || keystrokes.is_empty() {
        Call::new(Tool::Shell, keystrokes.trim())
    } else {
        keys(keystrokes)
    }
}

/// Keys for the running command. With none, the agent only waits.
pub(crate) fn keys(keys: &str) -> Call {
    match keys.trim() {
        "" => Call::new(Tool::Shell, ""),
        keys => Call::new(Tool::Other, format!("{KEYS}{keys}")),
    }
}

/// The keys that a call sends to the running command, if it sends keys or only waits.
pub(crate) fn keys_sent(call: &Call) -> Option<&str> {
    match call.tool {
        Tool::Shell => call.input.trim().is_empty().then_some(""),
        Tool::Other => call.input.strip_prefix(KEYS),
        _ => None,
    }
}

/// A reply in which the scaffold found no action. The digest keeps different replies apart.
pub(crate) fn malformed(reply: &str) -> Call {
    Call::new(Tool::Other, format!("malformed action [{:.8}]", Digest::of(reply).to_string()))
}
