//! Deferred asks, put to the budget again when their chances have changed.

use std::cmp::Reverse;

use jiff::Timestamp;
use rusqlite::Connection;
use sakshi_asks::{AskRecord, AskState, Notification, short_id};
use sakshi_budget::Reason;
use sakshi_policy::Policy;

use super::filing::AskFiler;
use super::{ledger, rows};
use crate::sql::Sql;
use crate::{Result, Store, outbox};

const DUE: &str = "due";
const DIGEST: &str = "digest";

impl Store {
    /// Reconsiders the deferred asks, the most valuable first, if a day, quiet hours or an exclusion
    /// have ended or the policy has changed, and posts the day's digest of those that remain.
    /// With nothing deferred it is one query. True if anything was reconsidered.
    pub fn reconsider_deferred(&mut self, policy: &Policy, now: Timestamp) -> Result<bool> {
        let Some(due) = self.read(|db| ledger::read(db, DUE))?.pop() else {
            return Ok(false);
        };
        if !AskFiler::new(&self.db, policy, now).is_past(&due) {
            return Ok(false);
        }
        self.write(|writer| AskFiler::new(writer.db, policy, now).catch_up())
    }
}

pub(super) fn make_due(db: &Connection) -> Result<()> {
    db.run("UPDATE ledger SET number = 0 WHERE book = ?", [DUE])
}

impl AskFiler<'_> {
    /// A digest of the day and the budget's rules, which changes with either.
    fn stamp(&self) -> String {
        short_id('s', &format!("{} {:?}", self.today.date(), self.policy.budget()))
    }

    fn is_past(&self, (stamp, due): &(String, i64)) -> bool {
        *due <= self.today.now().as_millisecond() || *stamp != self.stamp()
    }

    pub(super) fn catch_up(&self) -> Result<bool> {
        if !ledger::read(self.db, DUE)?.iter().any(|due| self.is_past(due)) {
            return Ok(false);
        }
        let mut deferred = rows::select(self.db, "stage = ?", [rows::DEFERRED])?;
        let kernel = self.policy.budget().kernel_policy();
        deferred.sort_by_key(|record| Reverse(kernel.value(&record.ask)));
        deferred.retain(|record| !record.is_remote() && record.rule.is_none());
        for record in deferred.iter_mut().filter(|record| !record.is_under_team_budget(self.policy))
        {
            let before = record.log.last().copied();
            self.rule(record)?;
            if record.log.last() != before.as_ref() {
                rows::save(self.db, record)?;
            }
        }
        deferred.retain(|record| record.state == AskState::Deferred);
        if deferred.is_empty() {
            ledger::clear(self.db, DUE)?;
        } else {
            self.digest(deferred)?;
            self.schedule()?;
        }
        Ok(true)
    }

    /// Notes when a deferred ask could next fare differently.
    pub(super) fn schedule(&self) -> Result<()> {
        let exclusions = ledger::exclusions(self.db, self.today.now())?;
        let ends = exclusions.into_iter().filter_map(|it| it.until).chain(self.today.quiet_until);
        let due = ends.fold(self.today.end(), Timestamp::min);
        ledger::clear(self.db, DUE)?;
        ledger::set(self.db, DUE, &self.stamp(), due.as_millisecond())
    }

    fn digest(&self, mut deferred: Vec<AskRecord>) -> Result<()> {
        let (day, now) = (self.today.date().to_string(), self.today.now());
        deferred.retain(|record| record.log.last().is_some_and(|it| it.reason != Reason::Excluded));
        if deferred.is_empty()
            || self.today.quiet_until.is_some()
            || ledger::get(self.db, DIGEST, &day)?.is_some()
        {
            return Ok(());
        }
        ledger::clear(self.db, DIGEST)?;
        ledger::set(self.db, DIGEST, &day, now.as_millisecond())?;
        outbox::post(self.db, Notification::digest(&deferred, &day, now), self.policy).map(drop)
    }
}
