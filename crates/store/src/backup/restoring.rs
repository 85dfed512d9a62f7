//! Putting a backup's rows in the place of a store's.
//!
//! The file is never swapped, since other processes have it open. It is one transaction like any
//! other, so they see all of it or none, and so does whoever comes after a kill.

use std::fs;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use rusqlite::Connection;
use sakshi_supervisor::Policy;
use serde::Serialize;

use super::{Backup, PATIENCE, archive, check_integrity, snapshot, sql_path};
use crate::asks::Grant;
use crate::asks::settled::Settled;
use crate::database::FILE;
use crate::memory::forgetting::Forgettings;
use crate::team::ties::Ties;
use crate::{Store, StoreError, StoredMute, Writer, health, mutes, private};

const REPLACED: &str = "replaced-";

/// How a backup is to be restored.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Terms<'a> {
    policy: &'a Policy,
    now: Timestamp,
    /// Whether grants, and mutes of holds, come back although the store does not have them now.
    pub with_grants: bool,
    /// Whether to find out what would happen, and change nothing.
    pub is_trial: bool,
    /// A policy file that is about to be replaced too, to be kept with the old store.
    pub old_policy: Option<&'a [u8]>,
}

impl<'a> Terms<'a> {
    /// A restore that permits nothing new.
    pub fn new(policy: &'a Policy, now: Timestamp) -> Self {
        Self { policy, now, with_grants: false, is_trial: false, old_policy: None }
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
        if terms.is_trial && !had_store {
            return self.replace(&self.staging.room("trial")?, terms, false);
        }
        let keeps_policy = terms.old_policy.is_some();
        match self.replace(&self.target, terms, had_store || keeps_policy) {
            Err(StoreError::Corrupt(_)) if terms.is_trial => {
                self.replace(&self.staging.room("trial")?, terms, false)
            }
            Err(StoreError::Corrupt(_)) => {
                // A hook may have met the damage first.
                Store::set_aside(&self.target, terms.now)?;
                let set_aside = health::set_aside_files(&self.target).pop();
                Ok(Restored { set_aside, ..self.replace(&self.target, terms, true)? })
            }
            result => result,
        }
    }

    fn replace(
        &self,
        folder: &Path,
        terms: &Terms<'_>,
        keeps: bool,
    ) -> Result<Restored, StoreError> {
        let store = Store::open(folder, PATIENCE)?;
        store.read(|connection| Ok(check_integrity(connection)))??;
        let incoming = sql_path(&self.folder().join(FILE))?;
        store.read(|connection| connection.execute("ATTACH ? AS backup", [&incoming]))?;
        let transaction = store.begin()?;
        let mut restored = exchange(&transaction, terms)?;
        if terms.is_trial {
            return Ok(restored);
        }
        // Until the commit others see the old rows, and nobody can add to them.
        restored.kept = keeps.then(|| self.keep(terms)).transpose()?;
        transaction.commit()?;
        // It is restored, even if the file stays larger than it need be.
        store.connection.execute_batch("DETACH backup").ok();
        store.scrub().ok();
        Ok(restored)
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
    copy_tables(connection).and_then(|()| present.uphold(connection, terms)).map_err(|error| {
        match error {
            StoreError::Other(cause) => archive::damaged(cause),
            error => error,
        }
    })
}

/// Only rows are taken from a backup, and only for the tables that we have made ourselves.
fn copy_tables(connection: &Connection) -> Result<(), StoreError> {
    let select =
        "SELECT name FROM main.sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'";
    let tables: Vec<String> =
        connection.prepare(select)?.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
    for table in tables {
        connection.execute_batch(&format!(
            "DELETE FROM main.[{table}]; INSERT INTO main.[{table}] SELECT * FROM backup.[{table}]"
        ))?;
    }
    Ok(())
}

/// What the store knows now that no backup may undo.
struct Present {
    settled: Settled,
    mutes: Vec<StoredMute>,
    /// For a session and an agent: what its user has asked for and agreed to.
    consents: Vec<(String, String, String)>,
    forgettings: Forgettings,
    ties: Ties,
}

impl Present {
    fn of(connection: &Connection) -> rusqlite::Result<Self> {
        let consents = "SELECT session, agent, state -> 'consent' FROM runs
            WHERE CASE WHEN json_valid(state) THEN state -> 'consent' IS NOT NULL END";
        let mut consents = connection.prepare(consents)?;
        Ok(Self {
            settled: Settled::of(connection)?,
            mutes: mutes::all(connection)?.into_iter().map(|(_, mute)| mute).collect(),
            consents: consents.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?,
            forgettings: Forgettings::of(connection)?,
            ties: Ties::of(connection)?,
        })
    }

    fn uphold(self, connection: &Connection, terms: &Terms<'_>) -> Result<Restored, StoreError> {
        let mut writer = Writer::new(connection);
        let mut restored = Restored {
            unforgotten: self.forgettings.undone(connection)?,
            team_left: self.ties.uphold(&mut writer, terms.policy, terms.now)?,
            ..Restored::default()
        };
        (restored.grants_restored, restored.grants_withheld) =
            self.settled.uphold(&writer, terms.with_grants)?;
        self.ties.read_afresh(&mut writer, terms.now)?;
        for (project, stored) in mutes::all(connection)? {
            if self.mutes.contains(&stored) {
                continue;
            }
            if stored.mute.kind.unguarded().is_some() && !terms.with_grants {
                mutes::remove(connection, project, &stored.mute)?;
                restored.mutes_withheld.push(stored);
            } else {
                restored.mutes_restored.push(stored);
            }
        }
        let update = "UPDATE runs SET state = json_set(state, '$.consent', json(?3))
            WHERE session = ?1 AND agent = ?2 AND json_valid(state)";
        let mut update = connection.prepare(update)?;
        for consent in self.consents {
            update.execute(consent)?;
        }
        Ok(restored)
    }
}
