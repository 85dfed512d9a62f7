//! Opening the database, and the one way to write to it.

use std::cell::OnceCell;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use jiff::Timestamp;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags, Transaction, TransactionBehavior};
use sakshi_files::{FaultKind, private};
use sakshi_git::Project;
use sakshi_supervisor::KnownValues;

use crate::open_runs::OpenRuns;
use crate::stand_in::{self, RulesFile};
use crate::{StoreError, projects, schema};

/// The database's name in the store's folder.
pub const FILE: &str = "sakshi.db";
pub(crate) const SET_ASIDE: &str = "corrupt-";
/// Held while a store is made, upgraded or set aside.
const LOCK: &str = "lock";
/// Each process that finds the store idle reads the whole log, so it is kept to this many pages.
const LONGEST_LOG: i64 = 64;
const LARGEST_LOG_FILE: i64 = 512 << 10;
/// SQLite's own waits grow to 100 ms, in which later hooks would overtake a waiting one.
const RETRY: Duration = Duration::from_millis(2);

/// An open store.
#[derive(Debug)]
pub struct Store {
    pub(crate) connection: Connection,
    patience: Duration,
    /// `None` for a store that is only looked at, or is in memory.
    rules: Option<RulesFile>,
}

/// The store within one transaction.
#[derive(Debug)]
pub struct Writer<'a> {
    pub(crate) connection: &'a Connection,
    pub(crate) open_runs: OpenRuns,
    /// Read at most once in a transaction, by [`Self::without_file_values`].
    pub(crate) known_values: OnceCell<KnownValues>,
}

impl<'a> Writer<'a> {
    pub(crate) fn new(connection: &'a Connection) -> Self {
        Self { connection, open_runs: OpenRuns::default(), known_values: OnceCell::new() }
    }

    pub(crate) fn project_id(&self, project: &Project) -> Result<i64, StoreError> {
        Ok(projects::id(self.connection, project)?)
    }

    pub(crate) fn finish(self) -> Result<(), StoreError> {
        Ok(self.open_runs.save(self.connection)?)
    }
}

impl Store {
    /// Opens the store in a folder, creating or upgrading it first if need be. Opening, and each
    /// transaction, wait for other processes for at most `patience`.
    pub fn open(folder: &Path, patience: Duration) -> Result<Self, StoreError> {
        let store = Self::open_shared(folder, patience)?;
        // What is deleted is overwritten. A hook deletes nothing that must be gone, and is spared that.
        store.connection.execute_batch("PRAGMA secure_delete = ON")?;
        Ok(store)
    }

    fn open_shared(folder: &Path, patience: Duration) -> Result<Self, StoreError> {
        let deadline = Instant::now() + patience;
        if let Some(store) = Self::connect(folder, patience)?
            && retry(deadline, || schema::version(&store.connection))? == schema::VERSION
        {
            return store.ready(folder, deadline);
        }
        private::create_folder(folder)?;
        let _lock = private::lock(&folder.join(LOCK), deadline)?;
        // SQLite would create the file readable by all, and gives its log the same mode.
        private::file().open(folder.join(FILE))?;
        let vanished = || StoreError::Other("its file was removed".to_owned());
        let mut store = Self::connect(folder, patience)?.ok_or_else(vanished)?;
        if retry(deadline, || schema::version(&store.connection))? < schema::VERSION {
            retry(deadline, || schema::migrate(&mut store.connection, |new| succeed(new, folder)))?;
        }
        store.ready(folder, deadline)
    }

    /// The same for a process that writes once and exits. If nobody else has the store open, it
    /// takes it for itself until then, which spares it the log's shared index.
    pub fn open_briefly(folder: &Path, patience: Duration) -> Result<Self, StoreError> {
        let alone = || {
            let store = Self::connect(folder, patience).ok()??;
            store.connection.execute_batch("PRAGMA locking_mode = EXCLUSIVE").ok()?;
            (schema::version(&store.connection).ok()? == schema::VERSION).then_some(())?;
            store.ready(folder, Instant::now()).ok()
        };
        alone().map_or_else(|| Self::open_shared(folder, patience), Ok)
    }

    /// An empty store that lasts as long as this value.
    pub fn in_memory() -> Result<Self, StoreError> {
        let mut connection = Connection::open_in_memory()?;
        connection.execute_batch("PRAGMA temp_store = MEMORY")?;
        schema::migrate(&mut connection, |_| Ok(()))?;
        Ok(Self { connection, patience: Duration::ZERO, rules: None })
    }

    /// Whether a store has been made in this folder.
    pub fn exists(folder: &Path) -> bool {
        folder.join(FILE).exists()
    }

    pub(crate) fn connect(folder: &Path, patience: Duration) -> Result<Option<Self>, StoreError> {
        if !folder.join(FILE).try_exists()? {
            return Ok(None);
        }
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = Connection::open_with_flags(folder.join(FILE), flags)?;
        connection.busy_timeout(Duration::ZERO)?;
        // The default close copies the log into the database, at the price of four syncs.
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        Ok(Some(Self { connection, patience, rules: None }))
    }

