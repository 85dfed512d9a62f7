//! A working tree's snapshots: listing and deleting them, a run's diff, and undo.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use sakshi_git::Project;
use sakshi_hosts::Host;
use sakshi_model::Receipt;
use sakshi_store::{RunSummary, Store};
use sakshi_worktree::{
    Health, Place, Requester, RunDiff, Snapshot, Undo, UndoTarget, Undone, Worktree,
};
use serde::{Deserialize, Serialize};

use super::runs::session;
use crate::{Access, Caller, Context, Effect, Error, Operation, Result};

/// A person can wait longer than a hook.
const PATIENCE: Duration = Duration::from_secs(60);
const RECEIPT_PATIENCE: Duration = Duration::from_secs(10);
/// Of a diff for the page, so many files are listed and so many bytes are shown.
const MOST_FILES: usize = 500;
const MOST_SHOWN: usize = 1 << 20;

/// The tree with snapshots that a folder lies in.
fn place_of(cx: &Context<'_>, folder: &Path) -> Option<Place> {
    let mut policy = cx.environment.own_policy();
    // What was kept can be used after snapshots are turned off.
    policy.snapshots.enabled = true;
    let project = Project::at(folder);
    let top = Path::new(project.root()?);
    let is_worktree = sakshi_git::git_folder::own_folder(&top.join(".git"))
        .is_some_and(|it| it.join("commondir").exists());
    let tops = top.ancestors().take(if is_worktree { 1 } else { usize::MAX });
    tops.filter_map(|top| cx.environment.tree_at(top, &policy).ok()).find(Place::has_snapshots)
}

pub(crate) fn place_of_run(
    cx: &Context<'_>,
    store: &Store,
    run: &RunSummary,
) -> Result<Option<Place>> {
    Ok(store.state(run)?.and_then(|state| place_of(cx, Path::new(state.root()?))))
}

fn open(place: Place) -> Result<Worktree> {
    Ok(Worktree::open(place, Instant::now() + PATIENCE)?)
}

/// The working directory's tree, or that of the run whose name starts so; and that run's whole name.
fn find(cx: &Context<'_>, name: Option<&str>) -> Result<(Option<Worktree>, Option<String>)> {
    let here = place_of(cx, &cx.environment.working_folder).map(open).transpose()?;
    let Some(name) = name else { return Ok((here, None)) };
    let mut names = here.as_ref().map(Worktree::run_names).transpose()?.unwrap_or_default();
    let is_whole = names.iter().any(|it| it == name);
    names.retain(|it| if is_whole { it == name } else { it.starts_with(name) });
    if names.len() == 1 {
        return Ok((here, names.pop()));
    }
    drop(here);
    let store = cx.existing_store()?;
    let run = session(store.as_ref(), name)?.swap_remove(0);
    let place = store.map(|store| place_of_run(cx, &store, &run)).transpose()?.flatten();
    Ok((place.map(open).transpose()?, Some(run.run)))
}

fn no_snapshots(run: Option<&str>) -> Error {
    let of = run.map_or("this folder".to_owned(), |name| format!("the run {name}"));
    Error::NotFound(format!(
        "there are no snapshots of {of}; `sakshi doctor` says whether they are taken here"
    ))
}

/// The session that the host has named in its agent's shell.
fn shell_session(cx: &Context<'_>) -> Option<String> {
    let is_agent = matches!(cx.caller, Caller::AgentShell);
    Host::ALL
        .into_iter()
        .filter(|_| is_agent)
        .find_map(|host| cx.environment.hosts.mcp_session(host))
}

/// A stored run's receipt, held against its working tree as that is now.
pub(crate) fn current_receipt(
    cx: &Context<'_>,
    store: &Store,
    run: &RunSummary,
) -> Result<Receipt> {
    let stored = store.receipt(run)?;
    let Some(place) = place_of_run(cx, store, run)?.filter(|_| run.member.is_none()) else {
        return Ok(stored);
    };
    let seen = Worktree::open(place, Instant::now() + RECEIPT_PATIENCE)
        .and_then(|mut it| it.facts_now(&run.run, cx.now));
    let seen = seen.inspect_err(|error| {
        cx.warn(&format!(
            "the working tree was not looked at, so it may have changed since: {error}"
        ))
    });
    let (Ok(Some((facts, undone))), Some(state)) = (seen, store.state(run)?) else {
        return Ok(stored);
    };
    let tree = store.tree_state(run)?;
    // Once other sessions have replaced its checks, the tree's record no longer says what this one showed.
    let shown = |it: &Receipt| {
        (
            it.changed.clone(),
            Vec::from_iter(it.checks.iter().map(|it| (it.command.clone(), it.result()))),
        )
    };
    let has_changed = facts.changes.as_ref().is_some_and(|it| !it.files.is_empty());
    Ok(match has_changed && shown(&state.receipt(&tree)) == shown(&stored) {
        true => state.receipt_with(tree, &facts),
        false => sakshi_evidence::receipt::brought_up_to_date(stored, &facts, &undone),
    })
}

/// Takes a session out of its tree's snapshots.
pub(crate) fn forget(cx: &Context<'_>, store: &Store, run: &RunSummary) -> Result<()> {
    place_of_run(cx, store, run)?.map_or(Ok(()), |place| Ok(open(place)?.forget_run(&run.run)?))
}

/// Lists the snapshots of the working directory's tree, or of one run, newest first.
#[derive(Deserialize)]
pub struct ListSnapshots {
    pub run: Option<String>,
    pub limit: Option<usize>,
}

