//! The exact keys that lead to a memory.

use rusqlite::{Connection, params};

use super::Memory;
use super::place::{Place, Scope};
use super::reading::Reading;

/// In the rank of a key.
const CONFIRMED_BIT: u32 = 49;

/// The numbers are stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Id = 0,
    /// The digest of its text.
    Text = 1,
    /// The digest of an earlier text.
    EarlierText = 2,
    Tag = 3,
    /// An end of one of its edges.
    Node = 4,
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
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key {
    kind: Kind,
    text: String,
    rank: i64,
}

impl Key {
    pub(super) fn new(kind: Kind, text: impl Into<String>) -> Self {
        Self { kind, text: text.into(), rank: 0 }
    }

    /// False if it was there already.
    pub(super) fn insert(&self, connection: &Connection, place: Place) -> rusqlite::Result<bool> {
        self.run(connection, "INSERT OR IGNORE INTO memory_keys VALUES (?, ?, ?, ?, ?)", place)
    }

    pub(super) fn delete(&self, connection: &Connection, place: Place) -> rusqlite::Result<bool> {
        let delete =
            "DELETE FROM memory_keys WHERE (scope, kind, key, rank, place) = (?, ?, ?, ?, ?)";
        self.run(connection, delete, place)
    }

    fn run(&self, connection: &Connection, sql: &str, place: Place) -> rusqlite::Result<bool> {
        let values = params![place.scope().0, self.kind as i64, self.text, self.rank, place.0];
        Ok(connection.prepare_cached(sql)?.execute(values)? == 1)
    }
}

/// Where keys that lead nowhere point.
pub(super) fn nowhere(scope: Scope) -> Place {
    Place(*scope.places().end())
}

/// Every key of a memory.
pub(super) fn of(memory: &Memory, reading: &Reading) -> Vec<Key> {
    let mut keys = vec![
        Key::new(Kind::Id, &memory.id),
        Key::new(Kind::Text, digest(&memory.text)),
        Key::new(Kind::Version, reading.version().to_string()),
    ];
    keys.extend(memory.history.iter().map(|it| Key::new(Kind::EarlierText, digest(&it.text))));
    keys.extend(memory.tags.iter().map(|tag| Key::new(Kind::Tag, tag)));
    let ends = reading.edges(memory).into_iter().flat_map(|edge| [edge.subject, edge.object]);
    keys.extend(ends.filter(|end| *end != memory.id).map(|end| Key::new(Kind::Node, end)));
    let stands = is_core(reading) || matches!(&*memory.kind, "preference" | "correction");
    if stands && memory.superseded_by.is_none() {
        keys.push(Key { rank: standing(memory, reading), ..Key::new(Kind::Standing, "") });
    }
    if memory.superseded_by.is_none() {
        let cues = sakshi_supervisor::memory::cues(&memory.text).into_iter();
        keys.extend(
            cues.map(|cue| Key { rank: standing(memory, reading), ..Key::new(Kind::Cue, cue) }),
        );
    }
    keys
}

fn is_core(reading: &Reading) -> bool {
    reading.flags().contains(&sakshi_notation::Flag::Core)
}

/// Confirmed before unconfirmed, then CORE, then the more often seen, then the later.
fn standing(memory: &Memory, reading: &Reading) -> i64 {
    let seconds = memory.latest().as_second().clamp(0, (1 << 40) - 1);
    let seen = i64::from(memory.seen.min(255));
    i64::from(memory.confirmed) << CONFIRMED_BIT
        | i64::from(is_core(reading)) << 48
        | seen << 40
        | seconds
}

/// A query for the cues of confirmed memories, which are the ones that can hold a call back.
pub(crate) fn confirmed_cues() -> String {
    format!(
        "SELECT scope, kind, key, rank, place FROM memory_keys
        WHERE scope IN (SELECT 0 UNION SELECT id FROM projects) AND kind = {} AND rank >> {CONFIRMED_BIT}",
        Kind::Cue as i64
    )
}

/// Whether a key's rank is that of a confirmed memory.
pub(super) fn is_confirmed(rank: i64) -> bool {
    rank >> 49 != 0
}

/// The same for texts that differ only in white space.
pub(super) fn digest(text: &str) -> String {
    let words: Vec<_> = text.split_whitespace().collect();
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(words.join(" ").as_bytes()))
}

/// At most `limit` ranks and places under a key, from the highest rank and the latest place down.
pub(super) fn find(
    connection: &Connection,
    scope: Scope,
    (kind, key): (Kind, &str),
    limit: usize,
) -> rusqlite::Result<Vec<(i64, Place)>> {
    let select = "SELECT rank, place FROM memory_keys WHERE scope = ? AND kind = ? AND key = ?
        ORDER BY rank DESC, place DESC";
    let mut select = connection.prepare_cached(select)?;
    let rows = select.query_map(params![scope.0, kind as i64, key], |row| {
        Ok((row.get(0)?, Place(row.get(1)?)))
    })?;
    rows.take(limit).collect()
}
