//! Claude Code's transcripts: a line for each block of each message, among much bookkeeping.

use std::path::{Path, PathBuf};

use sakshi_model::event::{Ending, Via};
use sakshi_transcript::author;
use sakshi_transcript::bounded::push_bounded;
use sakshi_transcript::builder::EventBuilder;
use sakshi_transcript::folders::{Folder, folder_of, is_plain_name};
use sakshi_transcript::format::{Format, Kind, Reader, SessionLayout};
use sakshi_transcript::json::{self, Json, Members};
use serde::Deserialize;

use super::jobs::{self, Jobs};
use super::{prompts, results, tools, usage};
use crate::schedule::Schedule;

pub(super) const FORMAT: Format = Format {
    id: "claude-code",
    name: "Claude Code",
    recognises,
    reader: |file| {
        Box::new(SessionReader { file: file.map(Path::to_owned), ..SessionReader::default() })
    },
    kind: Kind::Session(&SessionLayout {
        document_list: None,
        subagent_folders,
        successor: |_| None,
    }),
};

const MOST_SIDECHAIN_LINES: usize = 256;
const MOST_EARLY_RESULTS: usize = 16;
const LONGEST_EARLY_RESULT: usize = 256 << 10;
const LONGEST_UUID: usize = 128;

fn recognises(line: &Members) -> bool {
    let is_in_session = line.has("sessionId") || line.has("uuid");
    match line.get("type").tag() {
        "user" | "assistant" => line.get("message").get("content").is_present(),
        "system" | "attachment" | "queue-operation" | "last-prompt" => is_in_session,
        "summary" => line.has("leafUuid"),
        "file-history-snapshot" => line.has("messageId"),
        _ => false,
    }
}

fn subagent_folders(file: &Path, session: &str) -> Vec<Folder> {
    let folder = |path, depth| Folder { path, prefix: "agent-", depth };
    let beside = folder_of(file);
    let mut folders = vec![folder(file.with_extension("").join("subagents"), 3)];
    if is_plain_name(session) {
        folders.push(folder(beside.join(session).join("subagents"), 3));
    }
    folders.push(folder(beside.to_owned(), 1));
    folders
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Line<'a> {
    #[serde(borrow, rename = "type")]
    pub(super) kind: Json<'a>,
    subtype: Json<'a>,
    pub(super) uuid: Json<'a>,
    parent_uuid: Json<'a>,
    session_id: Json<'a>,
    agent_id: Json<'a>,
    pub(super) is_sidechain: Json<'a>,
    pub(super) timestamp: Json<'a>,
    cwd: Json<'a>,
    pub(super) message: Json<'a>,
    attachment: Json<'a>,
    is_meta: Json<'a>,
    is_compact_summary: Json<'a>,
    is_api_error_message: Json<'a>,
    tool_use_result: Json<'a>,
    tool_denial_kind: Json<'a>,
    /// The call that made the host write this message, as a skill that the agent chose does.
    #[serde(rename = "sourceToolUseID")]
    source_tool_use_id: Json<'a>,
    data: Json<'a>,
}

impl Line<'_> {
    fn is_copy(&self, builder: &mut EventBuilder) -> bool {
        self.uuid.is_present() && !builder.is_new((self.uuid.raw(), self.timestamp.raw()))
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Message<'a> {
    #[serde(borrow)]
    pub(super) id: Json<'a>,
    model: Json<'a>,
    content: Json<'a>,
    stop_reason: Json<'a>,
    pub(super) usage: Json<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Block<'a> {
    #[serde(borrow, rename = "type")]
    kind: Json<'a>,
    text: Json<'a>,
    id: Json<'a>,
    name: Json<'a>,
    input: Json<'a>,
    tool_use_id: Json<'a>,
    content: Json<'a>,
    is_error: Json<'a>,
}

