//! Whose uncommitted work a command would discard, before it runs.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashSet};

use bstr::{BStr, BString, ByteSlice};
use gix_glob::wildmatch::Mode;
use sakshi_hazards::{Discard, Takes};
use sakshi_model::event::tree::WorkAtRisk;

use crate::author::{Author, RunId};
use crate::entry::Entry;
use crate::lines::{Key, Lines};
use crate::listing::Located;
use crate::place::{below, folders_of, shown, split};
use crate::products::is_written_by_hand;
use crate::survival::Replacement;
use crate::{Result, Worktree};

const MOST_NAMED: usize = 50;
/// So many of the ignored files that a command would delete are saved first.
const MOST_PINS: usize = 64;

/// Whether the lines of others, among all those of a file, are now in a file that stays.
type IsMoved<'a> = dyn Fn(&BStr, &Lines, &[(Key, &[u8])]) -> bool + 'a;

impl Worktree {
    /// Whether the snapshot holds what lies in this folder.
    pub(crate) fn holds_folder(&self, folder: &str) -> Result<bool> {
        let Some(folder) = self.place.locate_target(folder) else { return Ok(false) };
        for it in [folder.as_bstr()].into_iter().chain(folders_of(&folder)) {
            if let Some(listing) = self.listing(it)? {
                return Ok(listing.role != crate::listing::Role::Apart);
            }
        }
        Ok(false)
    }

    /// The ignored files that a command would take with it, and that no snapshot holds yet.
    pub(crate) fn unsaved_by(&self, discard: &Discard) -> Result<Vec<BString>> {
        if !matches!(discard.takes, Takes::Files { .. } | Takes::Untracked { ignored: true, .. }) {
            return Ok(Vec::new());
        }
        let unseen = self.reached_by(discard)?.into_iter().filter(|it| it.entry == Entry::Unseen);
        let unseen = unseen.map(|it| it.path).filter(|path| self.is_work(path, None, true));
        Ok(unseen
            .flat_map(|path| self.files_if_few(path).unwrap_or_default())
            .take(MOST_PINS)
            .collect())
    }

    /// The file at a path, or those in a small folder. A large ignored folder is, as a rule, a tool's product.
    fn files_if_few(&self, path: BString) -> Option<Vec<BString>> {
        let entries = walkdir::WalkDir::new(self.place.on_disk(&path))
            .follow_root_links(false)
            .into_iter()
            .flatten();
        let entries = Vec::from_iter(entries.take(MOST_PINS + 1));
        let files = entries.iter().filter(|it| it.file_type().is_file());
        (entries.len() <= MOST_PINS)
            .then(|| files.filter_map(|it| self.place.relative(it.path())).collect())
    }

    fn reached_by(&self, discard: &Discard) -> Result<Vec<Located>> {
        let is_git = !matches!(discard.takes, Takes::Files { .. } | Takes::Content { .. });
        let takes_folders =
            !matches!(discard.takes, Takes::Files { folders: false } | Takes::Content { .. });
        let top = self
            .place
            .locate_target(&discard.folder)
            .and_then(|it| Some(self.repository_of(it.as_bstr())?.top.clone()));
        let patterns = match &discard.paths[..] {
            [] => Vec::from_iter(top.clone()),
            paths => paths.iter().filter_map(|path| self.place.locate(path)).collect(),
        };
        let mut found = Vec::new();
        for pattern in &patterns {
            self.in_time()?;
            let wildcard =
                pattern.find_byteset(b"*?[").filter(|_| !self.place.on_disk(pattern).exists());
            let start = wildcard.map_or(pattern.as_bstr(), |at| split(&pattern[..at]).0);
            // In Git's patterns a star spans folders. In the shell's it takes no name that starts with a dot.
            let mode = if is_git { Mode::empty() } else { Mode::NO_MATCH_SLASH_LITERAL };
            let fits = |path: &BStr| match wildcard {
                None => path == pattern,
                Some(_)
                    if !is_git
                        && split(path).1.starts_with(b".")
                        && !split(pattern).1.starts_with(b".") =>
                {
                    false
                }
                Some(_) => gix_glob::wildmatch(pattern.as_bstr(), path, mode),
            };
            let is_reached = |it: &Located| {
                fits(it.path.as_bstr()) || (takes_folders && folders_of(&it.path).any(fits))
            };
            // Git's commands stop at a repository within theirs.
            let is_in_reach = |it: &Located| {
                !is_git || self.repository_of(it.path.as_bstr()).map(|it| &it.top) == top.as_ref()
            };
            found.extend(
                self.entries_from(start)?.into_iter().filter(is_reached).filter(is_in_reach),
            );
        }
        for spared in discard.spared.iter().filter_map(|path| self.place.locate(path)) {
            found.retain(|it| {
                below(&it.path, &spared).is_none()
                    && !gix_glob::wildmatch(spared.as_bstr(), it.path.as_bstr(), Mode::empty())
            });
        }
        Ok(found)
    }

