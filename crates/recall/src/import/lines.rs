//! A line of JSON as a memory or an edge.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;
use sakshi_text::{cause_of, in_plain_words};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::ExportLine;

pub(super) fn entry(line: &str, file: &str, now: Timestamp) -> Result<ExportLine, String> {
    if line.trim_start().starts_with('[') {
        return Err("each line must be an object; `jq -c '.[]'` turns a list into lines".to_owned());
    }
    let value = serde_json::from_str(line).map_err(|error| {
        let cause = cause_of(&error);
        let (cause, column) = (in_plain_words(&cause), error.column());
        format!("not one whole JSON object: {cause}, at column {column}")
    })?;
    let Value::Object(mut keys) = value else {
        return Err("each line must be an object, such as {\"text\": \"Use pnpm\"}".to_owned());
    };
    keys.retain(|_, value| !value.is_null());
    if let Some(content) = keys.remove("content") {
        keys.entry("text").or_insert(content);
    }
    if !keys.contains_key("text") && keys.contains_key("predicate") {
        return typed(keys).map(ExportLine::Edge);
    }
    // Only an export has an author, and its lines must come back as they were.
    if !keys.contains_key("author") {
        keys.insert("author".to_owned(), json!("imported"));
        keys.entry("source").or_insert(json!(file));
        keys.remove("confirmed");
    }
    keys.entry("seen").or_insert(json!(1));
    keys.entry("at").or_insert_with(|| json!(now));
    keys.iter_mut().try_for_each(|(key, value)| mend(key, value))?;
    typed(keys).map(ExportLine::Memory)
}

/// Takes the forms that other programs write.
fn mend(key: &str, value: &mut Value) -> Result<(), String> {
    *value = match (key, &*value) {
        ("id", Value::Number(number)) => json!(number.to_string()),
        ("tags", Value::String(list)) => json!([list]),
        ("at", Value::String(time)) if time.parse::<Timestamp>().is_err() => {
            let in_utc = time.parse::<DateTime>().and_then(|time| Offset::UTC.to_timestamp(time));
            json!(in_utc.map_err(|_| "`at` is not a time such as 2026-03-02T09:30:00Z")?)
        }
        _ => return Ok(()),
    };
    Ok(())
}

fn typed<T: DeserializeOwned>(keys: Map<String, Value>) -> Result<T, String> {
    serde_path_to_error::deserialize(Value::Object(keys)).map_err(|error| {
        let cause = error.inner().to_string().replace("u32", "a count").replace("f64", "a number");
        match error.path().iter().next() {
            Some(_) => format!("`{}`: {cause}", error.path()),
            None => cause,
        }
    })
}
