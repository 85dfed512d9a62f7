//! What Gemini CLI's hooks tell.

use std::path::{Path, PathBuf};

use sakshi_model::event::{Report, Tool, Via};
use sakshi_text::starts_with_any;
use sakshi_transcript::json::Json;
use sakshi_transcript::tail::Tail;

use super::results::{self, Status};
use super::{lookback, prompts, tools};
use crate::hook::event::{HookCall, HookEvent, HookResult, SubagentTask};
use crate::hook::payload::Payload;
use crate::hook::permission::Permission;
use crate::hook::protocol::Ability::{Advise, Block, Deny, Halt};
use crate::hook::protocol::{HookSpec, Keys, Point, Protocol, Quirks};
use crate::hook::wire::{self, Denial};

/// What the host puts in place of an empty last message.
const NO_RESPONSE: &str = "[no response text]";
const LONGEST_RESTATED: usize = 2 << 10;

pub(super) const PROTOCOL: Protocol = Protocol {
    hooks: &[
        HookSpec::new("SessionStart", Point::SessionStart, &[Advise]),
        HookSpec::new("BeforeAgent", Point::Prompt, &[Advise, Halt]),
        HookSpec::new("BeforeTool", Point::BeforeTool, &[Deny, Halt]),
        HookSpec::new("Notification", Point::Permission, &[]),
        HookSpec::new("AfterTool", Point::AfterTool, &[Advise, Halt]),
        HookSpec::new("AfterAgent", Point::Stop, &[Block, Halt]),
    ],
    ignored_events: &[
        "SessionEnd",
        "PreCompress",
        "BeforeModel",
        "AfterModel",
        "BeforeToolSelection",
    ],
    keys: Keys::SNAKE_CASE,
    parse: events,
    render: |hook, reply| wire::render(hook, reply, Denial::TopLevel),
    allow: |_| None,
    quirks: Quirks {
        names_subagents: false,
        prompts_during_turn: false,
        sends_block_as_prompt: true,
        repeats_earlier_stops: true,
        lost_edit_output: None,
        records_halt_as_refusal: true,
        error_with_advice: Some(error_with_advice),
    },
};

fn events(payload: &Payload) -> Vec<HookEvent> {
    match payload.point {
        Point::SessionStart => vec![payload.start()],
        Point::Prompt => prompt(payload, payload.tail()),
        Point::BeforeTool => {
            let before = HookEvent::Before(hook_call(payload), task(payload));
            looked_back(payload, payload.tail()).chain([before]).collect()
        }
        Point::Permission => permission(payload).into_iter().collect(),
        Point::AfterTool => after(payload),
        Point::Stop => {
            let tail = payload.tail();
            let stop = stop(payload, tail.as_ref());
            looked_back(payload, tail).chain([stop]).collect()
        }
        _ => Vec::new(),
    }
}

fn looked_back(payload: &Payload, tail: Option<Tail>) -> impl Iterator<Item = HookEvent> {
    tail.into_iter().flat_map(|tail| lookback::events(tail, payload.cwd.as_deref()))
}

fn prompt(payload: &Payload, tail: Option<Tail>) -> Vec<HookEvent> {
    let (chat, at) = (payload.transcript().map(PathBuf::from), payload.get("timestamp").time());
    let feedback = tail.as_ref().map(lookback::feedback).unwrap_or_default();
    let typed = chat.as_ref().zip(at).and_then(|(chat, at)| feedback.typed(chat, at));
    let command = typed.filter(|typed| prompts::is_slash_command(typed));
    let mut events = Vec::from_iter(looked_back(payload, tail));
    events.extend(feedback.is_unlogged(chat.as_deref(), at).then_some(HookEvent::Unlogged));
    match (prompts::message(&payload.get("prompt").joined_text()), command.zip(at)) {
        (Some(reason), _) if feedback.is_due(chat.as_deref(), at) => {
            events.push(HookEvent::Relayed(reason))
        }
        (Some(text), Some((command, at))) => {
            events.extend([
                HookEvent::Prompt(Some(command)),
                HookEvent::SidePrompt(Via::SlashCommand, text, at),
            ]);
        }
        (message, _) => events.push(HookEvent::Prompt(message)),
    }
    events
}