#[derive(Default)]
pub(super) struct SessionReader {
    file: Option<PathBuf>,
    has_met_message: bool,
    /// The model's latest message, and whether the API said that it ends the turn.
    message_id: String,
    message_is_final: bool,
    /// The agents of recent sidechain lines, by `uuid`, for versions without `agentId`.
    sidechains: Vec<(String, String)>,
    /// Lines with a result that was written before its call, by the call's id.
    early_results: Vec<(String, String)>,
    just_compacted: bool,
    /// A slash command that has just been typed. One that the host runs itself has no text.
    slash_command: Option<String>,
    /// The user's own command, until its output comes.
    shell_input: Option<String>,
    jobs: Jobs,
    schedule: Schedule,
}

impl Reader for SessionReader {
    fn read(&mut self, text: &str, builder: &mut EventBuilder) -> Result<(), String> {
        let line: Line = json::record(text)?;
        let kind = line.kind.tag();
        if !matches!(kind, "user" | "assistant" | "system" | "attachment" | "progress") {
            return Ok(());
        }
        self.locate(&line, builder);
        if line.is_copy(builder) {
            return Ok(());
        }
        match (kind, line.subtype.tag()) {
            ("assistant", _) => self.assistant(&line, builder),
            ("user", _) => self.user(&line, text, builder),
            ("attachment", _) => self.queued_message(line.attachment, builder),
            ("progress", _) => self.progress(line.data, builder),
            ("system", "compact_boundary") => {
                builder.end_turn();
                builder.compact();
                self.just_compacted = true;
            }
            ("system", "stop_hook_summary" | "turn_duration") => builder.end_turn(),
            _ => {}
        }
        Ok(())
    }

    fn finish(&mut self, builder: &mut EventBuilder) {
        self.jobs.end_all(builder);
    }
}

impl SessionReader {
    fn locate(&mut self, line: &Line, builder: &mut EventBuilder) {
        let origin = &mut builder.origin;
        origin.at = line.timestamp.time().or(origin.at);
        origin.cwd = line.cwd.text().map(Into::into).or(origin.cwd.take());
        origin.project = origin.project.take().or_else(|| origin.cwd.clone());
        origin.run = origin.run.take().or_else(|| line.session_id.string());
        origin.agent = line.is_sidechain.is_true().then(|| self.sidechain_agent(line));
        if !std::mem::replace(&mut self.has_met_message, true) && line.agent_id.is_present() {
            builder.owner = origin.agent.clone();
        }
    }

    /// Without an `agentId`, a subagent is named after the first line of its chain.
    fn sidechain_agent(&mut self, line: &Line) -> String {
        if let Some(agent) = line.agent_id.string() {
            return agent;
        }
        let uuid = Some(line.uuid.tag()).filter(|uuid| (1..=LONGEST_UUID).contains(&uuid.len()));
        let Some(uuid) = uuid else { return "sidechain".to_owned() };
        let parent = self.sidechains.iter().rfind(|(uuid, _)| uuid == line.parent_uuid.tag());
        let agent = parent.map_or(uuid, |(_, agent)| agent).to_owned();
        push_bounded(&mut self.sidechains, (uuid.to_owned(), agent.clone()), MOST_SIDECHAIN_LINES);
        agent
    }

    /// Some versions copy a subagent's task, calls and results into its parent's file.
    fn progress(&mut self, data: Json, builder: &mut EventBuilder) {
        let data = data.members();
        let agent = data.get("agentId").string();
        if agent.is_none() || !matches!(data.get("type").tag(), "agent_progress" | "skill_progress")
        {
            return;
        }
        let line: Line = data.get("message").fields();
        if line.is_copy(builder) {
            return;
        }
        let parent = std::mem::replace(&mut builder.origin.agent, agent);
        builder.origin.via = Some(Via::Progress);
        for item in line.message.get("content").items() {
            let block: Block = item.fields();
            match block.kind.tag() {
                "tool_use" => self.call(&block, builder),
                "tool_result" => self.result(&block, &line, builder),
                _ if line.kind.tag() == "user" => {
                    let text = block.text.or(item).text().unwrap_or_default();
                    self.read_message(&text, &data.get("message").members(), builder);
                }
                _ => {}
            }
        }
        (builder.origin.agent, builder.origin.via) = (parent, None);
    }

