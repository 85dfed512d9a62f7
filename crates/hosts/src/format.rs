//! The formats that can be read. A new one is a variant, a module and a row of [`DIALECTS`].

use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Serialize, Serializer};

use crate::json::Members;
use crate::ledger::Ledger;
use crate::{atif, claude, codex, events, gemini, mini, openhands, swe_agent};

/// A format of transcript. It displays as its name and serializes as its [`id`](Format::id).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// The supervisor's own event lines.
    Events,
    /// A Claude Code session or subagent.
    ClaudeCode,
    /// A Codex rollout.
    Codex,
    /// A Gemini CLI chat, as JSON lines or as one document.
    Gemini,
    /// A trajectory of SWE-agent.
    SweAgent,
    /// A trajectory of mini-swe-agent, or its bare list of messages.
    MiniSweAgent,
    /// OpenHands' events, the output of its evaluations, or its logs of model calls.
    OpenHands,
    /// The Agent Trajectory Interchange Format.
    Atif,
}

/// In the order of [`Format`]'s variants.
pub(crate) static DIALECTS: [Dialect; 8] = [
    events::DIALECT,
    claude::DIALECT,
    codex::DIALECT,
    gemini::DIALECT,
    swe_agent::DIALECT,
    mini::DIALECT,
    openhands::DIALECT,
    atif::DIALECT,
];

/// All that the rest of the crate knows about a format.
pub(crate) struct Dialect {
    pub(crate) format: Format,
    pub(crate) id: &'static str,
    pub(crate) name: &'static str,
    /// Whether a record can only be of this format. Records before the first such are not read.
    pub(crate) recognises: fn(&Members) -> bool,
    /// If the file may be one JSON document, the key of its list of records.
    pub(crate) document_list: Option<&'static str>,
    /// Starts reading a file, whose path is known unless it is a stream.
    pub(crate) reader: fn(Option<&Path>) -> Box<dyn Reader>,
    /// Where the subagents of the agent with this file and id may be.
    pub(crate) subagent_folders: fn(&Path, &str) -> Vec<Folder>,
}

/// Files of JSON lines to look at.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Folder {
    pub(crate) path: PathBuf,
    /// How their names begin.
    pub(crate) prefix: &'static str,
    /// How many levels down they may be, from 1.
    pub(crate) depth: usize,
}

/// Walks the records of one file.
pub(crate) trait Reader {
    /// Reads one record, or says why it is broken.
    fn read(&mut self, record: &str, ledger: &mut Ledger) -> Result<(), String>;

    /// Gives up what was held back for a record that never came.
    fn finish(&mut self, _ledger: &mut Ledger) {}
}

impl Format {
    /// The name for scripts: `events`, `claude-code`, `codex`, `gemini`, `swe-agent`,
    /// `mini-swe-agent`, `openhands` or `atif`.
    pub fn id(self) -> &'static str {
        self.dialect().id
    }

    /// The name for people, such as "Claude Code".
    pub fn name(self) -> &'static str {
        self.dialect().name
    }

    /// Whether this is a benchmark's format. Such a file may hold many runs, each from its own
    /// `Start`. They know nothing of each other, and their paths are those of a sandbox.
    pub fn is_trajectory(self) -> bool {
        matches!(self, Self::SweAgent | Self::MiniSweAgent | Self::OpenHands | Self::Atif)
    }

    pub(crate) fn dialect(self) -> &'static Dialect {
        &DIALECTS[self as usize]
    }
}

impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl Serialize for Format {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.id())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_row_is_at_the_place_of_its_variant() {
        for (place, dialect) in DIALECTS.iter().enumerate() {
            assert_eq!(dialect.format as usize, place, "{}", dialect.id);
        }
    }
}
