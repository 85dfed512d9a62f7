//! A file, read into memories that are ready to be imported.

mod lines;
mod markdown;

use std::path::Path;

use jiff::Timestamp;
use sakshi_notation::{Record, Version};
use sakshi_supervisor::memory::is_order;
use serde::{Deserialize, Serialize};

use super::{Author, Edge, Memory};
use crate::StoreError;

/// The content of one file.
#[derive(Debug, Clone)]
pub struct Batch {
    pub(super) name: String,
    pub(super) now: Timestamp,
    /// Each with its line.
    pub(super) entries: Vec<(usize, Entry)>,
}

/// A line of an export.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Entry {
    /// A memory with all that belongs to it.
    Memory(Box<Memory>),
    /// An edge that belongs to no memory.
    Edge(LooseEdge),
}

/// An edge of a project, or of all.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LooseEdge {
    #[serde(flatten)]
    pub(super) edge: Edge,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) global: bool,
}

/// What a file is written in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// An object on each line: `text`, and any other keys of an export.
    JsonLines,
    /// A stream of records.
    Ssl,
    /// Markdown or plain text: a memory for each list item and paragraph.
    Markdown,
}

impl Format {
    /// The format that a file's extension stands for.
    pub fn of_path(path: &Path) -> Option<Self> {
        match &*path.extension()?.to_str()?.to_ascii_lowercase() {
            "jsonl" | "ndjson" | "json" => Some(Self::JsonLines),
            "ssl" => Some(Self::Ssl),
            "md" | "markdown" | "mdc" | "mdx" => Some(Self::Markdown),
            _ => None,
        }
    }

    /// The format that a text looks like.
    pub fn of_text(text: &str) -> Self {
        if text.trim_start().starts_with('{') {
            return Self::JsonLines;
        }
        let records = sakshi_notation::split(text);
        let in_notation = records.iter().filter(|it| is_notation(it)).count();
        if 2 * in_notation > records.len() { Self::Ssl } else { Self::Markdown }
    }
}

fn is_notation(text: &str) -> bool {
    Record::parse(text).version() > Version::V1
}

impl Batch {
    /// Reads the text of the file `name`. An error names the line at fault.
    pub fn parse(
        name: &str,
        text: &str,
        format: Format,
        now: Timestamp,
    ) -> Result<Self, StoreError> {
        let mut batch = Self { name: name.to_owned(), now, entries: Vec::new() };
        // Lines may end in CR alone.
        let mended = (!text.contains('\n')).then(|| text.replace('\r', "\n"));
        let text = mended.as_deref().unwrap_or(text);
        if let Some(at) = text.find('\0') {
            return Err(batch.fault(1 + text[..at].matches('\n').count(), "this is not text"));
        }
        let notes = match format {
            Format::JsonLines => {
                for (line, json) in (1..).zip(text.lines()).filter(|(_, it)| !it.trim().is_empty())
                {
                    let entry = lines::entry(json, name, now);
                    batch.entries.push((line, entry.map_err(|cause| batch.fault(line, cause))?));
                }
                return Ok(batch);
            }
            Format::Ssl => Note::records(text, 0, None).collect(),
            Format::Markdown => markdown::notes(text),
        };
        let starts: Vec<_> = text.match_indices('\n').map(|(at, _)| at).collect();
        for note in notes {
            let mut memory = Memory::new(note.text.replace("\r\n", "\n"), Author::Imported, now);
            (memory.heading, memory.source) = (note.heading, Some(name.to_owned()));
            if format == Format::Markdown && is_order(&memory.text) {
                memory.kind = "preference".to_owned();
            }
            let line = 1 + starts.partition_point(|at| *at < note.offset);
            batch.entries.push((line, Entry::Memory(memory.into())));
        }
        Ok(batch)
    }

    pub(super) fn fault(&self, line: usize, cause: impl std::fmt::Display) -> StoreError {
        StoreError::Refused(format!("{}:{line}: {cause}", self.name))
    }
}

/// A piece of a document.
struct Note {
    offset: usize,
    heading: Option<String>,
    text: String,
}

impl Note {
    /// The records of a stream that starts at `offset`.
    fn records(stream: &str, offset: usize, heading: Option<String>) -> impl Iterator<Item = Self> {
        sakshi_notation::split(stream).into_iter().map(move |record| Self {
            offset: offset + record.as_ptr().addr() - stream.as_ptr().addr(),
            heading: heading.clone(),
            text: record.to_owned(),
        })
    }
}
