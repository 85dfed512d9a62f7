//! mini-swe-agent's trajectories: the chat itself, with a shell as the only tool.

use sakshi_model::event::{Call, Ending, Report, Tool};
use sakshi_text::starts_with_any;
use sakshi_transcript::calls::ended;
use sakshi_transcript::format::{BARE_LIST, Format, Kind};
use sakshi_transcript::json::{Json, Members};

use crate::agent::Catalog;
use crate::chat::{self, ModelCall, Role};
use crate::recorder::Recorder;
use crate::tools::{self, Action};
use crate::{results, runs};

pub(crate) const fn format<C: Catalog>() -> Format {
    Format {
        id: "mini-swe-agent",
        name: "mini-swe-agent",
        recognises,
        reader: |_| runs::reader::<C>(format::<C>(), read),
        kind: Kind::Trajectory { piece: None },
    }
}

/// The agent submits by printing one of these.
const SUBMIT_MARKS: [&str; 3] = [
    "COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT",
    "MINI_SWE_AGENT_FINAL_OUTPUT",
    "MICRO_SWE_AGENT_FINAL_OUTPUT",
];
const FORMAT_ERRORS: [&str; 3] =
    ["Please always provide EXACTLY ONE", "Format error:", "Tool call error:"];
const REFUSALS: [&str; 2] = ["Command not executed", "Commands not executed"];

fn messages<'a>(run: &Members<'a>) -> Json<'a> {
    run.first_of(&["messages", BARE_LIST])
}

fn recognises(run: &Members) -> bool {
    let is_telling = |message: &Members| {
        let text = chat::text(message);
        message.has("role") && (results::of_mini(&text).is_some() || mentions_submitting(&text))
    };
    let info = run.get("info").members();
    run.get("trajectory_format").tag().starts_with("mini-swe-agent")
        || info.has("mini_version")
        || info.has("model_stats") && run.has("messages")
        || messages(run).opens_with(is_telling)
}

fn mentions_submitting(text: &str) -> bool {
    SUBMIT_MARKS.iter().any(|mark| text.contains(mark))
}

/// A command that prints the mark ends the run, unless it is answered like any other command.
pub(crate) fn submit_or(action: Action, is_answered: bool) -> Action {
    match &action {
        Action::Call(request)
            if !is_answered
                && request.call.tool == Tool::Shell
                && mentions_submitting(&request.call.input) =>
        {
            Action::Finish(String::new())
        }
        _ => action,
    }
}

fn read(run: &Members, recorder: &mut Recorder) {
    let info = run.get("info");
    recorder.begin_run(run.get("instance_id").or(info.get("instance_id")).string());
    recorder.enter(info.get("config").get("environment").get("cwd").string());
    let messages: Vec<_> = recorder.objects(messages(run)).collect();
    let mut has_replied = false;
    for (index, message) in messages.iter().enumerate() {
        let extra = message.get("extra").members();
        let time = extra.get("timestamp").or(message.get("timestamp"));
        recorder.set_time(time.or(extra.get("response").get("created")));
        match chat::role(message) {
            Role::Model => {
                has_replied = true;
                read_reply(message, &messages[index + 1..], recorder);
            }
            Role::User if !has_replied && !extra.has("interrupt_type") => {
                recorder.prompt(&chat::text(message));
            }
            Role::User | Role::Tool => read_answer(message, recorder),
            Role::Other => {}
        }
    }
    recorder.builder.start(None);
}

fn read_reply(reply: &Members, later: &[Members], recorder: &mut Recorder) {
    let extra = reply.get("extra").members();
    let response = extra.get("response").members();
    recorder.reply(Json::default(), response.get("usage").or(reply.get("usage")));
    let text = chat::text(reply);
    let fenced = chat::fenced_command(&text);
    let shell = |command: &str| Action::from(Call::new(Tool::Shell, command));
    let parsed = extra.get("actions").items().into_iter().filter_map(|action| {
        let id = action.get("tool_call_id").string();
        Some(ModelCall { id, action: shell(&action.get("command").or(action).text()?) })
    });
    let mut calls = chat::tool_calls(reply, recorder.agents);
    if calls.is_empty() {
        calls.extend(parsed);
    }
    if calls.is_empty() {
        let action = fenced.map_or_else(|| tools::malformed(&text).into(), |it| shell(it.1));
        calls.push(ModelCall { id: None, action });
    }
    let words = fenced.map_or(&*text, |(words, _)| words).trim().trim_start_matches("THOUGHT:");
    for (place, ModelCall { id, action }) in calls.into_iter().enumerate() {
        let action = match submit_or(action.clone(), false) {
            Action::Finish(_) if later.get(place).is_some_and(has_run_on) => action,
            action => action,
        };
        recorder.act(id, action, words);
    }
}

fn has_run_on(answer: &Members) -> bool {
    result(answer).is_some_and(|report| report.ending != Some(Ending::Denied))
}

fn result(message: &Members) -> Option<Report> {
    results::of_mini_fields(&message.get("extra").members())
        .or_else(|| results::of_mini(&chat::text(message)))
}

fn read_answer(message: &Members, recorder: &mut Recorder) {
    let id = chat::answered_id(message);
    if let Some(report) = result(message) {
        return recorder.answer(id.as_deref(), |_| report.into());
    }
    let (text, extra) = (chat::text(message), message.get("extra").members());
    let interruption = extra.get("interrupt_type").tag();
    let is_format_error = interruption == "FormatError" || starts_with_any(&text, &FORMAT_ERRORS);
    // From version 2 on, a reply that was rejected is not among the messages.
    if is_format_error && recorder.awaited(None).is_none() {
        recorder.reply(Json::default(), extra.get("response").get("usage"));
        let reply = extra.first_of(&["model_response", "response"]).raw();
        recorder.act(None, tools::malformed(reply).into(), "");
    }
    if let Some((_, task)) = text.split_once("The user added a new task: ") {
        recorder.take(None);
        return recorder.prompt(task);
    }
    let ending = match interruption {
        _ if is_format_error => Some(Ending::Failed),
        _ if starts_with_any(&text, &REFUSALS) => Some(Ending::Denied),
        "UserRejection" => Some(Ending::Denied),
        _ if text.starts_with("Interrupted by user") => Some(Ending::Interrupted),
        _ => None,
    };
    recorder.answer(id.as_deref(), |tool| match ending {
        Some(ending) => ended(&*text, ending).into(),
        None => results::plain(tool, text.trim_start_matches("Observation: ")).into(),
    });
}
