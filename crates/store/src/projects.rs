//! The table `projects`. Other tables refer to a project by its row.

use rusqlite::Connection;
use sakshi_git::Project;

use crate::Result;
use crate::sql::{self, Sql};

/// The project's row, which is made if it has none.
pub(crate) fn id(db: &Connection, project: &Project) -> Result<i64> {
    let upsert = "INSERT INTO projects (key, name) VALUES (?, ?2) ON CONFLICT DO UPDATE SET name = ?2 RETURNING id";
    Ok(db.query_row(upsert, [project.key(), project.name()], sql::value)?)
}

pub(crate) fn find(db: &Connection, project: &Project) -> Result<Option<i64>> {
    db.first("SELECT id FROM projects WHERE key = ?", [project.key()], sql::value)
}

pub(crate) fn load(db: &Connection, id: i64) -> Result<Project> {
    let (key, name) = db.one("SELECT key, name FROM projects WHERE id = ?", [id], sql::tuple)?;
    Ok(Project::from_key(key, name))
}

/// Every project with its row, the newest first.
pub(crate) fn all(db: &Connection) -> Result<Vec<(i64, Project)>> {
    let rows = db.all("SELECT id, key, name FROM projects ORDER BY id DESC", [], sql::tuple)?;
    Ok(rows.into_iter().map(|(id, key, name)| (id, Project::from_key(key, name))).collect())
}
