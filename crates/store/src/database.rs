//! An open database, and the one way to write to it.

use std::cell::OnceCell;
use std::time::{Duration, Instant};

use rusqlite::{Connection, Transaction, TransactionBehavior};
use sakshi_analysis::secret_files::KnownValues;
use sakshi_git::Project;

use crate::open_runs::OpenRuns;
use crate::rules_file::RulesFile;
use crate::sql;
use crate::{Result, StoreError, projects, schema};

/// The database's name in the store's folder.
pub const FILE: &str = "sakshi.db";
/// Each process that finds the store idle reads the whole log, so it is kept to this many pages.
const LONGEST_LOG: i64 = 64;
const LARGEST_LOG_FILE: i64 = 512 << 10;
/// SQLite's own waits grow to 100 ms, in which later hooks would overtake a waiting one.
const RETRY: Duration = Duration::from_millis(2);

#[derive(Debug)]
pub struct Store {
    pub(crate) db: Connection,
    pub(crate) patience: Duration,
    /// `None` for a store that is only looked at, or is in memory.
    pub(crate) rules: Option<RulesFile>,
}

/// The store within one transaction.
#[derive(Debug)]
pub struct Writer<'a> {
    pub(crate) db: &'a Connection,
    pub(crate) open_runs: OpenRuns,
    /// Read at most once in a transaction, by [`Self::without_file_values`].
    pub(crate) known_values: OnceCell<KnownValues>,
}

impl<'a> Writer<'a> {
    pub(crate) fn new(db: &'a Connection) -> Self {
        Self { db, open_runs: OpenRuns::default(), known_values: OnceCell::new() }
    }

    pub(crate) fn project_id(&self, project: &Project) -> Result<i64> {
        projects::id(self.db, project)
    }
}

impl Store {
    /// Changes how long each transaction waits.
    pub fn set_patience(&mut self, patience: Duration) {
        self.patience = patience;
    }

    /// Runs `work` in one transaction. When this returns `Ok`, killing the process loses nothing.
    pub fn write<T>(&mut self, work: impl FnOnce(&mut Writer<'_>) -> Result<T>) -> Result<T> {
        self.write_in(self.begin()?, work)
    }

    pub(crate) fn write_in<T>(
        &self,
        transaction: Transaction<'_>,
        work: impl FnOnce(&mut Writer<'_>) -> Result<T>,
    ) -> Result<T> {
        let mut writer = Writer::new(&transaction);
        let result = work(&mut writer)?;
        writer.open_runs.save(&transaction)?;
        self.commit(transaction)?;
        Ok(result)
    }

    pub(crate) fn commit(&self, transaction: Transaction<'_>) -> Result<()> {
        self.rules.iter().try_for_each(|rules| rules.update(&transaction))?;
        Ok(transaction.commit()?)
    }

    pub(crate) fn begin(&self) -> Result<Transaction<'_>> {
        // A deferred transaction that meets another writer fails, however long it may wait.
        let begin = || Ok(Transaction::new_unchecked(&self.db, TransactionBehavior::Immediate)?);
        retry(Instant::now() + self.patience, begin)
    }

    /// [`Self::write`] and then [`Self::tidy`], for a caller that is in no hurry.
    pub fn change<T>(&mut self, work: impl FnOnce(&mut Writer<'_>) -> Result<T>) -> Result<T> {
        let result = self.write(work)?;
        // What was written is safe, and a later call tidies up.
        self.tidy().ok();
        Ok(result)
    }

    /// Makes all reads see one moment until it is dropped. `None` if they do already.
    pub(crate) fn snapshot(&self) -> Result<Option<Transaction<'_>>> {
        Ok(self.db.is_autocommit().then(|| self.db.unchecked_transaction()).transpose()?)
    }

    /// Runs a query, waiting while another process recovers or empties the log.
    pub(crate) fn read<T>(&self, query: impl Fn(&Connection) -> Result<T>) -> Result<T> {
        retry(Instant::now() + self.patience, || query(&self.db))
    }

    /// Empties the write-ahead log if it has grown. Call it after writing, once nobody is waiting
    /// for an answer. If another process is busy, a later call does it.
    pub fn tidy(&self) -> Result<()> {
        match self.restart_log() {
            Err(StoreError::Locked) => Ok(()),
            result => result,
        }
    }

    /// Leaves nothing in the log's file.
    pub(crate) fn empty_log(&self) -> Result<()> {
        retry(Instant::now() + self.patience, || {
            let checkpoint = "PRAGMA wal_checkpoint(TRUNCATE)";
            let busy: bool = self.db.query_row(checkpoint, [], |row| row.get(0))?;
            if busy { Err(StoreError::Locked) } else { Ok(()) }
        })
    }

    /// Writing over the old log is cheaper than truncating it and growing a new one.
    fn restart_log(&self) -> Result<()> {
        let checkpoint = |mode| -> rusqlite::Result<(bool, i64, i64)> {
            self.db.query_row(&format!("PRAGMA wal_checkpoint({mode})"), [], sql::tuple)
        };
        if checkpoint("NOOP")?.1 <= LONGEST_LOG || checkpoint("RESTART")?.0 {
            return Ok(());
        }
        // Only the next write starts the log again, and a later process would not know that it may.
        self.db.pragma_update(None, "journal_size_limit", LARGEST_LOG_FILE)?;
        let transaction = Transaction::new_unchecked(&self.db, TransactionBehavior::Immediate)?;
        transaction.pragma_update(None, "user_version", schema::version(&transaction)?)?;
        Ok(transaction.commit()?)
    }
}

pub(crate) fn retry<T>(deadline: Instant, mut attempt: impl FnMut() -> Result<T>) -> Result<T> {
    loop {
        match attempt() {
            Err(StoreError::Locked) if Instant::now() < deadline => std::thread::sleep(RETRY),
            result => return result,
        }
    }
}
