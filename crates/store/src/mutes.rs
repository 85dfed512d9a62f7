//! What the user has muted.

use rusqlite::{Connection, Row, params};
use sakshi_detectors::{kind_named, muting};
use sakshi_git::Project;
use sakshi_model::Mute;
use serde::Serialize;

use crate::sql::Sql;
use crate::{Result, Store, StoreError, Writer};

/// Stands for the kind in the row of an exact mute, whose `command` is the whole mute as JSON.
const EXACT: &str = "exact";

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct StoredMute {
    #[serde(flatten)]
    pub mute: Mute,
    /// The project's name; `None` for all projects.
    pub project: Option<String>,
}

/// `None` for a kind that only a later release knows.
fn read(row: &Row<'_>) -> rusqlite::Result<Option<Mute>> {
    let (kind, command): (String, String) = (row.get(0)?, row.get(1)?);
    if kind == EXACT {
        let mute = serde_json::from_str::<Mute>(&command).ok();
        return Ok(mute.filter(|it| kind_named(it.kind.as_str()).is_some()));
    }
    Ok(kind_named(&kind)
        .map(|kind| muting::mute(kind.name, Some(&*command).filter(|it| !it.is_empty()))))
}

pub(crate) fn in_force(db: &Connection, project: i64) -> Result<Vec<Mute>> {
    let mutes =
        db.all("SELECT kind, command FROM mutes WHERE project IN (0, ?)", [project], read)?;
    Ok(mutes.into_iter().flatten().collect())
}

impl Writer<'_> {
    /// Mutes in one project, or in all. False if it was muted already.
    pub fn mute(&mut self, project: Option<&Project>, mute: &Mute) -> Result<bool> {
        let (kind, command) = match mute.command.as_deref() {
            Some("") => return Err(StoreError::Refused("the command to mute is empty".to_owned())),
            _ if mute.exact => (EXACT.to_owned(), serde_json::json!(mute).to_string()),
            command => (mute.kind.to_string(), command.unwrap_or_default().to_owned()),
        };
        let insert = "INSERT OR IGNORE INTO mutes (project, kind, command) VALUES (?, ?, ?)";
        Ok(self.db.execute(insert, params![self.scope(project)?.0, kind, command])? == 1)
    }

    /// Takes back each mute with this kind and these words. False if there was none.
    pub fn unmute(&mut self, project: Option<&Project>, mute: &Mute) -> Result<bool> {
        let is_meant = |it: &Mute| (it.kind, &it.command) == (mute.kind, &mute.command);
        remove(self.db, self.scope(project)?.0, is_meant)
    }
}

impl Store {
    pub fn mutes(&self) -> Result<Vec<StoredMute>> {
        Ok(self.read(all)?.into_iter().map(|(_, mute)| mute).collect())
    }
}

/// Each with its project's row.
pub(crate) fn all(db: &Connection) -> Result<Vec<(i64, StoredMute)>> {
    let select =
        "SELECT kind, command, name, project FROM mutes LEFT JOIN projects ON projects.id = project
        ORDER BY name, kind, command";
    let stored = |row: &Row<'_>| {
        let (project, id) = (row.get(2)?, row.get(3)?);
        Ok(read(row)?.map(|mute| (id, StoredMute { mute, project })))
    };
    Ok(db.all(select, [], stored)?.into_iter().flatten().collect())
}

pub(crate) fn remove(
    db: &Connection,
    project: i64,
    is_meant: impl Fn(&Mute) -> bool,
) -> Result<bool> {
    let select = "SELECT kind, command FROM mutes WHERE project = ?";
    let row = |row: &Row<'_>| Ok((read(row)?, row.get(0)?, row.get(1)?));
    let mut rows: Vec<(_, String, String)> = db.all(select, [project], row)?;
    rows.retain(|(mute, ..)| mute.as_ref().is_some_and(&is_meant));
    for (_, kind, command) in &rows {
        let delete = "DELETE FROM mutes WHERE project = ? AND kind = ? AND command = ?";
        db.execute(delete, params![project, kind, command])?;
    }
    Ok(!rows.is_empty())
}
