//! Labels as SWE-bench and its kin write them: lists of ids, or a report for each id.

use std::collections::HashSet;

use anyhow::{Result, bail};
use serde::de::IgnoredAny;
use serde_json::{Map, Value};

use super::{Label, Labels};
use crate::pairing::{Cause, Omission};

const RESOLVED: [&str; 2] = ["resolved_ids", "resolved"];
const UNRESOLVED: [&str; 2] = ["unresolved_ids", "unresolved"];
/// No test judged these, and the benchmark counts them as not resolved.
const UNJUDGED: [&str; 4] = ["empty_patch_ids", "error_ids", "no_generation", "no_logs"];
/// These hold the resolved ids too.
const ATTEMPTED: [&str; 3] = ["submitted_ids", "completed_ids", "generated"];

/// A document is read as a tree, which takes many times the room of its text.
const MOST_VALUES: usize = 1_000_000;

pub(super) fn check_size(file: &str, text: &str) -> Result<()> {
    let text = text.trim_start();
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    // Of JSON lines, only the first is made a tree.
    let length = if let Some(Ok(_)) = values.next() { values.byte_offset() } else { text.len() };
    let mut marks = text[..length].bytes().filter(|byte| matches!(byte, b',' | b'{' | b'['));
    if text.starts_with('{') && marks.nth(MOST_VALUES).is_some() {
        bail!("{file} has more than {MOST_VALUES} values in one object");
    }
    Ok(())
}

/// Nothing, if the text is no such document.
pub(super) fn read(file: &str, text: &str) -> Option<Labels> {
    let document: Map<String, Value> = serde_json::from_str(text).ok()?;
    let mut labels = Labels { file: file.to_owned(), ..Labels::default() };
    let has_list = |keys: &[&str]| keys.iter().any(|key| list(&document, key).is_some());
    if has_list(&RESOLVED) {
        labels.rest_failed = !has_list(&UNRESOLVED) && !has_list(&ATTEMPTED);
        labels.take_lists(&document);
    } else if document.values().any(|report| verdict(report).is_some()) {
        for (id, report) in &document {
            match verdict(report) {
                Some(resolved) => labels.add(id, resolved, file.to_owned()),
                None => labels.refuse(&format!("{} has no `resolved`", crate::quoted(id))),
            }
        }
    } else {
        return None;
    }
    Some(labels)
}

fn list<'a>(document: &'a Map<String, Value>, key: &str) -> Option<&'a Vec<Value>> {
    document.get(key)?.as_array()
}

fn verdict(report: &Value) -> Option<bool> {
    report.get("resolved")?.as_bool()
}

impl Labels {
    fn take_lists(&mut self, document: &Map<String, Value>) {
        let mut seen = HashSet::new();
        for key in [&RESOLVED[..], &UNRESOLVED, &UNJUDGED, &ATTEMPTED].concat() {
            let (resolved, before) = (RESOLVED.contains(&key), self.labels.len());
            for entry in list(document, key).into_iter().flatten() {
                let Some(id) = entry.as_str() else {
                    self.refuse(&format!("an entry of `{key}` is no id in quotation marks"));
                    continue;
                };
                let is_explained = ATTEMPTED.contains(&key) && seen.contains(&(id, true));
                if !is_explained && seen.insert((id, resolved)) {
                    self.add(id, resolved, format!("{} (`{key}`)", self.file));
                }
            }
            let added = self.labels.len() - before;
            if added > 0 && UNJUDGED.contains(&key) {
                self.notes.push(format!("Those under `{key}` ({added}) count as failed."));
            }
        }
    }

    fn add(&mut self, id: &str, resolved: bool, place: String) {
        // Multi-SWE-bench writes `owner/repo:pr-1` here, and `owner__repo-1` everywhere else.
        let name = match id.split_once(":pr-") {
            Some((repository, number)) => format!("{}-{number}", repository.replace('/', "__")),
            None => id.to_owned(),
        };
        self.labels.push(Label { resolved, name, place, ..Label::default() });
    }

    fn refuse(&mut self, cause: &str) {
        let detail = format!("{}: {cause}", self.file);
        self.unreadable.push(Omission { cause: Cause::Unreadable, detail });
    }
}
