//! What the user has muted.

use rusqlite::{Connection, Row, params};
use sakshi_supervisor::Mute;
use serde::Serialize;

use crate::{Project, Store, StoreError, Writer};

const EVERYWHERE: i64 = 0;

/// A mute and where it holds.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct StoredMute {
    /// What is muted.
    #[serde(flatten)]
    pub mute: Mute,
    /// The project's name; `None` for all projects.
    pub project: Option<String>,
}

/// `None` for a kind that only a later release knows.
fn read(row: &Row<'_>) -> rusqlite::Result<Option<Mute>> {
    let (kind, command): (String, String) = (row.get(0)?, row.get(1)?);
    Ok(kind.parse().ok().map(|kind| Mute::new(kind, Some(&*command).filter(|it| !it.is_empty()))))
}

pub(crate) fn in_force(connection: &Connection, project: i64) -> rusqlite::Result<Vec<Mute>> {
    let mut select =
        connection.prepare_cached("SELECT kind, command FROM mutes WHERE project IN (0, ?)")?;
    select.query_map([project], read)?.filter_map(Result::transpose).collect()
}

impl Writer<'_> {
    /// Mutes in one project, or in all. False if it was muted already.
    pub fn mute(&mut self, project: Option<&Project>, mute: &Mute) -> Result<bool, StoreError> {
        self.change_mute(
            "INSERT OR IGNORE INTO mutes (project, kind, command) VALUES (?, ?, ?)",
            project,
            mute,
        )
    }

    /// Takes a mute back. False if there was none.
    pub fn unmute(&mut self, project: Option<&Project>, mute: &Mute) -> Result<bool, StoreError> {
        self.change_mute(
            "DELETE FROM mutes WHERE project = ? AND kind = ? AND command = ?",
            project,
            mute,
        )
    }

    fn change_mute(
        &self,
        statement: &str,
        project: Option<&Project>,
        mute: &Mute,
    ) -> Result<bool, StoreError> {
        let project = project.map_or(Ok(EVERYWHERE), |project| self.project_id(project))?;
        let command = mute.command.as_deref().unwrap_or_default();
        Ok(self.connection.execute(statement, params![project, mute.kind.to_string(), command])?
            == 1)
    }
}

impl Store {
    /// Every mute.
    pub fn mutes(&self) -> Result<Vec<StoredMute>, StoreError> {
        self.read(|connection| {
            let select = "SELECT kind, command, name FROM mutes LEFT JOIN projects ON projects.id = project ORDER BY name, kind, command";
            let stored = |row: &Row<'_>| {
                let project = row.get(2)?;
                Ok(read(row)?.map(|mute| StoredMute { mute, project }))
            };
            connection.prepare(select)?.query_map([], stored)?.filter_map(Result::transpose).collect()
        })
    }
}