    /// `None` if the command acts where the snapshot cannot see.
    pub(crate) fn at_risk(&self, discard: &Discard, actor: RunId) -> Result<Option<WorkAtRisk>> {
        let folder = self.place.locate_target(&discard.folder);
        let repository = folder.as_ref().and_then(|it| self.repository_of(it.as_bstr()));
        let is_git = !matches!(discard.takes, Takes::Files { .. } | Takes::Content { .. });
        if is_git
            && (repository.is_none()
                || !self.holds_folder(&discard.folder)?
                || discard.paths.iter().any(|it| it.contains(['$', '`'])))
        {
            return Ok(None);
        }
        let mut files = BTreeSet::new();
        match (&discard.takes, repository) {
            (Takes::Nothing, _) => {}
            (Takes::Unstaged { unless_branch: Some(name) }, Some(it))
                if it.knows_reference(name) => {}
            (Takes::Stash(number), Some(repository)) => {
                let all = repository.stashes().into_iter().enumerate();
                let dropped = Vec::from_iter(
                    all.filter(|(at, _)| number.is_none_or(|it| it == *at)).map(|it| it.1),
                );
                let keepers = repository.keepers_but(&dropped);
                for stash in dropped {
                    let maker = self.maker_of(&repository.top, stash).unwrap_or(Author::Person);
                    for file in repository.stashed(stash) {
                        self.in_time()?;
                        files.extend(
                            self.only_on_shelf(&file, maker, actor, &keepers)?.map(|_| file.path),
                        );
                    }
                }
            }
            _ => {
                let since = self.open_calls()?.first().map_or(i64::MAX, |call| call.position);
                let unsettled = self
                    .changes_after(since)?
                    .into_iter()
                    .filter(|it| it.call.is_some() && it.author != Author::Run(actor));
                let unsettled: HashSet<_> = unsettled.map(|it| it.path).collect();
                let reached = self.reached_by(discard)?;
                let taken = Vec::from_iter(reached.iter().filter(|it| self.is_taken(it, discard)));
                let (paths, destinations) = (
                    HashSet::<_>::from_iter(taken.iter().map(|it| it.path.as_bstr())),
                    OnceCell::new(),
                );
                let is_moved = |path: &BStr, all: &Lines, others: &[(Key, &[u8])]| {
                    let destinations =
                        destinations.get_or_init(|| self.destinations(actor).unwrap_or_default());
                    let stays = |it: &BStr| !paths.contains(it);
                    let gone =
                        others.iter().filter(|(key, text)| !destinations.keep(*key, text, stays));
                    4 * gone.count() <= others.len() || destinations.translate(path, all, stays)
                };
                for file in &taken {
                    self.in_time()?;
                    if unsettled.contains(&file.path)
                        || self.has_others_work(file, discard, actor, &is_moved)?
                    {
                        files.insert(file.path.clone());
                    }
                }
                for file in
                    reached.iter().filter(|_| matches!(discard.takes, Takes::Changes { .. }))
                {
                    files.extend(self.has_others_staged(file, actor)?.then(|| file.path.clone()));
                }
            }
        }
        let more = files.len().saturating_sub(MOST_NAMED);
        Ok(Some(WorkAtRisk {
            command: discard.command,
            files: files.iter().take(MOST_NAMED).map(|it| shown(it)).collect(),
            more,
        }))
    }

