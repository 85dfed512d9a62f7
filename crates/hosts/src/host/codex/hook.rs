//! What Codex's hooks tell.

use sakshi_model::event::{Ending, Report, Tool};
use sakshi_transcript::calls;
use sakshi_transcript::json::Json;

use super::{lookback, prompts, results, tools};
use crate::hook::event::{HookCall, HookEvent, SubagentTask};
use crate::hook::payload::Payload;
use crate::hook::permission::Permission;
use crate::hook::protocol::Ability::{Advise, Block, Deny, Halt};
use crate::hook::protocol::{HookSpec, Keys, Point, Protocol, Quirks};
use crate::hook::wire::{self, Denial};

/// Hooks get this namespace glued to the names of its tools.
const AGENT_TOOLS: &str = "collaboration";
/// How the description begins when a command that already runs wants to reach a host.
const NETWORK_REQUEST: &str = "network-access";

pub(super) const PROTOCOL: Protocol = Protocol {
    hooks: &[
        HookSpec::new("SessionStart", Point::SessionStart, &[Advise, Halt]),
        HookSpec::new("UserPromptSubmit", Point::Prompt, &[Advise, Halt]),
        // With a halt the host would drop the whole reply, and run the tool.
        HookSpec::new("PreToolUse", Point::BeforeTool, &[Advise, Deny]),
        HookSpec::new("PermissionRequest", Point::Permission, &[Deny]),
        // After a halt it would ask the model all the same.
        HookSpec::new("PostToolUse", Point::AfterTool, &[Advise]),
        HookSpec::new("SubagentStart", Point::SubagentStart, &[Advise]),
        HookSpec::new("SubagentStop", Point::SubagentStop, &[Block, Halt]),
        HookSpec::new("Stop", Point::Stop, &[Block, Halt]),
    ],
    ignored_events: &["SessionEnd", "PreCompact", "PostCompact"],
    keys: Keys::SNAKE_CASE,
    parse: events,
    render: |hook, reply| wire::render(hook, reply, Denial::HookSpecific),
    allow: wire::allowance,
    quirks: Quirks {
        names_subagents: true,
        prompts_during_turn: true,
        sends_block_as_prompt: false,
        repeats_earlier_stops: false,
        lost_edit_output: Some("apply_patch failed"),
        records_halt_as_refusal: false,
        error_with_advice: None,
    },
};

fn events(payload: &Payload) -> Vec<HookEvent> {
    let text = |key| payload.get(key).joined_text();
    let with_lookback =
        |own: HookEvent| lookback::events(payload.tail()).into_iter().chain([own]).collect();
    match payload.point {
        Point::SessionStart if payload.start() == HookEvent::Compact => {
            with_lookback(HookEvent::Compact)
        }
        Point::SessionStart => vec![HookEvent::Start],
        Point::Prompt => with_lookback(HookEvent::Prompt(prompts::message(&text("prompt")))),
        Point::BeforeTool => with_lookback(HookEvent::Before(hook_call(payload), task(payload))),
        Point::Permission => vec![permission(payload)],
        Point::AfterTool => vec![after(payload)],
        Point::SubagentStart => {
            vec![HookEvent::SubagentStart { kind: payload.get("agent_type").name() }]
        }
        Point::SubagentStop | Point::Stop => {
            with_lookback(payload.stop(&text("last_assistant_message")))
        }
        Point::AfterFailure | Point::AfterBatch => Vec::new(),
    }
}

fn tool_name<'a>(payload: &Payload<'a>) -> &'a str {
    let name = payload.get("tool_name").tag();
    name.strip_prefix(AGENT_TOOLS).unwrap_or(name)
}

/// A patch that is sent through the shell is announced again under an id of its own.
fn id(payload: &Payload) -> Option<String> {
    let parent = payload.get("parent_tool_use_id").name();
    parent.filter(|_| tool_name(payload) == "apply_patch").or(payload.get("tool_use_id").name())
}

fn hook_call(payload: &Payload) -> HookCall {
    let request = tools::request(tool_name(payload), payload.get("tool_input"));
    // The input leaves out the call's `workdir`, but the payload's `cwd` is that folder.
    HookCall::new(request, id(payload), payload.cwd.as_deref())
}

fn permission(payload: &Payload) -> HookEvent {
    let (call, input) = (hook_call(payload), payload.get("tool_input").members());
    let is_plain = input.iter().all(|(key, _)| matches!(&*key, "command" | "description"))
        && !input.get("description").tag().starts_with(NETWORK_REQUEST);
    let is_command = tool_name(payload) == "Bash" && call.inner.tool == Tool::Shell;
    let command = (is_command && is_plain).then(|| input.get("command"));
    HookEvent::Permission(Permission::requested(payload, &call, command))
}

fn task(payload: &Payload) -> Option<SubagentTask> {
    let input =
        (tool_name(payload) == "spawn_agent").then(|| payload.get("tool_input").members())?;
    // A message without spaces is one that the provider has encrypted.
    let message = input.get("message").text().filter(|message| message.contains(' '))?;
    Some(SubagentTask { kind: input.get("agent_type").name(), text: prompts::message(&message)? })
}

fn after(payload: &Payload) -> HookEvent {
    let call = hook_call(payload);
    let command = call.inner.id.as_deref().filter(|_| call.inner.tool == Tool::Shell);
    let report = match command.and_then(|id| lookback::item(payload.tail()?, id)) {
        Some(item) => item.answer.report(call.inner.tool),
        None => report(call.inner.tool, payload.get("tool_response")),
    };
    HookEvent::After(call, report.into())
}

fn report(tool: Tool, response: Json) -> Report {
    let fields = response.members();
    let text = match fields.get("content").or(response) {
        whole if whole.is_object() => whole.canonical().into(),
        text => text.joined_text(),
    };
    match tool {
        // This is the bare output, without a header of the host's to parse.
        Tool::Shell if !response.is_object() => Report::new(text, None),
        _ if fields.get("isError").is_true() => calls::ended(text, Ending::Failed),
        _ if fields.has("content") => calls::success(tool, text),
        // Only a patch that was applied has this hook.
        Tool::Edit => calls::success(tool, results::read(tool, &text).output),
        _ => results::read(tool, &text).report(tool),
    }
}
