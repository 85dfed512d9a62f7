//! The calls that are running, and so whose a change is.

use std::collections::HashSet;
use std::time::SystemTime;
use std::{fs, io};

use bstr::{BStr, BString, ByteSlice};
use jiff::Timestamp;
use sakshi_analysis::writes::Writes;
use sakshi_text::Digest;
use serde::{Deserialize, Serialize};

use crate::author::RunId;
use crate::database::{from_json, to_json};
use crate::entry::Entry;
use crate::journal::Change;
use crate::moment::{CallMoment, Moment};
use crate::place::{below, folders_of};
use crate::stat::Folder;
use crate::{Reason, Result, Worktree};

const SECOND: i64 = 1_000_000;
/// No host lets a call run this long in the foreground.
const LONGEST_CALL: i64 = 900 * SECOND;
/// Calls that a host runs side by side start within this time of each other.
const SIDE_BY_SIDE: i64 = 2 * SECOND;
/// A hook starts within this time of its call's end.
const HOOK_DELAY: i64 = 2 * SECOND;
/// A call whose last look failed is given what a look finds this soon after.
const LATE_LOOK: i64 = 60 * SECOND;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct OpenCall {
    /// That of the look before it.
    pub(crate) position: i64,
    pub(crate) run: RunId,
    pub(crate) agent: Option<String>,
    pub(crate) keys: [Option<Digest>; 2],
    /// An editing tool changes no other files than these.
    pub(crate) files: Option<Vec<Vec<u8>>>,
    pub(crate) targeted: Vec<Vec<u8>>,
    pub(crate) runs_undo: bool,
    /// What a shell call can write, if its text says so.
    pub(crate) reach: Option<Reach>,
    /// It has an `mv`, which may bring files from another disk.
    pub(crate) moves: bool,
    /// What it was seen to put at risk, which its result is told again.
    pub(crate) discards: Vec<sakshi_model::event::tree::WorkAtRisk>,
    /// When its result came, if the tree could not be read then.
    pub(crate) ended_at: Option<i64>,
}

/// [`sakshi_analysis::writes::Writes`], with the paths that lie in the tree.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Reach {
    paths: Vec<Vec<u8>>,
    products: bool,
}

/// What a look means for a call that was open.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fate {
    Running,
    Ended,
    /// No result will come, so nobody knows when it ended.
    Abandoned,
    NeverRan,
}

impl OpenCall {
    pub(crate) fn names(&self, path: &BStr) -> bool {
        self.files.iter().flatten().any(|file| below(file, path).is_some())
    }

    /// Whether its text leaves it open that it has changed the path.
    pub(crate) fn can_write(&self, path: &[u8], is_product: impl Fn() -> bool) -> bool {
        // A backup is named after its file, and a new file may need new folders.
        let covers = |named: &Vec<u8>| path.starts_with(named) || below(named, path).is_some();
        self.reach
            .as_ref()
            .is_none_or(|it| it.paths.iter().any(covers) || (it.products && is_product()))
    }

    pub(crate) fn may_change_anything(&self) -> bool {
        self.files.is_none()
    }

    fn is(&self, call: &CallMoment, run: RunId) -> bool {
        let ([own_id, own_text], [id, text]) = (self.keys, call.keys);
        self.run == run && ((id.is_some() && own_id == id) || own_text == text)
    }

    /// `ending` is the call whose result the moment is.
    pub(crate) fn fate(&self, at: Option<(&Moment, RunId)>, ending: Option<i64>, now: i64) -> Fate {
        let own = at
            .filter(|(moment, run)| *run == self.run && moment.agent == self.agent)
            .map(|it| it.0);
        let was_denied = || {
            at.and_then(|it| it.0.call.as_ref()?.ending)
                == Some(sakshi_model::event::Ending::Denied)
        };
        match (self.ended_at, own.map(|moment| moment.reason)) {
            _ if ending == Some(self.position) => {
                if was_denied() {
                    Fate::NeverRan
                } else {
                    Fate::Ended
                }
            }
            (Some(ended), _) if now - ended < LATE_LOOK => Fate::Ended,
            (Some(_), _) | (_, Some(Reason::Start | Reason::Prompt | Reason::Stop)) => {
                Fate::Abandoned
            }
            (_, Some(Reason::BeforeCall)) if now - self.position > SIDE_BY_SIDE => Fate::Abandoned,
            _ if now - self.position > LONGEST_CALL => Fate::Abandoned,
            _ => Fate::Running,
        }
    }
}

