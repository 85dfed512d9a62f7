//! What differs between Git's index and the files on disk, untracked ones included.

use std::path::Path;

use gix::Repository;
use gix::bstr::{BStr, ByteSlice};
use gix::index::entry::{Flags, Mode, Stat, stat};
use gix::index::{Entry, State};
use gix::worktree::stack::state::ignore::Source as IgnoreFiles;
use walkdir::WalkDir;

use crate::differences::{Differences, Sides, Source};
use crate::index::staged;
use crate::{Error, Result, Unread};

/// Stricter than Git may be set to be, since a doubt costs only the reading of a file.
const STRICT: stat::Options =
    stat::Options { trust_ctime: true, check_stat: true, use_nsec: true, use_stdev: false };

/// Lays the working tree over `differences`, which end at the index. Gives the folders that could not be listed.
pub(crate) fn compare(
    repository: &Repository,
    top: &Path,
    index: &State,
    differences: &mut Differences,
) -> Result<Vec<Unread>> {
    let mut ignored =
        repository.excludes(index, None, IgnoreFiles::WorktreeThenIdMappingIfNotSkipped)?;
    let (mut is_seen, mut unread) = (vec![false; index.entries().len()], Vec::new());
    let mut walk =
        WalkDir::new(top).min_depth(1).into_iter().filter_entry(|it| it.file_name() != ".git");
    while let Some(found) = walk.next() {
        let found = match found {
            Ok(found) => found,
            Err(error) => {
                let folder = [relative(top, error.path().unwrap_or(top)), b"/".into()].concat();
                // Its files are unknown, and must not count as deleted.
                is_seen[index.prefixed_entries_range(folder.as_bstr()).unwrap_or(0..0)].fill(true);
                let cause = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
                unread.push(Unread { path: folder.to_str_lossy().into(), cause });
                continue;
            }
        };
        let path = relative(top, found.path());
        let path = path.as_bstr();
        let mut is_ignored = |mode| Ok::<_, Error>(ignored.at_entry(path, mode)?.is_excluded());
        if found.file_type().is_dir() {
            let is_repository = || found.path().join(".git").exists();
            if !has_files_in(index, path) && (is_repository() || is_ignored(Some(Mode::DIR))?) {
                walk.skip_current_dir();
            }
        } else if found.file_type().is_file() && differences.wants(path) {
            let entry = index.entry_range(path).inspect(|at| is_seen[at.clone()].fill(true));
            let entry = entry.map(|at| index.entry(at.start));
            let differs = match entry {
                Some(entry) => !is_untouched(index, entry, found.path()),
                None => !is_ignored(Some(Mode::FILE))?,
            };
            if differs {
                replace(differences, path, entry, Some(Source::Disk));
            }
        }
    }
    for (entry, is_seen) in index.entries().iter().zip(is_seen) {
        // A sparse checkout leaves files off the disk, and they are not deleted.
        let is_gone = !is_seen && !entry.flags.contains(Flags::SKIP_WORKTREE);
        if is_gone && differences.wants(entry.path(index)) {
            replace(differences, entry.path(index), Some(entry), None);
        }
    }
    Ok(unread)
}

/// A path as Git spells it.
fn relative(top: &Path, path: &Path) -> Vec<u8> {
    let below = path.strip_prefix(top).unwrap_or(path).as_os_str().as_encoded_bytes();
    gix::path::to_unix_separators_on_windows(below.as_bstr()).to_vec()
}

/// A submodule has none: it is one entry of its own.
fn has_files_in(index: &State, folder: &[u8]) -> bool {
    index.prefixed_entries([folder, b"/"].concat().as_bstr()).is_some()
}

/// Whether the file is known to be as it was when it was staged.
fn is_untouched(index: &State, entry: &Entry, file: &Path) -> bool {
    let now = gix::index::fs::Metadata::from_path_no_follow(file).ok();
    staged(entry).is_some()
        && !entry.stat.is_racy(index.timestamp(), STRICT)
        && now
            .and_then(|it| Stat::from_fs(&it).ok())
            .is_some_and(|it| it.matches(&entry.stat, STRICT))
}

fn replace(differences: &mut Differences, path: &BStr, entry: Option<&Entry>, new: Option<Source>) {
    // Where no difference is noted yet, the base has what the index has.
    let unchanged = Sides { old: entry.and_then(staged), new: None };
    differences.files.entry(path.into()).or_insert(unchanged).new = new;
}
