//! What leads to a memory: exact keys, and for each of its terms a posting.

pub(crate) mod dates;
mod english;
mod keys;
mod postings;
pub(crate) mod words;

use std::collections::BTreeSet;

use foldhash::HashMap;

use crate::parsed::ParsedText;
use crate::{Memory, MemoryRow};

pub use keys::{CONFIRMED_BIT, Key, KeyKind, digest, is_confirmed, loose_key};
pub(crate) use postings::EVERY_MEMORY;
pub use postings::{BLOCK, Posting, PostingChange, TermPostings, decode, encode, with_changes};

/// What leads to a memory. It is worked out again for removal, so a change to how keys or terms are
/// made needs a migration that indexes afresh.
#[derive(Debug, Default)]
pub struct IndexEntries {
    pub keys: BTreeSet<Key>,
    /// Its terms. A superseded memory has none.
    pub terms: HashMap<String, Posting>,
}

impl IndexEntries {
    pub fn of(place: MemoryRow, memory: &Memory) -> Self {
        let parsed = ParsedText::of(&memory.text);
        let keys = keys::of(memory, &parsed).into_iter().collect();
        let in_recall = memory.superseded_by.is_none();
        let terms = if in_recall { terms(place, memory, &parsed) } else { HashMap::default() };
        Self { keys, terms }
    }
}

fn terms(place: MemoryRow, memory: &Memory, parsed: &ParsedText) -> HashMap<String, Posting> {
    let blank = Posting { place, count: 0, in_subject: false, length: 0 };
    let mut terms = HashMap::<String, Posting>::default();
    let mut length = 0_u8;
    words::each_term(&parsed.searchable(), |term, role| {
        let posting = terms.entry(term.to_owned()).or_insert(blank);
        posting.count = (posting.count + 1).min(127);
        length = length.saturating_add(u8::from(role.takes_room()));
    });
    let mut add = |term: &str, in_subject| {
        let posting = terms.entry(term.to_owned()).or_insert(Posting { count: 1, ..blank });
        posting.in_subject |= in_subject;
    };
    let labels = memory.heading.iter().chain(&memory.tags).map(String::as_str);
    for subject in labels.chain(parsed.subject()) {
        words::each_term(subject, |term, _| add(term, true));
    }
    // A conversion keeps the meaning, so the old wording still finds it. A correction does not.
    // A teammate's rival text has not been corrected by anyone.
    let converted = memory.history.iter().filter(|earlier| {
        earlier.is_rival
            || earlier.conversion.is_some()
            || ParsedText::of(&earlier.text).version() < parsed.version()
    });
    let converted = converted.map(|earlier| &earlier.text);
    let edges = memory.connected.iter().flat_map(|it| [&it.subject, &it.object]);
    for text in converted.chain(edges.filter(|end| **end != memory.id)) {
        words::each_term(text, |term, _| add(term, false));
    }
    if memory.kind != "episode" {
        words::each_term(&memory.kind, |term, _| add(term, false));
    }
    add(&dates::term(dates::day_of(memory.at)), false);
    add(postings::EVERY_MEMORY, false);
    terms.values_mut().for_each(|posting| posting.length = length);
    terms
}
