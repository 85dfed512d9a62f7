//! Telling a person's words from what else Claude Code sends in the user's name.

use crate::markup::{inside, starts_with_any, terminal, unless_notice, without_blocks};

/// How the marker begins that stands for a press of Escape.
pub(crate) const INTERRUPTION: &str = "[Request interrupted by user";

/// Blocks that the host adds to a person's message.
const ADDITIONS: [&str; 4] =
    ["system-reminder", "ide_opened_file", "ide_selection", "user-prompt-submit-hook"];

const NOTICES: [&str; 19] = [
    INTERRUPTION,
    "<command-name>",
    "<command-message>",
    "<local-command-",
    "<bash-input>",
    "<bash-stdout>",
    "<bash-stderr>",
    "<bash-notification>",
    "<task-notification>",
    "<agent-notification>",
    "<session-start-hook>",
    "<user-memory-input>",
    "<ci-monitor-event>",
    "<tick>",
    "Caveat: The messages below ",
    "This session is being continued from a previous conversation",
    "Stop hook feedback:",
    "SubagentStop hook feedback:",
    "Operation stopped by hook:",
];

/// The part of a user message that a person, or a subagent's parent, wrote.
pub(crate) fn written_by_person(text: &str) -> Option<String> {
    let bare =
        ADDITIONS.iter().fold(text.to_owned(), |text, tag| without_blocks(&text, tag).into());
    unless_notice(&bare, &NOTICES)
}

/// The slash command that a message records, as it was typed.
pub(crate) fn slash_command(text: &str) -> Option<String> {
    if !starts_with_any(text.trim_start(), &["<command-name>", "<command-message>"]) {
        return None;
    }
    let name = inside(text, "command-name")?.trim().trim_start_matches('/');
    let arguments = inside(text, "command-args").unwrap_or_default().trim();
    Some(format!("/{name} {arguments}").trim_end().to_owned())
}

/// The command that the user typed after `!`, if the message records one.
pub(crate) fn shell_input(text: &str) -> Option<&str> {
    text.starts_with("<bash-input>").then(|| inside(text, "bash-input"))?
}

/// The user's `command` with its output, if the message records that.
pub(crate) fn shell_output(command: &str, text: &str) -> Option<String> {
    let streams = ["bash-stdout", "bash-stderr"].map(|tag| inside(text, tag).unwrap_or_default());
    let streams = streams.map(|it| if it == "(Bash completed with no output)" { "" } else { it });
    starts_with_any(text, &["<bash-stdout>", "<bash-stderr>"]).then(|| terminal(command, &streams))
}
