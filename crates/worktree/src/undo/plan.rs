//! What an undo would write, and what stands in its way.

use std::collections::{BTreeMap, HashSet};

use bstr::{BStr, BString, ByteSlice};

use super::{Plan, Step, Undo, UndoTarget, obstacle};
use crate::author::{Author, RunId};
use crate::entry::Entry;
use crate::merge::{is_same, stretches};
use crate::place::{below, folders_of};
use crate::snapshots::Snapshot;
use crate::survival::Replacement;
use crate::{Error, Result, Worktree};

const CHANGED_SINCE: &str = "someone else has changed it since, in a way that cannot be merged";

/// The changes to take back in each file, oldest first.
type Reversals = BTreeMap<BString, Vec<(Entry, Entry)>>;

impl Worktree {
    pub(super) fn plan(&self, request: &Undo, agent: Option<RunId>) -> Result<Plan> {
        let named = request
            .run
            .as_deref()
            .map(|name| self.run_named(name))
            .transpose()?
            .flatten()
            .map(|run| run.id);
        if agent.is_some() && named.is_some() && agent != named {
            return Err(Error::Forbidden("an agent can undo only its own changes".into()));
        }
        let (run, position, reversals) = match &request.target {
            UndoTarget::LostWork => self.lost_work(agent.or(named))?,
            UndoTarget::Snapshot(id) => {
                let snapshot = self.find_snapshot(id, agent.or(named), agent.is_some())?;
                let all =
                    stretches(&self.changes_after(snapshot.position)?, snapshot.run_id).into_iter();
                let pairs = all.map(|(path, its)| {
                    (path, its.iter().map(|it| (it.before, it.after)).collect())
                });
                (snapshot.run_id, snapshot.position, pairs.collect())
            }
        };
        let locate = |path: &std::path::PathBuf| {
            let outside = || {
                Error::NotFound(format!(
                    "{} is not in {}",
                    path.display(),
                    self.place.given_root.display()
                ))
            };
            self.place.relative(path).ok_or_else(outside)
        };
        let chosen = request.paths.iter().map(locate).collect::<Result<Vec<_>>>()?;
        for path in &chosen {
            if self.entry_at(path.as_bstr())?.entry == Entry::Absent
                && !reversals.keys().any(|it| below(it, path).is_some())
            {
                return Err(Error::NotFound(format!(
                    "`{}` is neither in the tree nor among the changes to undo",
                    crate::place::shown(path)
                )));
            }
        }
        let is_chosen =
            |path: &BString| chosen.is_empty() || chosen.iter().any(|it| below(path, it).is_some());
        let (is_loss, later) =
            (matches!(request.target, UndoTarget::LostWork), self.changes_after(position)?);

        let moved_in = later.iter().filter(|it| it.is_moved_in && !is_loss);
        let (moved_paths, moved_contents): (HashSet<_>, HashSet<_>) =
            moved_in.map(|it| (&it.path, it.after.id())).unzip();

        let mut plan = Plan { run, ..Plan::default() };
        for (path, reversals) in reversals.iter().filter(|(path, _)| is_chosen(path)) {
            let present = self.entry_at(path.as_bstr())?.entry;
            let first = reversals.first().map_or(present, |(before, _)| *before);
            let is_others =
                |it: &&crate::journal::Change| it.path == *path && it.author != Author::Run(run);
            let mut wanted = Some(present);
            for reversal in reversals.iter().rev() {
                wanted = wanted
                    .map(|it| self.take_back(path.as_bstr(), *reversal, it))
                    .transpose()?
                    .flatten();
            }
            // Lost work goes before what the same run has made of the file since.
            let wanted =
                wanted.or((is_loss && !later.iter().any(|it| is_others(&it))).then_some(first));
            match wanted {
                _ if present == Entry::Unseen => {
                    plan.left.push(obstacle(path, "Git ignores it now, or it cannot be read"))
                }
                Some(wanted) if is_same(wanted, present) => {}
                Some(Entry::Absent)
                    if moved_paths.contains(path) || moved_contents.contains(&present.id()) =>
                {
                    plan.left.push(obstacle(
                        path,
                        "it was moved here from where no snapshot sees, and may be the only copy",
                    ))
                }
                Some(wanted) if wanted.is_large() || present.is_large() => {
                    plan.left.push(obstacle(path, "it is too large for snapshots"))
                }
                Some(wanted)
                    if wanted.content().is_some()
                        && self.bytes(path.as_bstr(), wanted)?.is_none() =>
                {
                    plan.left
                        .push(obstacle(path, "its content was in a commit that Git has dropped"));
                }
                Some(wanted) => plan.steps.push(Step {
                    path: path.clone(),
                    present,
                    wanted,
                    is_merged: wanted.id() != first.id(),
                }),
                None if present.content().or(first.content()).is_none() => {}
                None => plan.conflicts.push(obstacle(path, CHANGED_SINCE)),
            }
        }
        self.check_room(&mut plan);
        if agent.is_some() && !is_loss {
            self.spare_others(&mut plan)?;
        }
        Ok(plan)
    }

