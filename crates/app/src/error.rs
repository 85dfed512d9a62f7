//! Why an operation failed.

use sakshi_recall::MemoryError;
use sakshi_store::StoreError;
use sakshi_team::TeamError;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A cause in plain words, sorted by whose move it is.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Invalid(String),
    #[error("{0}")]
    NotFound(String),
    /// It is understood, and cannot be done.
    #[error("{0}")]
    Refused(String),
    #[error("{0}")]
    Forbidden(String),
    /// The store has refused, or cannot be used.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// Anything else, with all its causes.
    #[error("{0:#}")]
    Other(anyhow::Error),
}

/// The value of the argument `key`, if it is in range.
pub fn within(key: &str, value: f64, (least, most): (f64, f64)) -> Result<f64> {
    let refusal = || Error::Invalid(format!("`{key}`: it is from {least} to {most}, not {value}"));
    (least..=most).contains(&value).then_some(value).ok_or_else(refusal)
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

impl From<sakshi_worktree::Error> for Error {
    fn from(error: sakshi_worktree::Error) -> Self {
        match error {
            sakshi_worktree::Error::NotFound(cause) => Self::NotFound(cause),
            sakshi_worktree::Error::Forbidden(cause) => Self::Forbidden(cause),
            error => Self::Refused(format!("the snapshots cannot be used: {error}")),
        }
    }
}

impl From<sakshi_changes::Error> for Error {
    fn from(error: sakshi_changes::Error) -> Self {
        Self::Refused(error.to_string())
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
