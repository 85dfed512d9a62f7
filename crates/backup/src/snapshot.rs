//! A consistent copy of a store and its spool.

use std::path::Path;

use jiff::Timestamp;
use sakshi_files::Spool;
use sakshi_store::StoreError;
use sakshi_store::restore::{self, RowCounts};
use serde::Serialize;

use crate::archive::{BackupParts, Manifest};

/// What a backup holds.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Contents {
    pub made: Timestamp,
    /// The release that made it.
    pub version: String,
    /// Events that were waiting to be stored.
    pub spooled: u64,
    #[serde(flatten)]
    pub stored: RowCounts,
}

pub(crate) fn take(
    folder: &Path,
    copy: &Path,
    policy: Option<&[u8]>,
    now: Timestamp,
) -> Result<BackupParts, StoreError> {
    // The spool goes first. A file that has left it by now is in the store, and one that is in both
    // has its receipt.
    Spool::of(folder).copy_to(&Spool::of(copy))?;
    let version = restore::copy_database(folder, copy)?;
    let (manifest, policy) = (Manifest::new(version, now), policy.map(<[u8]>::to_vec));
    Ok(BackupParts { manifest, policy, folder: copy.to_owned() })
}

/// Checks every page and index, and counts.
pub(crate) fn examine(
    BackupParts { manifest, folder, .. }: &BackupParts,
) -> Result<Contents, StoreError> {
    let stored = restore::examine(folder)?;
    if stored.schema != manifest.schema {
        return Err(StoreError::Corrupt("its store is not the one that it names".to_owned()));
    }
    let spooled = Spool::of(folder).waiting().len() as u64;
    Ok(Contents { made: manifest.made, version: manifest.version.clone(), spooled, stored })
}
