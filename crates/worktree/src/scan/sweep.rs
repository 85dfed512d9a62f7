//! The one pass over all files: a `stat` of each, and nothing else.

use std::collections::HashSet;

use bstr::BString;

use crate::listing::Encoded;
use crate::stat::{Folder, Stamp};
use crate::{Result, Worktree, parallel};

/// A listing takes about this many bytes for each file, and a thread is worth starting for this many files.
const BYTES_PER_FILE: usize = 50;
const FILES_PER_THREAD: usize = 600;

impl Worktree {
    /// The folders that are not as they are listed.
    pub(super) fn sweep(&self, root: &Folder) -> Result<HashSet<BString>> {
        let mut all: Vec<(Vec<u8>, Vec<u8>)> = self.all("SELECT path, listing FROM folders", [])?;
        all.retain(|(path, _)| !path.starts_with(b"/"));
        let files =
            all.iter().map(|(_, listing)| 2 + listing.len() / BYTES_PER_FILE).sum::<usize>();
        let least_each = all.len() * FILES_PER_THREAD / files.max(1);
        let is_same =
            |(path, listing): &(Vec<u8>, Vec<u8>)| is_as_listed(root, path, listing) == Some(true);
        let same = parallel::map(&all, least_each, self.deadline, is_same)?;
        Ok(all
            .into_iter()
            .zip(same)
            .filter(|(_, is_same)| !is_same)
            .map(|((path, _), _)| path.into())
            .collect())
    }
}

fn is_as_listed(root: &Folder, path: &[u8], listing: &[u8]) -> Option<bool> {
    let (folder, mut items) = (root.enter(path).ok()?, Encoded::new(listing)?);
    let is_same = |(name, stamp, _): (&[u8], Stamp, _)| {
        stamp == Stamp::UNWATCHED || folder.stat(name).is_ok_and(|stat| stat.stamp() == stamp)
    };
    Some(folder.own_stat().ok()?.stamp() == items.stamp && items.all(is_same))
}
