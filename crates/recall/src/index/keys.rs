//! The exact keys that lead to a memory.

use crate::parsed::ParsedText;
use crate::{Edge, Memory};

/// The bit of a key's rank that says that its memory is confirmed.
pub const CONFIRMED_BIT: u32 = 49;

/// What a key is made of. The numbers are stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum KeyKind {
    Id = 0,
    /// The digest of its text.
    Text = 1,
    /// The digest of an earlier text.
    EarlierText = 2,
    Tag = 3,
    /// An end of one of its edges.
    Node = 4,
    /// The version of SSL that it is written in.
    Version = 5,
    /// It is to be kept in mind at all times. The key is empty.
    Standing = 6,
    /// The digest of a forgotten id or text. It leads nowhere.
    Forgotten = 7,
    /// An edge that belongs to no memory, as JSON. It leads nowhere.
    LooseEdge = 8,
    /// A key under which the loop looks for it.
    Cue = 20,
    /// The digest of its id and of a run that taught it. It leads nowhere.
    Sighting = 21,
    /// Words that are forgotten and have yet to leave the records of runs, as JSON. It leads nowhere.
    Quotes = 22,
    /// The release that has given confirmed memories their cues, up to the place in its rank. It leads nowhere.
    Cued = 23,
    /// The digest of an agent's rule on which the user has decided. It leads nowhere.
    Decided = 24,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    pub kind: KeyKind,
    pub text: String,
    /// Of several memories under one key, the highest comes first.
    pub rank: i64,
}

impl Key {
    pub fn new(kind: KeyKind, text: impl Into<String>) -> Self {
        Self { kind, text: text.into(), rank: 0 }
    }
}

pub(crate) fn of(memory: &Memory, parsed: &ParsedText) -> Vec<Key> {
    let mut keys = vec![
        Key::new(KeyKind::Id, &memory.id),
        Key::new(KeyKind::Text, digest(&memory.text)),
        Key::new(KeyKind::Version, parsed.version().to_string()),
    ];
    keys.extend(memory.history.iter().map(|it| Key::new(KeyKind::EarlierText, digest(&it.text))));
    keys.extend(memory.tags.iter().map(|tag| Key::new(KeyKind::Tag, tag)));
    let ends = parsed.edges(memory).into_iter().flat_map(|edge| [edge.subject, edge.object]);
    keys.extend(ends.filter(|end| *end != memory.id).map(|end| Key::new(KeyKind::Node, end)));
    if memory.superseded_by.is_none() {
        let ranked = |kind, text| Key { kind, text, rank: rank(memory, parsed) };
        let stands = is_core(parsed) || memory.is_instruction();
        keys.extend(stands.then(|| ranked(KeyKind::Standing, String::new())));
        keys.extend(
            sakshi_memory::cues(&memory.text).into_iter().map(|it| ranked(KeyKind::Cue, it)),
        );
    }
    keys
}

fn is_core(parsed: &ParsedText) -> bool {
    parsed.flags().contains(&sakshi_notation::Flag::Core)
}

/// Confirmed before unconfirmed, then CORE, then the more often seen, then the later.
fn rank(memory: &Memory, parsed: &ParsedText) -> i64 {
    let seconds = memory.latest().as_second().clamp(0, (1 << 40) - 1);
    let seen = i64::from(memory.seen.min(255));
    i64::from(memory.confirmed) << CONFIRMED_BIT
        | i64::from(is_core(parsed)) << 48
        | seen << 40
        | seconds
}

pub fn is_confirmed(rank: i64) -> bool {
    rank >> CONFIRMED_BIT != 0
}

/// The same for texts that differ only in white space.
pub fn digest(text: &str) -> String {
    let words: Vec<_> = text.split_whitespace().collect();
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(words.join(" ").as_bytes()))
}

/// The key that holds an edge which belongs to no memory.
pub fn loose_key(edge: &Edge) -> Key {
    Key::new(KeyKind::LooseEdge, serde_json::json!(edge).to_string())
}
