//! Why a range cannot be read.

pub type Result<T, E = Error> = std::result::Result<T, E>;

const FETCH_MORE: &str = "fetch more history with `git fetch --unshallow`, or with `fetch-depth: 0` in GitHub's checkout step";

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("this folder is not in a Git repository")]
    NoRepository,
    #[error("this repository keeps its references in the reftable format, which cannot be read")]
    Reftable,
    #[error("this repository has no working tree; name two commits, as in `main..HEAD`")]
    Bare,
    #[error("`{0}` ends at a commit, and so has no staged changes; name only the base")]
    StagedRange(String),
    #[error("`{name}` names no commit here: {cause}")]
    NoCommit { name: String, cause: String },
    #[error("this clone is shallow, and has no commit `{0}`; {FETCH_MORE}")]
    ShallowCommit(String),
    #[error("`{0}` and `{1}` have no commit in common")]
    Unrelated(String, String),
    #[error("this clone is too shallow to show where `{1}` left `{0}`; {FETCH_MORE}")]
    ShallowHistory(String, String),
    #[error("{0} has a conflict; resolve it and stage the file")]
    Conflict(String),
    #[error(
        "the content of {0} is not in this clone; if it was made with `--filter`, run `git diff` on the same range to fetch it"
    )]
    MissingContent(String),
    #[error("the repository cannot be read: {0}")]
    Repository(String),
}

impl Error {
    pub(crate) fn of_git(error: impl std::error::Error) -> Self {
        let causes = std::iter::successors(error.source(), |it| it.source());
        Self::Repository(causes.fold(error.to_string(), |all, cause| format!("{all}: {cause}")))
    }
}

impl From<gix::Error> for Error {
    fn from(error: gix::Error) -> Self {
        Self::of_git(error)
    }
}
