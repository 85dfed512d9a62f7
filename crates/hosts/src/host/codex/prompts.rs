//! Telling a person's words from what else Codex sends in the user's name.

use sakshi_model::event::Via;
use sakshi_transcript::json::Members;
use sakshi_transcript::markup::{inside, terminal, unless_notice};

/// How the reason of a hook that blocked a stop begins.
pub(super) const FROM_HOOK: &str = "<hook_prompt";
const ENVIRONMENT: &str = "<environment_context>";

const NOTICES: [&str; 15] = [
    FROM_HOOK,
    ENVIRONMENT,
    "<user_instructions>",
    "# AGENTS.md instructions",
    "<user_shell_command>",
    "<user_action>",
    "<turn_aborted>",
    "<subagent_notification>",
    "<skill>",
    "<goal_context>",
    "<codex_internal_context",
    "<recommended_plugins>",
    "Warning: apply_patch was requested via ",
    "Warning: The maximum number of unified exec processes",
    "Another language model started to solve this problem",
];

/// A user message without what the host has added, unless it is only a notice.
pub(super) fn message(text: &str) -> Option<String> {
    // The editor extension puts open tabs and the selection first.
    let request = text
        .rsplit_once("## My request for Codex:")
        .filter(|_| text.trim_start().starts_with("# "));
    unless_notice(request.map_or(text, |(_, request)| request), &NOTICES)
}

/// The task in a message from one agent to another, if it is one and can be read.
pub(super) fn task_from_parent(message: &Members) -> Option<String> {
    let parts = message.get("content");
    let text = parts.joined_text();
    let (_, payload) = text.strip_prefix("Message Type: NEW_TASK")?.split_once("Payload:")?;
    // Only some providers really encrypt it, and what they make has no spaces.
    let sealed = parts.items().into_iter().find_map(|part| part.get("encrypted_content").text());
    let unsealed = sealed.filter(|text| text.contains(' '));
    unless_notice(unsealed.as_deref().unwrap_or(payload), &[])
}

/// The working directory, if this is the message that describes the environment.
pub(super) fn working_directory(text: &str) -> Option<&str> {
    let description = text.strip_prefix(ENVIRONMENT)?;
    inside(description.split_inclusive("</cwd>").next()?, "cwd")
}

/// A command that the user ran, or the text of a skill that the user named, if the message is one.
pub(super) fn side_prompt(text: &str) -> Option<(Via, String)> {
    if text.starts_with("<skill>") {
        return Some((Via::SlashCommand, inside(text, "skill")?.trim().to_owned()));
    }
    let command = text.starts_with("<user_shell_command>").then(|| inside(text, "command"))??;
    let result = inside(text, "result").unwrap_or_default();
    let output = result.split_once("Output:\n").map_or("", |(_, output)| output);
    Some((Via::UserShell, terminal(command, &[output])))
}
