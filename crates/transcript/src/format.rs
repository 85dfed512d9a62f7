//! What the rest of this crate knows about a format.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Serialize, Serializer};

use crate::builder::EventBuilder;
use crate::folders::Folder;
use crate::json::Members;
use crate::pieces::Piece;

/// A file that is a bare list is read as an object that has the list under this key.
pub const BARE_LIST: &str = "[]";

/// The formats that a file may be in, in the order that they are tried.
#[derive(Debug, Clone, Copy)]
pub struct Formats(pub &'static [Format]);

/// A format of transcript. It displays as its name and serializes as its id.
#[derive(Clone, Copy)]
pub struct Format {
    /// The name for scripts, such as `mini-swe-agent`.
    pub id: &'static str,
    pub name: &'static str,
    /// Whether a record can only be of this format. Records before the first such are not read.
    pub recognises: fn(&Members) -> bool,
    /// Starts reading a file, whose path is known unless it is a stream.
    pub reader: fn(Option<&Path>) -> Box<dyn Reader>,
    pub kind: Kind,
}

/// What one file of a format holds.
#[derive(Debug, Clone, Copy)]
pub enum Kind {
    /// Events of any number of runs, one on each line.
    Events,
    /// The records of one agent, one on each line.
    Session(&'static SessionLayout),
    /// JSON values in any layout, which may be whole runs.
    Trajectory {
        /// If a run may be spread over files of one record each: what part of it a record is.
        piece: Option<fn(&Members) -> Option<Piece>>,
    },
}

/// How a host spreads a session over files.
#[derive(Debug)]
pub struct SessionLayout {
    /// If a file may also be one JSON document, the key of its list of records.
    pub document_list: Option<&'static str>,
    /// Where the subagents of the agent with this file and id may be.
    pub subagent_folders: fn(&Path, &str) -> Vec<Folder>,
    /// The file that replaces this one if it exists.
    pub successor: fn(&Path) -> Option<PathBuf>,
}

pub trait Reader: Send {
    /// Reads one record, or says why it is broken.
    fn read(&mut self, record: &str, builder: &mut EventBuilder) -> Result<(), String>;

    /// Passes on what was held back for a record that never came.
    fn finish(&mut self, _builder: &mut EventBuilder) {}
}

impl Format {
    /// Whether this is a benchmark's format. Such a file may hold many runs, each from its own
    /// `Start`. They know nothing of each other, and their paths are those of a sandbox.
    pub fn is_trajectory(self) -> bool {
        matches!(self.kind, Kind::Trajectory { .. })
    }

    /// The files in a folder that may be transcripts of this format, without replaced ones.
    pub fn files_in(self, folder: &Folder) -> impl Iterator<Item = PathBuf> {
        folder.files().filter(move |file| match self.successor(file) {
            Some(successor) => !successor.exists(),
            None => [".jsonl", ".jsonl.zst"].iter().any(|it| file.to_string_lossy().ends_with(it)),
        })
    }

    pub(crate) fn layout(self) -> Option<&'static SessionLayout> {
        if let Kind::Session(layout) = self.kind { Some(layout) } else { None }
    }

    pub(crate) fn successor(self, file: &Path) -> Option<PathBuf> {
        (self.layout()?.successor)(file)
    }
}

impl Formats {
    /// The benchmark's format that a record is in, or the records in a bare list.
    pub fn trajectory_of(self, record: &Members) -> Option<Format> {
        let formats = || self.0.iter().copied().filter(|format| format.is_trajectory());
        let of_list = || formats().find(|it| record.get(BARE_LIST).opens_with(it.recognises));
        formats().find(|format| (format.recognises)(record)).or_else(of_list)
    }
}

impl PartialEq for Format {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl fmt::Debug for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.id)
    }
}

impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name)
    }
}

impl Serialize for Format {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.id)
    }
}
