//! What can go wrong with a store, sorted by what can be done about it.

use std::cell::OnceCell;
use std::io;

use rusqlite::ErrorCode;
use sakshi_asks::AskError;
use sakshi_recall::MemoryError;

pub type Result<T, E = StoreError> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("the store is locked by another process")]
    Locked,
    #[error("the store is corrupt: {0}")]
    Corrupt(String),
    #[error("the store is read-only: {0}")]
    ReadOnly(String),
    #[error("the disk that holds the store is full")]
    Full,
    #[error("the store is from a newer sakshi: its format is {found}, and this one knows {known}")]
    Newer { found: u32, known: u32 },
    #[error(
        "the store is from an unreleased sakshi: its format is {found}, and this one reads 5 and later"
    )]
    Older { found: u32 },
    #[error("there is no memory `{0}` here; `sakshi memory list` shows what there is")]
    NoMemory(String),
    #[error("there is no ask `{0}`; `sakshi inbox` lists them")]
    NoAsk(String),
    #[error("there is no grant `{0}`; `sakshi grants` lists them")]
    NoGrant(String),
    /// What was offered cannot be kept, or what was asked cannot be done. The store is in order.
    #[error("{0}")]
    Refused(String),
    #[error("the store cannot be used: {0}")]
    Other(String),
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(
                ErrorCode::DatabaseBusy
                | ErrorCode::DatabaseLocked
                | ErrorCode::FileLockingProtocolFailed,
            ) => Self::Locked,
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => {
                Self::Corrupt(error.to_string())
            }
            Some(ErrorCode::ReadOnly | ErrorCode::PermissionDenied) => {
                Self::ReadOnly(error.to_string())
            }
            Some(ErrorCode::DiskFull) => Self::Full,
            _ => Self::Other(error.to_string()),
        }
    }
}

impl From<MemoryError> for StoreError {
    fn from(error: MemoryError) -> Self {
        Self::Refused(error.0)
    }
}

impl From<AskError> for StoreError {
    fn from(error: AskError) -> Self {
        Self::Refused(error.0)
    }
}

impl From<io::Error> for StoreError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => {
                Self::ReadOnly(error.to_string())
            }
            io::ErrorKind::WouldBlock => Self::Locked,
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => Self::Full,
            _ => Self::Other(error.to_string()),
        }
    }
}

/// Holds the first error of a step until the step is over, since the loop's traits return none.
#[derive(Debug, Default)]
pub(crate) struct FirstError(OnceCell<StoreError>);

impl FirstError {
    pub(crate) fn check<T>(&self, result: Result<T, impl Into<StoreError>>) -> Option<T> {
        result.map_err(|error| self.0.set(error.into())).ok()
    }

    pub(crate) fn into_result(self) -> Result<()> {
        self.0.into_inner().map_or(Ok(()), Err)
    }
}
