//! For each term, the memories that hold it, packed in blocks.

use crate::MemoryRow;

/// A block of this many stays on its page.
pub const BLOCK: usize = 160;
/// The term that every memory in recall holds.
pub(crate) const EVERY_MEMORY: &str = "";

/// One term in one memory.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Posting {
    pub place: MemoryRow,
    /// How often it occurs, up to 127.
    pub(crate) count: u8,
    /// Whether it is in what the memory is about: its label, domain, heading or tags.
    pub(crate) in_subject: bool,
    /// The memory's length in terms, up to 255.
    pub(crate) length: u8,
}

/// What becomes of a term at a place: `None` takes it out.
pub type PostingChange = (MemoryRow, Option<Posting>);

/// The latest postings of a term in a scope.
#[derive(Debug, Default)]
pub struct TermPostings {
    /// In the order of places.
    pub postings: Vec<Posting>,
    /// How many there are, read or not.
    pub total: usize,
}

/// A block, from postings in the order of places.
pub fn encode(postings: &[Posting]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(postings.len() * 4);
    let mut last = postings.first().map_or(0, |first| first.place.0);
    for posting in postings {
        let mut gap = posting.place.0 - last;
        while gap >= 0x80 {
            bytes.push(gap as u8 | 0x80);
            gap >>= 7;
        }
        bytes.extend([
            gap as u8,
            posting.count << 1 | u8::from(posting.in_subject),
            posting.length,
        ]);
        last = posting.place.0;
    }
    bytes
}

/// Appends the postings of a block that starts at the place `first`.
pub fn decode(first: i64, mut bytes: &[u8], into: &mut Vec<Posting>) {
    let (mut place, mut shift) = (first, 0);
    while let [gap, rest @ ..] = bytes {
        place = place.wrapping_add(i64::from(gap & 0x7f).wrapping_shl(shift));
        (bytes, shift) = (rest, shift.wrapping_add(7));
        if let (..0x80, [count, length, rest @ ..]) = (gap, rest) {
            let (count, in_subject) = (count >> 1, count & 1 == 1);
            into.push(Posting { place: MemoryRow(place), count, in_subject, length: *length });
            (bytes, shift) = (rest, 0);
        }
    }
}

/// The postings after some changes, in the order of places. Of changes to one place, the last counts.
pub fn with_changes(before: &[Posting], changes: &[PostingChange]) -> Vec<Posting> {
    let mut merged: Vec<PostingChange> = before.iter().map(|it| (it.place, Some(*it))).collect();
    merged.extend_from_slice(changes);
    merged.sort_by_key(|(place, _)| *place);
    merged.chunk_by(|a, b| a.0 == b.0).filter_map(|same| same.last()?.1).collect()
}
