//! What Claude Code's hooks tell.

use std::borrow::Cow;
use std::fmt::Write;
use std::path::Path;

use sakshi_model::event::{Call, Ending, Report, Tool};
use sakshi_transcript::json::{Json, Members, strings};
use sakshi_transcript::output::SavedOutput;

use super::results::{self, RawResult};
use super::{lookback, prompts, tools};
use crate::hook::event::{HookCall, HookEvent, HookResult, ScheduleSource, SubagentTask};
use crate::hook::payload::Payload;
use crate::hook::permission::Permission;
use crate::hook::protocol::Ability::{Advise, Block, Deny, Halt};
use crate::hook::protocol::{HookSpec, Keys, Point, Protocol, Quirks};
use crate::hook::wire::{self, Denial};

const MOST_CALLS_IN_BATCH: usize = 256;
/// Any other key of a command may ask for more than to run it, as one does to leave the sandbox.
const PLAIN_KEYS: [&str; 4] = ["command", "description", "timeout", "run_in_background"];

pub(super) const PROTOCOL: Protocol = Protocol {
    hooks: &[
        HookSpec::new("SessionStart", Point::SessionStart, &[Advise]),
        HookSpec::new("UserPromptSubmit", Point::Prompt, &[Advise, Halt]),
        HookSpec::new("PreToolUse", Point::BeforeTool, &[Advise, Deny, Halt]),
        HookSpec::new("PermissionRequest", Point::Permission, &[Deny]),
        // A halt here would withhold its notice. The batch ends before the model is asked again.
        HookSpec::new("PostToolUse", Point::AfterTool, &[Advise]),
        HookSpec::new("PostToolUseFailure", Point::AfterFailure, &[Advise]),
        HookSpec::new("PostToolBatch", Point::AfterBatch, &[Advise, Halt]),
        HookSpec::new("SubagentStart", Point::SubagentStart, &[Advise]),
        // The host takes advice at a stop too, but then goes on as if the stop were blocked.
        HookSpec::new("SubagentStop", Point::SubagentStop, &[Block, Halt]),
        HookSpec::new("Stop", Point::Stop, &[Block, Halt]),
    ],
    // A notification is of a prompt that `PermissionRequest` has already told of.
    ignored_events: &["SessionEnd", "Notification", "PreCompact", "PostCompact"],
    keys: Keys::SNAKE_CASE,
    parse: events,
    render: |hook, reply| wire::render(hook, reply, Denial::HookSpecific),
    allow: wire::allowance,
    quirks: Quirks {
        names_subagents: true,
        prompts_during_turn: true,
        sends_block_as_prompt: false,
        repeats_earlier_stops: false,
        lost_edit_output: None,
        records_halt_as_refusal: false,
        error_with_advice: None,
    },
};

fn events(payload: &Payload) -> Vec<HookEvent> {
    let fields = &payload.fields;
    let with_lookback = |own: Vec<HookEvent>| {
        let tail = payload.agent.is_none().then(|| payload.tail()).flatten();
        lookback::events(tail).into_iter().chain(own).collect()
    };
    match payload.point {
        Point::SessionStart => vec![payload.start()],
        Point::Prompt => with_lookback(prompt(payload)),
        Point::BeforeTool => {
            let before = HookEvent::Before(hook_call(call(fields), fields), task(fields));
            with_lookback(scheduled(fields).into_iter().chain([before]).collect())
        }
        Point::Permission => vec![permission(payload)],
        Point::AfterTool => scheduled(fields).into_iter().chain(success(payload)).collect(),
        Point::AfterFailure => vec![failure(payload)],
        Point::AfterBatch => {
            let calls = payload.get("tool_calls").items().into_iter().take(MOST_CALLS_IN_BATCH);
            calls.flat_map(|call| batch_result(&call.members())).collect()
        }
        Point::SubagentStart => {
            vec![HookEvent::SubagentStart { kind: payload.get("agent_type").name() }]
        }
        // The model that writes a compaction's summary stops as a subagent without a type.
        Point::SubagentStop if payload.get("agent_type").raw() == r#""""# => Vec::new(),
        Point::SubagentStop | Point::Stop => {
            let stop = payload.stop(&payload.get("last_assistant_message").joined_text());
            let jobs = Some(payload.get("session_crons"))
                .filter(|it| it.is_list() && payload.agent.is_none());
            let listed =
                jobs.map(|jobs| HookEvent::Scheduled(ScheduleSource::List, prompts::of_jobs(jobs)));
            with_lookback(listed.into_iter().chain([stop]).collect())
        }
    }
}

fn prompt(payload: &Payload) -> Vec<HookEvent> {
    let text = &*payload.get("prompt").joined_text();
    let ends = results::notified_ends(text).map(|(job, mut end)| {
        if let Some(saved) = end.output_file.as_deref().map(Path::new).and_then(SavedOutput::read) {
            (end.output, end.cut) = (saved.text.trim_end().to_owned(), saved.cut);
        }
        job_end(job, &end)
    });
    let Some(message) = prompts::slash_command(text).or_else(|| prompts::message(text)) else {
        return ends.chain([HookEvent::Prompt(None)]).collect();
    };
    let (scheduled, is_marked) = lookback::before_prompt(payload, text);
    let is_users = !is_marked && matches!(payload.get("source").tag(), "" | "user" | "sdk");
    let own = if is_users { HookEvent::Prompt(Some(message)) } else { HookEvent::Relayed(message) };
    ends.chain(scheduled).chain([own]).collect()
}

