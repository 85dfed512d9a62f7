//! The store's format, as migrations that are only ever added to.

use rusqlite::{Connection, TransactionBehavior};

use crate::StoreError;

const MIGRATIONS: &[&str] = &[
    include_str!("../migrations/001-runs.sql"),
    include_str!("../migrations/002-memories.sql"),
    include_str!("../migrations/003-asks.sql"),
    include_str!("../migrations/004-outbox.sql"),
    include_str!("../migrations/005-team.sql"),
];
pub(crate) const VERSION: u32 = MIGRATIONS.len() as u32;

/// The store's format version, unless it is one that we do not know.
pub(crate) fn version(connection: &Connection) -> Result<u32, StoreError> {
    match connection.query_row("PRAGMA user_version", [], |row| row.get(0))? {
        found if found > VERSION => Err(StoreError::Newer { found, known: VERSION }),
        found => Ok(found),
    }
}

/// Brings the format up to date in one transaction. The caller holds the folder's lock, since
/// switching to WAL does not wait for other connections. `found` fills a store that is new.
pub(crate) fn migrate(
    connection: &mut Connection,
    found: impl FnOnce(&Connection) -> Result<(), StoreError>,
) -> Result<(), StoreError> {
    connection.query_row("PRAGMA journal_mode = WAL", [], |_| Ok(()))?;
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let before = version(&transaction)?;
    for migration in &MIGRATIONS[before as usize..] {
        transaction.execute_batch(migration)?;
    }
    if before == 0 {
        found(&transaction)?;
    }
    transaction.pragma_update(None, "user_version", VERSION)?;
    Ok(transaction.commit()?)
}
