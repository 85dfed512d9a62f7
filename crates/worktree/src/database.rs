//! A tree's database, opened by one process at a time.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::time::Instant;

use jiff::Timestamp;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags, Params, Row};
use sakshi_files::private;
use serde::Serialize;

use crate::git::Repository;
use crate::state::State;
use crate::{Error, Place, Result};

const VERSION: u32 = 1;
/// Each process reads the whole log, so it is kept to this many pages.
const SETTINGS: &str = "PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = NORMAL;
    PRAGMA wal_autocheckpoint = 100; PRAGMA journal_size_limit = 0; PRAGMA secure_delete = FAST;
    PRAGMA mmap_size = 1000000000";

/// A working tree with its snapshots. Nobody else can use them while this value lives, and whatever
/// has not been committed ends with it.
pub struct Worktree {
    pub(crate) db: Connection,
    pub(crate) place: Place,
    pub(crate) state: State,
    /// Outer ones first.
    pub(crate) repositories: Vec<Repository>,
    pub(crate) deadline: Instant,
    /// Declared last, so that the database is closed first.
    _lock: Option<File>,
}

impl Worktree {
    /// Waits for other processes, and later reads the tree, until `deadline`.
    pub fn open(place: Place, deadline: Instant) -> Result<Self> {
        private::create_folder(&place.folder())?;
        let lock = lock(&place.file("lock"), deadline)?;
        let (db, state) = match connect(&place) {
            // Nothing in it can be trusted to restore a file.
            Err(Error::Damaged) => remove(&place.file("db")).and_then(|()| connect(&place))?,
            connected => connected?,
        };
        Ok(Self { db, place, state, repositories: Vec::new(), deadline, _lock: Some(lock) })
    }

    /// The same with an empty database that is never written.
    pub(crate) fn in_memory(place: Place, deadline: Instant) -> Result<Self> {
        let db = Connection::open_in_memory()?;
        db.execute_batch(include_str!("schema.sql"))?;
        Ok(Self {
            db,
            place,
            state: State::default(),
            repositories: Vec::new(),
            deadline,
            _lock: None,
        })
    }

    pub fn place(&self) -> &Place {
        &self.place
    }

    /// Runs `work` in one transaction, which is committed if `keeps` and it succeeds.
    pub(crate) fn transaction<T>(
        &mut self,
        keeps: bool,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let before = self.state.clone();
        self.db.execute_batch("BEGIN")?;
        let result = work(self).and_then(|value| {
            if keeps && self.state != before {
                self.run("UPDATE state SET json = ?", [to_json(&self.state)?])?;
            }
            keeps.then(|| self.db.execute_batch("COMMIT")).transpose()?;
            Ok(value)
        });
        if !keeps || result.is_err() {
            // SQLite has rolled back by itself after some errors.
            self.db.execute_batch("ROLLBACK").ok();
            self.state = before;
        }
        if let Err(Error::Damaged) = result {
            remove(&self.place.file("db"))?;
        }
        result
    }

    /// A position after all others, and no earlier than `now`.
    pub(crate) fn next_position(&mut self, now: Timestamp) -> i64 {
        self.state.position = now.as_microsecond().max(self.state.position + 1);
        self.state.position
    }

    pub(crate) fn in_time(&self) -> Result<()> {
        if Instant::now() < self.deadline { Ok(()) } else { Err(Error::TimedOut) }
    }

    pub(crate) fn run(&self, sql: &str, parameters: impl Params) -> Result<()> {
        Ok(self.db.prepare_cached(sql)?.execute(parameters).map(drop)?)
    }

    /// All rows, as tuples.
    pub(crate) fn all<T>(&self, sql: &str, parameters: impl Params) -> Result<Vec<T>>
    where
        T: for<'a> TryFrom<&'a Row<'a>, Error = rusqlite::Error>,
    {
        let mut statement = self.db.prepare_cached(sql)?;
        let rows = statement.query_map(parameters, |row| T::try_from(row))?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }

    /// The one row of a query that has at most one.
    pub(crate) fn first<T>(&self, sql: &str, parameters: impl Params) -> Result<Option<T>>
    where
        T: for<'a> TryFrom<&'a Row<'a>, Error = rusqlite::Error>,
    {
        Ok(self.all(sql, parameters)?.into_iter().next())
    }
}

pub(crate) fn to_json(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(|error| Error::Io(error.into()))
}

pub(crate) fn from_json<T: serde::de::DeserializeOwned>(json: &str) -> Result<T> {
    serde_json::from_str(json).map_err(|_| Error::Damaged)
}

pub(crate) fn lock(path: &std::path::Path, deadline: Instant) -> Result<File> {
    private::lock(path, deadline).map_err(|error| {
        if error.kind() == ErrorKind::WouldBlock { Error::Busy } else { error.into() }
    })
}

/// Removes a database whose lock is held. The log goes first, or it would be taken for the next one's.
pub(crate) fn remove(database: &std::path::Path) -> Result<()> {
    for extension in ["db-wal", "db-journal", "db", "paused"] {
        match fs::remove_file(database.with_extension(extension)) {
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(error.into()),
            _ => {}
        }
    }
    Ok(())
}

fn connect(place: &Place) -> Result<(Connection, State)> {
    // SQLite would create the file readable by all, and gives its log the same mode.
    private::file().open(place.file("db"))?;
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let db = Connection::open_with_flags(place.file("db"), flags)?;
    db.set_prepared_statement_cache_capacity(64);
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    db.execute_batch(SETTINGS)?;
    match db.query_row("PRAGMA user_version", [], |row| row.get(0))? {
        0 => db.execute_batch(concat!(
            "PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL; BEGIN;",
            include_str!("schema.sql"),
            "PRAGMA user_version = 1; COMMIT;"
        ))?,
        VERSION => {}
        _ => return Err(Error::Newer),
    }
    let json: String = db.query_row("SELECT json FROM state", [], |row| row.get(0))?;
    Ok((db, from_json(&json)?))
}
