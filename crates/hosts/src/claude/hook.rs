//! What Claude Code's hooks tell.

use std::borrow::Cow;
use std::fmt::Write;
use std::path::Path;

use sakshi_supervisor::event::{Call, Ending, Report, Tool};

use super::results::{self, Answer};
use super::{hindsight, prompts, tools};
use crate::Host;
use crate::hook::news::{Deed, Errand, News, Outcome, Source};
use crate::hook::payload::{Payload, name};
use crate::hook::permission::Permission;
use crate::hook::point::Point;
use crate::json::{Json, Members};
use crate::output::Saved;

const MOST_CALLS_IN_BATCH: usize = 256;
/// Any other key of a command may ask for more than to run it, as one does to leave the sandbox.
const PLAIN_KEYS: [&str; 4] = ["command", "description", "timeout", "run_in_background"];

pub(crate) fn news(payload: &Payload) -> Vec<News> {
    let fields = &payload.fields;
    let with_hindsight = |own: Vec<News>| {
        let transcript = payload.transcript().filter(|_| payload.agent.is_none());
        hindsight::news(transcript).into_iter().chain(own).collect()
    };
    match payload.point {
        Point::SessionStart => vec![payload.start()],
        Point::Prompt => with_hindsight(prompt(payload)),
        Point::BeforeTool => {
            let before = News::Before(deed(call(fields), fields), errand(fields));
            with_hindsight(scheduled(fields).into_iter().chain([before]).collect())
        }
        Point::Permission => vec![permission(payload)],
        Point::AfterTool => scheduled(fields).into_iter().chain(success(payload)).collect(),
        Point::AfterFailure => vec![failure(payload)],
        Point::AfterBatch => {
            let calls = payload.get("tool_calls").items().into_iter().take(MOST_CALLS_IN_BATCH);
            calls.flat_map(|call| recap(&call.members())).collect()
        }
        Point::SubagentStart => vec![News::SubagentStart { kind: name(payload.get("agent_type")) }],
        // The model that writes a compaction's summary stops as a subagent without a type.
        Point::SubagentStop if payload.get("agent_type").raw() == r#""""# => Vec::new(),
        Point::SubagentStop | Point::Stop => {
            let stop = payload.stop(&payload.get("last_assistant_message").joined_text());
            let jobs = Some(payload.get("session_crons"))
                .filter(|it| it.is_list() && payload.agent.is_none());
            let listed = jobs.map(|jobs| News::Scheduled(Source::List, prompts::of_jobs(jobs)));
            with_hindsight(listed.into_iter().chain([stop]).collect())
        }
    }
}

fn prompt(payload: &Payload) -> Vec<News> {
    let text = &*payload.get("prompt").joined_text();
    let ends = results::notified_ends(text).map(|(job, mut end)| {
        if let Some(saved) = end.output_file.as_deref().map(Path::new).and_then(Saved::read) {
            (end.output, end.cut) = (saved.text.trim_end().to_owned(), saved.cut);
        }
        job_end(job, &end)
    });
    let Some(message) = prompts::slash_command(text).or_else(|| prompts::message(text)) else {
        return ends.chain([News::Prompt(None)]).collect();
    };
    let sent = (payload.get("prompt_id").tag(), text);
    let (scheduled, is_marked) =
        hindsight::before_prompt(payload.transcript(), payload.cwd.as_deref(), sent);
    let is_users = !is_marked && matches!(payload.get("source").tag(), "" | "user" | "sdk");
    let own = if is_users { News::Prompt(Some(message)) } else { News::Relayed(message) };
    ends.chain(scheduled).chain([own]).collect()
}

fn scheduled(fields: &Members) -> Option<News> {
    let prompt = tools::scheduled_prompt(fields.get("tool_name").tag(), fields.get("tool_input"))?;
    Some(News::Scheduled(Source::Job, vec![prompt]))
}

fn job_end(job: &str, end: &results::JobEnd) -> News {
    News::JobEnd(job.to_owned(), end.report(Tool::Shell).into())
}

fn call(fields: &Members) -> Call {
    tools::call(&name(fields.get("tool_name")).unwrap_or_default(), fields.get("tool_input"))
}

fn deed(call: Call, fields: &Members) -> Deed {
    Deed::new(call.into(), name(fields.get("tool_use_id")), None)
}

fn permission(payload: &Payload) -> News {
    let input = payload.get("tool_input").members();
    let is_plain =
        input.iter().all(|(key, value)| PLAIN_KEYS.contains(&&*key) || value.raw() == "false");
    let command =
        (payload.get("tool_name").tag() == "Bash" && is_plain).then(|| input.get("command"));
    let deed = deed(call(&payload.fields), &payload.fields);
    News::Permission(Permission::requested(Host::Claude, payload, &deed, command))
}

fn errand(fields: &Members) -> Option<Errand> {
    let is_errand = matches!(fields.get("tool_name").tag(), "Agent" | "Task");
    let input = is_errand.then(|| fields.get("tool_input").members())?;
    let task = prompts::message(&input.get("prompt").text()?)?;
    Some(Errand { kind: name(input.get("subagent_type")), task })
}

fn outcome(
    tool: Tool,
    text: &str,
    is_error: bool,
    details: Json,
    transcript: Option<String>,
) -> Outcome {
    let transcript = transcript.as_deref().map(Path::new);
    let (report, job) =
        results::report(tool, &Answer { text, is_error, is_denied: false, details, transcript });
    let mut outcome = Outcome::from(report);
    outcome.job = crate::ledger::name(job.as_deref());
    outcome
}

/// `None` for a poll, whose result is read from its batch, as the text that the model sees.
fn success(payload: &Payload) -> Option<News> {
    let fields = &payload.fields;
    let call = Some(call(fields)).filter(|call| tools::polled_job(call).is_none())?;
    let response = fields.get("tool_response");
    let outcome =
        outcome(call.tool, &shown(call.tool, response), false, response, payload.transcript());
    Some(News::After(deed(call, fields), outcome))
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

fn failure(payload: &Payload) -> News {
    let fields = &payload.fields;
    let call = call(fields);
    let mut outcome = outcome(
        call.tool,
        &fields.get("error").joined_text(),
        true,
        Json::default(),
        payload.transcript(),
    );
    if fields.get("is_interrupt").is_true() {
        outcome.ending = Some(Ending::Interrupted);
    }
    News::After(deed(call, fields), outcome)
}

/// A batch has no error flag. It matters for the calls that no other hook has told the end of:
/// those that were invalid or refused, and polls.
fn recap(fields: &Members) -> Vec<News> {
    let call = call(fields);
    let text = fields.get("tool_response").joined_text();
    let is_error = results::reads_as_error(call.tool, &text);
    let polled = tools::polled_job(&call).filter(|_| !is_error);
    let outcome = match is_error || polled.is_some() {
        true => outcome(call.tool, &text, is_error, Json::default(), None),
        false => Report::new(text.as_ref(), None).into(),
    };
    let end = polled.zip(results::polled_end(&text)).map(|(job, end)| job_end(&job, &end));
    [News::Recap(deed(call, fields), outcome)].into_iter().chain(end).collect()
}
