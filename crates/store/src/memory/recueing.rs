//! Finds confirmed memories again for a release that reads more in them than the one that stored them.
//!
//! Otherwise a memory would be shown as enforced, and no call would lead to it. Cues are only added.

use rusqlite::Connection;
use sakshi_recall::Scope;
use sakshi_recall::index::{IndexEntries, Key, KeyKind};

use super::readings::{self, READER};
use super::{keys, view};
use crate::Result;
use crate::sql::{self, Sql};

/// A hook does this, so it takes this many at a time.
const AT_ONCE: usize = 200;

/// Goes on with the project's memories and the global ones. Once all are done, it only looks that up.
pub(crate) fn catch_up(db: &Connection, project: i64) -> Result<()> {
    for scope in [Scope(project), Scope::GLOBAL] {
        let (first, last) = scope.places().into_inner();
        let done = keys::find(db, scope, (KeyKind::Cued, READER), 1)?.pop().map(|it| it.0);
        let any = "SELECT 1 FROM memories WHERE place BETWEEN ? AND ? LIMIT 1";
        if done == Some(last) || db.first::<i64>(any, [first, last], sql::value)?.is_none() {
            continue;
        }
        let confirmed = format!(
            "place BETWEEN ? AND ? AND instr(memory, '\"confirmed\":true') ORDER BY place LIMIT {AT_ONCE}"
        );
        let memories = view::select(db, &confirmed, [done.map_or(first, |it| it + 1), last])?;
        for (place, memory) in &memories {
            readings::save(db, *place, memory, true)?;
            let cues = IndexEntries::of(*place, memory).keys.into_iter();
            for cue in cues.filter(|key| key.kind == KeyKind::Cue) {
                keys::insert(db, &cue, *place)?;
            }
        }
        let rank = memories.get(AT_ONCE - 1).map_or(last, |(place, _)| place.0);
        let clear = "DELETE FROM memory_keys WHERE scope = ? AND kind = ?";
        db.run(clear, [scope.0, KeyKind::Cued as i64])?;
        keys::insert(db, &Key { rank, ..Key::new(KeyKind::Cued, READER) }, scope.nowhere())?;
    }
    Ok(())
}
