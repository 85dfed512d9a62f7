//! For each term, the memories that hold it.
//!
//! FTS5 was the alternative. Its time follows the number of matches, which a hook cannot afford,
//! and it cannot tell a memory's neighbours or keep one project's statistics from another's.

use rusqlite::{Connection, OptionalExtension, params};

use super::place::{Place, Scope};

/// A block of this many stays on its page.
const BLOCK: usize = 160;
/// The term that every memory in recall holds.
pub(super) const EVERY_MEMORY: &str = "";

/// One term in one memory.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Posting {
    pub(super) place: Place,
    /// How often it occurs, up to 127.
    pub(super) count: u8,
    /// Whether it is in what the memory is about: its label, domain, heading or tags.
    pub(super) in_subject: bool,
    /// The memory's length in terms, up to 255.
    pub(super) length: u8,
}

/// What becomes of a term at a place: `None` takes it out.
pub(super) type Change = (Place, Option<Posting>);

fn encode(postings: &[Posting]) -> Vec<u8> {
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

fn decode(first: i64, mut bytes: &[u8], into: &mut Vec<Posting>) {
    let (mut place, mut shift) = (first, 0);
    while let [gap, rest @ ..] = bytes {
        place = place.wrapping_add(i64::from(gap & 0x7f).wrapping_shl(shift));
        (bytes, shift) = (rest, shift.wrapping_add(7));
        if let (..0x80, [count, length, rest @ ..]) = (gap, rest) {
            let (count, in_subject) = (count >> 1, count & 1 == 1);
            into.push(Posting { place: Place(place), count, in_subject, length: *length });
            (bytes, shift) = (rest, 0);
        }
    }
}

/// The latest postings of a term in a scope.
#[derive(Default)]
pub(super) struct Latest {
    /// In the order of places.
    pub(super) postings: Vec<Posting>,
    /// How many there are, read or not.
    pub(super) total: usize,
}

/// Reads whole blocks from the last backwards, until it has `wanted` postings.
pub(super) fn latest(
    connection: &Connection,
    scope: Scope,
    term: &str,
    wanted: usize,
) -> rusqlite::Result<Latest> {
    let select = "SELECT first, total, block FROM postings WHERE term = ? AND first BETWEEN ? AND ?
        ORDER BY first DESC";
    let mut select = connection.prepare_cached(select)?;
    let mut rows = select.query(params![term, scope.places().start(), scope.places().end()])?;
    let mut found = Latest::default();
    while let Some(row) = rows.next()? {
        let read = found.postings.len();
        if read == 0 {
            found.total = usize::try_from(row.get::<_, i64>(1)?).unwrap_or(0);
        }
        decode(row.get(0)?, row.get_ref(2)?.as_blob()?, &mut found.postings);
        found.postings[read..].reverse();
        if found.postings.len() >= wanted.min(found.total) {
            break;
        }
    }
    found.postings.reverse();
    Ok(found)
}

/// Makes the changes, which are in one scope and in the order in which they came about.
pub(super) fn apply(
    connection: &Connection,
    term: &str,
    changes: &mut [Change],
) -> rusqlite::Result<()> {
    changes.sort_by_key(|(place, _)| *place);
    let (Some(&(low, _)), Some(&(high, _))) = (changes.first(), changes.last()) else {
        return Ok(());
    };
    let (start, end) = low.scope().places().into_inner();
    let last_block = |up_to: i64| {
        let select = "SELECT first, total FROM postings WHERE term = ? AND first BETWEEN ? AND ?
            ORDER BY first DESC LIMIT 1";
        let mut select = connection.prepare_cached(select)?;
        select.query_row(params![term, start, up_to], |row| <(i64, i64)>::try_from(row)).optional()
    };
    let (last, total) = last_block(end)?.unwrap_or((start, 0));
    let from = if last <= low.0 { last } else { last_block(low.0)?.map_or(start, |it| it.0) };
    let before = if total == 0 { Vec::new() } else { take(connection, term, from, high.0)? };

    let mut merged: Vec<Change> = before.iter().map(|it| (it.place, Some(*it))).collect();
    merged.extend_from_slice(changes);
    merged.sort_by_key(|(place, _)| *place);
    let after: Vec<_> =
        merged.chunk_by(|a, b| a.0 == b.0).filter_map(|same| same.last()?.1).collect();

    let total = total + after.len() as i64 - before.len() as i64;
    let mut insert = connection.prepare_cached("INSERT INTO postings VALUES (?, ?, ?, ?)")?;
    for block in after.chunks(BLOCK) {
        insert.execute(params![term, block[0].place.0, total, encode(block)])?;
    }
    if (after.is_empty() || last > high.0)
        && let Some((last, _)) = last_block(end)?
    {
        let update = "UPDATE postings SET total = ? WHERE term = ? AND first = ?";
        connection.prepare_cached(update)?.execute(params![total, term, last])?;
    }
    Ok(())
}

/// Removes the blocks that start in a range, and returns their postings.
fn take(connection: &Connection, term: &str, from: i64, to: i64) -> rusqlite::Result<Vec<Posting>> {
    let delete =
        "DELETE FROM postings WHERE term = ? AND first BETWEEN ? AND ? RETURNING first, block";
    let mut delete = connection.prepare_cached(delete)?;
    let mut rows = delete.query(params![term, from, to])?;
    let mut postings = Vec::new();
    while let Some(row) = rows.next()? {
        decode(row.get(0)?, row.get_ref(1)?.as_blob()?, &mut postings);
    }
    Ok(postings)
}
