//! The actions and observations of OpenHands 0.x.

use sakshi_model::event::{Call, Ending, Report, Tool};
use sakshi_transcript::calls::{self, ended};
use sakshi_transcript::json::{Json, Members};

use crate::agent::Agent;
use crate::chat;
use crate::recorder::Recorder;
use crate::results::{self, Observation};
use crate::tools::{self, Action};

/// Actions of the framework, which the model never called.
const BOOKKEEPING: [&str; 5] = ["null", "system", "recall", "change_agent_state", "initialize"];

pub(super) fn is_event(event: &Members) -> bool {
    let is_action = !event.get("action").tag().is_empty() && event.get("args").is_object();
    let is_observation = !event.get("observation").tag().is_empty() && event.has("extras");
    (is_action || is_observation)
        && ["source", "message", "timestamp"].iter().any(|key| event.has(key))
}

pub(super) fn read(event: &Members, recorder: &mut Recorder) {
    let arguments = event.get("args").members();
    let content = || arguments.get("content").or(event.get("message")).joined_text();
    let is_agents = matches!(event.get("source").tag(), "agent" | "");
    match event.get("action").tag() {
        "" => read_observation(event, recorder),
        "message" if is_agents => recorder.say(&content()),
        "message" if event.get("source").tag() == "user" => recorder.prompt(&content()),
        "condensation" => recorder.compact(),
        name if is_agents && !BOOKKEEPING.contains(&name) => read_action(name, event, recorder),
        _ => {}
    }
}

fn read_action(name: &str, event: &Members, recorder: &mut Recorder) {
    let origin = event.get("tool_call_metadata").members();
    let response = origin.get("model_response").members();
    recorder.reply(response.get("id"), response.get("usage"));
    // Some versions keep an edit's texts only in the model's own call.
    let id = origin.get("tool_call_id").string();
    let replies = response.get("choices").items().into_iter().map(|choice| choice.get("message"));
    let mut made = replies.flat_map(|reply| chat::tool_calls(&reply.members(), recorder.agents));
    let arguments = event.get("args");
    let action = match made.find(|call| call.id == id) {
        Some(call) => call.action,
        None => action(name, arguments, recorder.agents)
            .unwrap_or_else(|| other(name, arguments).into()),
    };
    let words = arguments.get("thought").text().unwrap_or_default();
    recorder.act(event.get("id").string(), action, &words);
}

fn action(name: &str, arguments: Json, agents: &[Agent]) -> Option<Action> {
    let members = arguments.members();
    let text = |key: &str| members.get(key).string();
    let call = match name {
        "run" => return Some(tools::action("execute_bash", arguments, agents)),
        "finish" | "reject" => return Some(tools::action("finish", arguments, agents)),
        "run_ipython" => tools::cell(&text("code")?),
        "read" => tools::editor("view", &text("path")?, text)?,
        "write" => tools::write(&text("path")?, text("content")?),
        "edit" => {
            let path = text("path")?;
            tools::editor(members.get("command").tag(), &path, text)
                .unwrap_or_else(|| tools::partial_edit(&path, "", None, text("content")))
        }
        _ => return None,
    };
    Some(call.into())
}

/// The model's thought is among the arguments, and would make equal calls differ.
fn other(name: &str, arguments: Json) -> Call {
    let members = arguments.members();
    match members.first_of(&["browser_actions", "url"]).text() {
        Some(subject) => Call::new(Tool::Other, format!("{name} {subject}")),
        None => calls::other(name, arguments),
    }
}

fn read_observation(event: &Members, recorder: &mut Recorder) {
    let kind = event.get("observation").tag();
    let cause = event.get("cause").string();
    if matches!(kind, "" | "null" | "agent_state_changed" | "recall") {
        return;
    }
    let extras = event.get("extras").members();
    let content = event.get("content").joined_text();
    recorder.answer(cause.as_deref(), |tool| match kind {
        "error" => ended(&*content, Ending::Failed).into(),
        "user_rejected" => ended(&*content, Ending::Denied).into(),
        _ if extras.get("error").is_true() => ended(&*content, Ending::Failed).into(),
        "run" => command_answer(&content, &extras),
        _ => match extras.get("formatted_output_and_error").text().filter(|it| !it.is_empty()) {
            Some(shown) => results::of_openhands(tool, &shown),
            None => results::of_openhands(tool, &content),
        },
    });
}

/// The result of a command, whose `details` are an observation's extras or the SDK's observation.
pub(super) fn command_answer(output: &str, details: &Members) -> Observation {
    let metadata = details.get("metadata").members();
    let suffix = metadata.get("suffix").text().unwrap_or_default();
    let Observation { report, folder } =
        results::of_openhands(Tool::Shell, &format!("{output}{suffix}"));
    let report = match details.get("exit_code").or(metadata.get("exit_code")).integer() {
        Some(-1) if report.ending.is_none() => ended(report.output, Ending::Running),
        Some(-1) | None => report,
        code => Report::new(report.output, code),
    };
    Observation { report, folder: metadata.get("working_dir").string().or(folder) }
}