    fn assistant(&mut self, line: &Line, builder: &mut EventBuilder) {
        let message: Message = line.message.fields();
        if is_from_host(line, &message) {
            return;
        }
        (self.just_compacted, self.slash_command) = (false, None);
        if message.id.tag() != self.message_id || self.message_id.is_empty() {
            self.close_message(builder);
            message.id.tag().clone_into(&mut self.message_id);
        }
        builder.count_tokens(usage::of(line, &message));
        // Some versions write each block before the stop reason is known, and leave it null.
        let may_be_final = !matches!(message.stop_reason.tag(), "tool_use" | "pause_turn");
        self.message_is_final = message.stop_reason.tag() == "end_turn";
        for item in message.content.items() {
            let block: Block = item.fields();
            if block.kind.tag().ends_with("tool_use") {
                self.call(&block, builder);
            } else if block.kind.tag().ends_with("tool_result") {
                self.result(&block, line, builder);
            } else if let Some(text) = block.text.or(item).text()
                && may_be_final
                && !text.trim().is_empty()
            {
                self.jobs.end_all(builder);
                builder.say_more(&text);
            }
        }
    }

    /// The latest message is over, and nothing says that it ended a turn unless the API did.
    fn close_message(&mut self, builder: &mut EventBuilder) {
        if std::mem::take(&mut self.message_is_final) {
            builder.end_turn();
        }
        builder.discard_message();
    }

    fn call(&mut self, block: &Block, builder: &mut EventBuilder) {
        let call = tools::call(&block.name.string().unwrap_or_default(), block.input);
        if let Some(prompt) = tools::scheduled_prompt(block.name.tag(), block.input) {
            self.schedule.add(&prompt);
        }
        self.jobs.end_unless_read_by(&call, builder);
        let Some(id) = builder.call(block.id.string(), call.into()) else { return };
        if let Some(index) = self.early_results.iter().position(|(early, _)| *early == id)
            && let (_, text) = self.early_results.remove(index)
            && let Ok(line) = json::record::<Line>(&text)
        {
            for block in line.message.get("content").items() {
                self.result(&block.fields(), &line, builder);
            }
        }
    }

    fn user(&mut self, line: &Line, text: &str, builder: &mut EventBuilder) {
        let content = line.message.fields::<Message>().content;
        let blocks: Vec<Block> = content.items().into_iter().map(Json::fields).collect();
        let mut answers =
            blocks.iter().filter(|block| block.kind.tag() == "tool_result").peekable();
        if answers.peek().is_some() {
            builder.discard_message();
            if builder.origin.agent.is_none() {
                // Inline subagents have returned, so their pending messages are their stops.
                builder.end_all_turns();
            }
            for block in answers {
                self.keep_if_early(block, text, builder);
                self.result(block, line, builder);
            }
            return;
        }

        let marks = json::record(text).unwrap_or_default();
        let text = content.joined_text();
        if text.starts_with(prompts::INTERRUPTION) {
            return self.close_message(builder);
        }
        builder.end_turn();
        if line.is_compact_summary.is_true() {
            // Early versions wrote the summary without a boundary.
            if !std::mem::take(&mut self.just_compacted) {
                builder.compact();
            }
        } else if !self.read_command(&text, line, &marks, builder) {
            self.read_message(&text, &marks, builder);
        }
    }

