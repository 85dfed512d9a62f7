//! The table `projects`. Other tables refer to a project by its row.

use rusqlite::{Connection, OptionalExtension};
use sakshi_git::Project;

/// The project's row, which is made if it has none.
pub(crate) fn id(connection: &Connection, project: &Project) -> rusqlite::Result<i64> {
    let upsert = "INSERT INTO projects (key, name) VALUES (?, ?2) ON CONFLICT DO UPDATE SET name = ?2 RETURNING id";
    connection.query_row(upsert, [project.key(), project.name()], |row| row.get(0))
}

/// The project's row, if it has one.
pub(crate) fn find(connection: &Connection, project: &Project) -> rusqlite::Result<Option<i64>> {
    let mut select = connection.prepare_cached("SELECT id FROM projects WHERE key = ?")?;
    select.query_row([project.key()], |row| row.get(0)).optional()
}

pub(crate) fn load(connection: &Connection, id: i64) -> rusqlite::Result<Project> {
    let mut select = connection.prepare_cached("SELECT key, name FROM projects WHERE id = ?")?;
    select.query_row([id], |row| Ok(Project::from_key(row.get(0)?, row.get(1)?)))
}

/// Every project with its row, the newest first.
pub(crate) fn all(connection: &Connection) -> rusqlite::Result<Vec<(i64, Project)>> {
    let mut select = connection.prepare("SELECT id, key, name FROM projects ORDER BY id DESC")?;
    select
        .query_map([], |row| Ok((row.get(0)?, Project::from_key(row.get(1)?, row.get(2)?))))?
        .collect()
}
