//! Making a backup.

use std::io::Write;
use std::path::Path;

use anyhow::{anyhow, ensure};
use jiff::Timestamp;
use sakshi_files::private;
use sakshi_live::Environment;
use sakshi_store::StoreError;

use crate::staging::Staging;
use crate::{Contents, archive, policy, snapshot};

/// A backup that is about to be written.
#[derive(Debug)]
pub struct NewBackup<'a> {
    folder: &'a Path,
    /// The user's policy as it goes in.
    pub policy: Option<Vec<u8>>,
    /// The keys that were taken out of the policy.
    pub secrets_left_out: Vec<String>,
}

impl<'a> NewBackup<'a> {
    /// Fails if there is nothing to back up.
    pub fn of(environment: &'a Environment, with_secrets: bool) -> anyhow::Result<Self> {
        let folder = environment.folder()?;
        ensure!(
            environment.has_store()?,
            "there is no store in {} yet, so nothing is to be backed up",
            folder.display()
        );
        let (policy, secrets_left_out) = policy::for_backup(environment, with_secrets)?;
        Ok(Self { folder, policy, secrets_left_out })
    }

    /// Writes it, with every event that was acknowledged before the call.
    pub fn write(&self, out: impl Write, now: Timestamp) -> anyhow::Result<Contents> {
        let write = || {
            let staging = Staging::of(self.folder)?;
            let copy = staging.subfolder("snapshot")?;
            let parts = snapshot::take(self.folder, &copy, self.policy.as_deref(), now)?;
            // A backup that could not be restored must fail now.
            let contents = snapshot::examine(&parts)?;
            archive::pack(&parts, out).map(|()| contents)
        };
        write().map_err(|error| match error {
            StoreError::Refused(_) => error.into(),
            _ => anyhow!("{error} (`sakshi doctor` says more)"),
        })
    }

    /// Writes it to a file that appears whole or not at all. Also returns the file's size.
    pub fn save(
        &self,
        path: &Path,
        overwrite: bool,
        now: Timestamp,
    ) -> anyhow::Result<(Contents, u64)> {
        let mut draft = private::draft(path)?;
        let contents = self.write(draft.as_file_mut(), now)?;
        draft.as_file().sync_all()?;
        let saved = if overwrite { draft.persist(path) } else { draft.persist_noclobber(path) };
        Ok((contents, saved.map_err(|it| it.error)?.metadata()?.len()))
    }
}
