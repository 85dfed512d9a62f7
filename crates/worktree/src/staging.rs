//! The files that a command would stage, commit or push, before it runs.

use bstr::{BStr, BString, ByteSlice};
use gix_glob::wildmatch::Mode;
use sakshi_hazards::{Sweep, Sweeps, may_hold_secrets};
use sakshi_model::event::tree::{Staged, Staging};

use crate::entry::Entry;
use crate::git::Repository;
use crate::listing::Located;
use crate::place::{below, shown, split};
use crate::{Result, Worktree};

const MOST_NAMED: usize = 200;
const MOST_READ: u64 = 64 << 10;

/// A file, and whether the command leaves it out because it is ignored.
type Found = (BString, bool);

impl Worktree {
    /// `None` if the command acts where the snapshot cannot see.
    pub(crate) fn staging(&self, sweep: &Sweep) -> Result<Option<Staging>> {
        let folder = self.place.locate_target(&sweep.folder);
        let repository = folder.as_ref().and_then(|it| self.repository_of(it.as_bstr()));
        let (Some(repository), true) = (repository, self.holds_folder(&sweep.folder)?) else {
            return Ok(None);
        };
        let mut found = match sweep.takes {
            Sweeps::Unpushed => {
                Vec::from_iter(repository.unpushed_files().into_iter().map(|it| (it, false)))
            }
            Sweeps::Index => in_index(repository),
            Sweeps::Tracked => [in_index(repository), self.changed(sweep, repository)?].concat(),
            Sweeps::Untracked { .. } => self.changed(sweep, repository)?,
        };
        for spared in sweep.spared.iter().filter_map(|it| self.place.locate(it)) {
            found.retain(|(path, _)| !fits(spared.as_bstr(), path.as_bstr()));
        }
        // Files of secrets go first, so that no bound hides them.
        found.sort_by_cached_key(|(path, _)| (!may_hold_secrets(&shown(path)), path.clone()));
        found.dedup();
        let fact = |(path, is_ignored): Found| Staged {
            is_ignored,
            is_new: sweep.takes == Sweeps::Unpushed || repository.committed(&path).is_none(),
            has_secret: may_hold_secrets(&shown(&path)) && self.shows_secret(&path),
            path: shown(&path),
        };
        let files = found.into_iter().take(MOST_NAMED).map(fact).collect();
        Ok(Some(Staging { command: sweep.command, files }))
    }

    /// The files within the command's reach that differ from the last commit.
    fn changed(&self, sweep: &Sweep, repository: &Repository) -> Result<Vec<Found>> {
        let patterns = match &sweep.paths[..] {
            [] => vec![repository.top.clone()],
            paths => paths.iter().filter_map(|it| self.place.locate(it)).collect(),
        };
        let mut found = Vec::new();
        for pattern in &patterns {
            self.in_time()?;
            let start = pattern
                .find_byteset(b"*?[")
                .map_or(pattern.as_bstr(), |at| split(&pattern[..at]).0);
            for Located { path, entry, is_ignored } in self.entries_from(start)? {
                let is_changed =
                    || entry == Entry::Unseen || entry.id() != repository.committed(&path);
                if entry == Entry::Absent
                    || !fits(pattern.as_bstr(), path.as_bstr())
                    || !is_changed()
                {
                    continue;
                }
                let is_taken = match sweep.takes {
                    Sweeps::Untracked { ignored } => ignored || !is_ignored,
                    _ => !is_ignored && repository.index().is_some_and(|it| it.tracks(&path)),
                };
                if is_taken || path == *pattern {
                    found.push((path, !is_taken));
                }
            }
        }
        Ok(found)
    }

    fn shows_secret(&self, path: &[u8]) -> bool {
        let bytes = sakshi_git::git_folder::start_of(&self.place.on_disk(path), MOST_READ);
        bytes.is_some_and(|it| !sakshi_secrets::find(&it.to_str_lossy()).is_empty())
    }
}

fn fits(pattern: &BStr, path: &BStr) -> bool {
    below(path, pattern).is_some() || gix_glob::wildmatch(pattern, path, Mode::empty())
}

fn in_index(repository: &Repository) -> Vec<Found> {
    let Some(index) = repository.index() else { return Vec::new() };
    let staged = index
        .paths_from(&repository.top)
        .filter(|it| index.staged(it).is_some_and(|id| Some(id) != repository.committed(it)));
    staged.map(|it| (it, false)).collect()
}
