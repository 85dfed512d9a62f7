//! The calls that are running, and so whose a change is.

use std::collections::HashSet;

use bstr::{BStr, BString, ByteSlice};
use jiff::Timestamp;
use sakshi_text::Digest;
use serde::{Deserialize, Serialize};

use crate::database::{from_json, to_json};
use crate::journal::{Change, RunId};
use crate::moment::{CallMoment, Moment};
use crate::place::folders_of;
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
    /// It does nothing but run tests.
    pub(crate) only_tests: bool,
    /// What it was seen to put at risk, which its result is told again.
    pub(crate) discards: Vec<sakshi_model::event::tree::WorkAtRisk>,
    /// When its result came, if the tree could not be read then.
    pub(crate) ended_at: Option<i64>,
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
        self.files.iter().flatten().any(|file| crate::place::below(file, path).is_some())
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
            only_tests: call.parsed.only_tests(),
            discards: Vec::new(),
            ended_at: None,
        }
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