    /// What the latest finding names: all that its turn has lost and not brought back. With it come the
    /// run, and the position of the first loss.
    fn lost_work(&self, run: Option<RunId>) -> Result<(RunId, i64, Reversals)> {
        let latest = "SELECT run, turn FROM losses WHERE state != 2 AND coalesce(run = ?, 1) ORDER BY state = 3, position DESC LIMIT 1";
        let none = || {
            let whose = if run.is_some() {
                "this run has lost no work"
            } else {
                "no work has been lost here"
            };
            Error::NotFound(format!(
                "{whose}; `sakshi undo --to ID` takes changes back to a snapshot"
            ))
        };
        let (run, turn): (RunId, i64) = self.first(latest, [run])?.ok_or_else(none)?;
        let select = "SELECT position, path, before, after FROM losses WHERE state < 2 AND run = ? AND turn = ? ORDER BY position";
        let (mut reversals, mut first) = (Reversals::new(), i64::MAX);
        for (position, path, before, after) in
            self.all::<(i64, Vec<u8>, Entry, Entry)>(select, (run, turn))?
        {
            reversals.entry(path.into()).or_default().push((before, after));
            first = first.min(position);
        }
        // A private folder must not come back open.
        let folders = self
            .changes_after(turn)?
            .into_iter()
            .filter(|it| it.before.is_folder() && it.after == Entry::Absent);
        let folders = Vec::from_iter(
            folders.filter(|it| reversals.keys().any(|file| below(file, &it.path).is_some())),
        );
        reversals.extend(folders.into_iter().map(|it| (it.path, vec![(it.before, it.after)])));
        Ok((run, first, reversals))
    }

    /// Equal trees have equal ids, so several runs may have one. The latest that has changed anything since is meant.
    fn find_snapshot(&self, id: &str, run: Option<RunId>, is_agent: bool) -> Result<Snapshot> {
        let id = id.trim().to_ascii_lowercase();
        let mut found = self.snapshots(None)?;
        found.retain(|it| id.len() >= 4 && it.id.starts_with(&id));
        if found.iter().any(|it| found.first().is_some_and(|first| first.id != it.id)) {
            return Err(Error::NotFound(format!(
                "several snapshots start with `{id}`; give more of the id"
            )));
        } else if is_agent && !found.is_empty() && !found.iter().any(|it| Some(it.run_id) == run) {
            return Err(Error::Forbidden(
                "that snapshot is another run's, and an agent can undo only its own changes".into(),
            ));
        }
        found.retain(|it| run.is_none_or(|run| it.run_id == run));
        let changes = self.changes_after(found.last().map_or(i64::MAX, |it| it.position))?;
        let last_change = |it: &Snapshot| {
            changes
                .iter()
                .rfind(|change| {
                    change.position > it.position && change.author == Author::Run(it.run_id)
                })
                .map(|it| it.position)
        };
        let unknown = || {
            Error::NotFound(format!(
                "there is no snapshot `{}` here; `sakshi snapshots` lists them",
                sakshi_text::excerpt(&id, 40)
            ))
        };
        found.into_iter().max_by_key(|it| (last_change(it), it.position)).ok_or_else(unknown)
    }

    /// A file needs real folders above it, and no folder with other files in its place.
    fn check_room(&self, plan: &mut Plan) {
        let leaving: HashSet<&BStr> = plan
            .steps
            .iter()
            .filter(|it| it.wanted.content().is_none())
            .map(|it| it.path.as_bstr())
            .collect();
        for Step { path, present, .. } in plan.steps.iter().filter(|it| it.wanted != Entry::Absent)
        {
            let is_in_way = |folder: &BStr| {
                !leaving.contains(folder)
                    && std::fs::symlink_metadata(self.place.on_disk(folder))
                        .is_ok_and(|it| !it.is_dir())
            };
            let stays = |it: &crate::listing::Located| !leaving.contains(it.path.as_bstr());
            let is_filled = present.is_folder()
                && self.entries_from(path.as_bstr()).is_ok_and(|all| all.iter().any(stays));
            if is_filled || folders_of(path).any(is_in_way) {
                plan.conflicts.push(obstacle(path, "something else is in its place now"));
            }
        }
    }

    /// An agent's own change may have brought back the work of others, which it must not take away again.
    fn spare_others(&self, plan: &mut Plan) -> Result<()> {
        let mut arriving = HashSet::new();
        for step in &plan.steps {
            arriving.extend(self.lines(step.path.as_bstr(), step.wanted)?.all.into_keys());
        }
        for Step { path, present, .. } in &plan.steps {
            let (path, owners) = (path.as_bstr(), &self.owners(path)?);
            let blob = self.repository_of(path).and_then(|it| it.committed(path));
            let (before, committed) =
                (&self.lines(path, *present)?, &self.lines_in_git(path, blob));
            let replacement = Replacement {
                before,
                after: &Default::default(),
                committed,
                owners,
                is_strict: true,
            };
            if replacement.victim(plan.run, &|key, _| arriving.contains(&key)).is_some() {
                plan.conflicts.push(obstacle(
                    path,
                    "it holds someone else's work, which only the user can take away",
                ));
            }
        }
        Ok(())
    }
}
