//! The store's format, as migrations that are only ever added to.

use rusqlite::{Connection, TransactionBehavior};

use crate::{Result, StoreError};

/// The first format that a release wrote.
const FIRST: u32 = 5;
/// The first makes format [`FIRST`] from nothing, and each later one the next format.
const MIGRATIONS: &[&str] = &[include_str!("../migrations/005-schema.sql")];
/// The format that this release writes.
pub const VERSION: u32 = FIRST + MIGRATIONS.len() as u32 - 1;

/// The store's format version, or 0 for an empty database. One that we cannot read is an error.
pub(crate) fn version(db: &Connection) -> Result<u32> {
    match db.query_row("PRAGMA user_version", [], |row| row.get(0))? {
        found if found > VERSION => Err(StoreError::Newer { found, known: VERSION }),
        found @ 1..FIRST => Err(StoreError::Older { found }),
        found => Ok(found),
    }
}

/// Brings the format up to date in one transaction. The caller holds the folder's lock, since
/// switching to WAL does not wait for other connections. `fill` fills a store that is new.
pub(crate) fn migrate(
    db: &mut Connection,
    fill: impl FnOnce(&Connection) -> Result<()>,
) -> Result<()> {
    db.query_row("PRAGMA journal_mode = WAL", [], |_| Ok(()))?;
    let transaction = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let before = version(&transaction)?;
    for (_, migration) in (FIRST..).zip(MIGRATIONS).filter(|(version, _)| *version > before) {
        transaction.execute_batch(migration)?;
    }
    if before == 0 {
        fill(&transaction)?;
    }
    transaction.pragma_update(None, "user_version", VERSION)?;
    Ok(transaction.commit()?)
}
