//! Messages as the model APIs spell them, and calls that a model writes into its text.

use std::borrow::Cow;

use sakshi_transcript::json::{Json, Members};
use serde_json::Map;

use crate::agent::Agent;
use crate::tools::{self, Action};

pub(crate) struct ModelCall {
    pub(crate) id: Option<String>,
    pub(crate) action: Action,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    User,
    Model,
    Tool,
    Other,
}

pub(crate) fn role(message: &Members) -> Role {
    match (message.get("role").tag(), message.get("type").tag()) {
        ("user", _) => Role::User,
        ("assistant", _) | (_, "function_call") => Role::Model,
        ("tool" | "function", _) | (_, "function_call_output") => Role::Tool,
        _ if message.get("output").is_list() => Role::Model,
        _ => Role::Other,
    }
}

/// The id of the call that a message answers.
pub(crate) fn answered_id(message: &Members) -> Option<String> {
    message.first_of(&["tool_call_id", "call_id"]).string()
}

pub(crate) fn text<'a>(message: &Members<'a>) -> Cow<'a, str> {
    if role(message) == Role::Model && message.has("output") {
        let items = message.get("output").items();
        let said = items.into_iter().filter(|item| item.get("type").tag() == "message");
        let texts: Vec<_> = said.map(|item| item.get("content").joined_text()).collect();
        return texts.join("\n").into();
    }
    message.first_of(&["content", "output"]).joined_text()
}

/// The calls of a reply in the Chat Completions or the Responses API.
pub(crate) fn tool_calls(message: &Members, agents: &[Agent]) -> Vec<ModelCall> {
    if message.get("type").tag() == "function_call" {
        return vec![tool_call(message, agents)];
    }
    let is_call = |item: &Json| item.get("type").tag() == "function_call";
    let responses = message.get("output").items().into_iter().filter(is_call);
    let calls = message.get("tool_calls").items().into_iter().chain(responses);
    calls.map(|call| tool_call(&call.members(), agents)).collect()
}

pub(crate) fn tool_call(call: &Members, agents: &[Agent]) -> ModelCall {
    let nested = call.has("function").then(|| call.get("function").members());
    let function = nested.as_ref().unwrap_or(call);
    let name = function.first_of(&["name", "function_name"]).string().unwrap_or_default();
    let arguments = function.get("arguments");
    // The APIs hand arguments on as the text that the model wrote, which may be no JSON.
    let written = arguments.text();
    let arguments = written.as_deref().and_then(Json::parse).unwrap_or(arguments);
    ModelCall {
        id: call.first_of(&["tool_call_id", "call_id", "id"]).string(),
        action: tools::action(&name, arguments, agents),
    }
}

/// The words before a call in OpenHands' notation for models without function calling, and the call.
pub(crate) fn prompted_call<'t>(text: &'t str, agents: &[Agent]) -> Option<(&'t str, Action)> {
    let (words, call) = text.split_once("<function=")?;
    let (name, body) = call.split_once('>')?;
    // The closing tag is a stop word, so it may be missing.
    let mut rest = body.split_once("</function>").map_or(body, |(body, _)| body);
    let mut arguments = Map::new();
    while let Some((_, parameter)) = rest.split_once("<parameter=")
        && let Some((key, value)) = parameter.split_once('>')
        && let Some((value, after)) = value.split_once("</parameter>")
    {
        let is_name = matches!(key, "command" | "path");
        arguments.insert(key.to_owned(), if is_name { value.trim() } else { value }.into());
        rest = after;
    }
    let arguments = serde_json::to_string(&arguments).ok()?;
    Some((words, tools::action(name.trim(), Json::parse(&arguments)?, agents)))
}

/// The words before the one command that a reply holds in mini-swe-agent's notations, and the command.
pub(crate) fn fenced_command(text: &str) -> Option<(&str, &str)> {
    const FENCES: [(&str, &str); 4] = [
        ("```mswea_bash_command", "\n```"),
        ("<mswea_bash_command>", "</mswea_bash_command>"),
        ("<bash_code>", "</bash_code>"),
        ("```bash", "\n```"),
    ];
    let (words, rest, open, close) = FENCES.iter().find_map(|(open, close)| {
        split_at_fence(text, open).map(|(words, rest)| (words, rest, open, close))
    })?;
    let (command, after) = rest.split_once(close)?;
    let has_another = split_at_fence(after, open).is_some_and(|(_, rest)| rest.contains(close));
    (!has_another).then_some((words, command.trim()))
}

/// Backticks open a block only at the end of a line. Elsewhere the model speaks of them.
fn split_at_fence<'t>(text: &'t str, open: &str) -> Option<(&'t str, &'t str)> {
    let mut splits =
        text.match_indices(open).map(|(at, _)| (&text[..at], &text[at + open.len()..]));
    let ends_line = |rest: &str| rest.trim_start_matches([' ', '\t', '\r']).starts_with('\n');
    splits.find(|(_, rest)| open.starts_with('<') || ends_line(rest))
}
