//! The rows of the table `team`.

use rusqlite::types::{Assign, FromSql, ToSql};
use rusqlite::{Connection, OptionalExtension, Result};
use serde::de::DeserializeOwned;

use crate::json::Json;

/// What a row is for. The column `book` has its name.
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
    fn name(self) -> &'static str {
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

    fn get<T: FromSql>(
        self,
        connection: &Connection,
        project: i64,
        key: &str,
    ) -> Result<Option<T>> {
        let select = "SELECT value FROM team WHERE (book, project, key) = (?, ?, ?)";
        connection
            .prepare_cached(select)?
            .query_row((self, project, key), |row| row.get(0))
            .optional()
    }

    pub(crate) fn text(
        self,
        connection: &Connection,
        project: i64,
        key: &str,
    ) -> Result<Option<String>> {
        self.get(connection, project, key)
    }

    pub(crate) fn json<T: DeserializeOwned>(
        self,
        connection: &Connection,
        project: i64,
        key: &str,
    ) -> Result<Option<T>> {
        Ok(self.get(connection, project, key)?.map(|Json(value)| value))
    }

    pub(crate) fn set(
        self,
        connection: &Connection,
        project: i64,
        key: &str,
        value: impl ToSql,
    ) -> Result<()> {
        let replace = "INSERT OR REPLACE INTO team VALUES (?, ?, ?, ?)";
        connection.prepare_cached(replace)?.execute((self, project, key, value)).map(drop)
    }

    pub(crate) fn remove(self, connection: &Connection, project: i64, key: &str) -> Result<()> {
        let delete = "DELETE FROM team WHERE (book, project, key) = (?, ?, ?)";
        connection.prepare_cached(delete)?.execute((self, project, key)).map(drop)
    }

    /// At most `most` keys that come after one, in order.
    pub(crate) fn keys(
        self,
        connection: &Connection,
        project: i64,
        after: &str,
        most: u32,
    ) -> Result<Vec<String>> {
        let select =
            "SELECT key FROM team WHERE book = ? AND project = ? AND key > ? ORDER BY key LIMIT ?";
        let mut select = connection.prepare_cached(select)?;
        select.query_map((self, project, after, most), |row| row.get(0))?.collect()
    }

    pub(crate) fn count(self, connection: &Connection) -> Result<u32> {
        connection.query_row("SELECT count(*) FROM team WHERE book = ?", [self], |row| row.get(0))
    }
}

impl ToSql for Section {
    fn to_sql(&self, column: Assign<'_>) -> Result<()> {
        column.assign_transient_text(self.name())
    }
}
