//! What differs between a tree and Git's index.

use gix::bstr::{BStr, ByteSlice};
use gix::index::entry::{Flags, Stage};
use gix::index::extension::Tree as CachedTree;
use gix::index::{Entry, State};
use gix::{ObjectId, Repository};

use crate::Result;
use crate::differences::{Differences, blob};

/// The blob that a commit would take from this entry.
pub(crate) fn staged(entry: &Entry) -> Option<ObjectId> {
    let is_staged =
        entry.stage() == Stage::Unconflicted && !entry.flags.contains(Flags::INTENT_TO_ADD);
    blob(entry.mode.to_tree_entry_mode().filter(|_| is_staged)?, entry.id)
}

pub(crate) fn first_conflict(index: &State) -> Option<&BStr> {
    index.entries().iter().find(|it| it.stage() != Stage::Unconflicted).map(|it| it.path(index))
}

pub(crate) fn compare(
    repository: &Repository,
    base: Option<ObjectId>,
    index: &State,
    differences: &mut Differences,
) -> Result<()> {
    let mut is_compared = vec![false; index.entries().len()];
    let mut folders = Vec::from_iter(base.map(|id| (Vec::new(), id, index.tree())));
    while let Some((folder, id, cached)) = folders.pop() {
        // The index remembers the trees that it matches, so most folders need not be read.
        if cached.is_some_and(|it| it.num_entries.is_some() && it.id == id) {
            is_compared[index.prefixed_entries_range(folder.as_bstr()).unwrap_or(0..0)].fill(true);
            continue;
        }
        // A sparse index has one entry for a whole folder.
        if let Ok(at) = index.entry_index_by_path(folder.as_bstr()) {
            is_compared[at] = true;
            differences.add_trees(repository, &folder, Some(id), Some(index.entry(at).id))?;
            continue;
        }
        for entry in repository.find_tree(id)?.decode()?.entries {
            let path = [&folder[..], entry.filename].concat();
            if entry.mode.is_tree() {
                let cached = cached.and_then(|it| child(it, entry.filename));
                folders.push(([&path[..], b"/"].concat(), entry.oid.into(), cached));
                continue;
            }
            let at = index.entry_index_by_path(path.as_bstr()).ok();
            at.inspect(|at| is_compared[*at] = true);
            let new = at.and_then(|at| staged(index.entry(at)));
            differences.add_blobs(path.as_bstr(), blob(entry.mode, entry.oid.into()), new);
        }
    }
    for (entry, _) in index.entries().iter().zip(is_compared).filter(|(_, is_done)| !is_done) {
        match entry.mode.is_sparse() {
            true => differences.add_trees(repository, entry.path(index), None, Some(entry.id))?,
            false => differences.add_blobs(entry.path(index), None, staged(entry)),
        }
    }
    Ok(())
}

fn child<'a>(tree: &'a CachedTree, name: &[u8]) -> Option<&'a CachedTree> {
    // gitoxide sorts them by name.
    tree.children.get(tree.children.binary_search_by(|it| it.name[..].cmp(name)).ok()?)
}
