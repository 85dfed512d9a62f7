//! The rows of the table `team`.

use rusqlite::Connection;
use rusqlite::types::{Assign, FromSql, ToSql};
use serde::de::DeserializeOwned;

use crate::Result;
use crate::sql::{self, Json, Sql};

/// What a row is for. The column `book` has its name.
#[derive(Debug, Clone, Copy)]
pub(crate) enum TeamSection {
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

impl TeamSection {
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

    fn get<T: FromSql>(self, db: &Connection, project: i64, key: &str) -> Result<Option<T>> {
        let select = "SELECT value FROM team WHERE (book, project, key) = (?, ?, ?)";
        db.first(select, (self, project, key), sql::value)
    }

    pub(crate) fn text(self, db: &Connection, project: i64, key: &str) -> Result<Option<String>> {
        self.get(db, project, key)
    }

    pub(crate) fn json<T: DeserializeOwned>(
        self,
        db: &Connection,
        project: i64,
        key: &str,
    ) -> Result<Option<T>> {
        Ok(self.get(db, project, key)?.map(|Json(value)| value))
    }

    pub(crate) fn set(
        self,
        db: &Connection,
        project: i64,
        key: &str,
        value: impl ToSql,
    ) -> Result<()> {
        db.run("INSERT OR REPLACE INTO team VALUES (?, ?, ?, ?)", (self, project, key, value))
    }

    pub(crate) fn remove(self, db: &Connection, project: i64, key: &str) -> Result<()> {
        db.run("DELETE FROM team WHERE (book, project, key) = (?, ?, ?)", (self, project, key))
    }

    /// At most `most` keys that come after one, in order.
    pub(crate) fn keys(
        self,
        db: &Connection,
        project: i64,
        after: &str,
        most: u32,
    ) -> Result<Vec<String>> {
        let select =
            "SELECT key FROM team WHERE book = ? AND project = ? AND key > ? ORDER BY key LIMIT ?";
        db.all(select, (self, project, after, most), sql::value)
    }

    pub(crate) fn count(self, db: &Connection) -> Result<u32> {
        db.one("SELECT count(*) FROM team WHERE book = ?", [self], sql::value)
    }
}

pub(crate) fn is_member(db: &Connection) -> Result<bool> {
    Ok(TeamSection::Member.text(db, 0, "")?.is_some())
}

/// A project's name in the team. `None` unless it is shared.
pub(crate) fn shared_as(db: &Connection, project: i64) -> Result<Option<String>> {
    TeamSection::Shared.text(db, project, "")
}

impl ToSql for TeamSection {
    fn to_sql(&self, column: Assign<'_>) -> rusqlite::Result<()> {
        column.assign_transient_text(self.name())
    }
}
