//! Gemini CLI's chats: a header and messages, as one document or as lines.
//!
//! As lines, a message is written again whenever it grows, and again under a new id when the
//! history is rebuilt after a compression.

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use sakshi_model::event::Via;
use sakshi_transcript::builder::EventBuilder;
use sakshi_transcript::folders::{Folder, folder_of, is_plain_name};
use sakshi_transcript::format::{Format, Kind, Reader, SessionLayout};
use sakshi_transcript::json::{self, Json, Members};
use serde::Deserialize;

use super::feedback::Feedback;
use super::{prompts, results, tools, usage};

pub(super) const FORMAT: Format = Format {
    id: "gemini",
    name: "Gemini CLI",
    recognises,
    reader: |path| {
        Box::new(ChatReader {
            parent: path.and_then(parent_session),
            file: path.map(Path::to_owned),
            ..ChatReader::default()
        })
    },
    kind: Kind::Session(&SessionLayout {
        document_list: Some("messages"),
        subagent_folders,
        successor,
    }),
};

/// What the host makes the model answer to the summary of a compression.
pub(super) const SUMMARY_ACCEPTED: &str = "Got it. Thanks for the additional context!";
/// The id of the message in which the host sets the scene. It is the same in every session.
const CONTEXT_ID: &str = "d04923d38bb0f6017037e74183378ef4";

fn recognises(record: &Members) -> bool {
    let is_header =
        record.has("sessionId") && (record.has("projectHash") || record.has("startTime"));
    let is_message = matches!(record.get("type").tag(), "user" | "gemini")
        && ["id", "timestamp", "content"].iter().all(|key| record.has(key));
    is_header || is_message || record.has("lastUpdated") && record.has("messages")
}

/// Resuming a chat that is one document copies all of it into lines, and leaves the document behind.
fn successor(file: &Path) -> Option<PathBuf> {
    let name = file.file_name()?.to_str()?;
    (name.starts_with("session-") && name.ends_with(".json")).then(|| file.with_extension("jsonl"))
}

fn is_session_id(name: &str) -> bool {
    name.len() == 36 && name.chars().all(|c| c.is_ascii_hexdigit() || c == '-')
}

/// A subagent's file does not name its parent. Its folder does.
fn parent_session(file: &Path) -> Option<String> {
    let file = std::path::absolute(file).ok()?;
    let folder = file.parent()?;
    let name = folder.file_name()?.to_str()?;
    (is_session_id(name) || folder_of(folder).ends_with("chats")).then(|| name.to_owned())
}

fn subagent_folders(file: &Path, session: &str) -> Vec<Folder> {
    if !is_plain_name(session) {
        return Vec::new();
    }
    let beside = folder_of(file);
    let chats = beside.parent().filter(|above| above.ends_with("chats")).unwrap_or(beside);
    vec![Folder { path: chats.join(session), prefix: "", depth: 1 }]
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Record<'a> {
    #[serde(borrow)]
    session_id: Json<'a>,
    kind: Json<'a>,
    start_time: Json<'a>,
    directories: Json<'a>,

    pub(super) id: Json<'a>,
    #[serde(rename = "type")]
    pub(super) speaker: Json<'a>,
    pub(super) timestamp: Json<'a>,
    pub(super) content: Json<'a>,
    display_content: Json<'a>,
    tool_calls: Json<'a>,
    pub(super) tokens: Json<'a>,

    #[serde(rename = "$set")]
    pub(super) set: Json<'a>,
    #[serde(rename = "$patch")]
    patch: Json<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct CallRecord<'a> {
    #[serde(borrow)]
    id: Json<'a>,
    name: Json<'a>,
    args: Json<'a>,
    status: Json<'a>,
    timestamp: Json<'a>,
    result: Json<'a>,
}

#[derive(Default)]
pub(super) struct ChatReader {
    parent: Option<String>,
    file: Option<PathBuf>,
    feedback: Feedback,
    /// A user message waits for the next record, which may show it to be a summary. With its time,
    /// and whether it is a hook's reason.
    held_prompt: Option<(String, Option<Timestamp>, bool)>,
    /// Whether messages are copies, kept through a compression.
    is_replaying: bool,
}

impl Reader for ChatReader {
    fn read(&mut self, text: &str, builder: &mut EventBuilder) -> Result<(), String> {
        let record: Record = json::record(text)?;
        match record.speaker.tag() {
            "user" => self.user(&record, builder),
            "gemini" => self.model(&record, builder),
            "" if record.session_id.is_present() => self.header(&record, builder),
            _ if record.set.or(record.patch).is_present() => {
                self.is_replaying = false;
                self.rewritten_history(record.set.get("messages"), builder);
            }
            _ => {}
        }
        self.feedback.note(&record);
        Ok(())
    }

    fn finish(&mut self, builder: &mut EventBuilder) {
        self.release_prompt(builder);
    }
}

impl ChatReader {
    fn header(&mut self, header: &Record, builder: &mut EventBuilder) {
        let origin = &mut builder.origin;
        if origin.run.is_some() {
            return;
        }
        origin.run = header.session_id.string();
        origin.at = header.start_time.time();
        if header.kind.tag() == "subagent" {
            origin.agent = origin.run.clone();
            origin.run = self.parent.take().or(origin.run.take());
            builder.owner = origin.agent.clone();
        }
        if let Some(folder) = header.directories.texts().next() {
            builder.origin.enter(&folder);
        }
    }

