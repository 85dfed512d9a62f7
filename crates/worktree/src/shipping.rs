//! How far a run's work has come: what is not committed, and what is not pushed.

use std::collections::BTreeMap;

use bstr::ByteSlice;
use sakshi_model::event::tree::GitState;

use crate::author::Author;
use crate::journal::Run;
use crate::place::shown;
use crate::{Result, Worktree};

const MOST_NAMED: usize = 50;

impl Worktree {
    /// `None` outside a repository.
    pub(crate) fn git_state(&self, run: &Run) -> Result<Option<GitState>> {
        let Some(top) = self.repositories.first().filter(|it| it.top.is_empty()) else {
            return Ok(None);
        };
        let (mut latest, changes) = (BTreeMap::new(), self.changes_after(run.began - 1)?);
        for change in changes.iter().filter(|it| it.is_of_file() && !it.is_ignored) {
            let is_own = change.author == Author::Run(run.id) || latest.contains_key(&change.path);
            is_own.then(|| latest.insert(&change.path, change.after));
        }
        let mut uncommitted = Vec::new();
        for (path, entry) in latest {
            let committed = self.repository_of(path.as_bstr()).and_then(|it| it.committed(path));
            if uncommitted.len() < MOST_NAMED && !self.is_blob(path.as_bstr(), entry, committed)? {
                uncommitted.push(shown(path));
            }
        }
        Ok(Some(GitState { uncommitted, unpushed: top.unpushed() }))
    }
}
