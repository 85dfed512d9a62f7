//! Text from another machine.

use sakshi_text::excerpt;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::redact;

/// In characters. Four such names fit into a key of PostgreSQL's.
const LONGEST_LABEL: usize = 150;

/// A name as one short line, with no secret and no control character.
pub fn label(name: &str) -> String {
    excerpt(&redact(name), LONGEST_LABEL)
}

/// JSON of at most `most` bytes, with every string in it redacted.
pub fn read<T: DeserializeOwned>(json: &str, most: usize) -> Option<T> {
    let mut value = serde_json::from_str(Some(json).filter(|it| it.len() <= most)?).ok()?;
    redact_all(&mut value);
    serde_json::from_value(value).ok()
}

fn redact_all(value: &mut Value) {
    match value {
        Value::String(text) => redact_in_place(text),
        Value::Array(items) => items.iter_mut().for_each(redact_all),
        Value::Object(fields) => fields.values_mut().for_each(redact_all),
        _ => {}
    }
}

pub fn redact_in_place(text: &mut String) {
    if let std::borrow::Cow::Owned(redacted) = redact(text) {
        *text = redacted;
    }
}
