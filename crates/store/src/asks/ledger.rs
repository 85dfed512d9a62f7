//! The budget's counters and exclusions: its [store seam](sakshi_budget::Store) on SQLite.

use jiff::civil::Date;
use jiff::{Timestamp, ToSpan};
use rusqlite::{Connection, params};
use sakshi_asks::{EXCLUSION_LIFETIME, Exclusion, Today};
use sakshi_budget::{Admission, Scope, Store as BudgetStore, Tier};
use sakshi_secrets::redact;

use crate::sql::{self, Sql};
use crate::{Result, StoreError, Writer};

const PERMANENT: &str = "permanent";
const TRANSIENT: &str = "transient";

pub(super) fn get(db: &Connection, section: &str, key: &str) -> Result<Option<i64>> {
    db.first("SELECT number FROM ledger WHERE book = ? AND key = ?", [section, key], sql::value)
}

pub(super) fn set(db: &Connection, section: &str, key: &str, number: i64) -> Result<()> {
    db.run("INSERT OR REPLACE INTO ledger VALUES (?, ?, ?)", (section, key, number))
}

pub(super) fn clear(db: &Connection, section: &str) -> Result<()> {
    db.run("DELETE FROM ledger WHERE book = ?", [section])
}

pub(super) fn read(db: &Connection, section: &str) -> Result<Vec<(String, i64)>> {
    db.all("SELECT key, number FROM ledger WHERE book = ? ORDER BY key", [section], sql::tuple)
}

pub(super) fn spending(day: Date) -> String {
    format!("spent {day}")
}

pub(super) fn exclusions(db: &Connection, now: Timestamp) -> Result<Vec<Exclusion>> {
    let lasting = read(db, PERMANENT)?.into_iter().map(|(source, _)| (source, None));
    let passing = read(db, TRANSIENT)?.into_iter();
    let passing = passing.map(|(source, end)| (source, Timestamp::from_millisecond(end).ok()));
    let all = lasting.chain(passing.filter(|(_, until)| *until > Some(now)));
    Ok(all.map(|(source, until)| Exclusion { source, until }).collect())
}

/// One day's budget, within a transaction that someone else holds.
pub(super) struct Counters<'a> {
    db: &'a Connection,
    section: String,
    now: Timestamp,
}

impl<'a> Counters<'a> {
    pub(super) fn new(db: &'a Connection, today: &Today) -> Self {
        Self { db, section: spending(today.date()), now: today.now() }
    }

    /// The counters for a team's asks while its database is away.
    pub(super) fn fallback(db: &'a Connection, today: &Today) -> Self {
        Self { section: spending(today.date()) + " alone", ..Self::new(db, today) }
    }

    /// Recent days stay, since a spooled event or another time zone may still be in one.
    pub(super) fn prune(db: &Connection, today: &Today) -> Result<()> {
        let delete = "DELETE FROM ledger WHERE book > 'spent' AND book < ?
            OR book = 'transient' AND number <= ?";
        let oldest = spending(today.date().saturating_sub(3.days()));
        db.run(delete, params![oldest, today.now().as_millisecond()])
    }
}

impl BudgetStore for Counters<'_> {
    type Error = StoreError;

    fn spent(&mut self, scope: &str) -> Result<u64> {
        Ok(get(self.db, &self.section, scope)?.map_or(0, i64::cast_unsigned))
    }

    fn is_excluded(&mut self, source: &str) -> Result<bool> {
        Ok(get(self.db, PERMANENT, source)?.is_some()
            || get(self.db, TRANSIENT, source)? > Some(self.now.as_millisecond()))
    }

    fn exclude(&mut self, source: &str, tier: Tier) -> Result<()> {
        let lapse = self.now.checked_add(EXCLUSION_LIFETIME).unwrap_or(Timestamp::MAX);
        Writer::new(self.db).exclude(source, (tier == Tier::Transient).then_some(lapse))
    }

    fn retract(&mut self, source: &str) -> Result<()> {
        Writer::new(self.db).lift(source, self.now).map(drop)
    }

    fn check_and_charge(
        &mut self,
        source: &str,
        scope: &Scope,
        decide: impl Fn(bool, &[u64]) -> Admission,
    ) -> Result<Admission> {
        let spent = scope.chain().map(|key| self.spent(key)).collect::<Result<Vec<_>, _>>()?;
        let admission = decide(self.is_excluded(source)?, &spent);
        if admission.is_admitted() {
            for (key, count) in scope.chain().zip(spent) {
                set(self.db, &self.section, key, count.saturating_add(1).cast_signed())?;
            }
        }
        Ok(admission)
    }
}

impl Writer<'_> {
    /// Defers every ask from a source until a time, or for good. Nothing undoes the latter.
    pub fn exclude(&mut self, source: &str, until: Option<Timestamp>) -> Result<()> {
        if source.trim().is_empty() {
            return Err(StoreError::Refused("`source`: it is blank".to_owned()));
        }
        let (section, end) = until.map_or((PERMANENT, 0), |end| (TRANSIENT, end.as_millisecond()));
        set(self.db, section, &redact(source), end)?;
        super::deferred::make_due(self.db)
    }

    /// Ends a source's transient exclusion. It is an error if the source has none, or stays
    /// excluded for good.
    pub fn retract(&mut self, source: &str, now: Timestamp) -> Result<()> {
        let problem = if get(self.db, PERMANENT, &redact(source))?.is_some() {
            "is excluded for good, which cannot be retracted; its asks still reach the inbox"
        } else if self.lift(source, now)? {
            return Ok(());
        } else {
            "is not excluded; `sakshi budget` lists those that are"
        };
        Err(StoreError::Refused(format!("the source `{source}` {problem}")))
    }

    fn lift(&mut self, source: &str, now: Timestamp) -> Result<bool> {
        let delete = "DELETE FROM ledger WHERE book = ? AND key = ? AND number > ?";
        let row = params![TRANSIENT, redact(source), now.as_millisecond()];
        super::deferred::make_due(self.db)?;
        Ok(self.db.execute(delete, row)? > 0)
    }
}
