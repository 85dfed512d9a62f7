//! A file, read into memories that are ready to be imported.

mod lines;
mod markdown;

use std::collections::HashMap;
use std::path::Path;

use jiff::Timestamp;
use sakshi_memory::is_order;
use sakshi_notation::{Record, Version};
use serde::{Deserialize, Serialize};

use crate::index::digest;
use crate::{Author, Edge, Memory, MemoryError};

/// Of Markdown or SSL, whose structure takes many times the room of their text.
const LARGEST_NOTES: usize = 8 << 20;
/// Of JSON: a memory with its earlier texts.
const LONGEST_LINE: usize = 16 << 20;
const MOST_ENTRIES: usize = 1_000_000;

/// The content of one file.
#[derive(Debug, Clone)]
pub struct ImportFile {
    pub(crate) name: String,
    /// When it was read.
    pub now: Timestamp,
    /// Each with its line number.
    pub entries: Vec<(usize, ExportLine)>,
}

/// A line of an export.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub enum ExportLine {
    /// A memory with all that belongs to it.
    Memory(Box<Memory>),
    /// An edge that belongs to no memory.
    Edge(LooseEdge),
}

/// An edge of a project, or of all.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LooseEdge {
    #[serde(flatten)]
    pub edge: Edge,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub global: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// An object on each line: `text`, and any other keys of an export.
    JsonLines,
    /// A stream of records.
    Ssl,
    /// Markdown or plain text: a memory for each list item and paragraph.
    Markdown,
}

impl Format {
    pub fn of_path(path: &Path) -> Option<Self> {
        match &*path.extension()?.to_str()?.to_ascii_lowercase() {
            "jsonl" | "ndjson" | "json" => Some(Self::JsonLines),
            "ssl" => Some(Self::Ssl),
            "md" | "markdown" | "mdc" | "mdx" => Some(Self::Markdown),
            _ => None,
        }
    }

    pub fn of_text(text: &str) -> Self {
        if text.trim_start().starts_with('{') {
            return Self::JsonLines;
        }
        let records = sakshi_notation::split(sakshi_text::head(text, LARGEST_NOTES));
        let in_notation = records.iter().filter(|it| is_notation(it)).count();
        if 2 * in_notation > records.len() { Self::Ssl } else { Self::Markdown }
    }
}

fn is_notation(text: &str) -> bool {
    Record::parse(text).version() > Version::V1
}

impl ImportFile {
    /// Reads the text of the file `name`. An error names the line at fault.
    pub fn parse(
        name: &str,
        text: &str,
        format: Format,
        now: Timestamp,
    ) -> Result<Self, MemoryError> {
        let mut file = Self { name: name.to_owned(), now, entries: Vec::new() };
        // Lines may end in CR alone.
        let mended = (!text.contains('\n')).then(|| text.replace('\r', "\n"));
        let text = mended.as_deref().unwrap_or(text);
        if let Some(at) = text.find('\0') {
            return Err(file.fault(1 + text[..at].matches('\n').count(), "this is not text"));
        }
        let listed = (format == Format::Markdown).then(|| markdown::with_plain_bullets(text));
        let text = listed.as_deref().unwrap_or(text);
        let notes = match format {
            Format::JsonLines => {
                for (line, json) in (1..).zip(text.lines()).filter(|(_, it)| !it.trim().is_empty())
                {
                    if json.len() > LONGEST_LINE {
                        let most = LONGEST_LINE >> 20;
                        return Err(file.fault(line, format!("the line is longer than {most} MiB")));
                    }
                    let entry = lines::entry(json, name, now);
                    file.push(line, entry.map_err(|cause| file.fault(line, cause))?)?;
                }
                return Ok(file);
            }
            _ if text.len() > LARGEST_NOTES => {
                return Err(MemoryError(format!(
                    "{name} has more than {} MiB of Markdown or SSL; split it",
                    LARGEST_NOTES >> 20
                )));
            }
            Format::Ssl => Ok(Note::records(text, 0, None).take(MOST_ENTRIES + 1).collect()),
            Format::Markdown => markdown::notes(text),
        };
        let starts: Vec<_> = text.match_indices('\n').map(|(at, _)| at).collect();
        for note in notes.map_err(|cause| MemoryError(format!("{name}: {cause}")))? {
            let mut memory = Memory::new(note.text.replace("\r\n", "\n"), Author::Imported, now);
            (memory.heading, memory.source) = (note.heading, Some(name.to_owned()));
            if format == Format::Markdown && is_order(&memory.text) {
                memory.kind = "preference".to_owned();
            }
            let line = 1 + starts.partition_point(|at| *at < note.offset);
            file.push(line, ExportLine::Memory(memory.into()))?;
        }
        Ok(file)
    }

