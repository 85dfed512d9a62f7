//! The table `postings`: for each term, the memories that hold it.
//!
//! FTS5 was the alternative. Its time follows the number of matches, which a hook cannot afford,
//! and it cannot tell a memory's neighbours or keep one project's statistics from another's.

use rusqlite::{Connection, OptionalExtension, params};
use sakshi_recall::Scope;
use sakshi_recall::index::{
    BLOCK, Posting, PostingChange, TermPostings, decode, encode, with_changes,
};

/// Reads whole blocks from the last backwards, until it has `wanted` postings.
pub(super) fn latest(
    connection: &Connection,
    scope: Scope,
    term: &str,
    wanted: usize,
) -> rusqlite::Result<TermPostings> {
    let select = "SELECT first, total, block FROM postings WHERE term = ? AND first BETWEEN ? AND ?
        ORDER BY first DESC";
    let mut select = connection.prepare_cached(select)?;
    let mut rows = select.query(params![term, scope.places().start(), scope.places().end()])?;
    let mut found = TermPostings::default();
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
    changes: &mut [PostingChange],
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

    let after = with_changes(&before, changes);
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
