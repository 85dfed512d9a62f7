//! The tokens in Codex's rollouts.
//!
//! Its running totals start anew when some versions resume, and a fork inherits them. So they only
//! tell one reply from another, and what each reply has used is added up.

use sakshi_transcript::json::{self, Json, Members};
use sakshi_transcript::tail::holds;
use sakshi_transcript::usage::Usage;
use serde::{Deserialize, Serialize};

use super::reader::Line;

pub(super) const RECORD: &str = "token_usage_record";
const COUNT: &str = "token_count";

/// What must be known of a rollout's earlier lines to read its tokens.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct UsageState {
    /// Newer versions write a record as soon as a reply ends, and the older count as well.
    has_records: bool,
    /// Lines before this one are the history that a subagent was given.
    first_own_ordinal: Option<i64>,
}

impl UsageState {
    pub(super) fn of(&mut self, line: &Line, payload: &Members) -> Option<Usage> {
        let (total, counts): (Json, Json) = if line.kind.tag() == RECORD {
            (payload.first_of(&["thread_token_usage", "response_id"]), payload.get("usage"))
        } else if payload.get("type").tag() == COUNT && !self.has_records {
            let info = payload.get("info").members();
            (info.get("total_token_usage"), info.get("last_token_usage"))
        } else {
            return None;
        };
        let (used, cached) = (["input_tokens", "output_tokens"], Some("cached_input_tokens"));
        let at = line.timestamp.time();
        let usage = Usage::read(total.raw(), at, &counts.members(), &used, cached)?;
        self.has_records |= line.kind.tag() == RECORD;
        Some(usage)
    }

    fn in_line(&mut self, text: &str) -> Option<Usage> {
        let may_matter =
            holds(text.as_bytes(), "\"token_") || holds(text.as_bytes(), "\"session_meta\"");
        let line: Line = may_matter.then(|| json::record(text).ok())??;
        let payload = line.payload.members();
        if line.kind.tag() == "session_meta" {
            let first_own = payload.get("subagent_history_start_ordinal").integer();
            self.first_own_ordinal.get_or_insert(first_own.unwrap_or(0));
        }
        let is_inherited = line.ordinal.integer().is_some_and(|n| Some(n) < self.first_own_ordinal);
        if is_inherited { None } else { self.of(&line, &payload) }
    }
}

pub(super) fn in_lines(lines: &[&str], state: &mut serde_json::Value) -> Vec<Usage> {
    let mut known: UsageState = serde_json::from_value(state.take()).unwrap_or_default();
    let found = lines.iter().filter_map(|line| known.in_line(line)).collect();
    *state = serde_json::to_value(known).unwrap_or_default();
    found
}
