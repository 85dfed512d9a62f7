//! The tokens in Claude Code's transcripts. Each block of a message repeats them.

use std::path::PathBuf;

use sakshi_transcript::folders::is_plain_name;
use sakshi_transcript::json;
use sakshi_transcript::tail::holds;
use sakshi_transcript::usage::Usage;

use super::reader::{Line, Message, is_from_host};
use crate::host::Subagent;

const USED: [&str; 3] = ["input_tokens", "cache_creation_input_tokens", "output_tokens"];

pub(super) fn of(line: &Line, message: &Message) -> Option<Usage> {
    let id = message.id.or(line.uuid).tag();
    Usage::read(id, line.timestamp.time(), &message.usage.members(), &USED, None)
}

/// Early versions wrote a subagent's lines among its parent's.
pub(super) fn in_line(text: &str, is_subagent: bool) -> Option<Usage> {
    let line: Line = holds(text.as_bytes(), "\"usage\"").then(|| json::record(text).ok())??;
    let is_own = line.kind.tag() == "assistant" && line.is_sidechain.is_true() == is_subagent;
    let message = line.message.fields();
    of(&line, &message).filter(|_| is_own && !is_from_host(&line, &message))
}

/// A subagent's hooks name its parent's transcript, all but the last.
pub(super) fn subagent_file(subagent: &Subagent) -> Option<PathBuf> {
    let (named, agent) = (subagent.named_file, subagent.id);
    let name = is_plain_name(agent).then(|| format!("agent-{agent}.jsonl"))?;
    Some(match named.ends_with(&name) {
        true => named.to_owned(),
        false => named.with_extension("").join("subagents").join(name),
    })
}
