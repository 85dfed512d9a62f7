//! Lists again the folders that have changed, from the top down.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::{Instant, SystemTime};
use std::{fs, io};

use bstr::{BString, ByteSlice, ByteVec};

use super::Revision;
use super::ignore::Rules;
use crate::entry::Entry;
use crate::git::{GitFolder, Repository};
use crate::listing::{Item, Listing, Role};
use crate::place::{folders_of, join};
use crate::stat::{self, Folder, Kind, Stamp};
use crate::{Place, Result, Worktree, parallel};

/// A folder that holds one of these is a cache or a virtual environment.
const CACHE_MARKS: [&str; 2] = ["CACHEDIR.TAG", "pyvenv.cfg"];
const IGNORE_FILE: &str = ".gitignore";
const LARGEST_IGNORE_FILE: u64 = 1 << 20;
const FOLDERS_PER_THREAD: usize = 8;

struct Visit {
    folder: BString,
    old: Option<Listing>,
    /// What its files were before, if it has no listing.
    appeared: Entry,
    rules: Arc<Rules>,
}

/// What the threads of a walk share.
struct Walk<'a> {
    place: &'a Place,
    root: &'a Folder,
    touched: &'a HashSet<BString>,
    own_folder: Option<BString>,
    now: SystemTime,
    deadline: Instant,
}

impl Worktree {
    pub(super) fn walk(
        &mut self,
        root: &Folder,
        touched: &HashSet<BString>,
        now: SystemTime,
    ) -> Result<Vec<Revision>> {
        let own_folder = fs::canonicalize(&self.place.settings.data_folder).ok();
        let own_folder = own_folder.and_then(|it| self.place.relative(&it));
        // With sakshi's own folder at the top, the snapshots at least must stay out of themselves.
        let own_folder =
            own_folder.map(|it| if it.is_empty() { crate::place::FOLDER.into() } else { it });
        let place = self.place.clone();
        let walk = Walk { place: &place, root, touched, own_folder, now, deadline: self.deadline };
        let on_the_way: HashSet<_> =
            touched.iter().flat_map(|it| folders_of(it).chain([it.as_bstr()])).collect();
        let git = self.repositories.first().filter(|it| it.top.is_empty()).map(|it| &it.folder);
        let (old, rules) = (self.listing(b"")?, Rules::at_top(b"", git));
        let mut visits =
            vec![Visit { folder: BString::default(), old, appeared: Entry::Unseen, rules }];
        let mut revisions = Vec::new();
        while !visits.is_empty() {
            let visited =
                parallel::map(&visits, FOLDERS_PER_THREAD, self.deadline, |it| walk.visit(it))?;
            self.in_time()?;
            visits.clear();
            // A folder that cannot be read stays as it is listed.
            for (revision, rules) in visited.into_iter().flatten() {
                let has_new_rules = revision.new.rules != revision.old.rules;
                for item in revision.new.items.iter().filter(|item| item.entry.is_folder()) {
                    let (folder, before) =
                        (revision.path(&item.name), revision.old.get(&item.name));
                    let before = before.map_or(revision.appeared, |it| it.entry);
                    if has_new_rules || !before.is_folder() || on_the_way.contains(folder.as_bstr())
                    {
                        let is_new = before != Entry::Unseen && !before.is_folder();
                        let appeared = if is_new { Entry::Absent } else { Entry::Unseen };
                        let (old, rules) = (self.listing(&folder)?, Arc::clone(&rules));
                        visits.push(Visit { folder, old, appeared, rules });
                    }
                }
                self.drop_folders(&revision, &mut revisions)?;
                if revision.new.role == Role::Repository && revision.old.role != Role::Repository {
                    self.add_repository(&revision.folder);
                }
                revisions.push(revision);
            }
        }
        Ok(revisions)
    }

    fn add_repository(&mut self, top: &BString) {
        if let (Err(at), Ok(Some(repository))) = (
            self.repositories.binary_search_by(|it| it.top.cmp(top)),
            Repository::open(&self.place, top),
        ) {
            self.repositories.insert(at, repository);
        }
    }

    /// Ends the listings below each item that is a folder no more.
    fn drop_folders(&self, revision: &Revision, revisions: &mut Vec<Revision>) -> Result<()> {
        for item in revision.old.items.iter().filter(|item| item.entry.is_folder()) {
            let vanished =
                match revision.new.get(&item.name).map_or(revision.vanished, |it| it.entry) {
                    Entry::Folder(_) => continue,
                    // An item that has yet to be read is a file.
                    Entry::Unseen
                        if revision
                            .unread
                            .iter()
                            .all(|(at, _)| revision.new.items[*at].name != item.name) =>
                    {
                        Entry::Unseen
                    }
                    _ => Entry::Absent,
                };
            for (folder, old) in self.listings_from(&revision.path(&item.name))? {
                let new = Listing { stamp: Stamp::ABSENT, ..Listing::default() };
                revisions.push(Revision {
                    folder,
                    old,
                    new,
                    unread: Vec::new(),
                    vanished,
                    appeared: vanished,
                });
            }
        }
        Ok(())
    }
}

