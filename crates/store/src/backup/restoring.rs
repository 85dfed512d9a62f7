//! Putting a backup's rows in the place of a store's.
//!
//! The file is never swapped, since other processes have it open. The exchange is one transaction,
//! so they see all of it or none, and so does whoever comes after a kill.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use jiff::Timestamp;
use rusqlite::Connection;
use sakshi_supervisor::Policy;
use serde::Serialize;

use super::{Backup, PATIENCE, archive, check_integrity, shadows, snapshot, sql_path};
use crate::asks::Grant;
use crate::asks::settled::Settled;
use crate::database::FILE;
use crate::deleting::Deletions;
use crate::memory::decisions::Decisions;
use crate::team::ties::Ties;
use crate::{Spool, Store, StoreError, StoredMute, Writer, health, mutes, private, stand_in};

const REPLACED: &str = "replaced-";
/// How often the old store is saved without the write lock, if it keeps being changed meanwhile.
const ATTEMPTS: usize = 3;

/// How a backup is to be restored.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Terms<'a> {
    policy: &'a Policy,
    now: Timestamp,
    /// Whether grants, and mutes of holds, come back although the store does not have them now.
    pub with_grants: bool,
    /// Whether memories and runs come back although they have been forgotten or deleted since.
    pub with_forgotten: bool,
    /// Whether to find out what would happen, and change nothing.
    pub is_trial: bool,
    /// A policy file that is about to be replaced too, to be kept with the old store.
    pub old_policy: Option<&'a [u8]>,
}

impl<'a> Terms<'a> {
    /// A restore that permits nothing new.
    pub fn new(policy: &'a Policy, now: Timestamp) -> Self {
        Self {
            policy,
            now,
            with_grants: false,
            with_forgotten: false,
            is_trial: false,
            old_policy: None,
        }
    }
}

/// What a restore has done beside bringing the backup's contents back.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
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

impl Backup {
    /// Replaces the store's contents, and keeps the old ones. What the person has permitted, refused
    /// and shared stays as it is now.
    pub fn restore(self, terms: &Terms<'_>) -> Result<Restored, StoreError> {
        // This upgrades it.
        drop(Store::open(self.folder(), PATIENCE)?);
        let had_store = Store::exists(&self.target);
        if terms.is_trial {
            return self.replace(&self.copy_for_trial(terms)?, terms, false);
        }
        let keeps_policy = terms.old_policy.is_some();
        match self.replace(&self.target, terms, had_store || keeps_policy) {
            Err(StoreError::Corrupt(_)) => {
                // A hook may have met the damage first.
                Store::set_aside(&self.target, terms.now)?;
                let set_aside = health::set_aside_files(&self.target).pop();
                Ok(Restored { set_aside, ..self.replace(&self.target, terms, true)? })
            }
            result => result,
        }
    }

    /// The store as a restore would find it. Of a corrupt one, only the rules are left.
    fn copy_for_trial(&self, terms: &Terms<'_>) -> Result<PathBuf, StoreError> {
        let room = self.staging.room("trial")?;
        let store = Store::connect(&self.target, PATIENCE)?;
        let is_sound = store.iter().try_for_each(|it| it.read(|it| Ok(check_integrity(it)))?);
        match is_sound.and_then(|()| snapshot(&self.target, &room, None, terms.now)) {
            Err(StoreError::Corrupt(_)) => drop(self.staging.room("trial")?),
            copied => drop(copied?),
        }
        fs::copy(self.target.join(stand_in::FILE), room.join(stand_in::FILE)).ok();
        Ok(room)
    }

    fn replace(
        &self,
        folder: &Path,
        terms: &Terms<'_>,
        keeps: bool,
    ) -> Result<Restored, StoreError> {
        let mut store = Store::open(folder, PATIENCE)?;
        store.read(|connection| Ok(check_integrity(connection)))??;
        let incoming = sql_path(&self.folder().join(FILE))?;
        store.read(|connection| connection.execute("ATTACH ? AS backup", [&incoming]))?;
        let claim = store.claim_scratch()?;
        let filled = shadows::fill(&store).map_err(blame_backup);
        store.connection.execute_batch("DETACH backup").ok();
        let restored = filled.and_then(|()| self.take_over((&store, folder), terms, keeps));
        // It is restored or it is not, even if the file stays larger than it need be.
        store.drop_scratch().ok();
        drop(claim);
        let restored = restored?;
        store.erase_quotes().and_then(|()| store.scrub()).ok();
        Ok(restored)
    }