    /// Takes a message that is half of a slash command or a `!` command. Returns whether it was.
    fn read_command(
        &mut self,
        text: &str,
        line: &Line,
        marks: &Members,
        builder: &mut EventBuilder,
    ) -> bool {
        let (slash_command, shell_input) = (self.slash_command.take(), self.shell_input.take());
        if line.source_tool_use_id.is_present() || builder.origin.agent.is_some() {
            return false;
        }
        if let Some(typed) =
            slash_command.filter(|_| line.is_meta.is_true() && !marks.has("wakeupSource"))
            && let Some(expanded) = prompts::message(text)
        {
            builder.message(typed);
            builder.prompt_via(Via::SlashCommand, author::without_pastes(&expanded));
        } else if let Some(shown) = shell_input.and_then(|it| prompts::shell_output(&it, text)) {
            builder.prompt_via(Via::UserShell, shown);
        } else if let Some(sent) =
            prompts::slash_command(text).filter(|it| !self.is_users(it, marks))
        {
            builder.prompt_via(Via::Relayed, sent);
        } else {
            self.slash_command = prompts::slash_command(text);
            self.shell_input = prompts::shell_input(text).map(str::to_owned);
            return self.slash_command.is_some() || self.shell_input.is_some();
        }
        true
    }

    fn keep_if_early(&mut self, block: &Block, line: &str, builder: &EventBuilder) {
        let id = block.tool_use_id.tag();
        if !builder.knows(id) && line.len() <= LONGEST_EARLY_RESULT {
            let early = (id.to_owned(), line.to_owned());
            push_bounded(&mut self.early_results, early, MOST_EARLY_RESULTS);
        }
    }

    fn result(&mut self, block: &Block, line: &Line, builder: &mut EventBuilder) {
        let Some(id) = block.tool_use_id.string() else { return };
        let Some(call) = builder.unanswered(&id) else { return };
        let text = block.content.joined_text();
        let answer = results::RawResult {
            text: &text,
            is_error: block.is_error.is_true()
                || block.content.get("type").tag().ends_with("_error"),
            is_denied: line.tool_denial_kind.is_present(),
            details: line.tool_use_result,
            transcript: self.file.as_deref(),
        };
        let (report, job) = results::report(call.tool, &answer);
        let polled = tools::polled_job(call).zip(results::polled_end(&text));
        let ended = polled.or_else(|| self.jobs.take_read(call, &report));
        let is_answered = report.ending != Some(Ending::Failed);
        builder.result(&id, report, job);
        if let Some((job, end)) = ended.filter(|_| is_answered) {
            jobs::end(&job, &end, builder);
        }
    }

    /// What a person typed, or the host had to tell, while the agent was at work.
    fn queued_message(&mut self, attachment: Json, builder: &mut EventBuilder) {
        let attachment = attachment.members();
        if attachment.get("type").tag() == "queued_command" {
            self.read_message(&attachment.get("prompt").joined_text(), &attachment, builder);
        }
    }

    fn read_message(&mut self, text: &str, marks: &Members, builder: &mut EventBuilder) {
        for (job, end) in results::notified_ends(text) {
            self.jobs.notice(job, end, builder);
        }
        let is_warmup = builder.origin.agent.is_some() && text == "Warmup";
        let Some(message) = prompts::message(text).filter(|_| !is_warmup) else { return };
        let is_meta = marks.get("isMeta").is_true();
        if builder.origin.agent.is_some() && !is_meta || self.is_users(&message, marks) {
            self.jobs.end_all(builder);
            builder.message(message);
        } else if builder.origin.agent.is_none() && (!is_meta || prompts::has_sender(marks)) {
            builder.prompt_via(Via::Relayed, message);
        }
    }

    fn is_users(&mut self, message: &str, marks: &Members) -> bool {
        prompts::is_marked_as_users(marks).unwrap_or_else(|| !self.schedule.fires(message))
    }
}

/// Whether the host, and not the model, wrote this assistant message.
pub(super) fn is_from_host(line: &Line, message: &Message) -> bool {
    line.is_api_error_message.is_true() || message.model.tag() == "<synthetic>"
}
