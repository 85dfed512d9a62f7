//! Codex's rollouts: the model's raw traffic, and beside it the host's account of what ran.
//!
//! Steps come from the traffic, which every version writes. The host's items improve their
//! results, and tell what a script of code mode really called.

use std::path::{Path, PathBuf};

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};
use sakshi_model::event::{Ending, Tool, Via};
use sakshi_transcript::builder::EventBuilder;
use sakshi_transcript::calls;
use sakshi_transcript::folders::{Folder, folder_of};
use sakshi_transcript::format::{Format, Kind, Reader, SessionLayout};
use sakshi_transcript::json::{self, Json, Members};
use serde::Deserialize;

use super::code_mode::CodeMode;
use super::items::{self, CompletedItem};
use super::{prompts, results, tools, usage};

pub(super) const FORMAT: Format = Format {
    id: "codex",
    name: "Codex",
    recognises,
    reader: |_| Box::<RolloutReader>::default(),
    kind: Kind::Session(&SessionLayout { document_list: None, subagent_folders, successor }),
};

/// For how many days after a session's start its subagents are looked for.
const MOST_DAYS: usize = 92;

fn recognises(line: &Members) -> bool {
    match line.get("type").tag() {
        "session_meta" | "response_item" | "event_msg" | "turn_context" | "compacted" => {
            line.get("payload").is_object()
        }
        // The first rollouts had no envelope around their header and items.
        "" => {
            let is_header = line.has("id") && line.has("timestamp");
            line.has("record_type") || is_header && !line.get("instructions").raw().is_empty()
        }
        _ => false,
    }
}

/// Codex unpacks a rollout to resume it.
fn successor(file: &Path) -> Option<PathBuf> {
    let name = file.file_name()?.to_str()?;
    (name.starts_with("rollout-") && name.ends_with(".jsonl.zst")).then(|| file.with_extension(""))
}

/// Where Codex's home has rollouts: under the day that they start, and archived ones side by side.
pub(super) const FOLDERS: [&str; 2] = ["sessions", "archived_sessions"];

/// A subagent's rollout may be under a later day, and may be archived when its parent's is not.
fn subagent_folders(file: &Path, _: &str) -> Vec<Folder> {
    let folder = |path| Folder { path, prefix: "rollout-", depth: 1 };
    let others = || {
        let ([live, archived], here) = (FOLDERS, std::path::absolute(folder_of(file)).ok()?);
        let (root, day) = if here.ends_with(archived) {
            let day = file.file_name()?.to_str()?.strip_prefix("rollout-")?.get(..10)?;
            (here.with_file_name(live), day.to_owned())
        } else {
            let root = here.ancestors().nth(3)?;
            (root.to_owned(), here.strip_prefix(root).ok()?.to_str()?.replace(['/', '\\'], "-"))
        };
        let written = Timestamp::try_from(file.metadata().ok()?.modified().ok()?).ok()?;
        let last = written.to_zoned(TimeZone::UTC).date().tomorrow().ok()?;
        let days = day.parse::<Date>().ok()?.series(1.day()).take(1 + MOST_DAYS);
        let archive = root.with_file_name(archived);
        let days = days.take_while(move |day| *day <= last);
        Some(days.map(move |day| root.join(day.strftime("%Y/%m/%d").to_string())).chain([archive]))
    };
    let beside = folder_of(file).to_owned();
    [beside].into_iter().chain(others().into_iter().flatten()).map(folder).collect()
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Line<'a> {
    #[serde(borrow, rename = "type")]
    pub(super) kind: Json<'a>,
    pub(super) timestamp: Json<'a>,
    pub(super) ordinal: Json<'a>,
    pub(super) payload: Json<'a>,
    metadata: Json<'a>,
}

#[derive(Default)]
pub(super) struct RolloutReader {
    pub(super) code_mode: CodeMode,
    usage: usage::UsageState,
    /// Lines before this one are the history that a subagent was given.
    first_own_ordinal: Option<i64>,
    /// Whether this version marks the ends of turns, and whether it marks a person's messages.
    marks_turns: bool,
    marks_prompts: bool,
    /// A user message from the traffic, which counts only if the host marks none.
    unmarked_prompt: Option<(String, Option<Timestamp>)>,
    /// The latest prompt, until the model answers it. Some versions mark one twice.
    unanswered_prompt: Option<String>,
}

