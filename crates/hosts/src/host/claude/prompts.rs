//! Telling a person's words from what else Claude Code sends in the user's name.

use sakshi_text::starts_with_any;
use sakshi_transcript::json::{Json, Members};
use sakshi_transcript::markup::{inside, terminal, unless_notice, without_blocks};

/// How the marker begins that stands for a press of Escape.
pub(super) const INTERRUPTION: &str = "[Request interrupted by user";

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

/// A user message without what the host has added, unless it is only a notice.
pub(super) fn message(text: &str) -> Option<String> {
    let bare =
        ADDITIONS.iter().fold(text.to_owned(), |text, tag| without_blocks(&text, tag).into());
    unless_notice(&bare, &NOTICES)
}

/// Whether a line of a transcript, or a message queued in one, is marked as the user's or as
/// another's. Early versions mark only what the host itself wrote.
pub(super) fn is_marked_as_users(marks: &Members) -> Option<bool> {
    let origin = marks.get("origin").get("kind").tag();
    let is_others = marks.get("isMeta").is_true()
        || marks.has("wakeupSource")
        || !matches!(origin, "" | "human")
        || !matches!(marks.get("commandMode").tag(), "" | "prompt");
    let source = marks.get("promptSource").tag();
    if is_others || origin.is_empty() && source == "system" {
        Some(false)
    } else {
        (origin == "human" || matches!(source, "typed" | "queued" | "sdk")).then_some(true)
    }
}

/// Whether the host marks it as sent by someone, and not as a note of its own.
pub(super) fn has_sender(marks: &Members) -> bool {
    ["origin", "wakeupSource", "promptSource", "commandMode"].iter().any(|key| marks.has(key))
}

/// The prompts in a list of scheduled jobs.
pub(super) fn of_jobs(jobs: Json) -> Vec<String> {
    jobs.items().into_iter().filter_map(|job| job.get("prompt").string()).collect()
}

/// The slash command that a message records, as it was typed.
pub(super) fn slash_command(text: &str) -> Option<String> {
    if !starts_with_any(text.trim_start(), &["<command-name>", "<command-message>"]) {
        return None;
    }
    let name = inside(text, "command-name")?.trim().trim_start_matches('/');
    let arguments = inside(text, "command-args").unwrap_or_default().trim();
    Some(format!("/{name} {arguments}").trim_end().to_owned())
}

/// The command that the user typed after `!`, if the message records one.
pub(super) fn shell_input(text: &str) -> Option<&str> {
    text.starts_with("<bash-input>").then(|| inside(text, "bash-input"))?
}

/// The user's `command` with its output, if the message records that.
pub(super) fn shell_output(command: &str, text: &str) -> Option<String> {
    let streams = ["bash-stdout", "bash-stderr"].map(|tag| inside(text, tag).unwrap_or_default());
    let streams = streams.map(|it| if it == "(Bash completed with no output)" { "" } else { it });
    starts_with_any(text, &["<bash-stdout>", "<bash-stderr>"]).then(|| terminal(command, &streams))
}
