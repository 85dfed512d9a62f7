//! Claude Code's tools as calls.

use sakshi_model::event::{Call, Tool};
use sakshi_transcript::calls;
use sakshi_transcript::json::{Json, Members};

pub(super) const SCHEDULERS: [&str; 2] = ["ScheduleWakeup", "CronCreate"];

/// The call that a tool's name and input stand for. One that lacks what its tool needs is `Other`.
pub(super) fn call(name: &str, input: Json) -> Call {
    known_call(name, &input.members()).unwrap_or_else(|| calls::other(name, input))
}

fn known_call(name: &str, input: &Members) -> Option<Call> {
    let text = |key| input.get(key).string();
    let path = input.first_of(&["file_path", "notebook_path", "path"]);
    match name {
        "Bash" | "PowerShell" | "Monitor" => Some(Call::new(Tool::Shell, text("command")?)),
        "Read" | "NotebookRead" => {
            calls::lookup(Tool::Read, input, &["file_path", "notebook_path"])
        }
        "Grep" => {
            let shown =
                text("path").filter(|_| text("output_mode").is_some_and(|it| it == "content"));
            let more_paths = Vec::from_iter(shown);
            Some(Call { more_paths, ..calls::lookup(Tool::Search, input, &["pattern"])? })
        }
        "Glob" => calls::lookup(Tool::Search, input, &["pattern"]),
        "LS" => calls::lookup(Tool::Search, input, &["path"]),
        "Write" => calls::edit(path, None, text("content")),
        "Edit" => calls::edit(path, text("old_string"), text("new_string")),
        "MultiEdit" => {
            let edits = input.get("edits").items();
            let side = |key| {
                let texts = edits.iter().filter_map(|edit| edit.get(key).text());
                Some(texts.collect::<Vec<_>>().join("\n"))
            };
            calls::edit(path, side("old_string"), side("new_string"))
        }
        "NotebookEdit" => {
            let call = calls::edit(path, None, text("new_source"))?;
            // The cell's old text is not on record, but the new one is not the whole file.
            Some(Call { old: Some(String::new()), ..call })
        }
        _ => None,
    }
}

/// The prompt that a call of this tool schedules for the agent itself.
pub(super) fn scheduled_prompt(name: &str, input: Json) -> Option<String> {
    SCHEDULERS.contains(&name).then(|| input.get("prompt").string())?
}

/// The background job that a call asks about, if it is a poll.
pub(super) fn polled_job(call: &Call) -> Option<String> {
    let (name, input) = call.input.split_once(' ').filter(|_| call.tool == Tool::Other)?;
    let input = matches!(name, "BashOutput" | "TaskOutput" | "AgentOutputTool")
        .then(|| Json::parse(input))??;
    input.members().first_of(&["task_id", "bash_id", "agentId"]).string()
}