impl Reader for RolloutReader {
    fn read(&mut self, text: &str, builder: &mut EventBuilder) -> Result<(), String> {
        let line: Line = json::record(text)?;
        let kind = line.kind.tag();
        let ordinals = line.ordinal.integer().zip(self.first_own_ordinal);
        if ordinals.is_some_and(|(ordinal, first_own)| ordinal < first_own) {
            return Ok(());
        }
        let payload: Members = match kind {
            "session_meta" | "turn_context" | "response_item" | "event_msg" | usage::RECORD => {
                line.payload.members()
            }
            _ if !line.payload.is_present() => json::record(text)?,
            "compacted" => Members::default(),
            _ => return Ok(()),
        };
        builder.count_tokens(self.usage.of(&line, &payload));
        if kind == usage::RECORD
            || matches!(payload.get("type").tag(), "token_count" | "reasoning" | "agent_reasoning")
        {
            return Ok(());
        }
        builder.origin.at = line.timestamp.time().or(builder.origin.at);
        if line.ordinal.is_present() && !builder.is_new((line.ordinal.raw(), builder.origin.at)) {
            return Ok(());
        }
        match kind {
            "session_meta" | "" => self.header(&payload, builder),
            "turn_context" => self.next_request(&payload, builder),
            "event_msg" => self.event(&payload, builder),
            "compacted" if !builder.is_new((kind, builder.origin.at)) => {}
            "compacted" => {
                // The model's last message was the summary.
                builder.discard_message();
                builder.compact();
            }
            _ if line.metadata.get("compaction_output").is_true() => {}
            _ => self.traffic(&payload, builder),
        }
        Ok(())
    }

    fn finish(&mut self, builder: &mut EventBuilder) {
        self.release_prompt(builder);
        self.code_mode.abandon(builder);
        if self.marks_turns {
            builder.discard_message();
        }
    }
}

impl RolloutReader {
    /// Only the first header is the file's own. A fork copies its parent's.
    fn header(&mut self, header: &Members, builder: &mut EventBuilder) {
        let origin = &mut builder.origin;
        let Some(id) = header.get("id").string().filter(|_| origin.run.is_none()) else { return };
        let spawn = header.get("source").get("subagent").get("thread_spawn");
        let parent = header.get("parent_thread_id").or(spawn.get("parent_thread_id")).string();
        if let Some(parent) = parent {
            let root = header.get("session_id").string().filter(|session| *session != id);
            (origin.run, origin.agent) = (root.or(Some(parent)), Some(id));
            builder.owner = origin.agent.clone();
            self.first_own_ordinal = header.get("subagent_history_start_ordinal").integer();
        } else {
            origin.run = Some(id);
        }
        self.code_mode.host_writes_items = header.get("history_mode").tag() == "paginated";
        if let Some(cwd) = header.get("cwd").text() {
            builder.origin.enter(&items::path_of(&cwd));
            builder.start(builder.origin.at);
        }
    }

    fn next_request(&mut self, context: &Members, builder: &mut EventBuilder) {
        if !self.marks_turns {
            // The model is asked again, and its last reply called nothing.
            builder.end_turn();
        }
        if let Some(cwd) = context.get("cwd").text() {
            builder.origin.enter(&items::path_of(&cwd));
        }
    }

    fn event(&mut self, event: &Members, builder: &mut EventBuilder) {
        match event.get("type").tag() {
            "task_started" | "turn_started" => self.marks_turns = true,
            "task_complete" | "turn_complete" => {
                self.release_prompt(builder);
                if let Some(message) = event.get("last_agent_message").text()
                    && builder.is_new(("stop", &message, builder.origin.at))
                {
                    builder.say(&message);
                }
                builder.end_turn();
                self.unanswered_prompt = None;
            }
            "turn_aborted" => {
                self.release_prompt(builder);
                builder.discard_message();
                self.unanswered_prompt = None;
            }
            "user_message" => self.marked_prompt(&event.get("message").joined_text(), builder),
            "item_completed" => {
                let item = event.get("item").members();
                match item.get("type").tag() {
                    "UserMessage" => {
                        self.marked_prompt(&item.get("content").joined_text(), builder)
                    }
                    _ => self.item(&item, builder),
                }
            }
            _ => self.item(event, builder),
        }
    }

    fn item(&mut self, fields: &Members, builder: &mut EventBuilder) {
        let Some(item) = CompletedItem::read(fields) else { return };
        let job = item.job.as_deref().and_then(|job| builder.running_as(job));
        match job.or_else(|| item.id.clone().filter(|id| builder.knows(id))) {
            Some(id) => item.answer(&id, builder),
            None if item.id.as_ref().is_some_and(|id| !builder.is_new(("item", id))) => {}
            None => self.code_mode.item(item, builder),
        }
    }

