//! Opening a store: making it, upgrading it, and setting a corrupt one aside.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use jiff::Timestamp;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags};
use sakshi_files::{FaultKind, private};

use crate::database::{FILE, retry};
use crate::rules_file::{RulesFile, insert, saved_rules};
use crate::sql::{self, Sql};
use crate::{Result, Store, StoreError, memory, schema};

const SET_ASIDE: &str = "corrupt-";
/// Held while a store is made, upgraded or set aside.
const LOCK: &str = "lock";

impl Store {
    /// Opens the store in a folder, creating or upgrading it first if need be. Opening, and each
    /// transaction, wait for other processes for at most `patience`.
    pub fn open(folder: &Path, patience: Duration) -> Result<Self> {
        let store = Self::open_shared(folder, patience)?;
        // What is deleted is overwritten. A hook deletes nothing that must be gone, and is spared that.
        store.db.execute_batch("PRAGMA secure_delete = ON")?;
        Ok(store)
    }

    fn open_shared(folder: &Path, patience: Duration) -> Result<Self> {
        let deadline = Instant::now() + patience;
        if let Some(store) = Self::connect(folder, patience)?
            && retry(deadline, || schema::version(&store.db))? == schema::VERSION
        {
            return store.ready(folder, deadline);
        }
        private::create_folder(folder)?;
        let _lock = private::lock(&folder.join(LOCK), deadline)?;
        // SQLite would create the file readable by all, and gives its log the same mode.
        private::file().open(folder.join(FILE))?;
        let vanished = || StoreError::Other("its file was removed".to_owned());
        let mut store = Self::connect(folder, patience)?.ok_or_else(vanished)?;
        if retry(deadline, || schema::version(&store.db))? < schema::VERSION {
            retry(deadline, || schema::migrate(&mut store.db, |new| take_over_rules(new, folder)))?;
        }
        store.ready(folder, deadline)
    }

    /// The same for a process that writes once and exits. If nobody else has the store open, it
    /// takes it for itself until then, which spares it the log's shared index.
    pub fn open_briefly(folder: &Path, patience: Duration) -> Result<Self> {
        let alone = || {
            let store = Self::connect(folder, patience).ok()??;
            store.db.execute_batch("PRAGMA locking_mode = EXCLUSIVE").ok()?;
            (schema::version(&store.db).ok()? == schema::VERSION).then_some(())?;
            store.ready(folder, Instant::now()).ok()
        };
        alone().map_or_else(|| Self::open_shared(folder, patience), Ok)
    }

    /// An empty store that lasts as long as this value.
    pub fn in_memory() -> Result<Self> {
        let mut db = Connection::open_in_memory()?;
        db.set_prepared_statement_cache_capacity(sql::CACHED_STATEMENTS);
        db.execute_batch("PRAGMA temp_store = MEMORY")?;
        schema::migrate(&mut db, |_| Ok(()))?;
        Ok(Self { db, patience: Duration::ZERO, rules: None })
    }

    pub fn exists(folder: &Path) -> bool {
        folder.join(FILE).exists()
    }

    pub(crate) fn connect(folder: &Path, patience: Duration) -> Result<Option<Self>> {
        if !folder.join(FILE).try_exists()? {
            return Ok(None);
        }
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let db = Connection::open_with_flags(folder.join(FILE), flags)?;
        db.busy_timeout(Duration::ZERO)?;
        db.set_prepared_statement_cache_capacity(sql::CACHED_STATEMENTS);
        // The default close copies the log into the database, at the price of four syncs.
        db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        Ok(Some(Self { db, patience, rules: None }))
    }

    fn ready(mut self, folder: &Path, deadline: Instant) -> Result<Self> {
        let settings = "PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 0";
        retry(deadline, || Ok(self.db.execute_batch(settings)?))?;
        self.rules = Some(RulesFile::watch(&mut self.db, folder)?);
        Ok(self)
    }

    /// Moves a corrupt store into a folder of its own, and returns that. `seen` is when it was
    /// opened: a store that another process has replaced since then is left alone.
    pub fn set_aside(folder: &Path, seen: Timestamp) -> Result<Option<PathBuf>> {
        let _lock = private::lock(&folder.join(LOCK), Instant::now() + Duration::from_millis(200))?;
        let name = |at: Timestamp| format!("{SET_ASIDE}{}", at.strftime("%Y%m%d-%H%M%S%.6f"));
        let replaced =
            set_aside_files(folder).last().is_some_and(|last| *last >= folder.join(name(seen)));
        if replaced || !Self::exists(folder) {
            return Ok(None);
        }
        let moving = folder.join(name(Timestamp::now()));
        private::create_folder(&moving)?;
        // The log goes first: left behind, it would be taken for the next store's.
        for file in ["-wal", "-shm", "-journal", ""].map(|suffix| format!("{FILE}{suffix}")) {
            if folder.join(&file).exists() {
                fs::rename(folder.join(&file), moving.join(&file))?;
            }
        }
        // Named again, so that the name is later than any opening of the old store.
        let aside = folder.join(name(Timestamp::now()));
        fs::rename(&moving, &aside)?;
        Ok(Some(aside))
    }
}

/// The corrupt stores that were set aside, oldest first.
pub fn set_aside_files(folder: &Path) -> Vec<PathBuf> {
    private::files_starting(folder, SET_ASIDE)
}

/// A new store takes the rules of one that was lost. Unless that was set aside, nobody knows yet.
fn take_over_rules(new: &Connection, folder: &Path) -> Result<()> {
    let Some(rows) = saved_rules(folder) else { return Ok(()) };
    insert(new, &rows)?;
    // The new store is in no team.
    let teams = "DELETE FROM asks WHERE entry ->> 'team' IS NOT NULL
        AND id NOT IN (SELECT terms ->> 'ask' FROM grants)";
    new.run(teams, [])?;
    memory::index_all(new)?;
    if set_aside_files(folder).is_empty() {
        let cause = "the store was gone or empty; a new one has its bans, grants and mutes";
        FaultKind::Outage.log(folder, cause);
    }
    Ok(())
}
