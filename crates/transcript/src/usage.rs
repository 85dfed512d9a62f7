//! Adding up the tokens that an agent has used, the same way for transcripts and for hooks.

use jiff::Timestamp;
use sakshi_text::Digest;
use serde::{Deserialize, Serialize};

use crate::bounded::push_bounded;
use crate::calls::SHORTEST_UNIQUE_ID;
use crate::json::Members;

const MOST_RECENT: usize = 8;

/// What one reply of the model has used: input that was not read from a cache, and output.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    reply: Digest,
    /// Local model servers use the same short ids again.
    is_id_unique: bool,
    at: Option<Timestamp>,
    tokens: u64,
}

impl Usage {
    /// The sum of the counts named `used`, less that named `cached`. `None` if `used` has none.
    pub fn read(
        id: &str,
        at: Option<Timestamp>,
        counts: &Members,
        used: &[&str],
        cached: Option<&str>,
    ) -> Option<Self> {
        let count = |key: &str| u64::try_from(counts.get(key).integer()?).ok();
        let all = used.iter().filter_map(|key| count(key)).reduce(u64::saturating_add)?;
        Some(Self {
            reply: Digest::of(id),
            is_id_unique: id.len() >= SHORTEST_UNIQUE_ID,
            at,
            tokens: all.saturating_sub(cached.and_then(count).unwrap_or(0)),
        })
    }

    /// The same for counts as OpenAI's APIs and ATIF name them.
    pub fn of_model_api(id: &str, counts: &Members) -> Option<Self> {
        let used = ["prompt_tokens", "completion_tokens", "input_tokens", "output_tokens"];
        let used = if counts.has(used[0]) { &used[..2] } else { &used[1..] };
        let usage = Self::read(id, None, counts, used, None)?;
        let details = counts.first_of(&["prompt_tokens_details", "input_tokens_details"]);
        let cached = counts.get("cached_tokens").or(details.get("cached_tokens")).integer();
        let cached = cached.and_then(|count| u64::try_from(count).ok()).unwrap_or(0);
        Some(Self { tokens: usage.tokens.saturating_sub(cached), ..usage })
    }
}

/// One agent's total, in bounded room.
///
/// Hosts write a reply again as it grows, and copy old ones with their times when a session is
/// resumed. The first are among the latest few replies, and the second are older than all of those.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct TokenCounter {
    total: Option<u64>,
    recent: Vec<Usage>,
}

impl TokenCounter {
    /// `None` until the host has recorded anything.
    pub fn total(&self) -> Option<u64> {
        self.total
    }

    /// Counts a reply, or what it has grown by.
    pub fn add(&mut self, usage: Usage) {
        let is_same = |(age, known): &(usize, &mut Usage)| {
            known.reply == usage.reply && (usage.is_id_unique || *age == 0 || known.at == usage.at)
        };
        let more = if let Some((_, known)) = self.recent.iter_mut().rev().enumerate().find(is_same)
        {
            let more = usage.tokens.saturating_sub(known.tokens);
            known.tokens += more;
            more
        } else if self.is_history(usage.at) {
            0
        } else {
            push_bounded(&mut self.recent, usage, MOST_RECENT);
            usage.tokens
        };
        self.total = Some(self.total.unwrap_or(0).saturating_add(more));
    }

    fn is_history(&self, at: Option<Timestamp>) -> bool {
        let is_older = |known: &Usage| at.is_some() && at < known.at;
        self.recent.len() == MOST_RECENT && self.recent.iter().all(is_older)
    }
}