    fn traffic(&mut self, item: &Members, builder: &mut EventBuilder) {
        let kind = item.get("type").tag();
        if kind == "message" {
            self.message(item, builder);
        } else if kind == "agent_message" {
            match prompts::task_from_parent(item) {
                Some(task) if builder.origin.agent.is_none() => {
                    builder.prompt_via(Via::Relayed, task)
                }
                Some(task) => self.prompt(task, builder),
                None => {}
            }
        } else if kind.ends_with("_call") {
            self.model_acts(builder);
            self.call(kind, item, builder);
        } else if kind.ends_with("_output")
            && let Some(id) = item.get("call_id").string()
            && !self.code_mode.output(&id, item.get("output"), builder)
            && let Some(tool) = builder.unanswered(&id).map(|call| call.tool)
        {
            results::read(tool, &item.get("output").joined_text()).record(&id, builder);
        }
    }

    fn call(&mut self, kind: &str, item: &Members, builder: &mut EventBuilder) {
        let id = item.first_of(&["call_id", "id"]).string();
        let name = item.get("name").string();
        let name = name.as_deref().unwrap_or(kind.trim_end_matches("_call"));
        let name = tools::full_name(item.get("namespace").tag(), name);
        let input = item.first_of(&["arguments", "input", "action"]);
        if kind == "custom_tool_call" && name == "exec" {
            let id = id.unwrap_or_else(|| format!("script-{}", builder.line));
            return self.code_mode.start(id, &input.text().unwrap_or_default(), builder);
        }
        // A function's arguments are JSON inside a string.
        let written = input.text().filter(|_| kind != "custom_tool_call");
        let arguments = written.as_deref().and_then(Json::parse).unwrap_or(input);
        if id.is_none() && !builder.is_new((input.raw(), builder.origin.at)) {
            return;
        }
        let (request, session) = (tools::request(&name, arguments), tools::session(arguments));
        let Some(id) = tools::record(&name, session, id, request, builder) else { return };
        if name == "wait" {
            self.code_mode.await_cell(&id, arguments.get("cell_id"));
        }
        // A tool that runs at the model's provider has no output of its own, only a status.
        if matches!(kind, "web_search_call" | "image_generation_call") {
            let report = match item.get("status").tag() {
                "failed" => calls::ended("", Ending::Failed),
                _ => calls::success(Tool::Other, ""),
            };
            builder.result(&id, report, None);
        }
    }

    fn message(&mut self, message: &Members, builder: &mut EventBuilder) {
        let role = message.get("role").tag();
        if !matches!(role, "user" | "assistant") {
            return;
        }
        let text = message.get("content").joined_text();
        if builder.origin.at.is_some() && !builder.is_new((role, &text, builder.origin.at)) {
            return;
        }
        if role == "assistant" {
            self.model_acts(builder);
            if message.get("phase").tag() != "commentary" && !text.trim().is_empty() {
                builder.say(&text);
            }
            return;
        }
        if !self.marks_turns || text.starts_with(prompts::FROM_HOOK) {
            builder.end_turn();
        }
        if let Some(cwd) = prompts::working_directory(&text) {
            builder.origin.enter(&items::path_of(cwd));
        } else if let Some((via, text)) = prompts::side_prompt(&text) {
            self.release_prompt(builder);
            builder.prompt_via(via, text);
        } else if let Some(prompt) = prompts::message(&text)
            && !self.marks_prompts
        {
            self.unmarked_prompt = Some((prompt, builder.origin.at));
        }
    }

    fn marked_prompt(&mut self, text: &str, builder: &mut EventBuilder) {
        (self.marks_prompts, self.unmarked_prompt) = (true, None);
        if let Some(prompt) = prompts::message(text) {
            self.prompt(prompt, builder);
        }
    }

    fn prompt(&mut self, text: String, builder: &mut EventBuilder) {
        let is_new = builder.origin.at.is_none() || builder.is_new((&text, builder.origin.at));
        if is_new && self.unanswered_prompt.as_ref() != Some(&text) {
            self.unanswered_prompt = Some(text.clone());
            builder.message(text);
        }
    }

    fn model_acts(&mut self, builder: &mut EventBuilder) {
        self.release_prompt(builder);
        self.unanswered_prompt = None;
    }

    fn release_prompt(&mut self, builder: &mut EventBuilder) {
        if let Some((prompt, at)) = self.unmarked_prompt.take() {
            let now = std::mem::replace(&mut builder.origin.at, at);
            builder.message(prompt);
            builder.origin.at = now;
        }
    }
}
