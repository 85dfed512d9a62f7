//! The tokens in Gemini CLI's chats. Each copy of a message repeats them.

use std::fs;
use std::path::PathBuf;

use sakshi_transcript::folders::{folder_of, is_plain_name};
use sakshi_transcript::json;
use sakshi_transcript::tail::holds;
use sakshi_transcript::usage::Usage;

use super::reader::Record;
use crate::host::Subagent;

const USED: [&str; 4] = ["input", "tool", "output", "thoughts"];
const MOST_SUBAGENT_FILES: usize = 1024;

pub(super) fn of(message: &Record) -> Option<Usage> {
    let (id, counts) = (message.id.or(message.timestamp).tag(), message.tokens.members());
    Usage::read(id, message.timestamp.time(), &counts, &USED, Some("cached"))
}

pub(super) fn in_line(text: &str) -> Option<Usage> {
    let record: Record =
        holds(text.as_bytes(), "\"tokens\"").then(|| json::record(text).ok())??;
    of(&record).filter(|_| record.speaker.tag() == "gemini")
}

/// No hook names a subagent's file. The one that makes a call has just written to its own.
pub(super) fn latest_subagent_file(subagent: &Subagent) -> Option<PathBuf> {
    let (parent, session) = (subagent.named_file, subagent.session);
    let folder = is_plain_name(session).then(|| folder_of(parent).join(session))?;
    let files = fs::read_dir(folder).ok()?.flatten().take(MOST_SUBAGENT_FILES);
    let dated =
        files.filter_map(|file| Some((file.metadata().ok()?.modified().ok()?, file.path())));
    let chats = dated.filter(|(_, path)| path.extension().is_some_and(|end| end == "jsonl"));
    chats.max().map(|(_, path)| path)
}
