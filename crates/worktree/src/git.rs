//! A repository, as far as snapshots need it. Everything here only reads.

mod conversions;
mod folder;
mod index;
mod log;
mod remotes;

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use bstr::{BString, ByteSlice};
use gix_hash::ObjectId;
use gix_object::FindExt;
use gix_object::tree::EntryMode;
use sakshi_git::git_folder::start_of;

use crate::place::{below, join};
use crate::{Error, Place, Result};
pub(crate) use folder::GitFolder;
use index::Index;

const MOST_BRANCHES: usize = 200;
const MOST_WALKED: usize = 500;
/// Commits that an unfinished merge or its like is taking work from.
const IN_PROGRESS: [&str; 4] = ["MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD"];

/// Where `--autostash` notes its stash, which is not on the list, until the rebase or the merge is over.
const AUTOSTASHES: [&str; 3] =
    ["rebase-merge/autostash", "rebase-apply/autostash", "MERGE_AUTOSTASH"];

type Tree = HashMap<BString, (ObjectId, EntryMode)>;

pub(crate) struct Repository {
    pub(crate) top: BString,
    pub(crate) folder: GitFolder,
    /// `None` before the first commit of a branch.
    pub(crate) head: Option<ObjectId>,
    references: gix_ref::file::Store,
    objects: OnceCell<Option<gix_odb::Handle>>,
    /// By the id of a tree, or of its commit.
    trees: RefCell<HashMap<ObjectId, Rc<Tree>>>,
    index: OnceCell<Option<Index>>,
    keepers: OnceCell<Vec<ObjectId>>,
}

/// A file that a stash or a commit holds, and the commit under it does not.
pub(crate) struct Shelved {
    pub(crate) path: BString,
    pub(crate) id: ObjectId,
    pub(crate) mode: EntryMode,
    pub(crate) committed: Option<ObjectId>,
}

impl Repository {
    /// `None` if the folder has no `.git`.
    pub(crate) fn open(place: &Place, top: &[u8]) -> Result<Option<Self>> {
        let Some(folder) = GitFolder::at(&place.on_disk(top), &place.settings)? else {
            return Ok(None);
        };
        let (own, common) = (folder.own.clone(), folder.common.clone());
        let references = match folder.is_linked() {
            true => gix_ref::file::Store::for_linked_worktree(own, common, folder.hash),
            false => gix_ref::file::Store::at(own, folder.hash),
        };
        let (objects, trees, index, keepers) = Default::default();
        let mut opened = Self {
            top: top.into(),
            folder,
            head: None,
            references,
            objects,
            trees,
            index,
            keepers,
        };
        opened.head = opened.resolve("HEAD")?;
        Ok(Some(opened))
    }

    fn resolve(&self, name: &str) -> Result<Option<ObjectId>> {
        let mut name = BString::from(name);
        for _ in 0..5 {
            match self
                .references
                .try_find(name.as_bstr())
                .map_err(Error::of_git)?
                .map(|it| it.target)
            {
                Some(gix_ref::Target::Object(id)) => return Ok(Some(id)),
                Some(gix_ref::Target::Symbolic(next)) => name = next.into_inner(),
                None => break,
            }
        }
        Ok(None)
    }

    /// Whether `git checkout NAME` would switch to a branch or a tag.
    pub(crate) fn knows_reference(&self, name: &str) -> bool {
        [name.to_owned(), format!("origin/{name}")]
            .iter()
            .any(|it| matches!(self.resolve(it), Ok(Some(_))))
    }

    fn objects(&self) -> Option<&gix_odb::Handle> {
        let open = || gix_odb::at(self.folder.common.join("objects"), self.folder.hash).ok();
        self.objects.get_or_init(open).as_ref()
    }

    pub(crate) fn blob(&self, id: ObjectId) -> Option<Vec<u8>> {
        let objects = self.objects().filter(|_| id.kind() == self.folder.hash)?;
        Some(objects.find_blob(&id, &mut Vec::new()).ok()?.data.to_vec())
    }

    fn parents(&self, commit: ObjectId) -> Option<Vec<ObjectId>> {
        Some(
            self.objects()?.find_commit_iter(&commit, &mut Vec::new()).ok()?.parent_ids().collect(),
        )
    }

    /// The tree with this id, or that of the commit with it.
    fn tree(&self, id: ObjectId) -> Option<Rc<Tree>> {
        if let Some(known) = self.trees.borrow().get(&id) {
            return Some(Rc::clone(known));
        }
        let mut buffer = Vec::new();
        let object = self.objects()?.find(&id, &mut buffer).ok()?;
        let tree = match object.kind {
            gix_object::Kind::Commit => {
                self.tree(object.try_into_commit_iter()?.tree_id().ok()?)?
            }
            _ => {
                let entries = object.try_into_tree_iter()?.flatten();
                Rc::new(entries.map(|it| (it.filename.into(), (it.oid.into(), it.mode))).collect())
            }
        };
        self.trees.borrow_mut().insert(id, Rc::clone(&tree));
        Some(tree)
    }

