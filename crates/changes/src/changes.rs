//! The changes of one range in one repository.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use gix::discover::upwards;
use gix::odb::Store;
use gix::{ObjectId, Repository, ThreadSafeRepository};
use rayon::prelude::*;

use crate::differences::{Differences, Source};
use crate::range::Commits;
use crate::texts::Reader;
use crate::{ChangedFile, End, Error, Range, Result, Unread, index, working_tree};

/// A thread takes so many files at a time. A diff with no more than that starts no thread.
const FILES_IN_BATCH: usize = 8;
const CACHED_BYTES: usize = 32 << 20;

/// Keeps the objects that others in a pack are stored as changes to.
type PackCache = gix::odb::pack::cache::lru::StaticLinkedList<64>;

pub struct Changes {
    repository: Repository,
    commits: Option<Commits>,
    base_tree: Option<ObjectId>,
    differences: Differences,
    unlisted: Vec<Unread>,
    base_files: OnceCell<BTreeMap<String, ObjectId>>,
}

#[derive(Debug)]
pub struct Commit {
    pub id: String,
    pub message: String,
}

impl Changes {
    /// Finds the changed files whose paths are wanted, in the repository that `folder` lies in.
    /// Git's own variables hold, since `git commit -a` shows its hooks another index through one.
    pub fn find(folder: &Path, range: Range<'_>, is_wanted: fn(&str) -> bool) -> Result<Self> {
        let repository = open(folder)?;
        let commits = range.commits(&repository)?;
        let tree = |commit| Ok::<_, Error>(repository.find_commit(commit)?.tree_id()?.detach());
        let base_tree = commits.as_ref().map(|it| tree(it.base)).transpose()?;
        let (mut differences, mut unlisted) = (Differences::new(is_wanted), Vec::new());
        if let End::Commit(_) = range.end {
            let head_tree = commits.as_ref().map(|it| tree(it.head)).transpose()?;
            differences.add_trees(&repository, b"", base_tree, head_tree)?;
        } else {
            let top = repository.workdir().ok_or(Error::Bare)?;
            let index = repository.index_or_empty()?;
            index::compare(&repository, base_tree, &index, &mut differences)?;
            if range.end == End::WorkingTree {
                unlisted = working_tree::compare(&repository, top, &index, &mut differences)?;
            } else if let Some(path) = index::first_conflict(&index) {
                return Err(Error::Conflict(path.to_string()));
            }
        }
        let base_files = OnceCell::new();
        Ok(Self { repository, commits, base_tree, differences, unlisted, base_files })
    }

    /// The id of the commit that the changes start from.
    pub fn base(&self) -> Option<String> {
        self.commits.as_ref().map(|it| it.base.to_string())
    }

    /// Shows each changed text to `inspect`, on several threads. The results are in the order of
    /// their paths, and beside them is what could not be read.
    pub fn read<T: Send>(
        &self,
        inspect: impl Fn(ChangedFile<'_>) -> T + Sync,
    ) -> Result<(Vec<T>, Vec<Unread>)> {
        let (files, top) = (Vec::from_iter(&self.differences.files), self.top());
        let batches = if files.len() <= FILES_IN_BATCH {
            vec![Reader::new(&self.repository.objects, top).compare_all(&files, inspect)?]
        } else {
            // The repository's own store is bound to this thread. gitoxide's feature `parallel`
            // would lift that, but also have the hooks start threads to read an index.
            let store = Store::try_from(self.repository.objects.store_ref());
            let store = Arc::new(store.map_err(Error::of_git)?);
            let open =
                || store.to_cache_arc().with_pack_cache(|| Box::new(PackCache::new(CACHED_BYTES)));
            let batches = files.par_chunks(FILES_IN_BATCH).map_init(open, |objects, batch| {
                Reader::new(objects, top).compare_all(batch, &inspect)
            });
            batches.collect::<Result<_>>()?
        };
        let (mut inspected, mut unread) = (Vec::new(), self.unlisted.clone());
        for file in batches.into_iter().flatten() {
            match file {
                Ok(result) => inspected.push(result),
                Err(file) => unread.push(file),
            }
        }
        Ok((inspected, unread))
    }

    /// The base's texts of the files that `choose` picks from all its paths.
    pub fn base_texts(
        &self,
        choose: impl for<'a> FnOnce(&mut dyn Iterator<Item = &'a str>) -> Vec<&'a str>,
    ) -> Result<Vec<String>> {
        let (files, mut reader) =
            (self.base_files()?, Reader::new(&self.repository.objects, self.top()));
        let mut texts = Vec::new();
        for path in choose(&mut files.keys().map(String::as_str)) {
            let content = reader.read(path.into(), files.get(path).copied().map(Source::Blob))?;
            texts.extend(content.text().map(String::from));
        }
        Ok(texts)
    }

    fn base_files(&self) -> Result<&BTreeMap<String, ObjectId>> {
        if let Some(known) = self.base_files.get() {
            return Ok(known);
        }
        let mut all = Differences::new(|_| true);
        all.add_trees(&self.repository, b"", self.base_tree, None)?;
        let files = all.files.iter().filter_map(|(path, it)| Some((path.to_string(), it.old?)));
        Ok(self.base_files.get_or_init(|| files.collect()))
    }

    /// The commits that were made since the base.
    pub fn commits(&self) -> Result<Vec<Commit>> {
        let Some(Commits { base, head }) = self.commits else { return Ok(Vec::new()) };
        let mut commits = Vec::new();
        for found in self.repository.rev_walk([head]).with_hidden([base]).all()? {
            let commit = found?.object()?;
            let message = sakshi_text::decode(commit.message_raw_sloppy()).text.into_owned();
            commits.push(Commit { id: commit.id.to_string(), message });
        }
        Ok(commits)
    }

    fn top(&self) -> &Path {
        self.repository.workdir().unwrap_or(self.repository.git_dir())
    }
}

fn open(folder: &Path) -> Result<Repository> {
    let search = upwards::Options { match_ceiling_dir_or_error: false, ..Default::default() };
    // Git does not verify the index's checksum either, which takes longer than reading it.
    let settings =
        |options: gix::open::Options, _| options.config_overrides(["index.skipHash=true"]);
    let repository =
        ThreadSafeRepository::discover_with_environment_overrides_opts(folder, search, settings)
            .map_err(|it| if it.is_not_found() { Error::NoRepository } else { it.into() })?
            .to_thread_local();
    let references = repository.config_snapshot().string("extensions.refStorage");
    if references.is_some_and(|format| format != "files") {
        return Err(Error::Reftable);
    }
    Ok(repository)
}
