//! A private place beside the store, in which one process at a time packs or unpacks.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Instant;

use sakshi_files::private;
use sakshi_store::StoreError;
use sakshi_store::restore::PATIENCE;

#[derive(Debug)]
pub(crate) struct Staging {
    folder: PathBuf,
    _lock: File,
}

impl Staging {
    pub(crate) fn of(store: &Path) -> Result<Self, StoreError> {
        private::create_folder(store)?;
        let lock = private::lock(&store.join("staging.lock"), Instant::now() + PATIENCE);
        let lock = lock.map_err(|error| match error.into() {
            StoreError::Locked => {
                StoreError::Refused("another backup or restore is still running".to_owned())
            }
            error => error,
        })?;
        Ok(Self { folder: store.join("staging"), _lock: lock })
    }

    /// An empty folder, whatever a killed process has left in it.
    pub(crate) fn subfolder(&self, name: &str) -> io::Result<PathBuf> {
        let subfolder = self.folder.join(name);
        if subfolder.exists() {
            fs::remove_dir_all(&subfolder)?;
        }
        private::create_folder(&subfolder)?;
        Ok(subfolder)
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        fs::remove_dir_all(&self.folder).ok();
    }
}
