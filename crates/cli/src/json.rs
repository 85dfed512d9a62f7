//! JSON whose errors name the file, the line and the key.

use std::collections::BTreeMap;

use anyhow::anyhow;
use sakshi_text::{cause_of, in_plain_words};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::terminal;

/// One JSON value's text, and where in a file it came from. Every `part` below is a slice of `text`.
pub(crate) struct Document<'a> {
    pub(crate) name: &'a str,
    pub(crate) first_line: u64,
    pub(crate) text: &'a str,
}

impl<'a> Document<'a> {
    pub(crate) fn parse<T: Deserialize<'a>>(&self, part: &'a str) -> anyhow::Result<T> {
        serde_json::from_str(part)
            .map_err(|error| self.explain(part, failing_key::<T>(part), &error))
    }

    /// Parses a part that is known to be the value of `key`.
    pub(crate) fn member<T: Deserialize<'a>>(&self, key: &str, part: &'a str) -> anyhow::Result<T> {
        serde_json::from_str(part).map_err(|error| self.explain(part, Some(key.to_owned()), &error))
    }

    /// `file:line` of the start of a part.
    pub(crate) fn place(&self, part: &str) -> String {
        format!("{}:{}", self.name, self.line(part))
    }

    /// `file:line` of the value at a path.
    pub(crate) fn place_of(&self, path: &str) -> String {
        self.place(self.find(path))
    }

    /// The value at a path such as `voices[2].valence`, or the nearest one around it.
    pub(crate) fn find(&self, mut path: &str) -> &'a str {
        let mut part = self.text;
        while let Some((inner, rest)) = step_into(part, path) {
            (part, path) = (inner, rest.strip_prefix('.').unwrap_or(rest));
        }
        part
    }

    fn explain(&self, part: &str, key: Option<String>, error: &serde_json::Error) -> anyhow::Error {
        let start = self.line(part);
        let line = start + (error.line() as u64).saturating_sub(1);
        let cause = cause_of(error);
        let cause = in_plain_words(&cause);
        let near = excerpt(part, error).map_or_else(String::new, |it| format!(" at `{it}`"));
        let cause = match (error.is_data(), key) {
            (true, Some(key)) => format!("`{key}`: {cause}"),
            (true, None) => cause,
            // A line that was cut short is only noticed on the next one.
            (false, _) if line == start + 1 => {
                format!("not valid JSON: {cause}{near}; is line {start} complete?")
            }
            (false, _) => format!("not valid JSON: {cause}{near}"),
        };
        anyhow!("{}:{line}: {cause}", self.name)
    }

    fn line(&self, part: &str) -> u64 {
        let offset = part.as_ptr().addr().saturating_sub(self.text.as_ptr().addr());
        let breaks = self.text.bytes().take(offset).filter(|byte| *byte == b'\n').count();
        self.first_line + breaks as u64
    }
}

/// The start of the text that a syntax error points at.
fn excerpt(part: &str, error: &serde_json::Error) -> Option<String> {
    let line = part.lines().nth(error.line().checked_sub(1)?).filter(|_| error.is_syntax())?;
    Some(terminal::clip(line.get(error.column().checked_sub(1)?..)?, 20))
}

/// Tracking the path is slow, so it is left to a second reading of what has already failed.
pub(crate) fn failing_key<'a, T: Deserialize<'a>>(part: &'a str) -> Option<String> {
    let mut reader = serde_json::Deserializer::from_str(part);
    let error = serde_path_to_error::deserialize::<_, T>(&mut reader).err()?;
    error.path().iter().next().map(|_| error.path().to_string())
}

/// The child of `part` that `path` starts with, and the rest of the path.
fn step_into<'a, 'p>(part: &'a str, path: &'p str) -> Option<(&'a str, &'p str)> {
    if let Ok(items) = serde_json::from_str::<Vec<&RawValue>>(part) {
        let (index, rest) = path.strip_prefix('[')?.split_once(']')?;
        return Some((items.get(index.parse::<usize>().ok()?)?.get(), rest));
    }
    // A key may itself hold a dot, so the longest that fits is taken.
    let members: BTreeMap<String, &RawValue> = serde_json::from_str(part).ok()?;
    members.into_iter().rev().find_map(|(key, value)| {
        let rest = path.strip_prefix(&key)?;
        (rest.is_empty() || rest.starts_with(['.', '['])).then_some((value.get(), rest))
    })
}