    fn user(&mut self, message: &Record, builder: &mut EventBuilder) {
        let at = message.timestamp.time().or(builder.origin.at);
        let mut answers = function_responses(message.content).peekable();
        if answers.peek().is_some() {
            builder.origin.at = at;
            for (id, response) in answers {
                result(&id, "", response, self.file.as_deref(), builder);
            }
            return;
        }
        if !is_first_copy(message, builder) || self.is_replaying {
            return;
        }
        let text = message.display_content.or(message.content).joined_text();
        if let Some(folder) = prompts::workspace(&text) {
            return builder.origin.enter(folder);
        }
        if message.id.tag() == CONTEXT_ID {
            return;
        }
        self.release_prompt(builder);
        builder.end_turn();
        if let Some(shown) = prompts::user_shell(&text) {
            builder.prompt_via(Via::UserShell, shown);
        }
        let is_feedback =
            builder.origin.agent.is_none() && self.feedback.is_due(self.file.as_deref(), at);
        let sent = prompts::message(&message.content.joined_text());
        if let Some(sent) = sent.filter(|_| !is_feedback && prompts::is_slash_command(&text)) {
            builder.origin.at = at;
            builder.message(text.into_owned());
            return builder.prompt_via(Via::SlashCommand, sent);
        }
        // What is displayed with a hook's reason is the prompt before it.
        let text = if is_feedback { message.content.joined_text() } else { text };
        self.held_prompt = prompts::message(&text).map(|prompt| (prompt, at, is_feedback));
    }

    fn model(&mut self, message: &Record, builder: &mut EventBuilder) {
        let at = message.timestamp.time().or(builder.origin.at);
        let text = message.content.joined_text();
        if text == SUMMARY_ACCEPTED {
            if is_first_copy(message, builder) {
                (self.held_prompt, builder.origin.at) = (None, at);
                self.is_replaying = message.content.is_list();
                builder.compact();
            }
            return;
        }
        // A copy holds the API's parts, where a new reply holds a string.
        self.is_replaying &= message.content.is_list();
        self.release_prompt(builder);
        builder.origin.at = at;
        builder.count_tokens(usage::of(message));
        let calls = message.tool_calls.items();
        let is_reply = calls.is_empty() && !self.is_replaying && !text.trim().is_empty();
        if is_reply && builder.is_new((message.id.raw(), at, text.len())) {
            builder.say(&text);
        }
        for (index, call) in calls.into_iter().enumerate() {
            let call: CallRecord = call.fields();
            let id = call.id.string().unwrap_or_else(|| format!("{}#{index}", message.id.tag()));
            builder.origin.at = at;
            tool_call(&call, &id, self.file.as_deref(), builder);
        }
    }

    /// Some versions rebuild the history in one record. Only a compression in it is new.
    fn rewritten_history(&mut self, messages: Json, builder: &mut EventBuilder) {
        for message in messages.items().into_iter().map(Json::fields::<Record>) {
            let text = message.content.joined_text();
            if let Some(folder) = prompts::workspace(&text) {
                builder.origin.enter(folder);
            } else if text == SUMMARY_ACCEPTED && is_first_copy(&message, builder) {
                self.release_prompt(builder);
                builder.end_turn();
                builder.compact();
            }
        }
    }

    fn release_prompt(&mut self, builder: &mut EventBuilder) {
        if let Some((prompt, at, is_feedback)) = self.held_prompt.take() {
            builder.origin.at = at;
            if is_feedback {
                builder.prompt_via(Via::Relayed, prompt)
            } else {
                builder.message(prompt)
            }
        }
    }
}

fn is_first_copy(message: &Record, builder: &mut EventBuilder) -> bool {
    !message.id.is_present() || builder.is_new(message.id.raw())
}

fn tool_call(call: &CallRecord, id: &str, chat: Option<&Path>, builder: &mut EventBuilder) {
    let name = call.name.string().unwrap_or_default();
    builder.call(Some(id.to_owned()), tools::request(&name, call.args));
    let status = call.status.tag();
    let has_ended = matches!(status, "success" | "error" | "cancelled") || call.result.is_present();
    if !has_ended || builder.unanswered(id).is_none() {
        return;
    }
    builder.origin.at = call.timestamp.time().max(builder.origin.at);
    let response = function_responses(call.result).next().map(|(_, response)| response);
    result(id, status, response.unwrap_or(call.result), chat, builder);
    if let Some(report) = tools::final_report(&name, call.args).filter(|_| status == "success") {
        builder.say(&report);
    }
}

/// The call's id and the response, for each part that answers a call.
fn function_responses(parts: Json<'_>) -> impl Iterator<Item = (String, Json<'_>)> {
    parts.items().into_iter().filter_map(|part| {
        let answer = part.get("functionResponse").members();
        let id = answer.get("id").string().unwrap_or_default();
        answer.has("response").then(|| (id, answer.get("response")))
    })
}

fn result(id: &str, status: &str, response: Json, chat: Option<&Path>, builder: &mut EventBuilder) {
    let Some(tool) = builder.unanswered(id).map(|call| call.tool) else { return };
    let fields = response.members();
    let error = fields.get("error");
    let text = match error.or(fields.first_of(&["output", "content"])) {
        found if found.is_object() => found.canonical().into(),
        found => found.or(response).joined_text(),
    };
    let result = match status {
        "cancelled" => results::Status::Cancelled,
        _ if status == "error" || error.is_present() => results::Status::Error,
        _ => results::Status::Success,
    };
    builder.result(id, results::whole_report(tool, &text, result, chat), None);
}
