//! Brings the listings up to date with the disk, and says what differs.
//!
//! `sweep` finds the folders in which any stamp has changed, `walk` lists those again, `extras` sees to
//! the ignored files that are kept all the same, and `reading` names and saves the new content.

mod extras;
mod ignore;
mod reading;
mod sweep;
mod walk;

use std::collections::{BTreeMap, HashSet};
use std::time::SystemTime;

use bstr::{BString, ByteSlice};

use crate::entry::Entry;
use crate::listing::{Item, Listing, PINNED};
use crate::place::{folders_of, split};
use crate::stat::{self, Folder, Kind, Stamp, Stat};
use crate::{Result, Worktree};

/// How much of the tree to look at.
#[derive(Debug, Clone, Default)]
pub(crate) struct Scope {
    /// Only the folders of these files, or else everything.
    pub(crate) files: Option<Vec<BString>>,
    /// Paths to keep from now on, should they be small ignored files.
    pub(crate) pins: Vec<BString>,
}

/// A path whose entry is not what it was.
#[derive(Debug, Clone)]
pub(crate) struct Difference {
    pub(crate) path: BString,
    pub(crate) before: Entry,
    pub(crate) after: Entry,
    pub(crate) is_ignored: bool,
}

/// A listing that is being made anew.
struct Revision {
    folder: BString,
    old: Listing,
    new: Listing,
    /// The items that have yet to be read, by their place.
    unread: Vec<(usize, Stat)>,
    /// What stands for an item that only the old listing has, or only the new one.
    vanished: Entry,
    appeared: Entry,
}

impl Revision {
    fn path(&self, name: &[u8]) -> BString {
        crate::place::join(if self.folder.starts_with(b"/") { b"" } else { &self.folder }, name)
    }

    /// Adds an item for what the disk has under a name. One whose stamp is unchanged is not read.
    fn add(&mut self, name: BString, stat: std::io::Result<Stat>, now: SystemTime) {
        let (stamp, entry) = match stat {
            Err(error) if stat::is_absent(&error) => (Stamp::ABSENT, Entry::Absent),
            Err(_) => (Stamp::STALE, Entry::Unseen),
            Ok(Stat { kind: Kind::Folder, mode, .. }) => (Stamp::UNWATCHED, Entry::Folder(mode)),
            Ok(Stat { kind: Kind::Other, .. }) => (Stamp::UNWATCHED, Entry::Unseen),
            Ok(stat) => match self
                .old
                .get(&name)
                .filter(|it| it.stamp == stat.stamp() && it.entry != Entry::Unseen)
            {
                Some(known) => (known.stamp, known.entry),
                None => {
                    self.unread.push((self.new.items.len(), stat));
                    (stat.settled_stamp(now), Entry::Unseen)
                }
            },
        };
        self.new.items.push(Item { name, stamp, entry });
    }

    fn differences(&self) -> impl Iterator<Item = Difference> {
        let kept = self.new.items.iter().map(|item| {
            (&item.name, self.old.get(&item.name).map_or(self.appeared, |it| it.entry), item.entry)
        });
        let gone = self.old.items.iter().filter(|item| self.new.get(&item.name).is_none());
        let all = kept.chain(gone.map(|item| (&item.name, item.entry, self.vanished)));
        let differing = all.filter(|(_, before, after)| {
            before != after && !(before.is_folder() && after.is_folder())
        });
        let is_ignored = self.folder == PINNED;
        differing.map(move |(name, before, after)| Difference {
            path: self.path(name),
            before,
            after,
            is_ignored,
        })
    }
}

impl Worktree {
    /// The differences, sorted by path. Those from or to [`Entry::Unseen`] are among them.
    pub(crate) fn scan(&mut self, scope: &Scope) -> Result<Vec<Difference>> {
        let (root, now) = (Folder::open(&self.place.root)?, SystemTime::now());
        let is_first = self.state.position == 0;
        let touched: HashSet<BString> = match scope.files.as_ref().filter(|_| !is_first) {
            None => self.sweep(&root)?,
            // The file may be the first in a new folder.
            Some(files) => {
                let is_listed = |folder: &&bstr::BStr| !matches!(self.listing(folder), Ok(None));
                files
                    .iter()
                    .filter_map(|file| folders_of(file).find(is_listed))
                    .map(BString::from)
                    .collect()
            }
        };
        let mut revisions = self.walk(&root, &touched, now)?;
        let extras = self.revise_extras(&root, &revisions, scope, now)?;
        revisions.extend(extras);
        self.read_content(&mut revisions, is_first)?;

        let mut found: Vec<Difference> = Vec::new();
        for revision in &revisions {
            self.in_time()?;
            found.extend(revision.differences());
            if revision.new.stamp == Stamp::ABSENT {
                self.put_listing(&revision.folder, None)?;
            } else if revision.new != revision.old {
                self.put_listing(&revision.folder, Some(&revision.new))?;
            }
        }
        if scope.files.is_none() {
            self.learn_aliases(&root, &found)?;
        }
        let found = combined(found);
        for Difference { path, before, after, is_ignored } in &found {
            let part = before.part(path.as_bstr()).toggle(after.part(path.as_bstr()));
            self.state.content = self.state.content.toggle(part);
            // An ignored file that comes into view has not changed.
            let is_news = *before != Entry::Unseen && *after != Entry::Unseen;
            if is_news
                && (!is_ignored || is_settings(path))
                && sakshi_text::files::may_be_read_by_checks(&path.to_str_lossy())
            {
                let part =
                    |entry: &Entry| entry.version().map(|it| it.and(path)).unwrap_or_default();
                self.state.code = self.state.code.toggle(part(before)).toggle(part(after));
            }
        }
        Ok(found)
    }
}

/// Ignored files that are kept without being named, since nothing can make them again.
pub(crate) fn is_settings(path: &[u8]) -> bool {
    let name = split(path).1;
    name == ".env" || name.starts_with(b".env.") || name == ".envrc"
}

/// A file that passes between its folder's listing and the extras differs in both, and is seen in one.
fn combined(found: Vec<Difference>) -> Vec<Difference> {
    let mut by_path: BTreeMap<BString, Difference> = BTreeMap::new();
    for mut it in found {
        if let Some(other) = by_path.remove(&it.path) {
            let seen = |own, others| if own == Entry::Unseen { others } else { own };
            it.is_ignored =
                if it.after == Entry::Unseen { other.is_ignored } else { it.is_ignored };
            (it.before, it.after) = (seen(it.before, other.before), seen(it.after, other.after));
        }
        by_path.insert(it.path.clone(), it);
    }
    by_path.into_values().filter(|it| it.before != it.after).collect()
}
