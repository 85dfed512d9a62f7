//! The list of snapshots.

use jiff::Timestamp;
use sakshi_text::Digest;
use serde::{Deserialize, Serialize};

use crate::author::RunId;
use crate::{Error, Result, Worktree};

const ID_BITS: u32 = 48;

/// Why a snapshot was taken.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    Start,
    Prompt,
    BeforeCall,
    AfterCall,
    Stop,
    BeforeUndo,
    AfterUndo,
}

serde_plain::derive_display_from_serialize!(Reason);

#[derive(Debug, Clone, Serialize)]
pub struct Snapshot {
    /// The same for equal trees.
    pub id: String,
    pub run: String,
    pub step: u64,
    pub at: Timestamp,
    pub reason: Reason,
    /// The tests passed on this content.
    pub passing: bool,
    #[serde(skip)]
    pub(crate) position: i64,
    #[serde(skip)]
    pub(crate) run_id: RunId,
}

pub(crate) fn id_of(content: Digest) -> String {
    format!("{:012x}", content.low_bits(ID_BITS))
}

impl Worktree {
    /// Lists the present content for a run, and returns its id. Around a call it is listed only if it is new.
    pub(crate) fn add_snapshot(&self, run: RunId, reason: Reason) -> Result<i64> {
        let id = self.state.content.low_bits(ID_BITS).cast_signed();
        let select = "SELECT id, step FROM snapshots WHERE run = ? ORDER BY position DESC LIMIT 1";
        let latest: Option<(i64, i64)> = self.first(select, [run])?;
        if !matches!(reason, Reason::BeforeCall | Reason::AfterCall)
            || latest.is_none_or(|it| it.0 != id)
        {
            let row =
                (self.state.position, id, run, latest.map_or(0, |it| it.1), reason.to_string());
            self.run("INSERT OR REPLACE INTO snapshots VALUES (?, ?, ?, ?, ?)", row)?;
        }
        Ok(id)
    }

    /// Those of one run or of all, newest first.
    pub fn snapshots(&self, run: Option<&str>) -> Result<Vec<Snapshot>> {
        let select = "SELECT position, snapshots.id, run, name, step, reason, snapshots.id IN passing
            FROM snapshots JOIN runs ON runs.id = run WHERE coalesce(name = ?, 1) ORDER BY position DESC";
        let snapshot =
            |(position, id, run_id, run, step, reason, passing): (_, i64, _, _, i64, String, _)| {
                let at = Timestamp::from_microsecond(position).unwrap_or_default();
                let reason = serde_plain::from_str(&reason).map_err(|_| Error::Damaged)?;
                Ok(Snapshot {
                    id: format!("{id:012x}"),
                    run,
                    step: step.cast_unsigned(),
                    at,
                    reason,
                    passing,
                    position,
                    run_id,
                })
            };
        self.all(select, [run])?.into_iter().map(snapshot).collect()
    }

    /// The names of the runs, the one that was heard from last first.
    pub fn run_names(&self) -> Result<Vec<String>> {
        Ok(self.runs()?.into_iter().map(|run| run.name).collect())
    }

    /// The files that are too large to be saved.
    pub fn large_files(&self) -> Result<Vec<String>> {
        let all = self.entries_from("".into())?.into_iter();
        Ok(all.filter(|it| it.entry.is_large()).map(|it| crate::place::shown(&it.path)).collect())
    }
}
