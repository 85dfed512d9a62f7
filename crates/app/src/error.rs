//! Why an operation failed.

use sakshi_recall::MemoryError;
use sakshi_store::StoreError;
use sakshi_team::TeamError;

/// The result of an operation.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A cause in plain words, sorted by whose move it is.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The input is malformed.
    #[error("{0}")]
    Invalid(String),
    /// It names something that is not there.
    #[error("{0}")]
    NotFound(String),
    /// It is understood, and cannot be done.
    #[error("{0}")]
    Refused(String),
    /// This caller may not do it.
    #[error("{0}")]
    Forbidden(String),
    /// The store has refused, or cannot be used.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// Anything else, with all its causes.
    #[error("{0:#}")]
    Other(anyhow::Error),
}

impl From<anyhow::Error> for Error {
    fn from(error: anyhow::Error) -> Self {
        Self::Other(error)
    }
}

impl From<MemoryError> for Error {
    fn from(error: MemoryError) -> Self {
        Self::Store(error.into())
    }
}

impl From<TeamError> for Error {
    fn from(error: TeamError) -> Self {
        match error {
            TeamError::Store(error) => Self::Store(error),
            error => Self::Refused(error.to_string()),
        }
    }
}
