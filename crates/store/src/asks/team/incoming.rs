//! Takes in what the team says of asks: its rulings, its answers, and the asks of other machines.

use jiff::{SignedDuration, Timestamp};
use rusqlite::params;
use sakshi_asks::shared::{Offer, TeamAsk};
use sakshi_asks::{AskRecord, AskState, NO_PROJECT, Notification};
use sakshi_budget::Store as _;
use sakshi_policy::Policy;

use super::discard;
use crate::asks::filing::AskFiler;
use crate::asks::ledger::Counters;
use crate::asks::rows;
use crate::team::rows::{TeamSection, is_member};
use crate::{Result, Writer, outbox};

/// How long another machine's ask is kept once it is closed.
const KEPT_FOR: SignedDuration = SignedDuration::from_hours(30 * 24);

impl Writer<'_> {
    /// Notes what the team has made of an offer; `None` if it had no use for it. An ask that has
    /// changed here meanwhile stays unsent.
    pub fn offer_taken(
        &mut self,
        offer: &Offer,
        taken: Option<&TeamAsk>,
        policy: &Policy,
        now: Timestamp,
    ) -> Result<()> {
        let filer = AskFiler::new(self.db, policy, now);
        let Some(mut record) = rows::exact(self.db, &offer.id)? else {
            return TeamSection::UnsentAsks.remove(self.db, 0, &offer.id);
        };
        let is_current = record.offer().as_ref() == Some(offer);
        let Some(link) = &mut record.team else { return Ok(()) };
        link.is_unsent &= !is_current;
        let Some(taken) = taken else { return rows::save(self.db, &record) };
        link.target = Some(taken.id.clone());
        (link.standing.is_queued, link.standing.is_fallback) =
            (link.standing.is_queued && !is_current, false);
        if record.is_remote() && is_current && taken.answer.is_none() {
            // The team has not taken the answer, so it must not seem to have been given.
            (record.answer, record.closed, record.state) = (None, None, AskState::Deferred);
        }
        for twin in
            filer.linked(&taken.id)?.iter().filter(|it| it.is_remote() && it.id() != record.id())
        {
            discard(self.db, twin)?;
        }
        filer.link(&taken.id, &record)?;
        filer.follow(record, taken).map(drop)
    }

    /// Takes in asks that have changed in the team, and returns how many changed anything here.
    pub fn receive_asks(
        &mut self,
        asks: &[TeamAsk],
        policy: &Policy,
        now: Timestamp,
    ) -> Result<u64> {
        // The store may have left the team while these were on their way.
        if !is_member(self.db)? {
            return Ok(0);
        }
        let (filer, mut changed) = (AskFiler::new(self.db, policy, now), 0);
        for ask in asks {
            let mut records = filer.linked(&ask.id)?;
            if records.is_empty() {
                records.extend(filer.adopt(ask)?);
            }
            for mut record in records {
                // The database has lost an answer that was given here.
                if record.is_remote() && record.is_answered_here() && ask.closed.is_none() {
                    record.queue();
                }
                changed += u64::from(filer.follow(record, ask)?);
            }
        }
        let limit = now.checked_sub(KEPT_FOR).unwrap_or_default().as_millisecond();
        let old = "DELETE FROM asks WHERE project = ? AND until < ?";
        if self.db.execute(old, [NO_PROJECT, limit])? > 0 {
            let loose = "DELETE FROM team WHERE book = ? AND value NOT IN (SELECT id FROM asks)";
            self.db.execute(loose, [TeamSection::Links])?;
        }
        Ok(changed)
    }
}

impl AskFiler<'_> {
    fn link(&self, target: &str, record: &AskRecord) -> Result<()> {
        TeamSection::Links.set(self.db, 0, &format!("{target} {}", record.id()), record.id())
    }

    fn linked(&self, target: &str) -> Result<Vec<AskRecord>> {
        let linked = "id IN (SELECT value FROM team
            WHERE book = ? AND project = 0 AND key BETWEEN ?2 || ' ' AND ?2 || '!')";
        let mut records = rows::select(self.db, linked, params![TeamSection::Links, target])?;
        records
            .retain(|it| it.team.as_ref().is_some_and(|it| it.target.as_deref() == Some(target)));
        Ok(records)
    }

    /// A local copy of another machine's ask.
    fn adopt(&self, theirs: &TeamAsk) -> Result<Option<AskRecord>> {
        let Some(mut record) = AskRecord::of_remote(theirs) else { return Ok(None) };
        rows::insert(self.db, &mut record, None)?;
        self.link(&theirs.id, &record)?;
        Ok(Some(record))
    }

    /// Brings a record up to the team's ask, and saves it. True if that changed how it stands.
    fn follow(&self, mut record: AskRecord, theirs: &TeamAsk) -> Result<bool> {
        let gist =
            |it: &AskRecord| (it.state, it.answer.clone(), it.log.last().map(|it| it.reason));
        let before = gist(&record);
        record.follow(theirs, self.today.start());
        if !record.state.is_waiting() {
            outbox::cancel(self.db, &Notification::subject_of(&record))?;
        } else if (before.0, record.state) == (AskState::Deferred, AskState::Open)
            && self.wants(&record)?
        {
            outbox::post(self.db, Notification::of_ask(&record, self.today.now()), self.policy)?;
        }
        rows::save(self.db, &record)?;
        Ok(gist(&record) != before)
    }

    /// Whether this machine sends the notification. Of an ask that several have joined, the first does.
    fn wants(&self, record: &AskRecord) -> Result<bool> {
        let has_joined = record.team.as_ref().is_some_and(|link| link.standing.id.is_some());
        let is_excluded = Counters::new(self.db, &self.today).is_excluded(&record.ask.source)?;
        Ok(!is_excluded && (self.policy.team().announce || !(record.is_remote() || has_joined)))
    }
}
