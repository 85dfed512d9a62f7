//! Finds the records in what a model wrote, among its chatter, fences and markup.

use sakshi_notation::{REWRITE_GUIDE, Record, Version, split};
use serde_json::Value;

const HINT: &str = "[ε]";
const STATEMENTS: [&str; 2] = ["[TRIPLET]", "[CITE]"];

/// What stands under one label.
#[derive(Debug, PartialEq)]
pub(super) enum ReplyItem {
    Record(String),
    Skip,
    Several,
}

/// For each of the labels `mark-1` to `mark-count`, its answers in the order of the reply. With
/// only one label, it may be left out.
pub(super) fn read(reply: &str, mark: &str, count: usize) -> Vec<Vec<ReplyItem>> {
    let reply = unwrapped(reply, mark);
    let mut sections = vec![((count == 1).then_some(1), String::new())];
    for line in reply.lines() {
        let line = match label(line, mark) {
            Some((number, rest)) => {
                sections.push((number, String::new()));
                rest
            }
            None => line,
        };
        if let Some((_, section)) = sections.last_mut() {
            section.extend([plain(line), "\n"]);
        }
    }
    let mut answers: Vec<_> = (0..count).map(|_| Vec::new()).collect();
    for (number, section) in sections {
        if let Some(answers) = number.and_then(|it: usize| answers.get_mut(it.checked_sub(1)?)) {
            answers.extend(answer(&section));
        }
    }
    answers
}

/// Without a model's thinking aloud, and out of the JSON that it or its CLI may have put it in.
fn unwrapped(reply: &str, mark: &str) -> String {
    let reply = reply.trim_start_matches(['\r', '\n']);
    let thought = reply.trim_start().strip_prefix("<think>");
    let reply = thought.map_or(reply, |it| it.split_once("</think>").map_or("", |(_, rest)| rest));
    let unfenced = reply.trim().trim_start_matches("```json").trim_matches('`');
    let values = serde_json::Deserializer::from_str(unfenced).into_iter();
    match values.collect::<Result<Vec<Value>, _>>() {
        Ok(values) => values.iter().map(|value| strings(value, mark)).collect(),
        Err(_) => reply.to_owned(),
    }
}

/// Each text in a value as a paragraph. In an object, the one with a label goes first.
fn strings(value: &Value, mark: &str) -> String {
    match value {
        Value::String(text) => format!("{text}\n\n"),
        Value::Array(items) => items.iter().map(|item| strings(item, mark)).collect(),
        Value::Object(members) => {
            let mut members: Vec<_> =
                members.iter().map(|(key, it)| (key, strings(it, mark))).collect();
            members.sort_by_key(|(_, text)| !text.contains(mark));
            members.into_iter().map(|(key, text)| format!("{key}\n\n{text}")).collect()
        }
        _ => String::new(),
    }
}

/// The number of the label in a line, and the answer if it follows on that line.
fn label<'a>(line: &'a str, mark: &str) -> Option<(Option<usize>, &'a str)> {
    let start = line.to_ascii_lowercase().find(mark)?;
    let numbered = line[start + mark.len()..].trim_start_matches(['-', '‑', '–', '_']);
    let rest = numbered.trim_start_matches(|c: char| c.is_ascii_digit());
    let number = numbered[..numbered.len() - rest.len()].parse().ok();
    Some((number, rest.trim_start_matches(|c: char| " \t:*`]>-–—".contains(c))))
}

/// A line of a record without the bullet, quote mark, caption or emphasis around it.
fn plain(line: &str) -> &str {
    let Some((before, _)) = line.split_once('[') else { return line };
    let is_caption = before.len() < 24 && before.trim_end_matches([' ', '*', '`']).ends_with(':');
    let is_markup = before.chars().all(|c| " >-*`.".contains(c) || c.is_ascii_digit());
    if before.trim().is_empty() || !(is_caption || is_markup) {
        return line;
    }
    let opening = &before[before.trim_end_matches(['*', '`']).len()..];
    let inner = line[before.len()..].trim_end();
    let inner = inner.strip_suffix(opening).unwrap_or(inner);
    let is_notation = inner.starts_with(HINT)
        || is_statement(inner)
        || Record::parse(inner).version() > Version::V2;
    if is_notation { inner } else { line }
}

fn is_statement(line: &str) -> bool {
    STATEMENTS.iter().any(|marker| line.trim_start().starts_with(marker))
}

fn answer(section: &str) -> Option<ReplyItem> {
    let pieces = split(section).into_iter().filter(|it| it.trim_start().starts_with('['));
    let mut records: Vec<_> = pieces.map(|piece| Record::parse(&trimmed(piece, section))).collect();
    // An example that is said back would pass for any memory without exact values.
    records.retain(|it| it.version() > Version::V1 && !REWRITE_GUIDE.contains(it.text()));
    records.dedup();
    if records.iter().filter(|record| record.is_valid()).count() > 1 {
        return Some(ReplyItem::Several);
    }
    let best = records.iter().max_by_key(|record| (record.is_valid(), record.version()));
    let is_skip = |line: &str| {
        line.split(|c: char| !c.is_alphanumeric()).find(|word| !word.is_empty()) == Some("SKIP")
    };
    let record = best.map(|record| ReplyItem::Record(record.text().to_owned()));
    record.or_else(|| section.lines().any(is_skip).then_some(ReplyItem::Skip))
}

/// A record without what was said after it, and without the indentation that all its lines share.
fn trimmed(piece: &str, section: &str) -> String {
    let head = piece.lines().next().unwrap_or_default().trim();
    let whole = section.lines().find(|line| line.trim() == head).unwrap_or_default();
    let indent = &whole[..whole.len() - whole.trim_start().len()];
    let lines: Vec<_> = piece.lines().map(|it| it.strip_prefix(indent).unwrap_or(it)).collect();
    let last = lines.iter().rposition(|it| is_statement(it) || it.trim_start().starts_with(HINT));
    let mut end = last.unwrap_or(0) + 1;
    // A hint that comes last runs on to a gap.
    if last.is_some_and(|last| !is_statement(lines[last])) {
        end += lines[end..].iter().take_while(|line| !line.trim().is_empty()).count();
    }
    lines.iter().take(end).copied().collect::<Vec<_>>().join("\n")
}
