//! A memory's row, which has beside it the rules that were read in its text.
//!
//! Reading prose costs more than all else in a hook, so it is done when the memory is written.

use rusqlite::Connection;
use sakshi_recall::{Memory, MemoryRow};
use sakshi_rules::Rule;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::sql::{Json, Sql};

/// Another release may read the same text in another way.
pub(super) const READER: &str = env!("CARGO_PKG_VERSION");

#[derive(Serialize, Deserialize)]
struct Reading {
    by: String,
    rules: Vec<Rule>,
}

#[derive(Serialize)]
struct Row<'a> {
    #[serde(flatten)]
    memory: &'a Memory,
    #[serde(skip_serializing_if = "Option::is_none")]
    reading: Option<Reading>,
}

/// Only a memory that `has_cues` can have rules.
pub(super) fn save(
    db: &Connection,
    place: MemoryRow,
    memory: &Memory,
    has_cues: bool,
) -> Result<()> {
    let rules = if has_cues { sakshi_memory::matched_rules(&memory.text) } else { Vec::new() };
    let reading = (!rules.is_empty()).then(|| Reading { by: READER.to_owned(), rules });
    db.run(
        "INSERT OR REPLACE INTO memories VALUES (?, ?)",
        (place.0, Json(Row { memory, reading })),
    )
}

/// The memory, and its rules if this release has read them. `None` if there is no such row: an
/// earlier release leaves a cue behind that it does not know of.
pub(super) fn load(
    db: &Connection,
    place: MemoryRow,
) -> Result<Option<(Memory, Option<Vec<Rule>>)>> {
    let select = "SELECT memory, memory -> 'reading' FROM memories WHERE place = ?";
    db.first(select, [place.0], |row: &rusqlite::Row<'_>| {
        let reading = row.get::<_, Json<Reading>>(1).ok().map(|Json(it)| it);
        Ok((
            row.get::<_, Json<Memory>>(0)?.0,
            reading.filter(|it| it.by == READER).map(|it| it.rules),
        ))
    })
}
