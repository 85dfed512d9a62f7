//! A backup's rows in tables beside the store's own, and the exchange of the two.
//!
//! Filling them takes many short transactions. The exchange takes no time, however many rows there are.

use rusqlite::{Connection, params};

use crate::maintenance::{self, SCRATCH, TableCursor};
use crate::sql::{self, Sql};
use crate::{Result, Store};

/// Only rows are taken from the attached backup, and only for the tables that we have made ourselves.
pub(super) fn fill(store: &Store) -> Result<()> {
    for table in store.read(|it| maintenance::tables(it, false))? {
        let mut is_made = false;
        let mut slices = store.read(|it| TableCursor::new(it, "backup", &table))?;
        let copy = format!("INSERT INTO main.[{SCRATCH}{table}] SELECT * FROM backup.[{table}]");
        store.in_turns(|writer, rows| {
            if !std::mem::replace(&mut is_made, true) {
                create(writer.db, &table)?;
            }
            slices.next(writer.db, rows, &[&copy])
        })?;
    }
    Ok(())
}

/// A table of the same shape, with the same indexes.
fn create(db: &Connection, table: &str) -> Result<()> {
    let select = "SELECT iif(type = 'table', 'CREATE TABLE [' || ?2 || name || '] ',
            substr(sql, 1, instr(sql, 'INDEX') + 5) || '[' || ?2 || name || '] ON [' || ?2 || ?1 || '] ')
            || substr(sql, instr(sql, '('))
        FROM main.sqlite_schema WHERE tbl_name = ?1 AND type IN ('table', 'index') AND sql NOT NULL
        ORDER BY type DESC";
    let statements: Vec<String> = db.all(select, [table, SCRATCH], sql::value)?;
    Ok(db.execute_batch(&statements.join(";\n"))?)
}

/// What the user has asked for and agreed to in a run stays as it is now.
pub(super) fn carry_consents(store: &Store) -> Result<()> {
    let runs = format!("{SCRATCH}runs");
    let update = format!(
        "UPDATE {runs} SET state = coalesce((
            SELECT json_set({runs}.state, '$.consent', present.state -> 'consent') FROM main.runs AS present
            WHERE (present.session, present.agent) = ({runs}.session, {runs}.agent)
                AND CASE WHEN json_valid(present.state) AND json_valid({runs}.state)
                    THEN present.state -> 'consent' IS NOT NULL END), state)"
    );
    let mut slices = store.read(|it| TableCursor::new(it, "main", &runs))?;
    store.in_turns(|writer, rows| slices.next(writer.db, rows, &[&update]))
}

/// Each table and index trades its pages with its shadow. Renaming would not do, since an index
/// cannot be renamed. Other connections see the new version of the schema, and read it again.
pub(super) fn exchange(db: &Connection) -> Result<()> {
    let select = "SELECT own.name, own.rootpage, shadow.name, shadow.rootpage
        FROM main.sqlite_schema AS own JOIN main.sqlite_schema AS shadow ON shadow.tbl_name = ?1 || own.tbl_name
            AND shadow.name IN (?1 || own.name, replace(own.name, '_autoindex_', '_autoindex_' || ?1))";
    let pairs: Vec<(String, i64, String, i64)> = db.all(select, [SCRATCH], sql::tuple)?;
    let version: i64 = db.pragma_query_value(None, "schema_version", |row| row.get(0))?;
    db.pragma_update(None, "writable_schema", true)?;
    let update = "UPDATE main.sqlite_schema SET rootpage = ? WHERE name = ?";
    for (own, own_page, shadow, shadow_page) in pairs {
        db.execute(update, params![shadow_page, own])?;
        db.execute(update, params![own_page, shadow])?;
    }
    db.pragma_update(None, "schema_version", version + 1)?;
    db.flush_prepared_statement_cache();
    Ok(db.execute_batch("PRAGMA writable_schema = RESET")?)
}
