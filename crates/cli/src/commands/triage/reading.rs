//! A batch from its text, with errors that name the line, the key and the item.

use anyhow::{anyhow, bail};
use sakshi_budget::reference::{Batch, BatchDocument};

use crate::json::{Document, failing_key};
use crate::terminal;

pub(super) fn batch(document: &Document) -> anyhow::Result<Batch> {
    // Serde would take a list for the batch's fields in their order.
    if document.text.trim_start().starts_with('[') {
        bail!("{}: a batch is an object; put the list under \"items\"", document.name);
    }
    let written = document.parse(document.text).map_err(|error| explain(document, error))?;
    Batch::new(written).map_err(|invalid| {
        let place = document.place_of(&invalid.key);
        anyhow!("{place}: {invalid}{}", owner(document, &invalid.key))
    })
}

fn explain(document: &Document, error: anyhow::Error) -> anyhow::Error {
    // A bare NaN makes the whole text unreadable. In quotes it is a bad value with a key and an item.
    let text = &quote_non_finite(document.text);
    let quoted = Document { text, ..*document };
    let (Err(error), key) =
        (quoted.parse::<BatchDocument>(text), failing_key::<BatchDocument>(text))
    else {
        return error;
    };
    let key = key.unwrap_or_default();
    if key.matches("streams[").count() > Batch::DEEPEST {
        let place = quoted.place_of(&key);
        return anyhow!("{place}: `streams`: streams nest at most {} deep", Batch::DEEPEST);
    }
    anyhow!("{error}{}", owner(&quoted, &key))
}

/// Such as " (item `schema`)", for a key inside an item or a stream that has an id.
fn owner(document: &Document, key: &str) -> String {
    let is_work = |step: &&str| step.starts_with("items[") || step.starts_with("streams[");
    let steps: Vec<_> = key.split('.').take_while(is_work).collect();
    let id = serde_json::from_str::<String>(document.find(&format!("{}.id", steps.join("."))));
    match (steps.last(), id) {
        (Some(step), Ok(id)) => {
            let kind = if step.starts_with("items") { "item" } else { "stream" };
            format!(" ({kind} `{}`)", terminal::clip(&id, 60))
        }
        _ => String::new(),
    }
}

/// The text with quotes around each bare `NaN`, `Infinity` and number too large to hold.
fn quote_non_finite(text: &str) -> String {
    let is_word = |c: char| c.is_ascii_alphanumeric() || matches!(c, '+' | '-' | '.');
    let mut quoted = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '"' => string_length(rest),
            c if is_word(c) => rest.find(|c| !is_word(c)).unwrap_or(rest.len()),
            c => c.len_utf8(),
        };
        let (token, after) = rest.split_at(length);
        let quote = if token.parse().is_ok_and(|it: f64| !it.is_finite()) { "\"" } else { "" };
        quoted.extend([quote, token, quote]);
        rest = after;
    }
    quoted
}

/// The length of the string that `text` starts with, quotes included.
fn string_length(text: &str) -> usize {
    let mut escaped = true;
    let end = text.bytes().position(|byte| {
        let closes = byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        closes
    });
    end.map_or(text.len(), |end| end + 1)
}
