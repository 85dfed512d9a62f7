//! Git's index: which files are tracked, and which it has seen as they are now.

use std::cell::OnceCell;
use std::path::PathBuf;

use bstr::{BString, ByteSlice};
use gix_hash::ObjectId;
use gix_index::entry::{Flags, Stage};
use sakshi_git::git_folder::start_of;

use super::Repository;
use super::folder::LARGEST_TEXT;
use crate::Place;
use crate::place::{below, join, split};
use crate::stat::{Folder, Stamp, Stat};

/// Attributes under which a file on disk may differ from its blob, in more than its line ends.
const FILTERS: [&str; 3] = ["filter=", "ident", "working-tree-encoding"];
const LINE_ENDS: [&str; 3] = ["text", "eol", "crlf"];

pub(crate) struct Index {
    top: BString,
    file: gix_index::File,
    outer_attributes: Vec<PathBuf>,
    attributes: OnceCell<Vec<u8>>,
}

impl Repository {
    pub(crate) fn index_stamp(&self) -> Stamp {
        let stat = std::fs::canonicalize(&self.folder.own)
            .and_then(|it| Folder::open(&it)?.stat(b"index"));
        stat.map_or(Stamp::ABSENT, |stat| stat.stamp())
    }
}

impl Index {
    pub(super) fn read(repository: &Repository) -> Option<Self> {
        let path = Some(repository.folder.own.join("index")).filter(|it| it.is_file())?;
        let file =
            gix_index::File::at(path, repository.folder.hash, true, Default::default()).ok()?;
        let outer_attributes = repository.folder.attribute_files.clone();
        Some(Self {
            top: repository.top.clone(),
            file,
            outer_attributes,
            attributes: OnceCell::new(),
        })
    }

    /// The tracked paths that are this one, or lie below it.
    pub(crate) fn paths_from<'a>(&'a self, path: &'a [u8]) -> impl Iterator<Item = BString> + 'a {
        let inner = below(path, &self.top).unwrap_or_default();
        let entries = self.file.prefixed_entries(inner).unwrap_or_default().iter();
        let files = entries.filter(|it| !it.mode.is_submodule() && !it.mode.is_sparse());
        let paths = files.map(|it| it.path(&self.file));
        let is_safe =
            |it: &&bstr::BStr| !it.split_str("/").any(|part| part == b".." || part == b".git");
        paths
            .filter(move |it| below(it, inner).is_some())
            .filter(is_safe)
            .map(|it| join(&self.top, it))
    }

    pub(crate) fn tracks(&self, path: &[u8]) -> bool {
        self.paths_from(path).next().is_some()
    }

    fn entry(&self, path: &[u8]) -> Option<&gix_index::Entry> {
        let entry =
            self.file.entry_by_path_and_stage(below(path, &self.top)?, Stage::Unconflicted)?;
        (!entry.flags.contains(Flags::INTENT_TO_ADD)).then_some(entry)
    }

    pub(crate) fn staged(&self, path: &[u8]) -> Option<ObjectId> {
        self.entry(path).map(|entry| entry.id)
    }

    /// The blob that Git has made of the file, if the file has not been touched since.
    pub(crate) fn vouches(&self, path: &[u8], stat: &Stat) -> Option<ObjectId> {
        let gix_index::Entry { stat: seen, id, .. } = self.entry(path)?;
        let (modified, changed) =
            ((seen.mtime.secs, seen.mtime.nsecs), (seen.ctime.secs, seen.ctime.nsecs));
        let written = self.file.timestamp();
        let is_older = modified < (written.unix_seconds() as u32, written.nanoseconds());
        (is_older && Stamp::new(modified, changed, seen.ino, seen.size) == stat.stamp())
            .then_some(*id)
    }

    fn has_attribute(&self, place: &Place, names: &[&str]) -> bool {
        let all = self.attributes.get_or_init(|| {
            let paths = self.file.entries().iter().map(|it| it.path(&self.file));
            let tracked = paths
                .filter(|path| split(path).1 == ".gitattributes")
                .chain([".gitattributes".into()]);
            let files = tracked.map(|path| place.on_disk(&join(&self.top, path)));
            let files = files.chain(self.outer_attributes.iter().cloned());
            Vec::from_iter(files.filter_map(|file| start_of(&file, LARGEST_TEXT))).join(&b'\n')
        });
        let mut rules = all
            .lines()
            .filter(|line| !line.starts_with(b"#"))
            .flat_map(|it| it.fields_with(|c| c.is_whitespace()).skip(1));
        rules.any(|rule| names.iter().any(|name| rule.starts_with_str(name)))
    }

    pub(crate) fn has_filters(&self, place: &Place) -> bool {
        self.has_attribute(place, &FILTERS)
    }
}

impl Repository {
    /// The index, if a blob in it is known to have the very bytes of its file.
    pub(crate) fn literal_index(&self, place: &Place) -> Option<&Index> {
        let index = self.index().filter(|_| !self.folder.may_convert)?;
        (!index.has_filters(place) && !index.has_attribute(place, &LINE_ENDS)).then_some(index)
    }
}
