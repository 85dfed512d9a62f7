//! Asks in a team. One of a shared project is only queued here, and a sync puts it to the team's
//! budget. The asks of other machines are mirrored under no project, so that no hook meets them.

mod hearing;
mod wire;

use std::cmp::Reverse;

use jiff::Timestamp;
use rusqlite::Connection;
use sakshi_supervisor::Policy;
use sakshi_supervisor::asking::key;
use serde::{Deserialize, Serialize};

use super::entry::{Entry, STANDING};
use super::filing::Clerk;
use super::ledger::Ledger;
use super::{Reply, State, TeamStanding, answering, rows};
use crate::team::books::{self, Book};
use crate::team::{Share, random_id};
use crate::{Store, StoreError, Writer};
pub use wire::{Case, Fate, Offer, TeamAnswer, TeamAsk};

/// The project of a mirror.
const NOWHERE: i64 = 0;

/// What ties an entry to the team.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Tie {
    pub(super) standing: TeamStanding,
    /// Names this machine's asking, however often it is offered. Empty in a mirror.
    origin: String,
    /// The entry's key as it was first offered.
    key: String,
    /// The team's ask, once that is known.
    target: Option<String>,
    pub(super) is_unsent: bool,
    /// It was over long before it was offered again, and must not come back as a fresh answer.
    is_past: bool,
}

impl Entry {
    pub(super) fn is_mirror(&self) -> bool {
        self.project == NOWHERE
    }

    /// Whether the team's budget rules on it. With no database to reach, the user's own does.
    pub(super) fn is_teams(&self, policy: &Policy) -> bool {
        self.is_mirror() || (self.team.is_some() && policy.team().url.is_some())
    }

    pub(super) fn is_queued(&self) -> bool {
        self.team.as_ref().is_some_and(|tie| tie.standing.is_queued)
    }

    /// Ties it to the team if its project is shared.
    pub(super) fn tie(&mut self, connection: &Connection) -> rusqlite::Result<()> {
        let Some(project) = books::get(connection, Book::Shared, self.project, "")? else {
            self.team = None;
            return Ok(());
        };
        // Teammates ask from worktrees of their own. But under that key the team would give it an
        // answer that was just taken back here, or the one for another worktree of this machine.
        let shared = key::unplaced(&self.key);
        let since = self.asked.checked_sub(STANDING).unwrap_or(self.asked);
        let is_apart = rows::in_force(connection, self.project, since)?.iter().any(|other| {
            key::unplaced(&other.key) == shared && (other.is_spent || other.key != self.key)
        });
        self.team = Some(Tie {
            standing: TeamStanding { project, ..TeamStanding::default() },
            origin: random_id(),
            key: if is_apart { random_id() } else { shared.to_owned() },
            target: None,
            is_unsent: true,
            is_past: false,
        });
        Ok(())
    }

    /// The team is to hear of it, and to rule on it if it is deferred.
    pub(super) fn queue(&mut self) {
        if let Some(tie) = &mut self.team {
            (tie.is_unsent, tie.standing.is_queued) = (true, self.state == State::Deferred);
        }
    }
}

/// Keeps the list of unsent asks true to an entry that is being saved.
pub(super) fn note(connection: &Connection, entry: &Entry) -> rusqlite::Result<()> {
    match &entry.team {
        Some(tie) if tie.is_unsent => books::set(connection, Book::UnsentAsks, 0, entry.id(), ""),
        Some(_) => books::remove(connection, Book::UnsentAsks, 0, entry.id()),
        None => Ok(()),
    }
}

fn unsent(connection: &Connection) -> rusqlite::Result<Vec<Entry>> {
    let listed = "id IN (SELECT key FROM team WHERE book = ?)";
    rows::select(connection, listed, [Book::UnsentAsks.name()])
}

fn tied(connection: &Connection) -> rusqlite::Result<Vec<Entry>> {
    rows::select(connection, "entry -> 'team' IS NOT NULL", [])
}

fn discard(connection: &Connection, entry: &Entry) -> Result<(), StoreError> {
    connection.execute("DELETE FROM asks WHERE id = ?", [entry.id()])?;
    books::remove(connection, Book::UnsentAsks, 0, entry.id())?;
    super::letters::cancel(connection, entry)
}

