//! Decision 7 for a question that is to be kept: join the same one, or put it to the budget.

use jiff::Timestamp;
use rusqlite::Connection;
use sakshi_parliament::Decision;
use sakshi_supervisor::Policy;
use sakshi_supervisor::asking::key::covers;
use sakshi_supervisor::policy::{Asker, BudgetRules};

use super::calendar::Today;
use super::entry::Entry;
use super::ledger::Ledger;
use super::ruling::Plea;
use super::{State, grants, letters, rows};
use crate::StoreError;

/// All that a ruling depends on.
pub(super) struct Clerk<'a> {
    pub(super) connection: &'a Connection,
    pub(super) policy: &'a Policy,
    pub(super) today: Today,
}

impl<'a> Clerk<'a> {
    pub(super) fn new(connection: &'a Connection, policy: &'a Policy, now: Timestamp) -> Self {
        Self { connection, policy, today: Today::at(now, policy) }
    }

    /// The entry under which a question now stands, and whether it is new.
    pub(super) fn file(
        &self,
        mut new: Entry,
        debate: Option<&Decision>,
    ) -> Result<(Entry, bool), StoreError> {
        // What has waited comes first at a new day's budget.
        self.catch_up()?;
        let asker = new.payer.clone();
        let mut known = precedent(self.connection, &new, self.today.now())?;
        // The loop finds its asks by key, so one that it joins by command takes that key.
        if let Some(known) = known.as_mut().filter(|known| known.is_requested && !new.is_requested)
        {
            (known.key, known.topic, known.is_requested) =
                (new.key.clone(), new.topic.clone(), false);
        }
        let (mut entry, is_new) = match known {
            Some(known) if known.state == State::Deferred => (self.plead(known, new)?, false),
            Some(known) => (known, false),
            None => {
                self.prune()?;
                new.tie(self.connection)?;
                rows::insert(self.connection, &mut new, debate)?;
                self.rule(&mut new)?;
                (new, true)
            }
        };
        entry.join(asker.as_ref());
        rows::save(self.connection, &entry)?;
        if entry.state == State::Deferred {
            self.schedule()?;
        }
        Ok((entry, is_new))
    }

    /// A deferred question that comes again may come with higher stakes, or from a scope with room.
    fn plead(&self, known: Entry, new: Entry) -> Result<Entry, StoreError> {
        let mut raised = Entry { payer: new.payer, is_unscored: new.is_unscored, ..known.clone() };
        let (ask, from) = (&mut raised.ask, new.ask);
        (ask.stakes, ask.confidence, ask.source) = (from.stakes, from.confidence, from.source);
        self.rule(&mut raised)?;
        let kernel = self.policy.budget().kernel_policy();
        let is_better =
            raised.state == State::Open || kernel.value(&raised.ask) > kernel.value(&known.ask);
        Ok(if is_better { raised } else { known })
    }

    /// Puts a deferred entry to the budget, or queues it for the team's.
    pub(super) fn rule(&self, entry: &mut Entry) -> Result<(), StoreError> {
        if entry.is_teams(self.policy) {
            entry.queue();
            return Ok(());
        }
        self.rule_by(entry, self.policy.budget(), Ledger::new(self.connection, &self.today))
    }

    /// If it is admitted, it is charged and its letter posted.
    pub(super) fn rule_by(
        &self,
        entry: &mut Entry,
        rules: &BudgetRules,
        mut ledger: Ledger<'_>,
    ) -> Result<(), StoreError> {
        let (payer, now) = (entry.payer.as_ref(), self.today.now());
        let asker = Asker {
            project: Some(&entry.project_name),
            run: payer.map(|payer| payer.run.as_str()),
            agent: payer.and_then(|payer| payer.agent.as_deref()),
        };
        let plea = Plea { ask: &entry.ask, asker, is_unscored: entry.is_unscored };
        let ruling = plea.judge(rules, (now, self.today.quiet_until.is_some()), &mut ledger)?;
        entry.record(ruling, self.today.start());
        if ruling.admits() {
            entry.state = State::Open;
            letters::announce(self.connection, entry, self.policy, now)?;
        }
        entry.queue();
        Ok(())
    }

    pub(super) fn prune(&self) -> rusqlite::Result<()> {
        let kept = i64::from(self.policy.retention().run_days) * 86_400_000;
        let believed = crate::retention::believed(self.connection, self.today.now())?;
        rows::prune(self.connection, believed - kept)?;
        Ledger::prune(self.connection, &self.today)
    }
}

/// The same question, if its answer is kept or still stands, or if it waits for one.
pub(super) fn precedent(
    connection: &Connection,
    new: &Entry,
    now: Timestamp,
) -> rusqlite::Result<Option<Entry>> {
    // Joined to an ask that it cannot find by key, the loop would hold a step with none to answer.
    let command = new.subject();
    let requested = command.filter(|_| new.is_requested);
    let kept = grants::of_project(connection, new.project)?.into_iter().find(|(key, grant)| {
        covers(key, &new.key) || requested.is_some_and(|command| grant.is_about(command))
    });
    if let Some((_, grant)) = kept {
        return rows::exact(connection, &grant.ask);
    }
    let is_same = |known: &Entry| {
        let command =
            if known.is_requested && known.state.is_waiting() { command } else { requested };
        covers(&known.key, &new.key) || command.is_some_and(|command| known.is_about(command))
    };
    let holds =
        |known: &Entry| known.state.is_waiting() || (known.answer.is_some() && known.stands(now));
    Ok(rows::in_force(connection, new.project, now)?
        .into_iter()
        .rfind(|it| is_same(it) && holds(it)))
}
