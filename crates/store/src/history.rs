//! A run's past, read without touching most of it: the index says which records had a finding.

use jiff::Timestamp;
use rusqlite::{Connection, Row};
use sakshi_checks::Outcome;
use sakshi_model::event::{Event, EventKind};
use sakshi_model::{Step, Support, Verdict};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::sql::{self, Json, Sql};
use crate::{Result, RunSummary, Selection, Store};

/// Results of parallel calls come in any order, so the latest record may not have the latest step.
const OVERLAP: usize = 32;

const ONE: &str = "SELECT id, stored, step, verdict FROM events WHERE id = ?";
const QUIET: &str = "SELECT id, stored, step, verdict FROM events
    WHERE run = ? AND notice = 0 AND id > ? AND id < ? ORDER BY id";

/// A stored verdict, without the texts of its event.
#[derive(Debug, Clone, PartialEq)]
pub struct StoredVerdict {
    pub id: u64,
    pub stored: Timestamp,
    /// The step that it belongs to or follows.
    pub step: u64,
    pub is_prompt: bool,
    pub is_stop: bool,
    /// The verdict. Of a quiet one, only `step`, `outcome` and `claim` are read.
    pub verdict: Verdict,
}

#[derive(Deserialize)]
struct Quiet {
    step: Option<Step>,
    outcome: Option<Outcome>,
    claim: Option<Support>,
}

impl From<Quiet> for Verdict {
    fn from(quiet: Quiet) -> Self {
        let mut verdict = Self::default();
        (verdict.step, verdict.outcome, verdict.claim) = (quiet.step, quiet.outcome, quiet.claim);
        verdict
    }
}

impl Store {
    /// When the oldest record was stored, if any before it have been deleted.
    pub fn pruned_until(&self) -> Result<Option<Timestamp>> {
        let select = "SELECT stored FROM events WHERE id = (SELECT min(id) FROM events) AND id > 1";
        let at = self.read(|it| it.first(select, [], sql::value))?;
        Ok(at.and_then(|at| Timestamp::from_millisecond(at).ok()))
    }

    /// How many of a run's steps were taken from a time on.
    pub fn steps_since(&self, run: &RunSummary, since: Timestamp) -> Result<u64> {
        if run.started >= since {
            return Ok(run.steps);
        }
        let before = self.read(|db| {
            let records = event_ids(db, run, Selection::Events)?;
            let (earlier, later) = records.split_at(first_since(db, &records, since)?);
            let step = |id: &i64| time_and_step(db, *id).map(|(_, step)| step);
            match later.first().filter(|_| earlier.is_empty()) {
                Some(first) => Ok(step(first)?.saturating_sub(1)),
                None => {
                    earlier.iter().rev().take(OVERLAP).try_fold(0, |n, it| Ok(step(it)?.max(n)))
                }
            }
        })?;
        Ok(run.steps.saturating_sub(before))
    }

    /// Shows `visit` a run's records that have a finding or a message, from a time on and in order.
    /// While it answers true, it is shown the quiet ones too. Returns how many were unreadable.
    pub fn follow(
        &self,
        run: &RunSummary,
        since: Timestamp,
        mut visit: impl FnMut(StoredVerdict) -> bool,
    ) -> Result<u64> {
        let _snapshot = self.snapshot()?;
        let notable = self.read(|db| event_ids(db, run, Selection::Findings))?;
        let first = if run.started < since { first_since(&self.db, &notable, since)? } else { 0 };
        let mut unreadable = 0;
        let mut show = |stored_verdict| match stored_verdict {
            Ok(stored_verdict) => Ok(Some(visit(stored_verdict))),
            Err(rusqlite::Error::FromSqlConversionFailure(..)) => {
                unreadable += 1;
                Ok(None)
            }
            Err(error) => Err(error),
        };
        let (db, mut wants_all) = (&self.db, false);
        let (mut one, mut quiet) = (db.prepare_cached(ONE)?, db.prepare_cached(QUIET)?);
        for (at, id) in notable.iter().enumerate().skip(first) {
            let read = one.query_row([id], |row| stored_verdict::<Verdict>(db, row));
            wants_all = show(read)?.unwrap_or(wants_all);
            let mut rows = quiet.query([run.id, *id, *notable.get(at + 1).unwrap_or(&i64::MAX)])?;
            while wants_all && let Some(row) = rows.next()? {
                wants_all = show(stored_verdict::<Quiet>(db, row))?.unwrap_or(true);
            }
        }
        Ok(unreadable)
    }
}

/// The ids of some of a run's records, in order.
fn event_ids(db: &Connection, run: &RunSummary, selection: Selection) -> Result<Vec<i64>> {
    let select = "SELECT id FROM events WHERE run = ? AND notice >= ?";
    let mut ids = db.all(select, [run.id, selection as i64], sql::value)?;
    ids.sort_unstable();
    Ok(ids)
}

/// When an event was stored, and its step.
fn time_and_step(db: &Connection, id: i64) -> Result<(i64, u64)> {
    // One that a hook has just deleted was older than all the rest.
    let found = db.first("SELECT stored, step FROM events WHERE id = ?", [id], sql::tuple)?;
    Ok(found.map_or((i64::MIN, 0), |(stored, step): (i64, i64)| (stored, step.unsigned_abs())))
}

/// Within one run, stored times never go back.
fn first_since(db: &Connection, records: &[i64], since: Timestamp) -> Result<usize> {
    let (mut low, mut high) = (0, records.len());
    while low < high {
        let middle = low.midpoint(high);
        match time_and_step(db, records[middle])?.0 < since.as_millisecond() {
            true => low = middle + 1,
            false => high = middle,
        }
    }
    Ok(low)
}

fn stored_verdict<V: DeserializeOwned + Into<Verdict>>(
    db: &Connection,
    row: &Row<'_>,
) -> rusqlite::Result<StoredVerdict> {
    let (id, stored, step, Json(verdict)): (i64, i64, i64, Json<V>) = row.try_into()?;
    let verdict: Verdict = verdict.into();
    let event = || {
        let mut select = db.prepare_cached("SELECT event FROM events WHERE id = ?")?;
        select.query_row([id], |row| row.get::<_, Json<Event>>(0).map(|event| event.0.kind))
    };
    let kind = verdict.step.is_none().then(event).transpose()?;
    Ok(StoredVerdict {
        id: id.unsigned_abs(),
        stored: Timestamp::from_millisecond(stored).unwrap_or_default(),
        step: step.unsigned_abs(),
        is_prompt: matches!(kind, Some(EventKind::Prompt(_))),
        is_stop: matches!(kind, Some(EventKind::Stop(_))),
        verdict,
    })
}
