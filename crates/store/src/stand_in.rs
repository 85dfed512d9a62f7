//! A store in memory, on which a hook that cannot write to the store judges its call.
//!
//! It is filled from the database if that can be read, and from the file of rules if not.

use std::path::Path;
use std::time::Duration;

use rusqlite::{Connection, OpenFlags};
use sakshi_secrets::redact;

use crate::database::FILE as DATABASE;
use crate::rules_file::{Rows, insert, rules, saved_rules, select};
use crate::{Result, Store, StoreError, schema};

/// Readers wait only for a process that has taken the store for itself.
const PATIENCE: Duration = Duration::from_millis(100);
/// A session's own rows, which know what its user has asked for and what it has made.
const SESSION: [(&str, &str); 4] = [
    ("runs", "session = ?"),
    ("trees", "id IN (SELECT tree FROM runs WHERE session = ?)"),
    ("projects", "id IN (SELECT project FROM runs WHERE session = ?)"),
    ("receipts", "?1 = ?1 ORDER BY name DESC LIMIT 64"),
];

impl Store {
    /// A store in memory with the rules of the one in `folder`, and one session's state if that can
    /// be read. Nothing that is written to it is kept.
    pub fn stand_in(folder: &Path, session: &str) -> Result<Self> {
        let store = Self::in_memory()?;
        let session = redact(session);
        let (rules, state) = match read_database(folder, &session, None) {
            // On a full or read-only disk, the index that readers share cannot be made.
            Err(StoreError::Full | StoreError::ReadOnly(_) | StoreError::Other(_)) => {
                let unlocked = if cfg!(windows) { "win32-none" } else { "unix-none" };
                read_database(folder, &session, Some(unlocked))
            }
            read => read,
        }
        .unwrap_or_default();
        insert(&store.db, &rules.or_else(|| saved_rules(folder)).unwrap_or_default())?;
        insert(&store.db, &state)?;
        Ok(store)
    }

    /// For a stand-in that has missed some events, and cannot know which approvals are used up.
    pub fn drop_one_time_approvals(&mut self) -> Result<()> {
        self.db.execute("DELETE FROM asks WHERE allows IS NOT NULL", [])?;
        Ok(())
    }
}

/// The rules, if the format is this release's, and the session's state.
fn read_database(folder: &Path, session: &str, vfs: Option<&str>) -> Result<(Option<Rows>, Rows)> {
    let (file, flags) = (folder.join(DATABASE), OpenFlags::SQLITE_OPEN_READ_ONLY);
    let mut db = match vfs {
        Some(vfs) => Connection::open_with_flags_and_vfs(file, flags, vfs)?,
        None => Connection::open_with_flags(file, flags)?,
    };
    db.busy_timeout(PATIENCE)?;
    if vfs.is_some() {
        db.execute_batch("PRAGMA locking_mode = EXCLUSIVE")?;
    }
    let snapshot = db.transaction()?;
    let rules = match schema::version(&snapshot) {
        Ok(schema::VERSION) => Some(rules(&snapshot)?),
        Ok(1..) => rules(&snapshot).ok(),
        Ok(0) | Err(StoreError::Newer { .. } | StoreError::Older { .. }) => None,
        Err(error) => return Err(error),
    };
    Ok((rules, select(&snapshot, "", &SESSION, [session]).unwrap_or_default()))
}