    /// The blob that a commit has at a path of the working tree.
    pub(crate) fn in_commit(&self, commit: Option<ObjectId>, path: &[u8]) -> Option<ObjectId> {
        let mut found = (commit?, None);
        for name in below(path, &self.top)?.split_str("/") {
            let (id, mode) = *self.tree(found.0)?.get(name.as_bstr())?;
            found = (id, Some(mode));
        }
        found.1?.is_blob_or_symlink().then_some(found.0)
    }

    pub(crate) fn committed(&self, path: &[u8]) -> Option<ObjectId> {
        self.in_commit(self.head, path)
    }

    /// The commits in which work may lie that has left the tree: those of branches, tags, stashes and a
    /// merge in progress.
    pub(crate) fn keepers(&self) -> &[ObjectId] {
        self.keepers.get_or_init(|| self.keepers_but(&[]))
    }

    /// The same, were these stashes dropped.
    pub(crate) fn keepers_but(&self, dropped: &[ObjectId]) -> Vec<ObjectId> {
        let branches = || {
            let (platform, prefix) = (self.references.iter().ok()?, b"refs/".try_into().ok()?);
            let all = platform
                .prefixed(prefix)
                .ok()?
                .flatten()
                .filter(|it| it.name.as_bstr() != "refs/stash")
                .take(MOST_BRANCHES);
            Some(Vec::from_iter(all.filter_map(|it| it.target.try_id().map(ObjectId::from))))
        };
        let in_progress = IN_PROGRESS.iter().filter_map(|name| self.resolve(name).ok()?);
        let autostashes = AUTOSTASHES.iter().filter_map(|name| {
            ObjectId::from_hex(start_of(&self.folder.own.join(name), 100)?.trim_ascii()).ok()
        });
        let stashes =
            self.stashes().into_iter().filter(|it| !dropped.contains(it)).flat_map(|stash| {
                // The third parent has the untracked files.
                self.parents(stash)
                    .and_then(|parents| parents.get(2).copied())
                    .into_iter()
                    .chain([stash])
            });
        self.head
            .into_iter()
            .chain(stashes)
            .chain(in_progress)
            .chain(autostashes)
            .chain(branches().unwrap_or_default())
            .collect()
    }

    /// The different blobs that these commits have at a path.
    pub(crate) fn versions(&self, path: &[u8], commits: &[ObjectId]) -> HashSet<ObjectId> {
        commits.iter().filter_map(|commit| self.in_commit(Some(*commit), path)).collect()
    }

    /// Whether a commit is in the history of any keeper, or too many are newer for that to be found out.
    pub(crate) fn reaches(&self, wanted: ObjectId) -> bool {
        if self.head == Some(wanted) {
            return true;
        }
        let (Some((made, _)), mut seen) = (self.commit(wanted), HashSet::new()) else {
            return false;
        };
        let mut next = Vec::from_iter(self.keepers().iter().rev().copied());
        while let Some(id) = next.pop() {
            if id == wanted || seen.len() > MOST_WALKED {
                return true;
            }
            let commit = seen.insert(id).then(|| self.commit(id)).flatten();
            next.extend(
                commit
                    .filter(|(time, _)| *time >= made)
                    .into_iter()
                    .flat_map(|(_, parents)| parents),
            );
        }
        false
    }

    /// The files that `new` has, and `old` has not or has otherwise.
    pub(crate) fn differences(&self, old: Option<ObjectId>, new: ObjectId) -> Vec<Shelved> {
        let mut found = Vec::new();
        self.compare(&self.top, old, new, &mut found);
        found.sort_by(|a, b| a.path.cmp(&b.path));
        found
    }

    pub(crate) fn stashed(&self, stash: ObjectId) -> Vec<Shelved> {
        let parents = self.parents(stash).unwrap_or_default();
        let untracked = parents.get(2).into_iter().flat_map(|it| self.differences(None, *it));
        self.differences(parents.first().copied(), stash).into_iter().chain(untracked).collect()
    }

    fn compare(
        &self,
        folder: &[u8],
        old: Option<ObjectId>,
        new: ObjectId,
        found: &mut Vec<Shelved>,
    ) {
        let old = old.and_then(|id| self.tree(id)).unwrap_or_default();
        for (name, &(id, mode)) in self.tree(new).iter().flat_map(|tree| tree.iter()) {
            let committed = old.get(name).map(|(id, _)| *id);
            // An undo writes to these paths, and a tree can be made to hold any name.
            let is_safe = !name.contains(&b'/')
                && !name.contains(&b'\\')
                && name != ".."
                && !name.eq_ignore_ascii_case(b".git");
            if committed == Some(id) || !is_safe {
            } else if mode.is_tree() {
                self.compare(&join(folder, name), committed, id, found);
            } else if mode.is_blob_or_symlink() {
                found.push(Shelved { path: join(folder, name), id, mode, committed });
            }
        }
    }

    pub(crate) fn index(&self) -> Option<&Index> {
        self.index.get_or_init(|| Index::read(self)).as_ref()
    }
}
