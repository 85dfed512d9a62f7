//! Telling a person's words from what else Gemini CLI sends in the user's name.

use sakshi_transcript::markup::{terminal, unless_notice, without_blocks};

const CONTEXT: &str = "<session_context>";
const USER_SHELL: &str = "I ran the following shell command:";

const NOTICES: [&str; 7] = [
    CONTEXT,
    "This is the Gemini CLI. We are setting up the context",
    "<state_snapshot>",
    "System: ",
    USER_SHELL,
    "Here is the user's editor context",
    "Here is a summary of changes in the user's editor context",
];

/// A user message without what the host has added, unless it is only a notice.
pub(super) fn message(text: &str) -> Option<String> {
    let bare = without_blocks(text, "hook_context");
    // Files named with `@` are pasted in after the message.
    let typed = bare.split("--- Content from referenced files ---").next()?;
    unless_notice(typed, &NOTICES).filter(|text| !is_slash_command(text) && !is_nudge(text))
}

pub(super) fn is_slash_command(text: &str) -> bool {
    let name = text.strip_prefix('/').and_then(|rest| rest.split_whitespace().next());
    name.is_some_and(|name| name.chars().all(|c| c.is_ascii_lowercase() || "-_:".contains(c)))
}

/// What the host says to a model that has stalled, or to a subagent that is out of time.
fn is_nudge(text: &str) -> bool {
    text == "Please continue." || text.contains("You have one final chance to complete the task")
}

/// The project's folder, if this is the message that sets the scene for a session.
pub(super) fn workspace(text: &str) -> Option<&str> {
    let (_, list) = text.strip_prefix(CONTEXT)?.split_once("Workspace Directories:")?;
    list.lines().nth(1)?.trim().strip_prefix("- ")
}

/// A command that the user ran with its output, if the message records one.
pub(super) fn user_shell(text: &str) -> Option<String> {
    let (_, rest) = text.strip_prefix(USER_SHELL)?.split_once("```sh\n")?;
    let (command, rest) = rest.split_once("\n```")?;
    let output = rest.split_once("```\n")?.1.rsplit_once("```")?.0;
    Some(terminal(command, &[output]))
}
