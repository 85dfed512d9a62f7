//! A tool's result: plain words and the same as data, with other people's text in quotes.

use std::time::Duration;

use rmcp::model::{CallToolResult, ContentBlock};
use sakshi_secrets::redact;
use sakshi_text::{escaped, excerpt, steers};
use serde_json::Value;

/// A cause in plain words, which the agent is shown as the tool's error.
pub(crate) type Failure = Box<dyn std::error::Error + Send + Sync>;

const LONGEST_CODE: usize = 160;
const LONGEST_ERROR: usize = 1200;

pub(crate) struct Reply {
    pub(crate) lines: Vec<String>,
    data: Value,
    /// While it waits for something: the arguments with which to poll.
    pub(crate) poll_with: Option<Value>,
    /// How long to go on polling.
    pub(crate) wait: Duration,
}

impl Reply {
    /// Some hosts show their model only the data, so `note` is a key of that as well as the last line.
    pub(crate) fn new(mut lines: Vec<String>, mut data: Value, note: Option<String>) -> Self {
        if let Some(note) = note {
            data["note"] = note.as_str().into();
            lines.push(note);
        }
        compact(&mut data);
        Self { lines, data, poll_with: None, wait: Duration::ZERO }
    }

    /// A host may print the words to its terminal.
    pub(crate) fn into_result(self) -> CallToolResult {
        let words = ContentBlock::text(escaped(&self.lines.join("\n")).into_owned());
        let mut result = CallToolResult::success(vec![words]);
        result.structured_content = Some(self.data);
        result
    }
}

/// Drops what is absent, and the digits that nobody needs.
fn compact(value: &mut Value) {
    match value {
        Value::Object(keys) => {
            keys.retain(|_, value| !value.is_null());
            keys.values_mut().for_each(compact);
        }
        Value::Array(items) => items.iter_mut().for_each(compact),
        Value::Number(number) if number.is_f64() => {
            *value = ((number.as_f64().unwrap_or_default() * 1000.0).round() / 1000.0).into();
        }
        _ => {}
    }
}

pub(crate) fn error(failure: &Failure) -> CallToolResult {
    let cause = redact(&failure.to_string()).replace(steers, " ");
    CallToolResult::error(vec![ContentBlock::text(cut(&cause, LONGEST_ERROR))])
}

/// One short line between backticks that it cannot close.
pub(crate) fn code(text: &str) -> String {
    format!("`{}`", excerpt(text, LONGEST_CODE))
}

/// A text exactly, as a JSON string: it cannot end its line or its quotation.
pub(crate) fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

/// At most `most` characters, and an ellipsis where there were more.
pub(crate) fn cut(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// `Title: one, two.`, or nothing for no items.
pub(crate) fn listed(title: &str, items: impl IntoIterator<Item = String>) -> Option<String> {
    let items: Vec<_> = items.into_iter().collect();
    (!items.is_empty()).then(|| format!("{title}: {}.", items.join(", ")))
}
