//! Storing a new question: it joins the same one, or is put to the budget.

use jiff::Timestamp;
use rusqlite::Connection;
use sakshi_asks::{AskRecord, AskState, BudgetRequest, Notification, Today};
use sakshi_parliament::Decision;
use sakshi_policy::{Asker, BudgetRules, Policy};

use super::ledger::Counters;
use super::{grants, rows, team};
use crate::{Result, outbox, retention};

/// Puts asks to the budget, within one transaction and at one moment.
pub(super) struct AskFiler<'a> {
    pub(super) db: &'a Connection,
    pub(super) policy: &'a Policy,
    pub(super) today: Today,
}

impl<'a> AskFiler<'a> {
    pub(super) fn new(db: &'a Connection, policy: &'a Policy, now: Timestamp) -> Self {
        Self { db, policy, today: Today::at(now, policy) }
    }

    /// The record under which a question now stands, and whether it is new.
    pub(super) fn file(
        &self,
        mut new: AskRecord,
        debate: Option<&Decision>,
    ) -> Result<(AskRecord, bool)> {
        // What has waited comes first at a new day's budget.
        self.catch_up()?;
        let asker = new.payer.clone();
        let mut known = precedent(self.db, &new, self.today.now())?;
        // The loop finds its asks by key, so one that it joins by command takes that key.
        if let Some(known) = known.as_mut().filter(|known| known.is_requested && !new.is_requested)
        {
            (known.key, known.topic, known.is_requested) =
                (new.key.clone(), new.topic.clone(), false);
        }
        let (mut record, is_new) = match known {
            Some(known) if known.state == AskState::Deferred => {
                (self.ask_again(known, new)?, false)
            }
            Some(known) => (known, false),
            None => {
                self.prune()?;
                team::link(self.db, &mut new)?;
                rows::insert(self.db, &mut new, debate)?;
                self.rule(&mut new)?;
                (new, true)
            }
        };
        record.join(asker.as_ref());
        rows::save(self.db, &record)?;
        if record.state == AskState::Deferred {
            self.schedule()?;
        }
        Ok((record, is_new))
    }

    /// A deferred question that comes again may come with higher stakes, or from a scope with room.
    fn ask_again(&self, known: AskRecord, new: AskRecord) -> Result<AskRecord> {
        let mut raised =
            AskRecord { payer: new.payer, is_unscored: new.is_unscored, ..known.clone() };
        let (ask, from) = (&mut raised.ask, new.ask);
        (ask.stakes, ask.confidence, ask.source) = (from.stakes, from.confidence, from.source);
        self.rule(&mut raised)?;
        let kernel = self.policy.budget().kernel_policy();
        let is_better =
            raised.state == AskState::Open || kernel.value(&raised.ask) > kernel.value(&known.ask);
        Ok(if is_better { raised } else { known })
    }

    /// Puts a deferred record to the budget, or queues it for the team's.
    pub(super) fn rule(&self, record: &mut AskRecord) -> Result<()> {
        if record.is_under_team_budget(self.policy) {
            record.queue();
            return Ok(());
        }
        self.rule_by(record, self.policy.budget(), Counters::new(self.db, &self.today))
    }

    /// If it is admitted, it is charged and its notification posted.
    pub(super) fn rule_by(
        &self,
        record: &mut AskRecord,
        rules: &BudgetRules,
        mut counters: Counters<'_>,
    ) -> Result<()> {
        let (payer, now) = (record.payer.as_ref(), self.today.now());
        let asker = Asker {
            project: Some(&record.project_name),
            run: payer.map(|payer| payer.run.as_str()),
            agent: payer.and_then(|payer| payer.agent.as_deref()),
        };
        let request = BudgetRequest { ask: &record.ask, asker, is_unscored: record.is_unscored };
        let ruling =
            request.judge(rules, (now, self.today.quiet_until.is_some()), &mut counters)?;
        record.log_ruling(ruling, self.today.start());
        if ruling.admits() {
            record.state = AskState::Open;
            outbox::post(self.db, Notification::of_ask(record, now), self.policy)?;
        }
        record.queue();
        Ok(())
    }

    pub(super) fn prune(&self) -> Result<()> {
        let days = self.policy.retention().run_days;
        rows::prune(self.db, retention::age_limit(self.db, days, self.today.now())?)?;
        Counters::prune(self.db, &self.today)
    }
}

/// The same question, if its answer is kept or still stands, or if it waits for one.
pub(super) fn precedent(
    db: &Connection,
    new: &AskRecord,
    now: Timestamp,
) -> Result<Option<AskRecord>> {
    let grants = grants::of_project(db, new.project)?;
    if let Some(grant) = sakshi_asks::grants::answering(&grants, new) {
        return rows::exact(db, &grant.ask);
    }
    let known = rows::in_force(db, new.project, now)?;
    Ok(known.into_iter().rfind(|known| known.is_precedent_for(new, now)))
}
