//! Takes in what the team says of asks: its rulings, its answers, and the asks of other machines.

use jiff::{SignedDuration, Timestamp};
use rusqlite::params;
use sakshi_budget::Store as _;
use sakshi_supervisor::asking::{Matter, Permission, Question};
use sakshi_supervisor::{Policy, redact_and_shorten};

use super::wire::for_once;
use super::{Case, NOWHERE, Offer, TeamAnswer, TeamAsk, Tie, discard};
use crate::asks::answering::LONGEST_ANSWER;
use crate::asks::entry::Entry;
use crate::asks::filing::Clerk;
use crate::asks::ledger::Ledger;
use crate::asks::{Answer, State, TeamStanding, letters, rows};
use crate::team::books::{self, Book};
use crate::team::label;
use crate::{StoreError, Writer};

/// How long another machine's ask is kept once it is closed.
const MIRRORED: SignedDuration = SignedDuration::from_hours(30 * 24);

impl Writer<'_> {
    /// Notes what the team has made of an offer; `None` if it had no use for it. An ask that has
    /// changed here meanwhile stays unsent.
    pub fn offer_taken(
        &mut self,
        offer: &Offer,
        taken: Option<&TeamAsk>,
        policy: &Policy,
        now: Timestamp,
    ) -> Result<(), StoreError> {
        let clerk = Clerk::new(self.connection, policy, now);
        let Some(mut entry) = rows::exact(self.connection, &offer.id)? else {
            return Ok(books::remove(self.connection, Book::UnsentAsks, 0, &offer.id)?);
        };
        let is_current = entry.offer().as_ref() == Some(offer);
        let Some(tie) = &mut entry.team else { return Ok(()) };
        tie.is_unsent &= !is_current;
        let Some(taken) = taken else { return Ok(rows::save(self.connection, &entry)?) };
        tie.target = Some(taken.id.clone());
        (tie.standing.is_queued, tie.standing.is_fallback) =
            (tie.standing.is_queued && !is_current, false);
        if entry.is_mirror() && is_current && taken.answer.is_none() {
            // The team has not taken the answer, so it must not seem to have been given.
            (entry.answer, entry.closed, entry.state) = (None, None, State::Deferred);
        }
        for twin in
            clerk.linked(&taken.id)?.iter().filter(|it| it.is_mirror() && it.id() != entry.id())
        {
            discard(self.connection, twin)?;
        }
        clerk.link(&taken.id, &entry)?;
        clerk.follow(entry, taken).map(drop)
    }

    /// Takes in asks that have changed in the team, and returns how many changed anything here.
    pub fn hear(
        &mut self,
        asks: &[TeamAsk],
        policy: &Policy,
        now: Timestamp,
    ) -> Result<u64, StoreError> {
        // The store may have left the team while these were on their way.
        if books::get(self.connection, Book::Member, 0, "")?.is_none() {
            return Ok(0);
        }
        let (clerk, mut changed) = (Clerk::new(self.connection, policy, now), 0);
        for ask in asks {
            let mut entries = clerk.linked(&ask.id)?;
            if entries.is_empty() {
                entries.extend(clerk.adopt(ask)?);
            }
            for mut entry in entries {
                // The database has lost an answer that was given here.
                if entry.is_mirror() && entry.is_answered_here() && ask.closed.is_none() {
                    entry.queue();
                }
                changed += u64::from(clerk.follow(entry, ask)?);
            }
        }
        let limit = now.checked_sub(MIRRORED).unwrap_or_default().as_millisecond();
        let old = "DELETE FROM asks WHERE project = ? AND until < ?";
        if self.connection.execute(old, [NOWHERE, limit])? > 0 {
            let loose = "DELETE FROM team WHERE book = ? AND value NOT IN (SELECT id FROM asks)";
            self.connection.execute(loose, [Book::Links.name()])?;
        }
        Ok(changed)
    }
}

