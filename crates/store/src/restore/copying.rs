//! Copying a database that is in use, and checking a copy.

use std::path::Path;

use rusqlite::Connection;
use sakshi_files::private;
use serde::Serialize;

use super::PATIENCE;
use crate::database::FILE;
use crate::sql::Sql;
use crate::{Result, Store, StoreError, maintenance, schema};

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct RowCounts {
    /// Its format; 0 where there is no database.
    pub schema: u32,
    pub runs: u64,
    pub events: u64,
    /// Memories, superseded ones too.
    pub memories: u64,
    /// Asks, closed ones too.
    pub asks: u64,
    pub grants: u64,
}

/// Copies the database in one folder to another, and returns its format, or 0 if there is none. It
/// holds no writer up, and upgrades nothing.
pub fn copy_database(from: &Path, to: &Path) -> Result<u32> {
    let Some(store) = Store::connect(from, PATIENCE)? else { return Ok(0) };
    let file = to.join(FILE);
    private::file().open(&file)?;
    let name = sql_path(&file)?;
    store.read(|db| db.run("VACUUM INTO ?", [&name]))?;
    let copy = Connection::open(&file)?;
    let version = schema::version(&copy)?;
    // A restore that is running, or was killed, has rows in them that are not the store's.
    let scratch = maintenance::tables(&copy, true)?;
    if !scratch.is_empty() {
        let drops = String::from_iter(scratch.iter().map(|it| format!("DROP TABLE [{it}];")));
        copy.execute_batch(&format!("PRAGMA journal_mode = OFF; {drops} VACUUM"))?;
    }
    // So that it also serves as it is, unpacked by hand.
    copy.query_row("PRAGMA journal_mode = WAL", [], |_| Ok(()))?;
    Ok(version)
}

/// Checks every page and index of the database in a folder, and counts its rows.
pub fn examine(folder: &Path) -> Result<RowCounts> {
    let db = match Store::exists(folder) {
        true => Connection::open(folder.join(FILE))?,
        false => Connection::open_in_memory()?,
    };
    check_integrity(&db)?;
    let count = |table| maintenance::count_rows(&db, table);
    Ok(RowCounts {
        schema: schema::version(&db)?,
        runs: count("runs")?,
        events: count("events")?,
        memories: count("memories")?,
        asks: count("asks")?,
        grants: count("grants")?,
    })
}

/// Checks every page and index of a database that may be in use.
pub fn check_in_use(folder: &Path) -> Result<()> {
    Store::connect(folder, PATIENCE)?.map_or(Ok(()), |store| store.read(check_integrity))
}

pub(super) fn check_integrity(db: &Connection) -> Result<()> {
    let finding: String = db.query_row("PRAGMA integrity_check(1)", [], |it| it.get(0))?;
    if finding == "ok" { Ok(()) } else { Err(StoreError::Corrupt(finding)) }
}

/// Absolute, so that SQLite cannot take it for a URI.
pub(super) fn sql_path(path: &Path) -> Result<String> {
    let text = std::path::absolute(path)?.into_os_string().into_string();
    text.map_err(|_| StoreError::Refused(format!("the path {} is not UTF-8", path.display())))
}
