//! Putting a backup's rows in the place of a store's.
//!
//! The file is never swapped, since other processes have it open. The exchange is one transaction,
//! so they see all of it or none, and so does whoever comes after a kill.

mod copying;
mod membership;
mod shadows;

use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use jiff::Timestamp;
use rusqlite::Connection;
use sakshi_asks::Grant;
use sakshi_files::Spool;
use sakshi_policy::Policy;
use serde::Serialize;

use crate::asks::preserved::PreservedAnswers;
use crate::database::FILE;
use crate::deleting::PreservedDeletions;
use crate::memory::preserved::PreservedMemories;
use crate::sql::{self, Sql};
use crate::{Result, Store, StoreError, StoredMute, Writer, mutes};
use copying::{check_integrity, sql_path};
use membership::PreservedMembership;

pub use copying::{RowCounts, check_in_use, copy_database, examine};

/// Longer than a large store takes to be rewritten.
pub const PATIENCE: Duration = Duration::from_secs(30);
/// How often the old store is saved without the write lock, if it keeps being changed meanwhile.
const ATTEMPTS: usize = 3;

#[derive(Debug, Clone, Copy)]
pub struct RestoreOptions<'a> {
    pub policy: &'a Policy,
    pub now: Timestamp,
    /// Whether grants, and mutes of holds, come back although the store does not have them now.
    pub with_grants: bool,
    /// Whether memories and runs come back although they have been forgotten or deleted since.
    pub with_forgotten: bool,
}

/// What a restore has done beside bringing the backup's contents back.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Restored {
    /// A backup of what was there before.
    #[serde(skip)]
    pub kept: Option<PathBuf>,
    /// Where the store is that was there before, if it was corrupt.
    #[serde(skip)]
    pub set_aside: Option<PathBuf>,
    /// The grants that hold now and did not before.
    pub grants_restored: Vec<Grant>,
    /// The backup's grants that were left out.
    pub grants_withheld: Vec<Grant>,
    /// The mutes that hold now and did not before.
    pub mutes_restored: Vec<StoredMute>,
    /// The backup's mutes that were left out.
    pub mutes_withheld: Vec<StoredMute>,
    /// The ids of memories that had been forgotten since the backup, and are back.
    pub unforgotten: Vec<String>,
    /// The ids of memories that have been forgotten since the backup, and were left out.
    pub still_forgotten: Vec<String>,
    /// The ids of the person's rules that the backup lacks or has otherwise, and that stay as they are.
    pub rules_kept: Vec<String>,
    /// The address of the backup's team, if this store is not in it.
    pub team_left: Option<String>,
}

/// Replaces the contents of the store in `folder` with those of the one in `incoming`. What the user
/// has permitted, refused and shared stays as it is now. `keep` may save the old store, and is
/// called again if that changes meanwhile.
pub fn replace(
    folder: &Path,
    incoming: &Path,
    options: &RestoreOptions<'_>,
    keep: impl Fn() -> Result<Option<PathBuf>>,
) -> Result<Restored> {
    let mut store = Store::open(folder, PATIENCE)?;
    store.read(check_integrity)?;
    let incoming = sql_path(&incoming.join(FILE))?;
    store.read(|db| db.run("ATTACH ? AS backup", [&incoming]))?;
    let claim = store.claim_scratch()?;
    let filled = shadows::fill(&store).map_err(blame_backup);
    store.db.execute_batch("DETACH backup").ok();
    let restored = filled.and_then(|()| take_over(&store, folder, options, keep));
    // It is restored or it is not, even if the file stays larger than it need be.
    store.drop_scratch().ok();
    drop(claim);
    let restored = restored?;
    store.erase_quotes().and_then(|()| store.scrub()).ok();
    Ok(restored)
}

/// Saves the old store and exchanges the rows. Hooks spool meanwhile, so that it stays as saved.
fn take_over(
    store: &Store,
    folder: &Path,
    options: &RestoreOptions<'_>,
    keep: impl Fn() -> Result<Option<PathBuf>>,
) -> Result<Restored> {
    let _diversion = Spool::of(folder).divert(Instant::now() + PATIENCE)?;
    // It differs once another connection has committed.
    let version = || store.read(|it| it.one("PRAGMA data_version", [], sql::value::<i64>));

    let mut attempts = 1;
    let (transaction, kept) = loop {
        shadows::carry_consents(store)?;
        let (saved, kept) = (version()?, keep()?);
        let transaction = store.begin()?;
        if version()? == saved {
            break (transaction, kept);
        } else if attempts == ATTEMPTS {
            break (transaction, keep()?);
        }
        attempts += 1;
    };
    let exchanged =
        exchange(&transaction, options).and_then(|it| store.commit(transaction).map(|()| it));
    if let (Err(_), Some(kept)) = (&exchanged, &kept) {
        fs::remove_file(kept).ok();
    }
    Ok(Restored { kept, ..exchanged? })
}

fn exchange(db: &Connection, options: &RestoreOptions<'_>) -> Result<Restored> {
    let preserved = Preserved::of(db).map_err(|error| match error {
        StoreError::Other(cause) => StoreError::Corrupt(cause),
        error => error,
    })?;
    shadows::exchange(db)?;
    preserved.reapply(db, options).map_err(blame_backup)
}

/// The error for a backup that cannot be read whole.
pub fn damaged(cause: impl Display) -> StoreError {
    StoreError::Refused(format!("it is cut short or damaged ({cause})"))
}

fn blame_backup(error: StoreError) -> StoreError {
    match error {
        StoreError::Other(cause) => damaged(cause),
        error => error,
    }
}

/// What the store knows now that no backup may undo.
struct Preserved {
    answers: PreservedAnswers,
    mutes: Vec<StoredMute>,
    memories: PreservedMemories,
    deletions: PreservedDeletions,
    membership: PreservedMembership,
}

impl Preserved {
    fn of(db: &Connection) -> Result<Self> {
        Ok(Self {
            answers: PreservedAnswers::of(db)?,
            mutes: mutes::all(db)?.into_iter().map(|(_, mute)| mute).collect(),
            memories: PreservedMemories::of(db)?,
            deletions: PreservedDeletions::of(db)?,
            membership: PreservedMembership::of(db)?,
        })
    }

    fn reapply(self, db: &Connection, options: &RestoreOptions<'_>) -> Result<Restored> {
        let mut writer = Writer::new(db);
        let mut restored = Restored {
            team_left: self.membership.reapply(&mut writer, options.policy, options.now)?,
            ..Restored::default()
        };
        (restored.grants_restored, restored.grants_withheld) =
            self.answers.reapply(&writer, options.with_grants)?;
        let reapplied = self.memories.reapply(&writer, options.with_forgotten)?;
        restored.rules_kept = reapplied.rules;
        if options.with_forgotten {
            restored.unforgotten = reapplied.forgotten;
        } else {
            restored.still_forgotten = reapplied.forgotten;
            self.deletions.reapply(db, options.policy)?;
        }
        self.membership.read_afresh(&mut writer, options.now)?;
        for (project, stored) in mutes::all(db)? {
            if self.mutes.contains(&stored) {
                continue;
            }
            if sakshi_detectors::holds_calls(stored.mute.kind).is_some() && !options.with_grants {
                mutes::remove(db, project, |mute| *mute == stored.mute)?;
                restored.mutes_withheld.push(stored);
            } else {
                restored.mutes_restored.push(stored);
            }
        }
        Ok(restored)
    }
}
