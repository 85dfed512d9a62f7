//! The repositories in a working tree: its own, its submodules and clones inside it.

use bstr::BStr;

use crate::git::Repository;
use crate::place::below;
use crate::state::RepositoryState;
use crate::{Result, Worktree};

impl Worktree {
    /// The innermost repository that a path lies in.
    pub(crate) fn repository_of(&self, path: &BStr) -> Option<&Repository> {
        self.repositories.iter().rfind(|it| below(path, &it.top).is_some())
    }

    pub(crate) fn known_repository(&self, top: &[u8]) -> Option<&RepositoryState> {
        self.state.repositories.iter().find(|it| it.top == top)
    }

    /// Reads each repository's `HEAD` afresh.
    pub(crate) fn open_repositories(&mut self) -> Result<()> {
        let inner = self.state.repositories.iter().filter(|it| !it.top.is_empty());
        let inner = inner.filter_map(|it| Repository::open(&self.place, &it.top).ok()?);
        self.repositories = Repository::open(&self.place, b"")?.into_iter().chain(inner).collect();
        self.repositories.sort_by(|a, b| a.top.cmp(&b.top));
        Ok(())
    }

    pub(crate) fn hash_at(&self, path: &BStr) -> gix_hash::Kind {
        self.repository_of(path).map_or(gix_hash::Kind::Sha1, |it| it.folder.hash)
    }
}