#[derive(Default, Serialize)]
pub struct SnapshotList {
    pub snapshots: Vec<Snapshot>,
    /// How many older ones there are.
    pub more: usize,
    /// The files that are too large to be saved.
    pub skipped: Vec<String>,
}

impl Operation for ListSnapshots {
    const NAME: &'static str = "list_snapshots";
    const ACCESS: Access = Access::Anyone;
    const EFFECT: Effect = Effect::Reads;
    type Output = SnapshotList;

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        let (Some(tree), run) = find(cx, self.run.as_deref())? else {
            return Ok(SnapshotList::default());
        };
        let mut snapshots = tree.snapshots(run.as_deref())?;
        let more = snapshots.drain(self.limit.unwrap_or(usize::MAX).min(snapshots.len())..).count();
        Ok(SnapshotList { snapshots, more, skipped: tree.large_files()? })
    }
}

/// Deletes all snapshots of the working directory's tree, and gives the bytes that they took.
pub struct DeleteSnapshots;

impl Operation for DeleteSnapshots {
    const NAME: &'static str = "delete_snapshots";
    const ACCESS: Access = Access::Person("delete snapshots");
    const EFFECT: Effect = Effect::Replaces;
    type Output = u64;

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        let place =
            place_of(cx, &cx.environment.working_folder).ok_or_else(|| no_snapshots(None))?;
        let size = place.size();
        place.delete_snapshots(Instant::now() + PATIENCE)?;
        Ok(size)
    }
}

/// Reads a tree that a hook could not read in its time. A hook starts this in the background.
pub struct PrepareSnapshots(pub PathBuf);

impl Operation for PrepareSnapshots {
    const NAME: &'static str = "prepare_snapshots";
    const ACCESS: Access = Access::Anyone;
    const EFFECT: Effect = Effect::Adds;
    type Output = Health;

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        let place = cx.environment.tree_at(&self.0, &cx.environment.own_policy())?;
        Ok(place.has_snapshots().then(|| place.prepare()).ok_or_else(|| no_snapshots(None))??)
    }
}

/// Shows what a run has changed, apart from what others did.
#[derive(Deserialize)]
pub struct ShowDiff {
    /// The tree's latest run, if none is named.
    pub run: Option<String>,
    /// With secrets taken out, and cut to a size that a page can show.
    #[serde(skip_deserializing, default = "yes")]
    pub is_for_page: bool,
}

fn yes() -> bool {
    true
}

#[derive(Serialize)]
pub struct ShownDiff {
    pub run: String,
    #[serde(flatten)]
    pub diff: RunDiff,
    /// How many further files there are.
    pub more: usize,
}

impl Operation for ShowDiff {
    const NAME: &'static str = "show_diff";
    const ACCESS: Access = Access::Anyone;
    const EFFECT: Effect = Effect::Reads;
    type Output = ShownDiff;

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        let (tree, run) = find(cx, self.run.as_deref())?;
        let mut tree = tree.ok_or_else(|| no_snapshots(run.as_deref()))?;
        let names = tree.run_names()?;
        let run =
            run.or(shell_session(cx).filter(|it| names.contains(it))).or(names.into_iter().next());
        let run = run.ok_or_else(|| no_snapshots(None))?;
        let mut diff = tree.diff(&run)?.ok_or_else(|| no_snapshots(Some(&run)))?;
        let (most, mut shown) = (if self.is_for_page { MOST_FILES } else { usize::MAX }, 0);
        let more = diff.files.drain(most.min(diff.files.len())..).count();
        diff.unknown.truncate(most);
        for file in diff.files.iter_mut().filter(|_| self.is_for_page || !cx.caller.is_person()) {
            shown += file.hunks.len();
            if self.is_for_page && shown > MOST_SHOWN {
                (file.hunks, file.hidden) =
                    (String::new(), file.hidden.or(Some("the diff is too long for this page")));
            }
            file.hunks = sakshi_secrets::redact(&file.hunks).into_owned();
        }
        Ok(ShownDiff { run, diff, more })
    }
}

/// Brings back lost work, or takes a run's changes back to a snapshot.
#[derive(Deserialize)]
pub struct UndoChanges {
    /// The start of a snapshot's id. Without one, what the latest finding of lost work names.
    pub to: Option<String>,
    pub run: Option<String>,
    /// From the working directory.
    #[serde(skip)]
    pub paths: Vec<PathBuf>,
    #[serde(default)]
    pub dry_run: bool,
    /// It comes from a shell, which may be an agent's without saying so.
    #[serde(skip)]
    pub is_from_shell: bool,
}

impl Operation for UndoChanges {
    const NAME: &'static str = "undo";
    // An agent is kept to its own changes by the undo itself.
    const ACCESS: Access = Access::Anyone;
    const EFFECT: Effect = Effect::Replaces;
    type Output = Undone;

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        let (tree, run) = find(cx, self.run.as_deref())?;
        let mut tree = tree.ok_or_else(|| no_snapshots(run.as_deref()))?;
        if let Some(name) = &run
            && !tree.run_names()?.contains(name)
        {
            return Err(no_snapshots(Some(name)));
        }
        let request = Undo {
            target: self.to.map_or(UndoTarget::LostWork, UndoTarget::Snapshot),
            run,
            paths: self.paths.iter().map(|path| cx.environment.working_folder.join(path)).collect(),
            requester: match cx.caller {
                Caller::Person if self.is_from_shell => Requester::Terminal,
                Caller::Person => Requester::Person,
                Caller::AgentShell | Caller::Agent(_) => Requester::Agent(shell_session(cx)),
            },
            is_dry_run: self.dry_run,
        };
        Ok(tree.undo(&request, cx.now)?)
    }
}
