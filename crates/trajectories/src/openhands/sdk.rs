//! The events of the OpenHands SDK, on which version 1 is built.

use sakshi_model::event::{Ending, Tool};
use sakshi_transcript::calls::ended;
use sakshi_transcript::json::{Json, Members};

use super::events::command_answer;
use crate::recorder::Recorder;
use crate::results::{self, Observation};
use crate::{chat, tools};

pub(super) fn is_event(event: &Members) -> bool {
    let kind = event.get("kind").tag();
    (kind.ends_with("Event") || kind == "UserRejectObservation" || kind.starts_with("Condensation"))
        && matches!(event.get("source").tag(), "agent" | "user" | "environment" | "hook")
}

pub(super) fn read(event: &Members, recorder: &mut Recorder) {
    let id = event.get("tool_call_id").string();
    let refusal = |key, ending| Observation::from(ended(event.get(key).joined_text(), ending));
    match event.get("kind").tag() {
        "MessageEvent" => {
            let text = event.get("llm_message").get("content").joined_text();
            match event.get("source").tag() {
                "user" => recorder.prompt(&text),
                "agent" => recorder.say(&text),
                _ => {}
            }
        }
        "ActionEvent" if event.has("action") || event.has("tool_call") => {
            recorder.reply(Json::default(), Json::default());
            // A call that did not fit its tool has no action.
            let action = match event.get("action") {
                action if action.is_object() => {
                    tools::action(event.get("tool_name").tag(), action, recorder.agents)
                }
                _ => chat::tool_call(&event.get("tool_call").members(), recorder.agents).action,
            };
            recorder.act(id, action, &event.get("thought").joined_text());
        }
        "ObservationEvent" => {
            recorder
                .answer(id.as_deref(), |tool| answer(tool, &event.get("observation").members()));
        }
        "AgentErrorEvent" => recorder.answer(id.as_deref(), |_| refusal("error", Ending::Failed)),
        "UserRejectObservation" => {
            recorder.answer(id.as_deref(), |_| refusal("rejection_reason", Ending::Denied));
        }
        "Condensation" => recorder.compact(),
        _ => {}
    }
}

fn answer(tool: Tool, observation: &Members) -> Observation {
    let output = observation.first_of(&["content", "output", "message"]).joined_text();
    let error = observation.get("error");
    let complaint = error.text().filter(|text| !text.is_empty());
    let has_failed =
        observation.get("is_error").is_true() || error.is_true() || complaint.is_some();
    if observation.has("exit_code") || observation.get("metadata").get("exit_code").is_present() {
        let mut answer = command_answer(&output, observation);
        if observation.get("timeout").is_true() {
            answer.report = ended(answer.report.output, Ending::TimedOut);
        } else if has_failed && answer.report.ending == Some(Ending::Running) {
            answer.report.ending = Some(Ending::Failed);
        }
        answer
    } else if has_failed {
        ended(complaint.unwrap_or(output), Ending::Failed).into()
    } else {
        results::of_openhands(tool, &output)
    }
}