impl Worktree {
    /// Oldest first.
    pub(crate) fn open_calls(&self) -> Result<Vec<OpenCall>> {
        let rows: Vec<(String,)> = self.all("SELECT json FROM calls ORDER BY position", [])?;
        rows.iter().map(|(json,)| from_json(json)).collect()
    }

    pub(crate) fn find_call(&self, call: &CallMoment, run: RunId) -> Result<Option<OpenCall>> {
        let open = self.open_calls()?.into_iter().filter(|it| it.is(call, run));
        Ok(open.max_by_key(|it| it.keys[0] == call.keys[0]))
    }

    pub(crate) fn new_call(&self, moment: &Moment, call: &CallMoment, run: RunId) -> OpenCall {
        let locate = |path| self.place.locate_target(path).map(BString::into);
        OpenCall {
            position: self.state.position,
            run,
            agent: moment.agent.clone(),
            keys: call.keys,
            files: call.edited().map(|paths| paths.filter_map(locate).collect()),
            targeted: call.targeted().filter_map(locate).collect(),
            runs_undo: call.runs_undo(),
            reach: call.parsed.writes().map(|it| self.reach(&it)),
            moves: call.parsed.each_command().any(|it| it.program() == "mv"),
            discards: Vec::new(),
            ended_at: None,
        }
    }

    fn reach(&self, writes: &Writes) -> Reach {
        let top = &self.place.given_root;
        let places = |path: &String| {
            let holds_tree = self.place.native(path).is_some_and(|it| top.starts_with(it));
            [
                self.place.locate(path),
                self.place.locate_target(path),
                holds_tree.then(BString::default),
            ]
        };
        let mut paths =
            Vec::from_iter(writes.paths.iter().flat_map(places).flatten().map(Vec::from));
        paths.dedup();
        Reach { paths, products: writes.products }
    }

    /// Marks the new files that are older than the run's turn, and that no other file has become.
    /// They come from where no snapshot sees, and so may be somebody's only copies.
    pub(crate) fn mark_moved_in(&self, call: &OpenCall, changes: &mut [Change]) -> Result<()> {
        let since = self.run_with_id(call.run)?.map_or(0, |run| run.turn.max(run.began));
        let is_old = |time: io::Result<SystemTime>| {
            time.ok()
                .and_then(|it| Timestamp::try_from(it).ok())
                .is_some_and(|it| it.as_microsecond() < since)
        };
        let departed = HashSet::<_>::from_iter(changes.iter().filter_map(|it| it.before.id()));
        for it in changes.iter_mut().filter(|it| it.before == Entry::Absent && !it.is_clean) {
            it.is_moved_in = it.after.id().is_some_and(|id| !departed.contains(&id))
                && fs::symlink_metadata(self.place.on_disk(&it.path)).is_ok_and(|about| {
                    // Unpacking keeps a file's time, but only a move within a disk keeps its birth.
                    is_old(about.modified()) && (call.moves || is_old(about.created()))
                });
        }
        Ok(())
    }

    /// For each change, whether it was made while the call was still waiting for permission.
    pub(crate) fn made_in_wait(
        &self,
        call: &OpenCall,
        began: Timestamp,
        changes: &[Change],
    ) -> Result<Vec<bool>> {
        // A time before the wait shows that the file system has a clock of its own.
        let wait = call.position - SECOND..began.as_microsecond() - HOOK_DELAY;
        if wait.end <= call.position {
            return Ok(Vec::new());
        }
        let top = Folder::open(&self.place.root)?;
        let touched = |path: &BStr| {
            if path.is_empty() { top.own_stat() } else { top.stat(path) }.ok()?.last_touched()
        };
        let changed = HashSet::<_>::from_iter(changes.iter().map(|it| it.path.as_bstr()));
        let is_in_wait = |change: &Change| {
            let path = change.path.as_bstr();
            // A deletion touches the folder above, and a folder that is moved none of its files.
            let own = [path].into_iter().chain(folders_of(path)).find_map(touched);
            let moved = folders_of(path).filter(|it| changed.contains(it)).filter_map(touched);
            moved.chain(own).max().is_some_and(|last| wait.contains(&last))
        };
        Ok(changes.iter().map(is_in_wait).collect())
    }

    pub(crate) fn put_call(&self, call: &OpenCall) -> Result<()> {
        self.run("INSERT OR REPLACE INTO calls VALUES (?, ?)", (call.position, to_json(call)?))
    }

    pub(crate) fn close_call(&self, position: i64) -> Result<()> {
        self.run("DELETE FROM calls WHERE position = ?", [position])
    }
}