fn hook_call(payload: &Payload) -> HookCall {
    let request = tools::request(payload.get("tool_name").tag(), payload.get("tool_input"));
    HookCall::new(request, None, payload.cwd.as_deref())
}

fn permission(payload: &Payload) -> Option<HookEvent> {
    let is_prompt = payload.get("notification_type").tag() == "ToolPermission";
    let details = is_prompt.then(|| payload.get("details").members())?;
    let title = || details.first_of(&["toolName", "title", "type"]).name().unwrap_or_default();
    let (tool, name, command) = match details.get("type").tag() {
        "exec" => (Tool::Shell, "run_shell_command".into(), Some(details.get("command"))),
        "edit" => (Tool::Edit, title(), None),
        _ => (Tool::Other, title(), None),
    };
    Some(HookEvent::Permission(Permission::notified(payload, tool, name, command)))
}

fn task(payload: &Payload) -> Option<SubagentTask> {
    let is_task = payload.get("tool_name").tag() == "invoke_agent";
    let input = is_task.then(|| payload.get("tool_input").members())?;
    let task = input.get("prompt").joined_text().trim().to_owned();
    Some(SubagentTask { kind: input.get("agent_name").name(), text: task })
}

fn after(payload: &Payload) -> Vec<HookEvent> {
    let (call, response) = (hook_call(payload), payload.get("tool_response"));
    let result: HookResult = report(call.inner.tool, response, payload.transcript()).into();
    let last_message =
        tools::final_report(payload.get("tool_name").tag(), payload.get("tool_input"));
    let stop = last_message.filter(|_| !result.is_tool_error()).map(|text| payload.stop(&text));
    [HookEvent::After(call, result)].into_iter().chain(stop).chain(bare_error(response)).collect()
}

/// A reply that stands in for an error changes its type. The host acts on some types, as when it
/// asks to widen the sandbox, so only those of edits and missing files are stood in for.
fn bare_error(response: Json) -> Option<HookEvent> {
    let error = Some(response.get("error")).filter(|error| error.is_present())?.members();
    let is_plain = starts_with_any(error.get("type").tag(), &["edit_", "file_not_found"]);
    let message = error.get("message").string().filter(|text| text.len() <= LONGEST_RESTATED);
    Some(HookEvent::BareError(message.filter(|_| is_plain)))
}

/// Escaped as the host escapes advice, so that nothing quoted in it can close the tag.
fn error_with_advice(error: &str, advice: &str) -> String {
    let advice = advice.replace('<', "&lt;").replace('>', "&gt;");
    format!("{error}\n\n<hook_context>{advice}</hook_context>")
}

fn report(tool: Tool, response: Json, chat: Option<String>) -> Report {
    let chat = chat.as_deref().map(Path::new);
    let fields = response.members();
    let (error, content) = (fields.get("error"), fields.get("llmContent").or(response));
    if error.is_present() {
        let message = if error.is_object() { error.get("message") } else { error };
        results::whole_report(tool, &message.or(content).joined_text(), Status::Error, chat)
    } else {
        results::whole_report(tool, &content.joined_text(), Status::Success, chat)
    }
}

/// The host collects all that the model has said since the prompt. The chat has the last of it.
fn stop(payload: &Payload, tail: Option<&Tail>) -> HookEvent {
    let all = payload.get("prompt_response").joined_text();
    let last = tail.and_then(lookback::last_message);
    match last.filter(|last| all.trim_end().ends_with(last.trim_end())) {
        Some(last) => payload.stop(&last),
        None => payload.stop(if all == NO_RESPONSE { "" } else { &all }),
    }
}
