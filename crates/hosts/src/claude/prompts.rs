//! Telling a person's words from what else Claude Code sends in the user's name.

use crate::markup::{unless_notice, without_blocks};

/// How the marker begins that stands for a press of Escape.
pub(crate) const INTERRUPTION: &str = "[Request interrupted by user";

/// Blocks that the host adds to a person's message.
const ADDITIONS: [&str; 4] =
    ["system-reminder", "ide_opened_file", "ide_selection", "user-prompt-submit-hook"];

const NOTICES: [&str; 18] = [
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
