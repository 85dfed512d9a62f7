//! Why there is no snapshot, or no undo.

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Each message completes "No snapshot was taken: …", or stands alone.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("snapshots are turned off by `snapshots.enabled`")]
    Disabled,
    #[error("this is a home folder, or lies above one")]
    HomeFolder,
    #[error("the tree could not be read in time")]
    TimedOut,
    #[error("another sakshi is using the tree's snapshots")]
    Busy,
    #[error("the files that Git does not have take more than `snapshots.tree_megabytes`")]
    TooLarge,
    /// An earlier look failed for this cause, and it is too early to try again.
    #[error("{0}")]
    Paused(String),
    #[error("the repository cannot be read: {0}")]
    Repository(String),
    #[error("the snapshots were written by a later version of sakshi")]
    Newer,
    #[error("the snapshots are damaged")]
    Damaged,
    /// The request names something that is not there.
    #[error("{0}")]
    NotFound(String),
    /// The request is understood, and not allowed.
    #[error("{0}")]
    Forbidden(String),
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Database(rusqlite::Error),
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        use rusqlite::ErrorCode::{DatabaseCorrupt, NotADatabase};
        match error.sqlite_error_code() {
            Some(DatabaseCorrupt | NotADatabase) => Self::Damaged,
            _ => Self::Database(error),
        }
    }
}

impl Error {
    pub(crate) fn of_git(error: impl std::fmt::Display) -> Self {
        Self::Repository(error.to_string())
    }
}