/// Deletes the asks that only this session has made, except those that a grant came from.
pub(crate) fn discard_those_of(connection: &Connection, session: &str) -> Result<(), StoreError> {
    let named = "instr(entry, json_quote(?)) AND NOT EXISTS (SELECT 1 FROM grants WHERE terms ->> 'ask' = asks.id)";
    let is_its = |entry: &&Entry| {
        let mut runs = entry.askers.iter().chain(&entry.payer).peekable();
        entry.strangers == 0 && runs.peek().is_some() && runs.all(|asker| asker.run == session)
    };
    rows::select(connection, named, [session])?
        .iter()
        .filter(is_its)
        .try_for_each(|it| discard(connection, it))
}

impl Store {
    /// What the team has yet to hear of asks, the oldest first.
    pub fn offers(&self) -> Result<Vec<Offer>, StoreError> {
        Ok(self.read(unsent)?.iter().filter_map(Entry::offer).collect())
    }

    /// The offer that an answer would make, with nothing changed yet. `None` if the ask is not the
    /// team's. It fails as [`Writer::answer`] would.
    pub fn offer_of_answer(&self, id: &str, reply: Reply<'_>) -> Result<Option<Offer>, StoreError> {
        let entry = rows::only(self.read(|it| rows::starting(it, id))?, id)?;
        let fate = Fate::of_answer(&entry, &answering::read(&entry, reply)?.text);
        Ok(entry.offer().map(|offer| Offer { fate, ..offer }))
    }

    /// Whether an ask of this machine's that was made after a time waits for the team's answer.
    pub fn awaits_team(&self, since: Timestamp) -> Result<bool, StoreError> {
        let own =
            "project IN (SELECT project FROM team WHERE book = ?) AND until = ? AND stage >= ?";
        let values = (Book::Shared.name(), Timestamp::MAX.as_millisecond(), rows::DEFERRED);
        Ok(self.read(|it| rows::select(it, own, values))?.iter().any(|it| it.asked > since))
    }
}

impl Writer<'_> {
    /// The database is away: puts the queued asks to this machine's fallback budget, the most
    /// valuable first. Those that it turns down stay queued.
    pub fn fall_back(&mut self, policy: &Policy, now: Timestamp) -> Result<(), StoreError> {
        let mut terms = policy.budget().terms();
        terms.daily_interrupts = policy.team().fallback_interrupts;
        let rules = policy.budget().under(&terms).map_err(StoreError::Refused)?;
        let (clerk, kernel) = (Clerk::new(self.connection, policy, now), rules.kernel_policy());
        let mut queued = unsent(self.connection)?;
        queued.retain(Entry::is_queued);
        queued.sort_by_key(|entry| Reverse(kernel.value(&entry.ask)));
        for mut entry in queued {
            clerk.rule_by(&mut entry, &rules, Ledger::fallback(self.connection, &clerk.today))?;
            entry.team.iter_mut().for_each(|tie| tie.standing.is_fallback = true);
            rows::save(self.connection, &entry)?;
        }
        Ok(())
    }

    pub(crate) fn tie_asks(&mut self, share: &Share) -> Result<(), StoreError> {
        let waiting = (share.id, rows::DEFERRED);
        for mut entry in rows::select(self.connection, "project = ? AND stage >= ?", waiting)? {
            entry.tie(self.connection)?;
            entry.queue();
            rows::save(self.connection, &entry)?;
        }
        Ok(())
    }

    /// Gives the asks of one project, or of all, back to the user's own budget.
    pub(crate) fn untie_asks(
        &mut self,
        project: Option<i64>,
        policy: &Policy,
        now: Timestamp,
    ) -> Result<(), StoreError> {
        let clerk = Clerk::new(self.connection, policy, now);
        let mut entries = tied(self.connection)?;
        entries.retain(|entry| project.is_none_or(|project| entry.project == project));
        for mut entry in entries {
            if entry.is_mirror() {
                discard(self.connection, &entry)?;
                continue;
            }
            entry.team = None;
            books::remove(self.connection, Book::UnsentAsks, 0, entry.id())?;
            if entry.state == State::Deferred {
                clerk.rule(&mut entry)?;
                clerk.schedule()?;
            }
            rows::save(self.connection, &entry)?;
        }
        Ok(())
    }

    pub(crate) fn offer_asks_afresh(&mut self, now: Timestamp) -> Result<(), StoreError> {
        for mut entry in tied(self.connection)? {
            let is_past = entry.closed.is_some_and(|at| now.duration_since(at) > STANDING);
            if entry.is_mirror() && (is_past || !entry.is_answered_here()) {
                discard(self.connection, &entry)?;
            } else {
                entry.team.iter_mut().for_each(|tie| tie.is_past = is_past);
                entry.queue();
                rows::save(self.connection, &entry)?;
            }
        }
        Ok(())
    }
}
