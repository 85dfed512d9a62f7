//! What Codex writes in its rollout and keeps from its hooks: exit codes, polls, and the
//! end of every call that failed to start, was refused or went on in the background.

use sakshi_model::event::{Event, EventKind, Tool};
use sakshi_transcript::json;
use sakshi_transcript::tail::{self, Tail, holds};

use super::items::CompletedItem;
use super::reader::{Line, RolloutReader};
use crate::hook::event::{HookEvent, TranscriptResult, side_prompts};

/// The types of a line and its payload stand within this many bytes of its start.
const HEAD: usize = 384;
const MOST_LINES: usize = 64;
const MOST_RESULTS: usize = 20;
/// How often an id is followed up. A command's output may hold it too.
const MOST_MENTIONS: usize = 8;

/// The item in which the host has recorded the end of a call.
pub(super) fn item(mut tail: Tail, id: &str) -> Option<CompletedItem> {
    let quoted = format!("\"{id}\"");
    loop {
        let mentions = tail.lines().filter(|line| holds(line, &quoted)).take(MOST_MENTIONS);
        let mut items = mentions.filter_map(|line| {
            let line = sakshi_text::decode(line).text;
            let payload = json::record::<Line>(&line).ok()?.payload.members();
            let item = payload.get("item");
            CompletedItem::read(&if item.is_object() { item.members() } else { payload })
        });
        let found = items.find(|item| item.id.as_deref() == Some(id));
        drop(items);
        if found.is_some() || !tail.widen() {
            return found;
        }
    }
}

/// The latest results that the rollout shows.
pub(super) fn events(tail: Option<Tail>) -> Vec<HookEvent> {
    let Some(mut tail) = tail else { return vec![HookEvent::NoTranscript] };
    let lines = loop {
        let (lines, is_whole) = latest_rounds(&tail);
        if is_whole {
            break lines;
        }
        if !tail.widen() {
            break latest_rounds(&tail).0;
        }
    };
    let added = side_prompts(tail::events(RolloutReader::default(), &latest_messages(&tail), None));
    if lines.is_empty() {
        return added.into_iter().chain([HookEvent::NoTranscript]).collect();
    }
    let mut reader = RolloutReader::default();
    // The header that says so is out of reach, but versions with hooks write items.
    reader.code_mode.host_writes_items = true;
    let mut events: Vec<_> =
        tail::events(reader, &lines, None).into_iter().filter_map(found).collect();
    events.drain(..events.len().saturating_sub(MOST_RESULTS));
    events.extend(added);
    events
}

/// The messages in the user's name since the last output of a call, the last one first.
fn latest_messages(tail: &Tail) -> Vec<&[u8]> {
    let turn = tail.lines().take_while(|line| part(line) != Some(Part::Output));
    let is_message = |line: &&[u8]| holds(line.get(..HEAD).unwrap_or(line), r#""role":"user""#);
    turn.filter(is_message).take(MOST_LINES).collect()
}

fn found(event: Event) -> Option<HookEvent> {
    let is_no_tool = matches!(&event.kind, EventKind::Tool(_, report)
        if report.output.starts_with("TypeError: tools."));
    let mut found = TranscriptResult::of(event)?;
    // The call's own hook has told its folder.
    found.call.cwd = None;
    let call = &found.call;
    // The reader makes up an id for a script's call that leaves no item.
    found.shares_id = !call.inner.id.as_ref()?.contains('#');
    let is_poll = call.inner.input.starts_with("write_stdin ");
    found.may_be_unannounced =
        call.inner.tool == Tool::Other && (found.shares_id || is_poll || is_no_tool);
    Some(HookEvent::FromTranscript(found))
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Call,
    Item,
    Output,
}

fn part(line: &[u8]) -> Option<Part> {
    let head = line.get(..HEAD).unwrap_or(line);
    let is_any = |types: &[&str]| types.iter().any(|name| holds(head, name));
    if holds(head, "_call_output\"") {
        Some(Part::Output)
    } else if holds(head, "_call\"") {
        Some(Part::Call)
    } else {
        is_any(&["\"CommandExecution\"", "\"FileChange\"", "\"McpToolCall\""]).then_some(Part::Item)
    }
}

/// The lines that an earlier hook may not have seen, the last one first, and whether they are all
/// in reach. A round is the calls of one reply with their outputs. The lines go back to the last
/// finished round that ran something to its end, since hooks have looked back from there.
fn latest_rounds(tail: &Tail) -> (Vec<&[u8]>, bool) {
    let mut lines = Vec::new();
    let (mut has_output, mut has_item, mut polls, mut is_at_call) = (false, false, false, false);
    for (line, part) in tail.lines().filter_map(|line| Some((line, part(line)?))) {
        if is_at_call && part == Part::Output {
            if has_output && has_item && !polls {
                return (lines, true);
            }
            (has_item, polls, is_at_call) = (false, false, false);
        }
        match part {
            Part::Output => has_output = true,
            Part::Item => has_item = true,
            Part::Call => {
                is_at_call = true;
                polls |= holds(line, "write_stdin") || holds(line, "\"wait\"");
            }
        }
        lines.push(line);
        if lines.len() == MOST_LINES {
            return (lines, true);
        }
    }
    (lines, false)
}