    /// Saves the old store and exchanges the rows. Hooks spool meanwhile, so that it stays as saved.
    fn take_over(
        &self,
        (store, folder): (&Store, &Path),
        terms: &Terms<'_>,
        keeps: bool,
    ) -> Result<Restored, StoreError> {
        let _diversion = Spool::of(folder).divert(Instant::now() + PATIENCE)?;
        // It differs once another connection has committed.
        let version =
            || store.read(|it| it.query_row("PRAGMA data_version", [], |it| it.get::<_, i64>(0)));
        let keep = || keeps.then(|| self.keep(terms)).transpose();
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
            exchange(&transaction, terms).and_then(|it| store.commit(transaction).map(|()| it));
        if let (Err(_), Some(kept)) = (&exchanged, &kept) {
            fs::remove_file(kept).ok();
        }
        Ok(Restored { kept, ..exchanged? })
    }

    fn keep(&self, terms: &Terms<'_>) -> Result<PathBuf, StoreError> {
        let room = self.staging.room("snapshot")?;
        let parts = snapshot(&self.target, &room, terms.old_policy, terms.now)?;
        let draft = room.join("draft");
        let file = private::file().open(&draft)?;
        archive::pack(&parts, &file)?;
        file.sync_all()?;
        let name = format!("{REPLACED}{}.tar.gz", terms.now.strftime("%Y%m%d-%H%M%S%.6f"));
        let kept = self.target.join(name);
        fs::rename(draft, &kept)?;
        // Not every system can sync a folder.
        fs::File::open(&self.target).and_then(|folder| folder.sync_all()).ok();
        Ok(kept)
    }
}

/// The backups of what restores have replaced, oldest first.
pub fn replaced_files(folder: &Path) -> Vec<PathBuf> {
    health::files_starting(folder, REPLACED)
}

fn exchange(connection: &Connection, terms: &Terms<'_>) -> Result<Restored, StoreError> {
    let present = Present::of(connection).map_err(|error| match StoreError::from(error) {
        StoreError::Other(cause) => StoreError::Corrupt(cause),
        error => error,
    })?;
    shadows::exchange(connection)?;
    present.uphold(connection, terms).map_err(blame_backup)
}

fn blame_backup(error: StoreError) -> StoreError {
    match error {
        StoreError::Other(cause) => archive::damaged(cause),
        error => error,
    }
}

/// What the store knows now that no backup may undo.
struct Present {
    settled: Settled,
    mutes: Vec<StoredMute>,
    decisions: Decisions,
    deletions: Deletions,
    ties: Ties,
}

impl Present {
    fn of(connection: &Connection) -> rusqlite::Result<Self> {
        Ok(Self {
            settled: Settled::of(connection)?,
            mutes: mutes::all(connection)?.into_iter().map(|(_, mute)| mute).collect(),
            decisions: Decisions::of(connection)?,
            deletions: Deletions::of(connection)?,
            ties: Ties::of(connection)?,
        })
    }

    fn uphold(self, connection: &Connection, terms: &Terms<'_>) -> Result<Restored, StoreError> {
        let mut writer = Writer::new(connection);
        let mut restored = Restored {
            team_left: self.ties.uphold(&mut writer, terms.policy, terms.now)?,
            ..Restored::default()
        };
        (restored.grants_restored, restored.grants_withheld) =
            self.settled.uphold(&writer, terms.with_grants)?;
        let upheld = self.decisions.uphold(&writer, terms.with_forgotten)?;
        restored.rules_kept = upheld.rules;
        if terms.with_forgotten {
            restored.unforgotten = upheld.forgotten;
        } else {
            restored.still_forgotten = upheld.forgotten;
            self.deletions.uphold(connection, terms.policy)?;
        }
        self.ties.read_afresh(&mut writer, terms.now)?;
        for (project, stored) in mutes::all(connection)? {
            if self.mutes.contains(&stored) {
                continue;
            }
            if stored.mute.kind.unguarded().is_some() && !terms.with_grants {
                mutes::remove(connection, project, |mute| *mute == stored.mute)?;
                restored.mutes_withheld.push(stored);
            } else {
                restored.mutes_restored.push(stored);
            }
        }
        Ok(restored)
    }
}
