//! Git's logs of its references: the stashes, and how `HEAD` has moved.

use std::io::{Read, Seek, SeekFrom};

use bstr::{BString, ByteSlice};
use gix_hash::ObjectId;

use super::Repository;

const MOST_STASHES: usize = 50;
const LONGEST_LOG: u64 = 1 << 20;

impl Repository {
    /// The stashes, newest first.
    pub(crate) fn stashes(&self) -> Vec<ObjectId> {
        let log = self.folder.common.join("logs/refs/stash");
        let log = sakshi_git::git_folder::start_of(&log, LONGEST_LOG).unwrap_or_default();
        let mut all = Vec::from_iter(
            gix_ref::file::log::iter::forward(&log).flatten().map(|it| it.new_oid()),
        );
        all.reverse();
        all.truncate(MOST_STASHES);
        all
    }

    pub(crate) fn log_length(&self) -> u64 {
        std::fs::metadata(self.folder.own.join("logs/HEAD")).map_or(0, |it| it.len())
    }

    /// From where to where `HEAD` has moved since its log had this length, and why.
    fn moves_since(&self, log_length: u64) -> Vec<(ObjectId, ObjectId, BString)> {
        let read = || {
            let mut log = std::fs::File::open(self.folder.own.join("logs/HEAD")).ok()?;
            log.seek(SeekFrom::Start(log_length)).ok()?;
            let mut lines = Vec::new();
            log.take(LONGEST_LOG).read_to_end(&mut lines).ok().map(|_| lines)
        };
        let lines = (self.log_length() > log_length).then(read).flatten().unwrap_or_default();
        let all = gix_ref::file::log::iter::forward(&lines).flatten();
        all.map(|it| (it.previous_oid(), it.new_oid(), it.message.into())).collect()
    }

    /// Whether it has only moved to work that was committed before.
    pub(crate) fn has_only_checked_out(&self, log_length: u64) -> bool {
        let moves = self.moves_since(log_length);
        let any = |starts: &[&str]| {
            moves.iter().any(|(.., why)| starts.iter().any(|start| why.starts_with_str(start)))
        };
        any(&["checkout", "pull", "merge", "rebase"])
            && !any(&["commit", "revert", "cherry-pick", "am"])
    }

    /// The commits that were made of files in the tree, each after the one that was checked out before.
    pub(crate) fn commits_since(
        &self,
        log_length: u64,
    ) -> impl Iterator<Item = (ObjectId, ObjectId)> {
        let is_commit =
            |why: &BString| why.starts_with_str("commit:") || why.starts_with_str("commit (amend)");
        self.moves_since(log_length)
            .into_iter()
            .filter(move |(.., why)| is_commit(why))
            .map(|(old, new, _)| (old, new))
    }
}