fn scheduled(fields: &Members) -> Option<HookEvent> {
    let prompt = tools::scheduled_prompt(fields.get("tool_name").tag(), fields.get("tool_input"))?;
    Some(HookEvent::Scheduled(ScheduleSource::Job, vec![prompt]))
}

fn job_end(job: &str, end: &results::JobEnd) -> HookEvent {
    HookEvent::JobEnd(job.to_owned(), end.report(Tool::Shell).into())
}

fn call(fields: &Members) -> Call {
    tools::call(&fields.get("tool_name").name().unwrap_or_default(), fields.get("tool_input"))
}

fn hook_call(call: Call, fields: &Members) -> HookCall {
    HookCall::new(call.into(), fields.get("tool_use_id").name(), None)
}

fn permission(payload: &Payload) -> HookEvent {
    let input = payload.get("tool_input").members();
    let is_plain =
        input.iter().all(|(key, value)| PLAIN_KEYS.contains(&&*key) || value.raw() == "false");
    let command =
        (payload.get("tool_name").tag() == "Bash" && is_plain).then(|| input.get("command"));
    let call = hook_call(call(&payload.fields), &payload.fields);
    HookEvent::Permission(Permission::requested(payload, &call, command))
}

fn task(fields: &Members) -> Option<SubagentTask> {
    let is_task = matches!(fields.get("tool_name").tag(), "Agent" | "Task");
    let input = is_task.then(|| fields.get("tool_input").members())?;
    let task = prompts::message(&input.get("prompt").text()?)?;
    Some(SubagentTask { kind: input.get("subagent_type").name(), text: task })
}

fn result(tool: Tool, raw: RawResult) -> HookResult {
    let (report, job) = results::report(tool, &raw);
    HookResult { job: strings::name(job.as_deref()), ..report.into() }
}

/// `None` for a poll, whose result is read from its batch, as the text that the model sees.
fn success(payload: &Payload) -> Option<HookEvent> {
    let fields = &payload.fields;
    let call = Some(call(fields)).filter(|call| tools::polled_job(call).is_none())?;
    let (details, transcript) = (fields.get("tool_response"), payload.transcript());
    let (text, transcript) = (&shown(call.tool, details), transcript.as_deref().map(Path::new));
    let result = result(call.tool, RawResult { text, details, transcript, ..RawResult::default() });
    Some(HookEvent::After(hook_call(call, fields), result))
}

/// What the model is shown, as far as a tool's structured result has it. Waiting for the batch to
/// tell would put an edit after the test that was run beside it.
fn shown(tool: Tool, response: Json<'_>) -> Cow<'_, str> {
    if !response.is_object() {
        return response.joined_text();
    }
    match tool {
        Tool::Shell | Tool::Edit => "".into(),
        Tool::Read => numbered(&response.get("file").members()).into(),
        Tool::Search | Tool::Other => {
            match response.members().first_of(&["content", "result", "filenames"]) {
                text if text.is_present() => text.joined_text(),
                _ => response.canonical().into(),
            }
        }
    }
}

fn numbered(file: &Members) -> String {
    let Some(content) = file.get("content").text() else { return String::new() };
    let first = file.get("startLine").integer().unwrap_or(1);
    let mut text = String::with_capacity(content.len());
    for (number, line) in (first..i64::MAX).zip(content.split('\n')) {
        writeln!(text, "{number}\t{line}").ok();
    }
    text.pop();
    text
}

fn failure(payload: &Payload) -> HookEvent {
    let fields = &payload.fields;
    let call = call(fields);
    let (text, transcript) = (&fields.get("error").joined_text(), payload.transcript());
    let transcript = transcript.as_deref().map(Path::new);
    let mut result =
        result(call.tool, RawResult { text, is_error: true, transcript, ..RawResult::default() });
    if fields.get("is_interrupt").is_true() {
        result.report.ending = Some(Ending::Interrupted);
    }
    HookEvent::After(hook_call(call, fields), result)
}

/// A batch has no error flag. It matters for the calls that no other hook has told the end of:
/// those that were invalid or refused, and polls.
fn batch_result(fields: &Members) -> Vec<HookEvent> {
    let call = call(fields);
    let text = fields.get("tool_response").joined_text();
    let is_error = results::reads_as_error(call.tool, &text);
    let polled = tools::polled_job(&call).filter(|_| !is_error);
    let result = match is_error || polled.is_some() {
        true => result(call.tool, RawResult { text: &text, is_error, ..RawResult::default() }),
        false => Report::new(text.as_ref(), None).into(),
    };
    let end = polled.zip(results::polled_end(&text)).map(|(job, end)| job_end(&job, &end));
    [HookEvent::BatchResult(hook_call(call, fields), result)].into_iter().chain(end).collect()
}
