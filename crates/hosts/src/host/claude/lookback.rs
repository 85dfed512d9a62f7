//! What Claude Code writes in its files and keeps from its hooks: the text of a slash command,
//! the commands that the user ran with `!`, who sent a prompt, and what is scheduled.

use std::borrow::Cow;
use std::fs;
use std::path::Path;

use sakshi_text::decode;
use sakshi_transcript::json::{self, Json, Members};
use sakshi_transcript::tail::{self, Tail, holds};

use super::reader::SessionReader;
use super::{prompts, tools};
use crate::hook::event::{HookEvent, ScheduleSource, side_prompts};
use crate::hook::payload::Payload;

/// The user's messages of one turn are no more than this.
const MOST_LINES: usize = 32;
const MOST_WIDENINGS: usize = 2;
/// Where a project keeps the jobs that outlive their session.
const JOBS_FILE: &str = ".claude/scheduled_tasks.json";
const LONGEST_JOBS_FILE: u64 = 1 << 20;

/// What the user has added since the last result of a call.
pub(super) fn events(tail: Option<Tail>) -> Vec<HookEvent> {
    let Some(mut tail) = tail else { return Vec::new() };
    // The host writes some 100 KiB of its own records between a first prompt and the first call.
    for _ in 0..MOST_WIDENINGS {
        if tail.lines().any(is_result) || !tail.widen() {
            break;
        }
    }
    let turn = tail.lines().take_while(|line| !is_result(line));
    let lines: Vec<_> = turn.filter(|line| is_message(line)).take(MOST_LINES).collect();
    let mut events = Vec::from_iter(typed(&lines));
    if lines.iter().any(|line| holds(line, "<command-name>") || holds(line, "<bash-input>")) {
        events.extend(side_prompts(tail::events(SessionReader::default(), &lines, None)));
    }
    events
}

/// The latest message that someone has sent, if it is marked as the user's.
fn typed(lines: &[&[u8]]) -> Option<HookEvent> {
    let has_sender = |line: &Cow<str>| json::record(line).is_ok_and(|it| prompts::has_sender(&it));
    let line = lines.iter().map(|line| decode(line).text).find(has_sender)?;
    let line: Members = json::record(&line).ok()?;
    let text = line.get("message").get("content").joined_text();
    let text = prompts::slash_command(&text).or_else(|| prompts::message(&text))?;
    prompts::is_marked_as_users(&line)?.then_some(HookEvent::Typed(text))
}

/// What may have been scheduled where no hook of this session saw it: in the session that it
/// continues, or for the whole project. And whether the transcript already marks the payload's
/// prompt as another's.
pub(super) fn before_prompt(payload: &Payload, text: &str) -> (Vec<HookEvent>, bool) {
    let (cwd, id) = (payload.cwd.as_deref(), payload.get("prompt_id").tag());
    let lasting = cwd.into_iter().flat_map(|cwd| Path::new(cwd).ancestors()).find_map(lasting_jobs);
    let mut events =
        Vec::from_iter(lasting.map(|all| HookEvent::Scheduled(ScheduleSource::Job, all)));
    let Some(mut tail) = payload.tail() else { return (events, false) };
    while tail.widen() {}
    let schedules = |line: &&[u8]| {
        holds(line, r#""tool_use""#) && tools::SCHEDULERS.iter().any(|name| holds(line, name))
    };
    let lines = tail.lines().filter(schedules).take(MOST_LINES);
    let lines = Vec::from_iter(lines.map(|line| decode(line).text));
    let calls = lines.iter().filter_map(|line| json::record::<Members>(line).ok());
    let calls = calls.flat_map(|line| line.get("message").get("content").items());
    let earlier: Vec<_> = calls
        .filter_map(|call| tools::scheduled_prompt(call.get("name").tag(), call.get("input")))
        .collect();
    events.extend(
        (!earlier.is_empty()).then_some(HookEvent::Scheduled(ScheduleSource::History, earlier)),
    );
    let is_spoken = |line: &&[u8]| is_message(line) || holds(line, r#""type":"assistant""#);
    let latest = decode(tail.lines().find(is_spoken).unwrap_or_default()).text;
    let is_others = json::record::<Members>(&latest).is_ok_and(|line| {
        [id, ""].contains(&line.get("promptId").tag())
            && line.get("message").get("content").joined_text() == text
            && prompts::is_marked_as_users(&line) == Some(false)
    });
    (events, is_others)
}

fn lasting_jobs(project: &Path) -> Option<Vec<String>> {
    let file = project.join(JOBS_FILE);
    fs::metadata(&file).ok().filter(|it| it.is_file() && it.len() <= LONGEST_JOBS_FILE)?;
    Some(prompts::of_jobs(Json::parse(&decode(&fs::read(file).ok()?).text)?.get("tasks")))
}

fn is_result(line: &[u8]) -> bool {
    is_message(line) && holds(line, r#""tool_use_id":"#)
}

fn is_message(line: &[u8]) -> bool {
    holds(line, r#""type":"user""#)
}
