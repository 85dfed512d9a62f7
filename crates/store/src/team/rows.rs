//! The rows of the table `team`.

use rusqlite::{Connection, OptionalExtension, params};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::json::Json;

#[derive(Debug, Clone, Copy)]
pub(crate) enum Section {
    /// The one membership.
    Member,
    /// For a project: its name in the team.
    Shared,
    /// How far things have been read.
    Marks,
    /// For a memory's id: what the team knows of it.
    Replicas,
    /// For a memory's id: the digest of what is on its way, or nothing if it has changed since.
    UnsentMemories,
    /// For an ask's id: nothing.
    UnsentAsks,
    /// For a run's row: nothing.
    UnsentRuns,
    /// For the key of a deleted run that the team may still have: nothing.
    DeletedRuns,
    /// For an ask's id in the team, a space and its id here: the latter.
    Links,
    /// The team's budget and runs, as they were last fetched.
    Overview,
    /// Since when the file may hold traces of what a teammate has had forgotten.
    Traces,
}

impl Section {
    /// The names are stored.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Member => "member",
            Self::Shared => "shared",
            Self::Marks => "marks",
            Self::Replicas => "replicas",
            Self::UnsentMemories => "unsent memories",
            Self::UnsentAsks => "unsent asks",
            Self::UnsentRuns => "unsent runs",
            Self::DeletedRuns => "deleted runs",
            Self::Links => "links",
            Self::Overview => "overview",
            Self::Traces => "traces",
        }
    }
}

const SELECT: &str = "SELECT value FROM team WHERE (book, project, key) = (?, ?, ?)";

pub(crate) fn get(
    connection: &Connection,
    section: Section,
    project: i64,
    key: &str,
) -> rusqlite::Result<Option<String>> {
    let place = params![section.name(), project, key];
    connection.prepare_cached(SELECT)?.query_row(place, |row| row.get(0)).optional()
}

pub(crate) fn json<T: DeserializeOwned>(
    connection: &Connection,
    section: Section,
    project: i64,
    key: &str,
) -> rusqlite::Result<Option<T>> {
    let (place, read) = (params![section.name(), project, key], |Json(value)| value);
    connection.prepare_cached(SELECT)?.query_row(place, |row| row.get(0).map(read)).optional()
}

pub(crate) fn set(
    connection: &Connection,
    section: Section,
    project: i64,
    key: &str,
    value: impl rusqlite::ToSql,
) -> rusqlite::Result<()> {
    let mut replace =
        connection.prepare_cached("INSERT OR REPLACE INTO team VALUES (?, ?, ?, ?)")?;
    replace.execute(params![section.name(), project, key, value]).map(drop)
}

pub(crate) fn set_json(
    connection: &Connection,
    section: Section,
    project: i64,
    key: &str,
    value: &impl Serialize,
) -> rusqlite::Result<()> {
    set(connection, section, project, key, Json(value))
}

pub(crate) fn remove(
    connection: &Connection,
    section: Section,
    project: i64,
    key: &str,
) -> rusqlite::Result<()> {
    let delete = "DELETE FROM team WHERE (book, project, key) = (?, ?, ?)";
    connection.prepare_cached(delete)?.execute(params![section.name(), project, key]).map(drop)
}

/// At most `most` keys that come after one, in order.
pub(crate) fn keys(
    connection: &Connection,
    (section, project): (Section, i64),
    after: &str,
    most: u32,
) -> rusqlite::Result<Vec<String>> {
    let select =
        "SELECT key FROM team WHERE book = ? AND project = ? AND key > ? ORDER BY key LIMIT ?";
    let mut select = connection.prepare_cached(select)?;
    select.query_map(params![section.name(), project, after, most], |row| row.get(0))?.collect()
}

pub(crate) fn count(connection: &Connection, section: Section) -> rusqlite::Result<u32> {
    let select = "SELECT count(*) FROM team WHERE book = ?";
    connection.query_row(select, [section.name()], |row| row.get(0))
}
