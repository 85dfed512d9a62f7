//! What Codex's hooks tell.

use sakshi_supervisor::event::{Ending, Report, Tool};

use super::{hindsight, prompts, results, tools};
use crate::hook::news::{Deed, Errand, News};
use crate::hook::payload::{Payload, name};
use crate::hook::permission::Permission;
use crate::hook::point::Point;
use crate::hook::tail::Tail;
use crate::json::Json;
use crate::{Host, calls};

/// Hooks get this namespace glued to the names of its tools.
const AGENT_TOOLS: &str = "collaboration";
/// How the description begins when a command that already runs wants to reach a host.
const NETWORK_REQUEST: &str = "network-access";

pub(crate) fn news(payload: &Payload) -> Vec<News> {
    let text = |key| payload.get(key).joined_text();
    let with_hindsight =
        |own: News| hindsight::news(tail(payload)).into_iter().chain([own]).collect();
    match payload.point {
        Point::SessionStart if payload.start() == News::Compact => with_hindsight(News::Compact),
        Point::SessionStart => vec![News::Start],
        Point::Prompt => with_hindsight(News::Prompt(prompts::message(&text("prompt")))),
        Point::BeforeTool => with_hindsight(News::Before(deed(payload), errand(payload))),
        Point::Permission => vec![permission(payload)],
        Point::AfterTool => vec![after(payload)],
        Point::SubagentStart => vec![News::SubagentStart { kind: name(payload.get("agent_type")) }],
        Point::SubagentStop | Point::Stop => {
            with_hindsight(payload.stop(&text("last_assistant_message")))
        }
        Point::AfterFailure | Point::AfterBatch => Vec::new(),
    }
}

fn tail(payload: &Payload) -> Option<Tail> {
    Tail::open(&payload.transcript()?)
}

fn tool_name<'a>(payload: &Payload<'a>) -> &'a str {
    let name = payload.get("tool_name").tag();
    name.strip_prefix(AGENT_TOOLS).unwrap_or(name)
}

/// A patch that is sent through the shell is announced again under an id of its own.
fn id(payload: &Payload) -> Option<String> {
    let parent = name(payload.get("parent_tool_use_id"));
    parent.filter(|_| tool_name(payload) == "apply_patch").or(name(payload.get("tool_use_id")))
}

fn deed(payload: &Payload) -> Deed {
    let request = tools::request(tool_name(payload), payload.get("tool_input"));
    // The input leaves out the call's `workdir`, but the payload's `cwd` is that folder.
    Deed::new(request, id(payload), payload.cwd.as_deref())
}

fn permission(payload: &Payload) -> News {
    let (deed, input) = (deed(payload), payload.get("tool_input").members());
    let is_plain = input.iter().all(|(key, _)| matches!(&*key, "command" | "description"))
        && !input.get("description").tag().starts_with(NETWORK_REQUEST);
    let is_command = tool_name(payload) == "Bash" && deed.tool == Tool::Shell;
    let command = (is_command && is_plain).then(|| input.get("command"));
    News::Permission(Permission::requested(Host::Codex, payload, &deed, command))
}

fn errand(payload: &Payload) -> Option<Errand> {
    let input =
        (tool_name(payload) == "spawn_agent").then(|| payload.get("tool_input").members())?;
    // What a provider has encrypted has no spaces.
    let message = input.get("message").text().filter(|message| message.contains(' '))?;
    Some(Errand { kind: name(input.get("agent_type")), task: prompts::message(&message)? })
}

fn after(payload: &Payload) -> News {
    let deed = deed(payload);
    let command = deed.id.as_deref().filter(|_| deed.tool == Tool::Shell);
    let report = match command.and_then(|id| hindsight::item(tail(payload)?, id)) {
        Some(item) => item.answer.report(deed.tool),
        None => report(deed.tool, payload.get("tool_response")),
    };
    News::After(deed, report.into())
}

fn report(tool: Tool, response: Json) -> Report {
    let fields = response.members();
    let text = match fields.get("content").or(response) {
        whole if whole.is_object() => whole.canonical().into(),
        text => text.joined_text(),
    };
    match tool {
        // This is the bare output, so nothing in it is the host's word.
        Tool::Shell if !response.is_object() => Report::new(text, None),
        _ if fields.get("isError").is_true() => calls::ended(text, Ending::Failed),
        _ if fields.has("content") => calls::success(tool, text),
        // Only a patch that was applied has this hook.
        Tool::Edit => calls::success(tool, results::read(tool, &text).output),
        _ => results::read(tool, &text).report(tool),
    }
}
