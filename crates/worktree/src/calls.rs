//! The calls that are running, and so whose a change is.

use bstr::{BStr, BString};
use sakshi_text::Digest;
use serde::{Deserialize, Serialize};

use crate::database::{from_json, to_json};
use crate::journal::RunId;
use crate::moment::{CallMoment, Moment};
use crate::{Reason, Result, Worktree};

const SECOND: i64 = 1_000_000;
/// No host lets a call run this long in the foreground.
const LONGEST_CALL: i64 = 900 * SECOND;
/// Calls that a host runs side by side start within this time of each other.
const SIDE_BY_SIDE: i64 = 2 * SECOND;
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

    pub(crate) fn put_call(&self, call: &OpenCall) -> Result<()> {
        self.run("INSERT OR REPLACE INTO calls VALUES (?, ?)", (call.position, to_json(call)?))
    }

    pub(crate) fn close_call(&self, position: i64) -> Result<()> {
        self.run("DELETE FROM calls WHERE position = ?", [position])
    }
}
