//! What Gemini CLI writes in its chat and keeps from its hooks: compressions, and calls that were
//! invalid, refused or broken off.

use sakshi_model::event::EventKind;
use sakshi_text::decode;
use sakshi_transcript::json;
use sakshi_transcript::tail::{self, Tail, holds};

use super::feedback::Feedback;
use super::reader::{ChatReader, Record, SUMMARY_ACCEPTED};
use crate::hook::event::{HookEvent, TranscriptResult};

const MOST_LINES: usize = 4;
const MOST_RESULTS: usize = 20;
/// What the host writes after a compression, once it has copied the history that it keeps.
const HISTORY_REPLACED: &[u8] = br#"{"$patch":{"removeIds""#;
/// About two calls' worth of records.
const LINES_SINCE_LAST_HOOK: usize = 16;

pub(super) fn events(mut tail: Tail, cwd: Option<&str>) -> Vec<HookEvent> {
    let mut events = tool_errors(&tail, cwd);
    let is_replaced =
        tail.lines().take(LINES_SINCE_LAST_HOOK).any(|line| line.starts_with(HISTORY_REPLACED));
    let mut found = compression(&tail);
    while found.is_none() && is_replaced && tail.widen() {
        found = compression(&tail);
    }
    events.extend(found);
    events
}

fn tool_errors(tail: &Tail, cwd: Option<&str>) -> Vec<HookEvent> {
    let has_error =
        |line: &&[u8]| holds(line, r#""status":"error""#) || holds(line, r#""status":"cancelled""#);
    let lines: Vec<_> = tail.lines().filter(has_error).take(MOST_LINES).collect();
    let found = tail::events(ChatReader::default(), &lines, cwd).into_iter();
    let errors = found.filter_map(TranscriptResult::of).filter(|it| it.result.is_tool_error());
    let mut events = Vec::from_iter(errors.map(HookEvent::FromTranscript));
    events.drain(..events.len().saturating_sub(MOST_RESULTS));
    events
}

fn compression(tail: &Tail) -> Option<HookEvent> {
    let mut lines = tail.lines().filter(|line| holds(line, SUMMARY_ACCEPTED)).take(MOST_LINES);
    lines.find_map(|line| {
        let mut events = tail::events(ChatReader::default(), &[line], None).into_iter();
        events.find(|event| event.kind == EventKind::Compact)?.at.map(HookEvent::CompactedAt)
    })
}

/// What the chat's last records say of the message that comes next.
pub(super) fn feedback(tail: &Tail) -> Feedback {
    let lines: Vec<_> = tail.lines().take(LINES_SINCE_LAST_HOOK).collect();
    let mut feedback = Feedback::default();
    for line in lines.iter().rev() {
        json::record(&decode(line).text).iter().for_each(|record| feedback.note(record));
    }
    feedback
}

pub(super) fn last_message(tail: &Tail) -> Option<String> {
    let line = decode(tail.lines().find(|line| holds(line, r#""type":"gemini""#))?).text;
    let record: Record = json::record(&line).ok()?;
    Some(record.content.joined_text().into_owned()).filter(|text| !text.trim().is_empty())
}
