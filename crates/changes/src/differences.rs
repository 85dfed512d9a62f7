//! Which files differ, and where their versions are. No content is read here.

use std::collections::BTreeMap;

use gix::bstr::{BStr, BString, ByteSlice};
use gix::diff::tree::{Recorder, State, recorder::Change};
use gix::objs::TreeRefIter;
use gix::objs::tree::EntryMode;
use gix::{ObjectId, Repository};

use crate::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Source {
    Blob(ObjectId),
    Disk,
}

/// A side is `None` where there is no regular file: nothing, a symbolic link or a submodule.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Sides {
    pub(crate) old: Option<ObjectId>,
    pub(crate) new: Option<Source>,
}

pub(crate) struct Differences {
    is_wanted: fn(&str) -> bool,
    pub(crate) files: BTreeMap<BString, Sides>,
}

impl Differences {
    pub(crate) fn new(is_wanted: fn(&str) -> bool) -> Self {
        Self { is_wanted, files: BTreeMap::new() }
    }

    pub(crate) fn wants(&self, path: &BStr) -> bool {
        (self.is_wanted)(&path.to_str_lossy())
    }

    pub(crate) fn add_blobs(&mut self, path: &BStr, old: Option<ObjectId>, new: Option<ObjectId>) {
        if old != new && self.wants(path) {
            self.files.insert(path.into(), Sides { old, new: new.map(Source::Blob) });
        }
    }

    /// Adds what differs between two trees. `folder` is empty or ends with a slash.
    pub(crate) fn add_trees(
        &mut self,
        repository: &Repository,
        folder: &[u8],
        old: Option<ObjectId>,
        new: Option<ObjectId>,
    ) -> Result<()> {
        let tree = |id: Option<ObjectId>| {
            id.map_or_else(|| Ok(repository.empty_tree()), |id| repository.find_tree(id))
        };
        let (old, new, mut recorder) = (tree(old)?, tree(new)?, Recorder::default());
        let [old, new] = [&old, &new].map(|it| TreeRefIter::from_bytes(&it.data, it.id.kind()));
        gix::diff::tree(old, new, State::default(), &repository.objects, &mut recorder)
            .map_err(Error::of_git)?;
        for change in recorder.records {
            let (path, old, new) = match change {
                Change::Addition { path, entry_mode, oid, .. } => {
                    (path, None, blob(entry_mode, oid))
                }
                Change::Deletion { path, entry_mode, oid, .. } => {
                    (path, blob(entry_mode, oid), None)
                }
                Change::Modification {
                    path,
                    previous_entry_mode,
                    previous_oid,
                    entry_mode,
                    oid,
                } => (path, blob(previous_entry_mode, previous_oid), blob(entry_mode, oid)),
            };
            self.add_blobs([folder, &path].concat().as_bstr(), old, new);
        }
        Ok(())
    }
}

/// The id, if it is that of a regular file.
pub(crate) fn blob(mode: EntryMode, id: ObjectId) -> Option<ObjectId> {
    mode.is_blob().then_some(id)
}
