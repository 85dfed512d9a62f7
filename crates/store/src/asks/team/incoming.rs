//! Takes in what the team says of asks: its rulings, its answers, and the asks of other machines.

use jiff::{SignedDuration, Timestamp};
use rusqlite::params;
use sakshi_asks::shared::{AskBody, Offer, TeamAsk};
use sakshi_asks::{AskRecord, NO_PROJECT, Notification, State, TeamLink, TeamStatus, short_id};
use sakshi_budget::Store as _;
use sakshi_model::question::Question;
use sakshi_policy::Policy;
use sakshi_secrets::untrusted::label;

use super::discard;
use crate::asks::filing::Filer;
use crate::asks::ledger::Counters;
use crate::asks::rows;
use crate::team::rows::Section;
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
        let filer = Filer::new(self.connection, policy, now);
        let Some(mut record) = rows::exact(self.connection, &offer.id)? else {
            return Ok(Section::UnsentAsks.remove(self.connection, 0, &offer.id)?);
        };
        let is_current = record.offer().as_ref() == Some(offer);
        let Some(link) = &mut record.team else { return Ok(()) };
        link.is_unsent &= !is_current;
        let Some(taken) = taken else { return Ok(rows::save(self.connection, &record)?) };
        link.target = Some(taken.id.clone());
        (link.standing.is_queued, link.standing.is_fallback) =
            (link.standing.is_queued && !is_current, false);
        if record.is_remote() && is_current && taken.answer.is_none() {
            // The team has not taken the answer, so it must not seem to have been given.
            (record.answer, record.closed, record.state) = (None, None, State::Deferred);
        }
        for twin in
            filer.linked(&taken.id)?.iter().filter(|it| it.is_remote() && it.id() != record.id())
        {
            discard(self.connection, twin)?;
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
        if Section::Member.text(self.connection, 0, "")?.is_none() {
            return Ok(0);
        }
        let (filer, mut changed) = (Filer::new(self.connection, policy, now), 0);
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
        if self.connection.execute(old, [NO_PROJECT, limit])? > 0 {
            let loose = "DELETE FROM team WHERE book = ? AND value NOT IN (SELECT id FROM asks)";
            self.connection.execute(loose, [Section::Links])?;
        }
        Ok(changed)
    }
}

impl Filer<'_> {
    fn link(&self, target: &str, record: &AskRecord) -> rusqlite::Result<()> {
        Section::Links.set(self.connection, 0, &format!("{target} {}", record.id()), record.id())
    }

    fn linked(&self, target: &str) -> rusqlite::Result<Vec<AskRecord>> {
        let linked = "id IN (SELECT value FROM team
            WHERE book = ? AND project = 0 AND key BETWEEN ?2 || ' ' AND ?2 || '!')";
        let mut records = rows::select(self.connection, linked, params![Section::Links, target])?;
        records
            .retain(|it| it.team.as_ref().is_some_and(|it| it.target.as_deref() == Some(target)));
        Ok(records)
    }

    /// A local copy of another machine's ask.
    fn adopt(&self, theirs: &TeamAsk) -> Result<Option<AskRecord>> {
        let Some(mut case) = AskBody::read(&theirs.body).filter(|_| label(&theirs.id) == theirs.id)
        else {
            return Ok(None);
        };
        if !is_short_id(&case.ask.id) {
            case.ask.id = short_id('a', &theirs.id).into();
        }
        let mut question = Question::new(String::new(), case.matter, case.ask, theirs.asked);
        (question.command, question.folder) = (case.command, case.folder);
        let mut record =
            AskRecord::new(&question, (NO_PROJECT, case.project.clone()), None, theirs.asked);
        let (project, asker, run) = (case.project, Some(label(&theirs.asker)), case.run);
        let standing = TeamStatus { project, asker, run, ..TeamStatus::default() };
        record.team =
            Some(TeamLink { standing, target: Some(theirs.id.clone()), ..TeamLink::default() });
        rows::insert(self.connection, &mut record, None)?;
        self.link(&theirs.id, &record)?;
        Ok(Some(record))
    }

    /// Brings a record up to the team's ask, and saves it. True if that changed how it stands.
    fn follow(&self, mut record: AskRecord, theirs: &TeamAsk) -> Result<bool> {
        let gist =
            |it: &AskRecord| (it.state, it.answer.clone(), it.log.last().map(|it| it.reason));
        let (before, was_unsent) =
            (gist(&record), record.team.as_ref().is_some_and(|it| it.is_unsent));
        let case = AskBody::read(&theirs.body);
        let name = case.as_ref().map(|case| case.ask.id.to_string());
        let alias =
            name.filter(|name| name != record.id() && is_short_id(name) && !record.is_remote());
        record.team.iter_mut().for_each(|link| link.standing.id.clone_from(&alias));
        if let Some(ruling) = theirs.ruling.filter(|_| record.state == State::Deferred) {
            record.log_ruling(ruling, self.today.start());
            record.state = if ruling.admits() { State::Open } else { State::Deferred };
        }
        match (&theirs.answer, theirs.closed) {
            (Some(answer), Some(at)) => record.take_answer(answer, case.as_ref(), at),
            (None, Some(at)) if record.is_remote() => {
                record.answer = None;
                record.close(State::Withdrawn, at);
            }
            _ => {}
        }
        if let Some(link) = &mut record.team {
            link.is_unsent = was_unsent;
            link.standing.is_queued &= record.state == State::Deferred;
        }
        if !record.state.is_waiting() {
            outbox::cancel(self.connection, &Notification::subject_of(&record))?;
        } else if (before.0, record.state) == (State::Deferred, State::Open)
            && self.wants(&record)?
        {
            outbox::post(
                self.connection,
                Notification::of_ask(&record, self.today.now()),
                self.policy,
            )?;
        }
        rows::save(self.connection, &record)?;
        Ok(gist(&record) != before)
    }

    /// Whether this machine sends the notification. Of an ask that several have joined, the first does.
    fn wants(&self, record: &AskRecord) -> Result<bool> {
        let has_joined = record.team.as_ref().is_some_and(|link| link.standing.id.is_some());
        let is_excluded =
            Counters::new(self.connection, &self.today).is_excluded(&record.ask.source)?;
        Ok(!is_excluded && (self.policy.team().announce || !(record.is_remote() || has_joined)))
    }
}

fn is_short_id(id: &str) -> bool {
    let is_code =
        |it: &str| it.len() == 6 && it.bytes().all(|it| b"0123456789abcdef".contains(&it));
    id.strip_prefix('a').is_some_and(is_code)
}
