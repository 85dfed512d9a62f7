//! Ignored files that snapshots hold all the same: tracked ones, settings, and small ones that a call names.

use std::collections::{BTreeSet, HashSet};
use std::time::SystemTime;

use bstr::{BString, ByteSlice};

use super::{Difference, Revision, Scope, is_settings};
use crate::entry::Entry;
use crate::listing::{Listing, PINNED, Role, TRACKED};
use crate::place::{folders_of, join, split};
use crate::stat::{Folder, Kind, Stamp};
use crate::{Result, Worktree};

const LARGEST_PINNED: u64 = 256 << 10;
const MOST_PINNED: usize = 256;

impl Worktree {
    pub(super) fn revise_extras(
        &self,
        root: &Folder,
        walked: &[Revision],
        scope: &Scope,
        now: SystemTime,
    ) -> Result<[Revision; 2]> {
        let (old_tracked, old_pinned) =
            (self.listing(TRACKED)?.unwrap_or_default(), self.listing(PINNED)?.unwrap_or_default());
        let names =
            |listing: &Listing| BTreeSet::from_iter(listing.items.iter().map(|it| it.name.clone()));
        let (mut tracked, mut pinned) = (names(&old_tracked), names(&old_pinned));
        let view = View {
            tree: self,
            walked: walked.iter().map(|it| (it.folder.as_slice(), &it.new)).collect(),
            walked_all: walked,
        };

        let newly_ignored = walked.iter().flat_map(|revision| {
            let items = revision.new.items.iter().filter(|it| is_ignored(it));
            let new = items.filter(|it| !revision.old.get(&it.name).is_some_and(is_ignored));
            new.map(|item| (revision.path(&item.name), revision.old.get(&item.name).is_some()))
        });
        let newly_ignored = Vec::from_iter(newly_ignored);
        let has_new_index = scope.files.is_none() && self.has_new_index();
        if has_new_index
            || self.state.position == 0
            || newly_ignored.iter().any(|(_, was_seen)| *was_seen)
        {
            // One that has left the index is kept for as long as it is there, and a look longer.
            tracked
                .retain(|path| old_tracked.get(path).is_some_and(|it| it.entry != Entry::Absent));
            for path in view.all_ignored()? {
                let index = self.repository_of(split(&path).0).and_then(|it| it.index());
                tracked.extend(index.into_iter().flat_map(|index| index.paths_from(&path)));
            }
        }
        let settings = newly_ignored.iter().map(|(path, _)| path).filter(|path| is_settings(path));
        for path in settings.chain(&scope.pins) {
            let is_small = || {
                root.stat(path).is_ok_and(|it| it.kind == Kind::File && it.size <= LARGEST_PINNED)
            };
            if pinned.len() < MOST_PINNED
                && !pinned.contains(path)
                && is_small()
                && view.may_pin(path)?
            {
                pinned.insert(path.clone());
            }
        }
        pinned.retain(|path| !tracked.contains(path));

        let revise = |folder: &[u8], old: Listing, paths: BTreeSet<BString>| {
            let (new, unread) = Default::default();
            let mut revision = Revision {
                folder: folder.into(),
                old,
                new,
                unread,
                vanished: Entry::Unseen,
                appeared: Entry::Unseen,
            };
            for path in paths.into_iter().filter(|path| !view.has_come_into_view(path)) {
                let stat = root.stat(&path).and_then(|it| match it.kind {
                    Kind::Folder => Err(std::io::ErrorKind::NotFound.into()),
                    _ => Ok(it),
                });
                revision.add(path, stat, now);
            }
            revision
        };
        Ok([revise(TRACKED, old_tracked, tracked), revise(PINNED, old_pinned, pinned)])
    }

    fn has_new_index(&self) -> bool {
        let known = |top: &[u8]| self.known_repository(top).map(|it| it.index);
        self.repositories.iter().any(|it| known(&it.top) != Some(it.index_stamp()))
    }

    /// Only the index can say which blob Git has made of a file that is filtered, or too large to read.
    pub(super) fn learn_aliases(&self, root: &Folder, found: &[Difference]) -> Result<()> {
        if !self.has_new_index() && !found.iter().any(|it| it.after.is_large()) {
            return Ok(());
        }
        for (folder, listing) in self.listings_from(b"")? {
            self.in_time()?;
            let Some(index) = self.repository_of(folder.as_bstr()).and_then(|it| it.index()) else {
                continue;
            };
            let has_filters = index.has_filters(&self.place);
            for item in listing.items.iter().filter(|item| has_filters || item.entry.is_large()) {
                let path = join(&folder, &item.name);
                if let Some(content) = item
                    .entry
                    .content()
                    .filter(|it| index.staged(&path).is_some_and(|id| id != it.id))
                    && let Some(blob) =
                        root.stat(&path).ok().and_then(|stat| index.vouches(&path, &stat))
                {
                    self.put_alias(content, blob)?;
                }
            }
        }
        Ok(())
    }
}

fn is_ignored(item: &crate::listing::Item) -> bool {
    item.entry == Entry::Unseen && item.stamp == Stamp::UNWATCHED
}

/// The listings as the walk has left them, before they are stored.
struct View<'a> {
    tree: &'a Worktree,
    walked: std::collections::HashMap<&'a [u8], &'a Listing>,
    walked_all: &'a [Revision],
}

impl View<'_> {
    fn all_ignored(&self) -> Result<HashSet<BString>> {
        let stored = self.tree.listings_from(b"")?;
        let stored =
            stored.iter().filter(|(folder, _)| !self.walked.contains_key(folder.as_slice()));
        let all = stored
            .map(|(folder, listing)| (folder, listing))
            .chain(self.walked_all.iter().map(|it| (&it.folder, &it.new)));
        let mut found = HashSet::new();
        for (folder, listing) in all {
            found.extend((listing.role == Role::Apart).then(|| folder.clone()));
            found.extend(
                listing.items.iter().filter(|it| is_ignored(it)).map(|it| join(folder, &it.name)),
            );
        }
        Ok(found)
    }

    fn has_come_into_view(&self, path: &[u8]) -> bool {
        let (folder, name) = split(path);
        self.walked.get(&**folder).and_then(|it| it.get(name)).is_some_and(|item| !is_ignored(item))
    }

    /// Whether a file is ignored, is no tool's product, and lies behind no symbolic link.
    fn may_pin(&self, path: &[u8]) -> Result<bool> {
        if sakshi_hazards::is_generated(&path.to_str_lossy()) {
            return Ok(false);
        }
        let mut inner = path;
        for folder in folders_of(path) {
            let stored = if self.walked.contains_key(&**folder) {
                None
            } else {
                self.tree.listing(folder)?
            };
            if let Some(listing) = self.walked.get(&**folder).copied().or(stored.as_ref()) {
                return Ok(listing.get(split(inner).1).is_some_and(is_ignored));
            }
            inner = folder;
        }
        Ok(false)
    }
}
