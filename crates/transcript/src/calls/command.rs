//! A shell tool's arguments as a call.

use std::borrow::Cow;

use sakshi_model::event::{Call, Tool};

use super::{ToolCall, patch, resolve};
use crate::json::Json;

const SHELLS: [&str; 8] = ["bash", "zsh", "sh", "dash", "fish", "pwsh", "powershell", "cmd"];

/// A command given as a line or as a list of words. One that only applies a patch is an edit.
pub fn command(command: Json, workdir: Option<String>) -> Option<ToolCall> {
    let line = if command.is_list() {
        let words: Vec<_> = command.texts().collect();
        if let [program, patch] = words.as_slice()
            && patch::is_program(program)
        {
            return Some(ToolCall { call: patch::call(patch), workdir });
        }
        command_line(&words)
    } else {
        command.text()?.into_owned()
    };
    Some(match patch::in_command_line(&line) {
        Some((None, patch)) => ToolCall { call: patch::call(patch), workdir },
        Some((Some(folder), patch)) => {
            let workdir = Some(resolve(workdir.as_deref(), folder));
            ToolCall { call: patch::call(patch), workdir }
        }
        None => ToolCall { call: Call::new(Tool::Shell, line), workdir },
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