impl Clerk<'_> {
    fn link(&self, target: &str, entry: &Entry) -> rusqlite::Result<()> {
        books::set(self.connection, Book::Links, 0, &format!("{target} {}", entry.id()), entry.id())
    }

    fn linked(&self, target: &str) -> rusqlite::Result<Vec<Entry>> {
        let linked = "id IN (SELECT value FROM team
            WHERE book = ? AND project = 0 AND key BETWEEN ?2 || ' ' AND ?2 || '!')";
        let mut entries =
            rows::select(self.connection, linked, params![Book::Links.name(), target])?;
        entries
            .retain(|it| it.team.as_ref().is_some_and(|it| it.target.as_deref() == Some(target)));
        Ok(entries)
    }

    /// A mirror of another machine's ask.
    fn adopt(&self, theirs: &TeamAsk) -> Result<Option<Entry>, StoreError> {
        let Some(mut case) = Case::read(&theirs.body).filter(|_| label(&theirs.id) == theirs.id)
        else {
            return Ok(None);
        };
        if !is_short_id(&case.ask.id) {
            case.ask.id = rows::short_id('a', &theirs.id).into();
        }
        let mut question = Question::new(String::new(), case.matter, case.ask, theirs.asked);
        (question.command, question.folder) = (case.command, case.folder);
        let mut entry = Entry::new(&question, (NOWHERE, case.project.clone()), None, theirs.asked);
        let (project, asker, run) = (case.project, Some(label(&theirs.asker)), case.run);
        let standing = TeamStanding { project, asker, run, ..TeamStanding::default() };
        entry.team = Some(Tie { standing, target: Some(theirs.id.clone()), ..Tie::default() });
        rows::insert(self.connection, &mut entry, None)?;
        self.link(&theirs.id, &entry)?;
        Ok(Some(entry))
    }

    /// Brings an entry up to the team's ask, and saves it. True if that changed how it stands.
    fn follow(&self, mut entry: Entry, theirs: &TeamAsk) -> Result<bool, StoreError> {
        let gist = |it: &Entry| (it.state, it.answer.clone(), it.log.last().map(|it| it.reason));
        let (before, was_unsent) =
            (gist(&entry), entry.team.as_ref().is_some_and(|it| it.is_unsent));
        let case = Case::read(&theirs.body);
        let name = case.as_ref().map(|case| case.ask.id.to_string());
        let alias =
            name.filter(|name| name != entry.id() && is_short_id(name) && !entry.is_mirror());
        entry.team.iter_mut().for_each(|tie| tie.standing.id.clone_from(&alias));
        if let Some(ruling) = theirs.ruling.filter(|_| entry.state == State::Deferred) {
            entry.record(ruling, self.today.start());
            entry.state = if ruling.admits() { State::Open } else { State::Deferred };
        }
        match (&theirs.answer, theirs.closed) {
            (Some(answer), Some(at)) => entry.take_answer(answer, case.as_ref(), at),
            (None, Some(at)) if entry.is_mirror() => {
                entry.answer = None;
                entry.close(State::Withdrawn, at);
            }
            _ => {}
        }
        if let Some(tie) = &mut entry.team {
            tie.is_unsent = was_unsent;
            tie.standing.is_queued &= entry.state == State::Deferred;
        }
        if !entry.state.is_waiting() {
            letters::cancel(self.connection, &entry)?;
        } else if (before.0, entry.state) == (State::Deferred, State::Open) && self.wants(&entry)? {
            letters::announce(self.connection, &entry, self.policy, self.today.now())?;
        }
        rows::save(self.connection, &entry)?;
        Ok(gist(&entry) != before)
    }

    /// Whether this machine sends the letter. Of an ask that several have joined, the first does.
    fn wants(&self, entry: &Entry) -> Result<bool, StoreError> {
        let has_joined = entry.team.as_ref().is_some_and(|tie| tie.standing.id.is_some());
        let is_excluded =
            Ledger::new(self.connection, &self.today).is_excluded(&entry.ask.source)?;
        Ok(!is_excluded && (self.policy.team().announce || !(entry.is_mirror() || has_joined)))
    }
}

impl Entry {
    fn take_answer(&mut self, theirs: &TeamAnswer, case: Option<&Case>, at: Timestamp) {
        let said = redact_and_shorten(theirs.text.trim(), LONGEST_ANSWER / 2);
        let is_permission = self.matter == Matter::Permission;
        // Leave counts only if the person was shown what would run here.
        let was_shown = case.is_some_and(|case| {
            (&case.command, &case.folder) == (&self.command, &self.folder)
                && case.ask.question() == self.ask.question()
        });
        let text = match is_permission && !was_shown {
            true => Permission::Refuse.label(),
            false => for_once(self.matter, &said),
        };
        let allows = is_permission.then(|| Permission::of(text).allows());
        let by = Some(label(&theirs.by));
        let is_replaced = match &mut self.answer {
            Some(own) if own.is_teammates => false,
            Some(own) if theirs.is_ours => {
                own.by = by;
                return;
            }
            // Given here while the database was away, and later than the team's. It stands if the
            // agent may have acted on it, and a teammate never undoes a refusal or a grant.
            Some(own) => {
                let is_firm = own.grant.is_some() || own.allows == Some(false);
                self.project == NOWHERE || !(is_firm || (self.is_heard && allows != Some(false)))
            }
            None => self.state.is_waiting() || self.project == NOWHERE,
        };
        if is_replaced {
            let option = self.ask.options.iter().position(|label| label == text);
            let text = text.to_owned();
            self.answer =
                Some(Answer { text, option, allows, grant: None, by, is_teammates: true, at });
            self.askers.iter_mut().for_each(|asker| asker.told = false);
            self.close(State::Answered, at);
        }
    }
}

fn is_short_id(id: &str) -> bool {
    let is_code =
        |it: &str| it.len() == 6 && it.bytes().all(|it| b"0123456789abcdef".contains(&it));
    id.strip_prefix('a').is_some_and(is_code)
}
