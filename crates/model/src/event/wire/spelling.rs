//! Finds misspelled kinds and keys, which would otherwise be ignored as unknown ones.

use sakshi_text::excerpt;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::Kind;
use crate::event::Tool;

const KINDS: [&str; 8] =
    ["start", "compact", "prompt", "stop", "call", "tool", "appraise", "transform"];

/// Each key, and after it what other programs call it.
const KEYS: [&[&str]; 21] = [
    &["kind"],
    &["run"],
    &["agent"],
    &["project"],
    &["cwd"],
    &["at"],
    &["tokens"],
    &["via"],
    &["text"],
    &["id"],
    &["tool"],
    &["input"],
    &["old", "old_string"],
    &["new", "new_string"],
    &["more_paths"],
    &["output", "stdout"],
    &["exit_code", "exit", "exit_status", "return_code", "rc"],
    &["ending"],
    &["cut"],
    &["impression"],
    &["affliction"],
];
/// A shorter key is one letter away from too many other words.
const SHORTEST_MISTYPED: usize = 5;

pub(super) struct Misspelling {
    pub(super) words: String,
    /// The line as it was meant, if that is plain.
    pub(super) corrected: Option<String>,
}

/// Without case, spaces, `_` and `-`.
fn folded(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn is_near(one: &str, other: &str) -> bool {
    one.len().abs_diff(other.len()) <= 4 && strsim::osa_distance(one, other) <= 1
}

pub(super) fn meant_key(written: &str) -> Option<&'static str> {
    let written = folded(written);
    let is_meant = |names: &&[&str]| {
        names.iter().any(|name| folded(name) == written)
            || names[0].len() >= SHORTEST_MISTYPED && is_near(&folded(names[0]), &written)
    };
    KEYS.into_iter().find(is_meant).map(|names| names[0])
}

pub(super) fn misspelling(json: &str) -> Option<Misspelling> {
    let mut line: Map<String, Value> = serde_json::from_str(json).ok()?;
    let mut mistakes = Vec::new();
    for written in Vec::from_iter(line.keys().cloned()) {
        if let Some(key) = meant_key(&written).filter(|key| !line.contains_key(*key))
            && let Some(value) = line.remove(&written)
        {
            line.insert(key.to_owned(), value);
            mistakes.push(format!("\"{}\" must be written \"{key}\"", excerpt(&written, 40)));
        }
    }
    let is_call = line.contains_key("input")
        && line.get("tool").is_some_and(|tool| Tool::deserialize(tool).is_ok());
    let uncorrected = |words: String| Some(Misspelling { words, corrected: None });
    let Some(kind) = line.get("kind") else {
        return uncorrected("an event needs \"kind\"".to_owned()).filter(|_| is_call);
    };
    if Kind::deserialize(kind).ok()? == Kind::Unknown {
        let written = kind.as_str()?;
        let plain = folded(written);
        let Some(meant) = KINDS.into_iter().find(|kind| *kind == plain) else {
            let is_name = |c: char| c.is_ascii_alphanumeric() || "_-./:".contains(c);
            let is_garbled = plain.is_empty()
                || !written.chars().all(is_name)
                || KINDS.iter().any(|kind| is_near(kind, &plain));
            let (written, kinds) = (excerpt(written, 40), KINDS.join(", "));
            return uncorrected(format!("\"kind\" is \"{written}\", and must be one of {kinds}"))
                .filter(|_| is_call || is_garbled);
        };
        line.insert("kind".to_owned(), meant.into());
        mistakes.push(format!("\"kind\" must be written \"{meant}\""));
    }
    let corrected = || Some(Value::Object(line).to_string());
    (!mistakes.is_empty())
        .then(|| Misspelling { words: mistakes.join("; "), corrected: corrected() })
}
