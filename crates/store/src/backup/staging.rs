//! A private place beside the store, in which one process at a time packs or unpacks.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::PATIENCE;
use crate::{StoreError, database, private};

#[derive(Debug)]
pub(super) struct Staging {
    folder: PathBuf,
    _lock: File,
}

impl Staging {
    pub(super) fn of(store: &Path) -> Result<Self, StoreError> {
        private::create_folder(store)?;
        let lock = database::lock(&store.join("staging.lock"), Instant::now() + PATIENCE).map_err(
            |error| match error {
                StoreError::Locked => {
                    StoreError::Refused("another backup or restore is still running".to_owned())
                }
                error => error,
            },
        )?;
        Ok(Self { folder: store.join("staging"), _lock: lock })
    }

    /// An empty folder, whatever a killed process has left in it.
    pub(super) fn room(&self, name: &str) -> io::Result<PathBuf> {
        let room = self.folder.join(name);
        if room.exists() {
            fs::remove_dir_all(&room)?;
        }
        private::create_folder(&room)?;
        Ok(room)
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        fs::remove_dir_all(&self.folder).ok();
    }
}
