//! Copies of a store that are made, and put back, while other processes use it.
//!
//! ```
//! use sakshi_store::backup::{self, Backup, Terms};
//! use sakshi_store::memory::{Author, Memory};
//! use sakshi_store::Store;
//! use sakshi_supervisor::Policy;
//!
//! let (old, new, now) = (tempfile::tempdir()?, tempfile::tempdir()?, jiff::Timestamp::now());
//! let mut store = Store::open(old.path(), std::time::Duration::from_secs(1))?;
//! store.write(|writer| writer.remember(None, Memory::new("Use tabs", Author::Person, now)))?;
//! let mut file = Vec::new();
//! backup::make(old.path(), &mut file, None, now)?;
//!
//! let backup = Backup::read(new.path(), &file[..])?;
//! assert_eq!(backup.contents().memories, 1);
//! backup.restore(&Terms::new(&Policy::default(), now))?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod archive;
mod restoring;
mod shadows;
mod staging;

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::Timestamp;
use rusqlite::Connection;
use serde::Serialize;

use crate::database::FILE;
use crate::{Spool, Store, StoreError, maintenance, private, schema};
pub use archive::is_backup;
use archive::{Manifest, Parts};
pub use restoring::{Restored, Terms, replaced_files};
use staging::Staging;

/// Longer than a large store takes to be rewritten.
const PATIENCE: Duration = Duration::from_secs(30);

/// What a backup holds.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Contents {
    /// When it was made.
    pub made: Timestamp,
    /// The release that made it.
    pub version: String,
    /// The format of its store; 0 if it has only spooled events.
    pub schema: u32,
    /// Runs.
    pub runs: u64,
    /// Stored events.
    pub events: u64,
    /// Events that were waiting to be stored.
    pub spooled: u64,
    /// Memories, superseded ones too.
    pub memories: u64,
    /// Asks, closed ones too.
    pub asks: u64,
    /// Grants.
    pub grants: u64,
}

/// Writes a backup of the store in `folder`, with every event that was acknowledged before the call.
/// It holds no writer up, and neither changes nor upgrades the store.
pub fn make(
    folder: &Path,
    out: impl Write,
    policy: Option<&[u8]>,
    now: Timestamp,
) -> Result<Contents, StoreError> {
    let staging = Staging::of(folder)?;
    let parts = snapshot(folder, &staging.room("snapshot")?, policy, now)?;
    // A backup that could not be restored must fail now.
    let contents = examine(&parts)?;
    archive::pack(&parts, out)?;
    Ok(contents)
}

/// A backup that has been read whole and found sound. While it lives, no other is made or read for
/// the same store.
#[derive(Debug)]
pub struct Backup {
    /// The folder of the store that it may replace.
    target: PathBuf,
    parts: Parts,
    contents: Contents,
    staging: Staging,
}

impl Backup {
    /// Unpacks and checks a backup beside the store in `folder`, which is left as it is.
    pub fn read(folder: &Path, input: impl Read) -> Result<Self, StoreError> {
        let staging = Staging::of(folder)?;
        let parts = archive::unpack(input, &staging.room("incoming")?)?;
        let contents = examine(&parts).map_err(|error| match error {
            StoreError::Corrupt(cause) | StoreError::Other(cause) => archive::damaged(cause),
            error => error,
        })?;
        Ok(Self { target: folder.to_owned(), parts, contents, staging })
    }

    /// What it holds.
    pub fn contents(&self) -> &Contents {
        &self.contents
    }

    /// The user's policy, if it came with one.
    pub fn policy(&self) -> Option<&[u8]> {
        self.parts.policy.as_deref()
    }

    /// Where its store and its spool are unpacked. Only that store is restored, so the caller takes
    /// the spool in first.
    pub fn folder(&self) -> &Path {
        &self.parts.folder
    }
}

fn snapshot(
    folder: &Path,
    copy: &Path,
    policy: Option<&[u8]>,
    now: Timestamp,
) -> Result<Parts, StoreError> {
    // The spool goes first. A file that has left it by now is in the store, and one that is in both
    // has its receipt.
    Spool::of(folder).copy_to(&Spool::of(copy))?;
    let mut version = 0;
    if let Some(store) = Store::connect(folder, PATIENCE)? {
        let file = copy.join(FILE);
        private::file().open(&file)?;
        let name = sql_path(&file)?;
        store.read(|connection| connection.execute("VACUUM INTO ?", [&name]))?;
        let copy = Connection::open(&file)?;
        version = schema::version(&copy)?;
        // A restore that is running, or was killed, has rows in them that are not the store's.
        let scratch = maintenance::tables(&copy, true)?;
        if !scratch.is_empty() {
            let drops = String::from_iter(scratch.iter().map(|it| format!("DROP TABLE [{it}];")));
            copy.execute_batch(&format!("PRAGMA journal_mode = OFF; {drops} VACUUM"))?;
        }
        // So that it also serves as it is, unpacked by hand.
        copy.query_row("PRAGMA journal_mode = WAL", [], |_| Ok(()))?;
    }
    let (manifest, policy) = (Manifest::new(version, now), policy.map(<[u8]>::to_vec));
    Ok(Parts { manifest, policy, folder: copy.to_owned() })
}

/// Checks every page and index, and counts.
fn examine(Parts { manifest, folder, .. }: &Parts) -> Result<Contents, StoreError> {
    let connection = match Store::exists(folder) {
        true => Connection::open(folder.join(FILE))?,
        false => Connection::open_in_memory()?,
    };
    check_integrity(&connection)?;
    if schema::version(&connection)? != manifest.schema {
        return Err(StoreError::Corrupt("its store is not the one that it names".to_owned()));
    }
    let count = |table: &str| match connection.table_exists(None, table)? {
        true => connection
            .query_row(&format!("SELECT count(*) FROM {table}"), [], |row| row.get(0))
            .map(i64::unsigned_abs),
        false => Ok(0),
    };
    Ok(Contents {
        made: manifest.made,
        version: manifest.version.clone(),
        schema: manifest.schema,
        runs: count("runs")?,
        events: count("events")?,
        spooled: Spool::of(folder).waiting().len() as u64,
        memories: count("memories")?,
        asks: count("asks")?,
        grants: count("grants")?,
    })
}

fn check_integrity(connection: &Connection) -> Result<(), StoreError> {
    let finding: String = connection.query_row("PRAGMA integrity_check(1)", [], |it| it.get(0))?;
    if finding == "ok" { Ok(()) } else { Err(StoreError::Corrupt(finding)) }
}

/// Absolute, so that SQLite cannot take it for a URI.
fn sql_path(path: &Path) -> Result<String, StoreError> {
    let text = std::path::absolute(path)?.into_os_string().into_string();
    text.map_err(|_| StoreError::Refused(format!("the path {} is not UTF-8", path.display())))
}
