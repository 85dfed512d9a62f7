//! How the commit that is checked out stands to the remotes, as they were last heard of.

use std::collections::{BinaryHeap, HashMap};

use bstr::BString;
use gix_hash::ObjectId;
use gix_object::FindExt;

use super::{MOST_BRANCHES, MOST_WALKED, Repository};

const MOST_COMPARED: usize = 50;

impl Repository {
    /// When a commit was made, in seconds, and its parents.
    pub(super) fn commit(&self, id: ObjectId) -> Option<(i64, Vec<ObjectId>)> {
        let mut buffer = Vec::new();
        let commit = self.objects()?.find_commit_iter(&id, &mut buffer).ok()?;
        Some((commit.committer().ok()?.seconds(), Vec::from_iter(commit.parent_ids())))
    }

    /// How many commits no remote has. `None` if there is no remote, or too much to go through.
    pub(crate) fn unpushed(&self) -> Option<u32> {
        self.unpushed_commits(false).map(|commits| commits.len() as u32)
    }

    /// The files that those commits add. A first push sends all commits.
    pub(crate) fn unpushed_files(&self) -> Vec<BString> {
        let added = |commit: ObjectId| {
            let parents = self.parents(commit).unwrap_or_default();
            let files = self.differences(parents.first().copied(), commit).into_iter();
            // What a merge brings in was added on its other side.
            files.filter(move |it| it.committed.is_none() && parents.len() < 2).map(|it| it.path)
        };
        self.unpushed_commits(true)
            .into_iter()
            .flatten()
            .take(MOST_COMPARED)
            .flat_map(added)
            .collect()
    }

    fn unpushed_commits(&self, without_remote: bool) -> Option<Vec<ObjectId>> {
        let (head, platform) = (self.head?, self.references.iter().ok()?);
        let remotes = platform.prefixed(b"refs/remotes/".try_into().ok()?).ok()?.flatten();
        let tips = Vec::from_iter(remotes.filter_map(|it| it.target.try_id().map(ObjectId::from)));
        let mut is_pushed = HashMap::<_, _>::from_iter(tips.iter().map(|it| (*it, true)));
        if (tips.is_empty() && !without_remote) || is_pushed.contains_key(&head) {
            return (!tips.is_empty()).then(Vec::new);
        }
        // The newest go first, so that a remote's history meets ours before ours is counted.
        let entry = |id: ObjectId| self.commit(id).map(|(time, parents)| (time, id, parents));
        let mut next = BinaryHeap::from_iter(
            tips.into_iter().take(MOST_BRANCHES).chain([head]).filter_map(entry),
        );
        let mut own = Vec::new();
        is_pushed.insert(head, false);
        for _ in 0..MOST_WALKED {
            let oldest = own.last().map(|(time, _)| *time);
            if next
                .iter()
                .all(|(time, id, _)| is_pushed[id] && Some(*time) < oldest.or(Some(i64::MAX)))
            {
                return Some(own.iter().map(|(_, id)| *id).filter(|id| !is_pushed[id]).collect());
            }
            let (time, id, parents) = next.pop()?;
            let is_theirs = is_pushed[&id];
            own.extend((!is_theirs).then_some((time, id)));
            for parent in parents {
                let was = is_pushed.get(&parent).copied();
                if was.is_none_or(|was| is_theirs && !was) {
                    is_pushed.insert(parent, is_theirs);
                    next.extend(entry(parent));
                }
            }
        }
        None
    }
}
