//! The log of one call of the model: the history that it was shown, and its reply.

use sakshi_text::Digest;
use sakshi_transcript::format::BARE_LIST;
use sakshi_transcript::json::{Json, Members};
use sakshi_transcript::pieces::LogDigests;

use crate::agent::Agent;
use crate::chat::{self, ModelCall, Role};
use crate::recorder::Recorder;
use crate::results;
use crate::time::time;

const PROMPTED_RESULT: &str = "EXECUTION RESULT of [";

pub(super) fn is_log(record: &Members) -> bool {
    let is_telling = |message: &Members| {
        let text = chat::text(message);
        message.has("role")
            && (text.starts_with("You are OpenHands") || text.starts_with(PROMPTED_RESULT))
    };
    let has_call = record.has("response") && (record.has("kwargs") || record.has("cost"));
    has_call && history(record).is_list() || history(record).opens_with(is_telling)
}

fn history<'a>(log: &Members<'a>) -> Json<'a> {
    log.first_of(&["messages", "input", BARE_LIST])
}

/// The model's answer to this call, in either API.
fn reply<'a>(log: &Members<'a>) -> Option<Members<'a>> {
    let response = log.get("response");
    let first = response.get("choices").items().first().map(|choice| choice.get("message"));
    Some(first.unwrap_or(response).members()).filter(|reply| chat::role(reply) == Role::Model)
}

pub(super) fn outline(log: &Members, agents: &[Agent]) -> LogDigests {
    let digest = |reply: &Members| digest(reply, agents);
    let messages: Vec<_> = history(log).items().into_iter().map(Json::members).collect();
    let by = |role| messages.iter().filter(move |message| chat::role(message) == role);
    LogDigests {
        task: by(Role::User).next().map(|task| Digest::of(&*chat::text(task))),
        history: by(Role::Model).map(digest).collect(),
        reply: reply(log).as_ref().map(digest),
        at: time(log.get("timestamp")),
    }
}

/// The same for a reply and for its copy in a later history, which OpenHands words anew.
fn digest(reply: &Members, agents: &[Agent]) -> Digest {
    let text = chat::text(reply);
    let (words, calls) = calls(reply, &text, agents);
    let calls = calls.iter().map(|call| format!("{:?}{:?}", call.id, call.action));
    calls.fold(Digest::of(words.trim()), Digest::and)
}

fn calls<'t>(reply: &Members, text: &'t str, agents: &[Agent]) -> (&'t str, Vec<ModelCall>) {
    let native = chat::tool_calls(reply, agents);
    match chat::prompted_call(text, agents).filter(|_| native.is_empty()) {
        Some((words, action)) => (words, vec![ModelCall { id: None, action }]),
        None => (text, native),
    }
}

pub(super) fn read(log: &Members, recorder: &mut Recorder) {
    let mut messages: Vec<_> = recorder.objects(history(log)).collect();
    let is_reply = |(_, message): &(usize, &Members)| chat::role(message) == Role::Model;
    let replies: Vec<_> = messages.iter().enumerate().filter(is_reply).map(|it| it.0).collect();
    // A log that goes on from the one before is read from where that one ended.
    let known = recorder.progress.logged.and_then(|(count, last)| {
        let is_last = |place: &&usize| digest(&messages[**place], recorder.agents) == last;
        replies.get(count - 1).filter(is_last).or_else(|| replies.iter().rfind(is_last))
    });
    match known {
        Some(place) => drop(messages.drain(..=place)),
        None => recorder.begin_run(None),
    }
    let reply = reply(log);
    recorder.progress.logged =
        reply.as_ref().map(|reply| (replies.len() + 1, digest(reply, recorder.agents)));
    let mut previous = Role::Other;
    for message in messages.iter().chain(&reply) {
        read_message(message, previous, recorder);
        previous = chat::role(message);
    }
    recorder.builder.start(None);
}

fn read_message(message: &Members, previous: Role, recorder: &mut Recorder) {
    let text = chat::text(message);
    match chat::role(message) {
        Role::Model => {
            if previous != Role::Model {
                recorder.reply(Json::default(), Json::default());
            }
            let (words, calls) = calls(message, &text, recorder.agents);
            if calls.is_empty() {
                recorder.say(words);
            }
            calls.into_iter().for_each(|call| recorder.act(call.id, call.action, words));
        }
        Role::Tool => {
            let id = chat::answered_id(message);
            recorder.answer(id.as_deref(), |tool| results::of_openhands(tool, &text));
        }
        Role::User => {
            let prompted = text.strip_prefix(PROMPTED_RESULT).and_then(|it| it.split_once("]:"));
            match prompted.map(|(_, result)| result.trim_start_matches('\n')) {
                Some(result) => recorder.answer(None, |tool| results::of_openhands(tool, result)),
                None if recorder.awaited(None).is_some() && text.trim_end().ends_with(']') => {
                    recorder.answer(None, |tool| results::of_openhands(tool, &text));
                }
                None => recorder.prompt(&text),
            }
        }
        Role::Other => {}
    }
}