    fn ready(mut self, folder: &Path, deadline: Instant) -> Result<Self, StoreError> {
        let settings = "PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 0";
        retry(deadline, || Ok(self.connection.execute_batch(settings)?))?;
        self.rules = Some(RulesFile::watch(&mut self.connection, folder)?);
        Ok(self)
    }

    /// Changes how long each transaction waits.
    pub fn set_patience(&mut self, patience: Duration) {
        self.patience = patience;
    }

    /// Runs `work` in one transaction. When this returns `Ok`, killing the process loses nothing.
    pub fn write<T>(
        &mut self,
        work: impl FnOnce(&mut Writer<'_>) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        let transaction = self.begin()?;
        let mut writer = Writer::new(&transaction);
        let result = work(&mut writer)?;
        writer.finish()?;
        self.commit(transaction)?;
        Ok(result)
    }

    pub(crate) fn commit(&self, transaction: Transaction<'_>) -> Result<(), StoreError> {
        self.rules.iter().try_for_each(|rules| rules.update(&transaction))?;
        Ok(transaction.commit()?)
    }

    pub(crate) fn begin(&self) -> Result<Transaction<'_>, StoreError> {
        // A deferred transaction that meets another writer fails, however long it may wait.
        let begin =
            || Ok(Transaction::new_unchecked(&self.connection, TransactionBehavior::Immediate)?);
        retry(Instant::now() + self.patience, begin)
    }

    /// [`Self::write`] and then [`Self::tidy`], for a caller that is in no hurry.
    pub fn change<T>(
        &mut self,
        work: impl FnOnce(&mut Writer<'_>) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        let result = self.write(work)?;
        // What was written is safe, and a later call tidies up.
        self.tidy().ok();
        Ok(result)
    }

    /// Runs a query, waiting while another process recovers or empties the log.
    pub(crate) fn read<T>(
        &self,
        query: impl Fn(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T, StoreError> {
        retry(Instant::now() + self.patience, || Ok(query(&self.connection)?))
    }

    /// Empties the write-ahead log if it has grown. Call it after writing, once nobody is waiting
    /// for an answer. If another process is busy, a later call does it.
    pub fn tidy(&self) -> Result<(), StoreError> {
        match self.restart_log() {
            Err(StoreError::Locked) => Ok(()),
            result => result,
        }
    }

    /// Leaves nothing in the log's file.
    pub(crate) fn empty_log(&self) -> Result<(), StoreError> {
        retry(Instant::now() + self.patience, || {
            let checkpoint = "PRAGMA wal_checkpoint(TRUNCATE)";
            let busy: bool = self.connection.query_row(checkpoint, [], |row| row.get(0))?;
            if busy { Err(StoreError::Locked) } else { Ok(()) }
        })
    }

    /// Writing over the old log is cheaper than truncating it and growing a new one.
    fn restart_log(&self) -> Result<(), StoreError> {
        let checkpoint = |mode| {
            self.connection.query_row(&format!("PRAGMA wal_checkpoint({mode})"), [], |row| {
                <(bool, i64, i64)>::try_from(row)
            })
        };
        if checkpoint("NOOP")?.1 <= LONGEST_LOG || checkpoint("RESTART")?.0 {
            return Ok(());
        }
        // Only the next write starts the log again, and a later process would not know that it may.
        self.connection.pragma_update(None, "journal_size_limit", LARGEST_LOG_FILE)?;
        let transaction =
            Transaction::new_unchecked(&self.connection, TransactionBehavior::Immediate)?;
        transaction.pragma_update(None, "user_version", schema::version(&transaction)?)?;
        Ok(transaction.commit()?)
    }

    /// Moves a corrupt store into a folder of its own, and returns that. `seen` is when it was
    /// opened: a store that another process has replaced since then is left alone.
    pub fn set_aside(folder: &Path, seen: Timestamp) -> Result<Option<PathBuf>, StoreError> {
        let _lock = private::lock(&folder.join(LOCK), Instant::now() + Duration::from_millis(200))?;
        let name = |at: Timestamp| format!("{SET_ASIDE}{}", at.strftime("%Y%m%d-%H%M%S%.6f"));
        let replaced = crate::set_aside_files(folder)
            .last()
            .is_some_and(|last| *last >= folder.join(name(seen)));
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

/// A new store takes the rules of one that was lost. Unless that was set aside, nobody knows yet.
fn succeed(new: &Connection, folder: &Path) -> Result<(), StoreError> {
    if stand_in::inherit(new, folder)? && crate::set_aside_files(folder).is_empty() {
        let cause = "the store was gone or empty; a new one has its bans, grants and mutes";
        FaultKind::Outage.log(folder, cause);
    }
    Ok(())
}

fn retry<T>(
    deadline: Instant,
    mut attempt: impl FnMut() -> Result<T, StoreError>,
) -> Result<T, StoreError> {
    loop {
        match attempt() {
            Err(StoreError::Locked) if Instant::now() < deadline => std::thread::sleep(RETRY),
            result => return result,
        }
    }
}