    fn push(&mut self, line: usize, entry: ExportLine) -> Result<(), MemoryError> {
        if self.entries.len() == MOST_ENTRIES {
            return Err(self.fault(line, format!("a file holds at most {MOST_ENTRIES} memories")));
        }
        self.entries.push((line, entry));
        Ok(())
    }

    /// An error that names the file and the line.
    pub fn fault(&self, line: usize, cause: impl std::fmt::Display) -> MemoryError {
        MemoryError(format!("{}:{line}: {cause}", self.name))
    }

    /// Finds the lines that cannot be kept. With `has_scopes`, a global memory has ids of its own.
    pub fn check(&self, has_scopes: bool) -> Result<(), MemoryError> {
        // For each id in the file, its first line and the digest of its text.
        let mut given = HashMap::new();
        let mut check = |line: usize, entry: ExportLine| match entry {
            ExportLine::Edge(LooseEdge { mut edge, .. }) => edge.prepare(),
            ExportLine::Memory(mut memory) => {
                memory.prepare()?;
                if memory.id.is_empty() {
                    return Ok(());
                }
                let (digest, id) = (digest(&memory.text), &memory.id);
                let name = (has_scopes && memory.global, id.clone());
                match given.entry(name).or_insert((line, digest.clone())) {
                    (_, same) if *same == digest => Ok(()),
                    (first, _) => Err(MemoryError(format!(
                        "line {first} gives the id `{id}` to another text"
                    ))),
                }
            }
        };
        self.entries.iter().try_for_each(|(line, entry)| {
            check(*line, entry.clone()).map_err(|cause| self.fault(*line, cause))
        })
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

#[derive(Debug, Clone, Copy, Default)]
pub struct ImportOptions {
    /// The file is someone else's: nothing in it is confirmed, seen often, or global.
    pub untrusted: bool,
    /// Texts that were forgotten come back.
    pub restore: bool,
    /// The file is kept out of the repository, so its memories stay on this machine.
    pub private: bool,
}

/// What an import did.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Imported {
    pub stored: u64,
    /// Memories whose id was known and whose text is new.
    pub updated: u64,
    pub unchanged: u64,
    /// Texts that were left out, because they had been forgotten.
    pub forgotten: u64,
    /// New edges that belong to no memory.
    pub edges: u64,
    /// The new memories that the file says are confirmed.
    pub confirmed: u64,
    /// The new memories that hold in every project.
    pub global: u64,
    /// The memories that it has stored as private, or made so.
    pub private: u64,
    /// Lines that were left out, because their memory has been edited since they were written, or is
    /// confirmed and the file untrusted.
    pub outdated: u64,
}

impl Memory {
    /// Whether it has been edited since a line of a file was written. An earlier import is no edit,
    /// so a file can be edited and imported again and again.
    pub fn was_edited_after(&self, line: &Self) -> bool {
        let edited =
            self.history.last().filter(|_| self.author != Author::Imported || self.confirmed);
        edited.is_some_and(|earlier| earlier.until > line.latest())
    }

    /// Whether this is its text, or was.
    pub fn has_had(&self, text: &str) -> bool {
        self.texts().any(|it| it == text)
    }
}
