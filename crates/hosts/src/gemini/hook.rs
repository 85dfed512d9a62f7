//! What Gemini CLI's hooks tell.

use std::path::{Path, PathBuf};

use sakshi_supervisor::event::{Report, Tool, Via};

use super::results::{self, Outcome};
use super::{hindsight, prompts, tools};
use crate::hook::news::{self, Deed, Errand, News};
use crate::hook::payload::{Payload, name};
use crate::hook::permission::Permission;
use crate::hook::point::Point;
use crate::hook::tail::Tail;
use crate::json::Json;
use crate::markup::starts_with_any;

/// What the host puts in place of an empty last message.
const NO_RESPONSE: &str = "[no response text]";
const LONGEST_RESTATED: usize = 2 << 10;

pub(crate) fn news(payload: &Payload) -> Vec<News> {
    let tail = || Tail::open(&payload.transcript()?);
    let (tail, own) = match payload.point {
        Point::SessionStart => (None, payload.start()),
        Point::Prompt => return prompt(payload, tail()),
        Point::BeforeTool => (tail(), News::Before(deed(payload), errand(payload))),
        Point::Permission => return permission(payload).into_iter().collect(),
        Point::AfterTool => return after(payload),
        Point::Stop => {
            let tail = tail();
            let stop = stop(payload, tail.as_ref());
            (tail, stop)
        }
        _ => return Vec::new(),
    };
    let mut news =
        tail.map(|tail| hindsight::news(tail, payload.cwd.as_deref())).unwrap_or_default();
    news.push(own);
    news
}

fn prompt(payload: &Payload, tail: Option<Tail>) -> Vec<News> {
    let (chat, at) = (payload.transcript().map(PathBuf::from), payload.get("timestamp").time());
    let feedback = tail.as_ref().map(hindsight::feedback).unwrap_or_default();
    let typed = chat.as_ref().zip(at).and_then(|(chat, at)| feedback.typed(chat, at));
    let command = typed.filter(|typed| prompts::is_slash_command(typed));
    let mut news =
        tail.map(|tail| hindsight::news(tail, payload.cwd.as_deref())).unwrap_or_default();
    news.extend(feedback.is_unlogged(chat.as_deref(), at).then_some(News::Unlogged));
    match (prompts::message(&payload.get("prompt").joined_text()), command.zip(at)) {
        (Some(reason), _) if feedback.is_due(chat.as_deref(), at) => {
            news.push(News::Relayed(reason))
        }
        (Some(text), Some((command, at))) => {
            news.extend([
                News::Prompt(Some(command)),
                News::SidePrompt(Via::SlashCommand, text, at),
            ]);
        }
        (message, _) => news.push(News::Prompt(message)),
    }
    news
}

fn deed(payload: &Payload) -> Deed {
    let request = tools::request(payload.get("tool_name").tag(), payload.get("tool_input"));
    Deed::new(request, None, payload.cwd.as_deref())
}

fn permission(payload: &Payload) -> Option<News> {
    let is_prompt = payload.get("notification_type").tag() == "ToolPermission";
    let details = is_prompt.then(|| payload.get("details").members())?;
    let title = || name(details.first_of(&["toolName", "title", "type"])).unwrap_or_default();
    Some(News::Permission(match details.get("type").tag() {
        "exec" => Permission::notified(
            Tool::Shell,
            "run_shell_command".into(),
            Some(details.get("command")),
        ),
        "edit" => Permission::notified(Tool::Edit, title(), None),
        _ => Permission::notified(Tool::Other, title(), None),
    }))
}

fn errand(payload: &Payload) -> Option<Errand> {
    let is_errand = payload.get("tool_name").tag() == "invoke_agent";
    let input = is_errand.then(|| payload.get("tool_input").members())?;
    let task = input.get("prompt").joined_text().trim().to_owned();
    Some(Errand { kind: name(input.get("agent_name")), task })
}

fn after(payload: &Payload) -> Vec<News> {
    let (deed, response) = (deed(payload), payload.get("tool_response"));
    let outcome: news::Outcome = report(deed.tool, response, payload.transcript()).into();
    let parting = tools::final_report(payload.get("tool_name").tag(), payload.get("tool_input"));
    let stop = parting.filter(|_| !outcome.is_mishap()).map(|text| payload.stop(&text));
    [News::After(deed, outcome)].into_iter().chain(stop).chain(bare_error(response)).collect()
}

/// A reply that stands in for an error changes its type. The host acts on some types, as when it
/// asks to widen the sandbox, so only those of edits and missing files are stood in for.
fn bare_error(response: Json) -> Option<News> {
    let error = Some(response.get("error")).filter(|error| error.is_present())?.members();
    let is_plain = starts_with_any(error.get("type").tag(), &["edit_", "file_not_found"]);
    let message = error.get("message").string().filter(|text| text.len() <= LONGEST_RESTATED);
    Some(News::BareError(message.filter(|_| is_plain)))
}

fn report(tool: Tool, response: Json, chat: Option<String>) -> Report {
    let chat = chat.as_deref().map(Path::new);
    let fields = response.members();
    let (error, content) = (fields.get("error"), fields.get("llmContent").or(response));
    if error.is_present() {
        let message = if error.is_object() { error.get("message") } else { error };
        results::whole_report(tool, &message.or(content).joined_text(), Outcome::Error, chat)
    } else {
        results::whole_report(tool, &content.joined_text(), Outcome::Success, chat)
    }
}

/// The host collects all that the model has said since the prompt. The chat has the last of it.
fn stop(payload: &Payload, tail: Option<&Tail>) -> News {
    let all = payload.get("prompt_response").joined_text();
    let last = tail.and_then(hindsight::last_message);
    match last.filter(|last| all.trim_end().ends_with(last.trim_end())) {
        Some(last) => payload.stop(&last),
        None => payload.stop(if all == NO_RESPONSE { "" } else { &all }),
    }
}