impl Walk<'_> {
    fn visit(
        &self,
        Visit { folder: path, old, appeared, rules }: &Visit,
    ) -> io::Result<(Revision, Arc<Rules>)> {
        let (folder, on_disk) = (self.root.enter(path)?, self.place.on_disk(path));
        let stat = folder.own_stat()?;
        let (role, mut rules) = self.role(path, &folder, rules);
        if let Ok(text) = stat::read(&on_disk.join(IGNORE_FILE), Kind::File, LARGEST_IGNORE_FILE) {
            rules = rules.and(path, text);
        }
        let was_apart = old.as_ref().is_some_and(|it| it.role == Role::Apart);
        let mut revision = Revision {
            folder: path.clone(),
            appeared: if was_apart {
                Entry::Unseen
            } else if old.is_some() {
                Entry::Absent
            } else {
                *appeared
            },
            vanished: if role == Role::Apart { Entry::Unseen } else { Entry::Absent },
            old: old.clone().unwrap_or_default(),
            new: Listing {
                stamp: stat.settled_stamp(self.now),
                rules: rules.digest(),
                role,
                items: Vec::new(),
            },
            unread: Vec::new(),
        };
        let same_names = old
            .as_ref()
            .filter(|it| (it.stamp, it.rules, it.role) == (stat.stamp(), rules.digest(), role));
        let names = match same_names {
            _ if role == Role::Apart => Vec::new(),
            Some(old) if !self.touched.contains(path) => {
                revision.new = old.clone();
                Vec::new()
            }
            Some(old) => {
                let is_ignored = |it: &Item| {
                    it.entry == Entry::Unseen
                        && (it.stamp == Stamp::UNWATCHED || it.name == IGNORE_FILE)
                };
                old.items.iter().map(|item| (item.name.clone(), is_ignored(item))).collect()
            }
            None => self.list(&on_disk, |name, is_folder| {
                rules.ignore(join(path, name).as_bstr(), is_folder)
            })?,
        };
        for (name, is_ignored) in names {
            self.in_time()?;
            if is_ignored {
                // A file of rules counts even where it ignores itself.
                let rules = (name == IGNORE_FILE).then(|| folder.stat(&name).ok()).flatten();
                let stamp = rules.map_or(Stamp::UNWATCHED, |stat| stat.settled_stamp(self.now));
                revision.new.items.push(Item { name, stamp, entry: Entry::Unseen });
            } else {
                match folder.stat(&name) {
                    Err(error) if stat::is_absent(&error) => {}
                    stat => revision.add(name, stat, self.now),
                }
            }
        }
        Ok((revision, rules))
    }

    /// What a folder is, and the rules that it starts from.
    fn role(&self, path: &BString, folder: &Folder, outer: &Arc<Rules>) -> (Role, Arc<Rules>) {
        let has = |name: &str| folder.stat(name.as_bytes()).is_ok();
        let role = match path.is_empty() {
            true => Role::Plain,
            false if self.own_folder.as_ref() == Some(path) || CACHE_MARKS.into_iter().any(has) => {
                Role::Apart
            }
            false if !has(".git") => Role::Plain,
            false => match GitFolder::at(&self.place.on_disk(path), &self.place.settings) {
                Ok(Some(git)) if !git.is_linked() => {
                    return (Role::Repository, Rules::at_top(path, Some(&git)));
                }
                Ok(None) => Role::Plain,
                _ => Role::Apart,
            },
        };
        (role, Arc::clone(outer))
    }

    /// The sorted names in a folder, each with whether it is ignored.
    fn list(
        &self,
        folder: &std::path::Path,
        is_ignored: impl Fn(&[u8], bool) -> bool,
    ) -> io::Result<Vec<(BString, bool)>> {
        let mut names = Vec::new();
        for entry in fs::read_dir(folder)? {
            self.in_time()?;
            let entry = entry?;
            let Ok(name) = Vec::from_os_string(entry.file_name()) else { continue };
            if name != b".git" {
                let is_ignored = is_ignored(&name, entry.file_type().is_ok_and(|it| it.is_dir()));
                names.push((name.into(), is_ignored));
            }
        }
        names.sort_unstable();
        Ok(names)
    }

    /// One folder may hold a million files.
    fn in_time(&self) -> io::Result<()> {
        if Instant::now() < self.deadline { Ok(()) } else { Err(io::ErrorKind::TimedOut.into()) }
    }
}