    fn is_taken(&self, file: &Located, discard: &Discard) -> bool {
        let repository = self.repository_of(file.path.as_bstr());
        let committed = repository.and_then(|it| it.committed(&file.path));
        if file.entry.id() == committed && file.entry != Entry::Unseen {
            return false;
        }
        let tracks = |path: &[u8]| {
            repository.and_then(|it| it.index()).is_some_and(|index| index.tracks(path))
        };
        self.is_work(&file.path, committed, file.is_ignored)
            && match discard.takes {
                Takes::Changes { untracked } => {
                    file.entry != Entry::Unseen
                        && (committed.is_some()
                            || (untracked && !file.is_ignored)
                            || tracks(&file.path))
                }
                Takes::Unstaged { .. } => file.entry != Entry::Unseen && tracks(&file.path),
                Takes::Untracked { folders, ignored } => {
                    let folder = split(&file.path).0;
                    let is_at_start = || {
                        self.place
                            .locate_target(&discard.folder)
                            .is_some_and(|it| below(&it, folder).is_some())
                    };
                    !tracks(&file.path)
                        && (ignored || !file.is_ignored)
                        && (folders || tracks(folder) || is_at_start())
                }
                Takes::Nothing | Takes::Stash(_) => false,
                Takes::Files { .. } | Takes::Content { .. } => file.entry != Entry::Unseen,
            }
    }

    /// Whether the index alone holds lines of someone else's, which no snapshot would bring back.
    fn has_others_staged(&self, file: &Located, actor: RunId) -> Result<bool> {
        let path = file.path.as_bstr();
        let Some(repository) = self.repository_of(path) else { return Ok(false) };
        let staged = repository.index().and_then(|it| it.staged(path));
        if staged.is_none() || staged == file.entry.id() || staged == repository.committed(path) {
            return Ok(false);
        }
        let (before, after) = (&self.lines_in_git(path, staged), &self.lines(path, file.entry)?);
        let (committed, owners) =
            (&self.lines_in_git(path, repository.committed(path)), &self.owners(path)?);
        Ok(Replacement { before, after, committed, owners, is_strict: false }
            .victim(actor, &|_, _| false)
            .is_some())
    }

    fn has_others_work(
        &self,
        file: &Located,
        discard: &Discard,
        actor: RunId,
        is_moved: &IsMoved<'_>,
    ) -> Result<bool> {
        let path = file.path.as_bstr();
        let (repository, owners) = (self.repository_of(path), self.owners(path)?);
        let blob = repository.and_then(|it| it.committed(path));
        let is_output =
            blob.is_none() && owners.are_only(Author::Unknown) && !is_written_by_hand(path);
        if file.entry == Entry::Unseen {
            return Ok(true);
        } else if owners.are_only(Author::Run(actor))
            || is_output
            || self.is_disposable(path, file.entry, blob, actor)?
            || self.is_blob(path, file.entry, blob)?
            || self.is_marked_generated(path, file.entry)
        {
            return Ok(false);
        }
        let (before, committed) = (&self.lines(path, file.entry)?, &self.lines_in_git(path, blob));
        let is_others = |author: Author| author != Author::Run(actor);
        let others =
            || before.beyond(committed).filter(|(key, _)| is_others(owners.of_line(*key).0));
        let staged =
            repository.and_then(|it| it.index()?.staged(path)).filter(|id| Some(*id) != blob);
        Ok(match &discard.takes {
            Takes::Unstaged { .. } if staged.is_some() => {
                let after = self.lines_in_git(path, staged);
                others().any(|(key, _)| !after.has(key))
            }
            Takes::Content { source } => {
                let after = &match source {
                    Some(source) => match self.source_lines(source) {
                        Some(lines) => lines,
                        None => return Ok(false),
                    },
                    None => Lines::default(),
                };
                let is_strict = crate::scan::is_settings(path);
                match (Replacement { before, after, committed, owners: &owners, is_strict })
                    .victim(actor, &|_, _| false)
                {
                    // Two agents that are both at work settle that between them, once they are told.
                    Some(Author::Run(id)) => !self
                        .run_with_id(id)?
                        .is_some_and(|run| run.is_at_work(self.state.position)),
                    victim => victim.is_some(),
                }
            }
            _ if others().next().is_some() => !is_moved(path, before, &Vec::from_iter(others())),
            _ => owners.editors.iter().copied().any(is_others),
        })
    }

    fn source_lines(&self, source: &str) -> Option<Lines> {
        let largest = u64::from(self.place.settings.rules.file_megabytes) << 20;
        let bytes =
            crate::stat::read(&self.place.native(source)?, crate::stat::Kind::File, largest);
        bytes.ok().map(|bytes| Lines::of(&bytes))
    }
}
