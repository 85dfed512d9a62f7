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

/// Of Markdown or SSL, whose structure takes many times the room of their text.
const LARGEST_NOTES: usize = 8 << 20;
/// Of JSON: a memory with its earlier texts.
const LONGEST_LINE: usize = 16 << 20;
const MOST_ENTRIES: usize = 1_000_000;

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
        let records = sakshi_notation::split(&text[..text.floor_char_boundary(LARGEST_NOTES)]);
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
        let listed = (format == Format::Markdown).then(|| markdown::with_plain_bullets(text));
        let text = listed.as_deref().unwrap_or(text);
        let notes = match format {
            Format::JsonLines => {
                for (line, json) in (1..).zip(text.lines()).filter(|(_, it)| !it.trim().is_empty())
                {
                    if json.len() > LONGEST_LINE {
                        let most = LONGEST_LINE >> 20;
                        return Err(
                            batch.fault(line, format!("the line is longer than {most} MiB"))
                        );
                    }
                    let entry = lines::entry(json, name, now);
                    batch.push(line, entry.map_err(|cause| batch.fault(line, cause))?)?;
                }
                return Ok(batch);
            }
            _ if text.len() > LARGEST_NOTES => {
                return Err(StoreError::Refused(format!(
                    "{name} has more than {} MiB of Markdown or SSL; split it",
                    LARGEST_NOTES >> 20
                )));
            }
            Format::Ssl => Ok(Note::records(text, 0, None).take(MOST_ENTRIES + 1).collect()),
            Format::Markdown => markdown::notes(text),
        };
        let starts: Vec<_> = text.match_indices('\n').map(|(at, _)| at).collect();
        for note in notes.map_err(|cause| StoreError::Refused(format!("{name}: {cause}")))? {
            let mut memory = Memory::new(note.text.replace("\r\n", "\n"), Author::Imported, now);
            (memory.heading, memory.source) = (note.heading, Some(name.to_owned()));
            if format == Format::Markdown && is_order(&memory.text) {
                memory.kind = "preference".to_owned();
            }
            let line = 1 + starts.partition_point(|at| *at < note.offset);
            batch.push(line, Entry::Memory(memory.into()))?;
        }
        Ok(batch)
    }

    fn push(&mut self, line: usize, entry: Entry) -> Result<(), StoreError> {
        if self.entries.len() == MOST_ENTRIES {
            return Err(self.fault(line, format!("a file holds at most {MOST_ENTRIES} memories")));
        }
        self.entries.push((line, entry));
        Ok(())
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
