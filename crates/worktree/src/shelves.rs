//! Work that lies in Git where one command can drop it: in a stash, or in a commit that an agent has
//! just made of someone else's changes.

use std::collections::HashSet;

use bstr::{BString, ByteSlice};
use gix_hash::ObjectId;
use sakshi_model::event::tree::LostBy;

use crate::author::{Author, RunId};
use crate::entry::{Content, Entry};
use crate::git::{Repository, Shelved};
use crate::journal::Change;
use crate::loss::Found;
use crate::owners::Owners;
use crate::state::WatchedCommits;
use crate::survival::Replacement;
use crate::{Result, Worktree};

const MOST_WATCHED: usize = 4;
const MOST_PATHS: usize = 100;

/// A stash or a commit that nothing names any more.
pub(crate) struct Shelf {
    pub(crate) top: BString,
    pub(crate) maker: Author,
    pub(crate) files: Vec<Shelved>,
}

impl Worktree {
    pub(crate) fn dropped_stashes(&self) -> Vec<Shelf> {
        let mut dropped = Vec::new();
        for repository in &self.repositories {
            let Some(known) =
                self.known_repository(&repository.top).filter(|it| !it.stashes.is_empty())
            else {
                continue;
            };
            let present = repository.stashes();
            let all =
                known.stashes.iter().filter_map(|(id, maker)| Some((id.parse().ok()?, *maker)));
            let shelf = |(id, maker)| Shelf {
                top: repository.top.clone(),
                maker,
                files: repository.stashed(id),
            };
            dropped.extend(all.filter(|(id, _)| !present.contains(id)).map(shelf));
        }
        dropped
    }

    pub(crate) fn maker_of(&self, top: &[u8], stash: ObjectId) -> Option<Author> {
        let id = stash.to_string();
        self.known_repository(top)?
            .stashes
            .iter()
            .find(|(it, _)| *it == id)
            .map(|(_, maker)| *maker)
    }

    /// Follows the commits that `actor` has made since the last look, and gives those that have been dropped.
    pub(crate) fn follow_commits(
        &mut self,
        actor: Author,
        changes: &[Change],
    ) -> Result<Vec<Shelf>> {
        let (mut dropped, mut states) = (Vec::new(), self.state.repositories.clone());
        for state in &mut states {
            let Some(repository) = self.repositories.iter().find(|it| it.top == state.top) else {
                continue;
            };
            if let Author::Run(run) = actor {
                for (old, new) in repository.commits_since(state.log_length) {
                    let paths = self.taken_in(repository, (old, new), run, changes)?;
                    let (base, tip) = (old.to_string(), new.to_string());
                    match state.watched.iter_mut().find(|it| it.tip == base) {
                        Some(watched) => {
                            watched.tip = tip;
                            watched.paths.extend(paths);
                            watched.paths.truncate(MOST_PATHS);
                        }
                        None => {
                            state.watched.extend((!paths.is_empty()).then_some(WatchedCommits {
                                run,
                                base,
                                tip,
                                paths,
                            }))
                        }
                    }
                }
            }
            state.watched.drain(..state.watched.len().saturating_sub(MOST_WATCHED));
            let is_dropped =
                |it: &mut WatchedCommits| it.tip.parse().is_ok_and(|tip| !repository.reaches(tip));
            for WatchedCommits { run, base, tip, paths } in state.watched.extract_if(.., is_dropped)
            {
                let mut files = tip
                    .parse()
                    .map(|tip| repository.differences(base.parse().ok(), tip))
                    .unwrap_or_default();
                files.retain(|file| paths.contains(&file.path));
                dropped.push(Shelf { top: repository.top.clone(), maker: Author::Run(run), files });
            }
        }
        self.state.repositories = states;
        Ok(dropped)
    }

    /// The files in which a commit has the work of others.
    fn taken_in(
        &self,
        repository: &Repository,
        (old, new): (ObjectId, ObjectId),
        run: RunId,
        changes: &[Change],
    ) -> Result<Vec<Vec<u8>>> {
        let just_written: HashSet<_> =
            changes.iter().filter(|it| it.was_clean).map(|it| &it.path).collect();
        let mut paths = Vec::new();
        for file in repository
            .differences(Some(old), new)
            .into_iter()
            .filter(|it| !just_written.contains(&it.path))
        {
            if paths.len() < MOST_PATHS && !self.owners(&file.path)?.are_only(Author::Run(run)) {
                paths.push(file.path.into());
            }
        }
        Ok(paths)
    }

    /// The owner of work in a file that only a shelf holds, and neither the tree nor the `keepers`.
    pub(crate) fn only_on_shelf(
        &self,
        file: &Shelved,
        maker: Author,
        actor: RunId,
        keepers: &[ObjectId],
    ) -> Result<Option<Author>> {
        let path = file.path.as_bstr();
        let present = self.entry_at(path)?.entry;
        if present.id() == Some(file.id) || !self.is_work(path, file.committed, false) {
            return Ok(None);
        }
        let owners =
            &if maker == Author::Run(actor) { self.owners(path)? } else { Owners::of(maker) };
        let (before, committed) =
            (&self.lines_in_git(path, Some(file.id)), &self.lines_in_git(path, file.committed));
        // Git keeps a stash after a conflict, since the work is not yet back.
        let after =
            &Some(self.lines(path, present)?).filter(|it| !it.has_conflict).unwrap_or_default();
        let versions =
            self.repository_of(path).map(|it| it.versions(path, keepers)).unwrap_or_default();
        let versions =
            Vec::from_iter(versions.into_iter().map(|id| self.lines_in_git(path, Some(id))));
        let replacement = Replacement { before, after, committed, owners, is_strict: false };
        Ok(replacement.victim(actor, &|key, _| versions.iter().any(|lines| lines.has(key))))
    }

    pub(crate) fn lost_with(&self, shelf: &Shelf, actor: RunId) -> Result<Vec<Found>> {
        let Some(repository) = self.repository_of(shelf.top.as_bstr()) else {
            return Ok(Vec::new());
        };
        let mut found = Vec::new();
        for file in &shelf.files {
            self.in_time()?;
            let Some(victim) =
                self.only_on_shelf(file, shelf.maker, actor, repository.keepers())?
            else {
                continue;
            };
            // Git's copies have no name any more, and go with the next `git gc`.
            let save = |id: Option<ObjectId>| -> Result<Entry> {
                let Some((id, bytes)) = id.and_then(|id| Some((id, repository.blob(id)?))) else {
                    return Ok(Entry::Absent);
                };
                let content = Content { id, size: bytes.len() as u32 };
                self.keep(content, &bytes, None)?;
                Ok(match file.mode {
                    mode if mode.is_link() => Entry::Link(content),
                    mode => Entry::File(content, if mode.is_executable() { 0o755 } else { 0o644 }),
                })
            };
            let (before, after) = (save(Some(file.id))?, save(file.committed)?);
            let loss = self.loss(file.path.as_bstr(), before, victim, LostBy::Dropping)?;
            found.push(Found { loss, path: file.path.clone(), before, after });
        }
        Ok(found)
    }
}
