//! Asks in a team. One of a shared project is only queued here, and a sync puts it to the team's
//! budget. The asks of other machines are kept under no project, so that no hook meets them.

mod incoming;

use std::cmp::Reverse;

use jiff::Timestamp;
use rusqlite::Connection;
use sakshi_asks::shared::{Offer, OfferState};
use sakshi_asks::{
    ANSWER_LIFETIME, AskRecord, AskState, Notification, TeamLink, TeamStatus, UserReply,
};
use sakshi_model::question::key;
use sakshi_policy::Policy;

use super::filing::AskFiler;
use super::ledger::Counters;
use super::rows;
use crate::team::rows::{TeamSection, shared_as};
use crate::team::{Share, random_id};
use crate::{Result, Store, StoreError, Writer, outbox};

/// Links an ask to the team if its project is shared.
pub(super) fn link(db: &Connection, record: &mut AskRecord) -> Result<()> {
    // Only the user can make a rule their own.
    let Some(project) = shared_as(db, record.project)?.filter(|_| record.rule.is_none()) else {
        record.team = None;
        return Ok(());
    };
    // Teammates ask from worktrees of their own. But under that key the team would give it an
    // answer that was just taken back here, or the one for another worktree of this machine.
    let shared = key::unplaced(&record.key);
    let since = record.asked.checked_sub(ANSWER_LIFETIME).unwrap_or(record.asked);
    let is_apart = rows::in_force(db, record.project, since)?.iter().any(|other| {
        key::unplaced(&other.key) == shared && (other.is_spent || other.key != record.key)
    });
    record.team = Some(TeamLink {
        standing: TeamStatus { project, ..TeamStatus::default() },
        origin: random_id(),
        key: if is_apart { random_id() } else { shared.to_owned() },
        target: None,
        is_unsent: true,
        is_past: false,
    });
    Ok(())
}

/// Adds a record that is being saved to the list of unsent asks, or takes it off.
pub(super) fn note(db: &Connection, record: &AskRecord) -> Result<()> {
    match &record.team {
        Some(link) if link.is_unsent => TeamSection::UnsentAsks.set(db, 0, record.id(), ""),
        Some(_) => TeamSection::UnsentAsks.remove(db, 0, record.id()),
        None => Ok(()),
    }
}

fn unsent(db: &Connection) -> Result<Vec<AskRecord>> {
    let listed = "id IN (SELECT key FROM team WHERE book = ?)";
    rows::select(db, listed, [TeamSection::UnsentAsks])
}

fn linked(db: &Connection) -> Result<Vec<AskRecord>> {
    rows::select(db, "entry -> 'team' IS NOT NULL", [])
}

fn discard(db: &Connection, record: &AskRecord) -> Result<()> {
    db.execute("DELETE FROM asks WHERE id = ?", [record.id()])?;
    TeamSection::UnsentAsks.remove(db, 0, record.id())?;
    outbox::cancel(db, &Notification::subject_of(record))
}

/// Deletes the asks that only this session has made, except those that a grant came from.
pub(crate) fn discard_those_of(db: &Connection, session: &str) -> Result<()> {
    let named = "instr(entry, json_quote(?)) AND NOT EXISTS (SELECT 1 FROM grants WHERE terms ->> 'ask' = asks.id)";
    let is_its = |record: &&AskRecord| {
        let mut runs = record.askers.iter().chain(&record.payer).peekable();
        record.unnamed_askers == 0
            && runs.peek().is_some()
            && runs.all(|asker| asker.run == session)
    };
    rows::select(db, named, [session])?.iter().filter(is_its).try_for_each(|it| discard(db, it))
}

impl Store {
    /// What the team has yet to hear of asks, the oldest first.
    pub fn offers(&self) -> Result<Vec<Offer>> {
        Ok(self.read(unsent)?.iter().filter_map(AskRecord::offer).collect())
    }

    /// The offer that an answer would make, with nothing changed yet. `None` if the ask is not the
    /// team's. It fails as [`Writer::answer`] would.
    pub fn offer_of_answer(&self, id: &str, reply: UserReply<'_>) -> Result<Option<Offer>> {
        let record = self.read(|db| rows::named(db, id))?;
        let state = OfferState::of_answer(&record, &reply.parse(&record)?.text);
        Ok(record.offer().map(|offer| Offer { state, ..offer }))
    }

    /// Whether an ask of this machine's that was made after a time waits for the team's answer.
    pub fn awaits_team(&self, since: Timestamp) -> Result<bool> {
        let own =
            "project IN (SELECT project FROM team WHERE book = ?) AND until = ? AND stage >= ?";
        let values = (TeamSection::Shared, Timestamp::MAX.as_millisecond(), rows::DEFERRED);
        Ok(self.read(|it| rows::select(it, own, values))?.iter().any(|it| it.asked > since))
    }
}

impl Writer<'_> {
    /// The database is away: puts the queued asks to this machine's fallback budget, the most
    /// valuable first. Those that it turns down stay queued.
    pub fn fall_back(&mut self, policy: &Policy, now: Timestamp) -> Result<()> {
        let mut terms = policy.budget().terms();
        terms.daily_interrupts = policy.team().fallback_interrupts;
        let rules = policy.budget().under(&terms).map_err(StoreError::Refused)?;
        let (filer, kernel) = (AskFiler::new(self.db, policy, now), rules.kernel_policy());
        let mut queued = unsent(self.db)?;
        queued.retain(AskRecord::is_queued);
        queued.sort_by_key(|record| Reverse(kernel.value(&record.ask)));
        for mut record in queued {
            filer.rule_by(&mut record, &rules, Counters::fallback(self.db, &filer.today))?;
            record.team.iter_mut().for_each(|link| link.standing.is_fallback = true);
            rows::save(self.db, &record)?;
        }
        Ok(())
    }

    pub(crate) fn link_asks(&mut self, share: &Share) -> Result<()> {
        let waiting = (share.id, rows::DEFERRED);
        for mut record in rows::select(self.db, "project = ? AND stage >= ?", waiting)? {
            link(self.db, &mut record)?;
            record.queue();
            rows::save(self.db, &record)?;
        }
        Ok(())
    }

    /// Gives the asks of one project, or of all, back to the user's own budget.
    pub(crate) fn unlink_asks(
        &mut self,
        project: Option<i64>,
        policy: &Policy,
        now: Timestamp,
    ) -> Result<()> {
        let filer = AskFiler::new(self.db, policy, now);
        let mut records = linked(self.db)?;
        records.retain(|record| project.is_none_or(|project| record.project == project));
        for mut record in records {
            if record.is_remote() {
                discard(self.db, &record)?;
                continue;
            }
            record.team = None;
            TeamSection::UnsentAsks.remove(self.db, 0, record.id())?;
            if record.state == AskState::Deferred {
                filer.rule(&mut record)?;
                filer.schedule()?;
            }
            rows::save(self.db, &record)?;
        }
        Ok(())
    }

    pub(crate) fn offer_asks_afresh(&mut self, now: Timestamp) -> Result<()> {
        for mut record in linked(self.db)? {
            let is_past = record.closed.is_some_and(|at| now.duration_since(at) > ANSWER_LIFETIME);
            if record.is_remote() && (is_past || !record.is_answered_here()) {
                discard(self.db, &record)?;
            } else {
                record.team.iter_mut().for_each(|link| link.is_past = is_past);
                record.queue();
                rows::save(self.db, &record)?;
            }
        }
        Ok(())
    }
}
