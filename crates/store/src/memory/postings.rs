//! The table `postings`: for each term, the memories that hold it.
//!
//! FTS5 was the alternative. Its time follows the number of matches, which a hook cannot afford,
//! and it cannot tell a memory's neighbours or keep one project's statistics from another's.

use rusqlite::{Connection, params};
use sakshi_recall::Scope;
use sakshi_recall::index::{
    BLOCK, Posting, PostingChange, TermPostings, decode, encode, with_changes,
};

use crate::Result;
use crate::sql::{self, Sql};

/// Reads whole blocks from the last backwards, until it has `wanted` postings.
pub(super) fn latest(
    db: &Connection,
    scope: Scope,
    term: &str,
    wanted: usize,
) -> Result<TermPostings> {
    let select = "SELECT first, total, block FROM postings WHERE term = ? AND first BETWEEN ? AND ?
        ORDER BY first DESC";
    let mut select = db.prepare_cached(select)?;
    let mut rows = select.query(params![term, scope.places().start(), scope.places().end()])?;
    let mut found = TermPostings::default();
    while let Some(row) = rows.next()? {
        let read = found.postings.len();
        if read == 0 {
            found.total = usize::try_from(row.get::<_, i64>(1)?).unwrap_or(0);
        }
        decode(row.get(0)?, sql::blob(row, 2)?, &mut found.postings);
        found.postings[read..].reverse();
        if found.postings.len() >= wanted.min(found.total) {
            break;
        }
    }
    found.postings.reverse();
    Ok(found)
}

/// Makes the changes, which are in one scope and in the order in which they came about.
pub(super) fn apply(db: &Connection, term: &str, changes: &mut [PostingChange]) -> Result<()> {
    changes.sort_by_key(|(place, _)| *place);
    let (Some(&(low, _)), Some(&(high, _))) = (changes.first(), changes.last()) else {
        return Ok(());
    };
    let (start, end) = low.scope().places().into_inner();
    let last_block = |up_to: i64| {
        let select = "SELECT first, total FROM postings WHERE term = ? AND first BETWEEN ? AND ?
            ORDER BY first DESC LIMIT 1";
        db.first(select, (term, start, up_to), sql::tuple::<(i64, i64)>)
    };
    let (last, total) = last_block(end)?.unwrap_or((start, 0));
    let from = if last <= low.0 { last } else { last_block(low.0)?.map_or(start, |it| it.0) };
    let before = if total == 0 { Vec::new() } else { take(db, term, from, high.0)? };

    let after = with_changes(&before, changes);
    let total = total + after.len() as i64 - before.len() as i64;
    let mut insert = db.prepare_cached("INSERT INTO postings VALUES (?, ?, ?, ?)")?;
    for block in after.chunks(BLOCK) {
        insert.execute(params![term, block[0].place.0, total, encode(block)])?;
    }
    if (after.is_empty() || last > high.0)
        && let Some((last, _)) = last_block(end)?
    {
        let update = "UPDATE postings SET total = ? WHERE term = ? AND first = ?";
        db.run(update, (total, term, last))?;
    }
    Ok(())
}

/// Removes the blocks that start in a range, and returns their postings.
fn take(db: &Connection, term: &str, from: i64, to: i64) -> Result<Vec<Posting>> {
    let delete =
        "DELETE FROM postings WHERE term = ? AND first BETWEEN ? AND ? RETURNING first, block";
    let mut delete = db.prepare_cached(delete)?;
    let mut rows = delete.query(params![term, from, to])?;
    let mut postings = Vec::new();
    while let Some(row) = rows.next()? {
        decode(row.get(0)?, sql::blob(row, 1)?, &mut postings);
    }
    Ok(postings)
}
