//! The loop's view of questions and answers, served from the store.

use rusqlite::{Connection, params};
use sakshi_asks::grants::{ban, permit};
use sakshi_asks::{AskRecord, AskState, AskingRun};
use sakshi_git::checkouts;
use sakshi_model::event::{Checkout, Event, EventKind, Tool};
use sakshi_model::question::{self, FiledQuestion, Permit, Question, Settlement, key};
use sakshi_model::{Status, Verdict};
use sakshi_policy::{Mode, Policy};
use sakshi_shell::parts;

use super::filing::AskFiler;
use super::{grants, rows};
use crate::error::FirstError;
use crate::sql::{self, Sql};
use crate::{Origin, Result, projects};

/// A project's questions, as one event sees them. [`Self::finish`] reports any error.
#[derive(Debug)]
pub struct StoredQuestions<'a> {
    db: &'a Connection,
    project: i64,
    origin: &'a Origin<'a>,
    event: &'a Event,
    policy: &'a Policy,
    /// No ask of the project is in force, which spares every further query but those for grants.
    has_no_asks: bool,
    has_grants: bool,
    error: FirstError,
}

impl<'a> StoredQuestions<'a> {
    pub(crate) fn open(
        db: &'a Connection,
        project: i64,
        origin: &'a Origin<'a>,
        event: &'a Event,
        policy: &'a Policy,
    ) -> Result<Self> {
        let exists = "SELECT EXISTS (SELECT 1 FROM asks WHERE project = ? AND until > ?2),
            EXISTS (SELECT 1 FROM ledger WHERE book = 'due' AND number <= ?2),
            EXISTS (SELECT 1 FROM grants WHERE project = ?1)";
        let (has_asks, is_due, has_grants): (bool, bool, bool) =
            db.one(exists, [project, origin.now.as_millisecond()], sql::tuple)?;
        if is_due && policy.mode() != Mode::Watch {
            AskFiler::new(db, policy, origin.now).catch_up()?;
        }

        let (has_no_asks, error) = (!has_asks, FirstError::default());
        Ok(Self { db, project, origin, event, policy, has_no_asks, has_grants, error })
    }

    /// Ends the step. It uses up the one-time approval of a harmless command that has run, since
    /// the loop uses up only those that it asked for itself.
    pub fn finish(self, verdict: &Verdict) -> Result<()> {
        let has_worked = verdict.step.as_ref().is_some_and(|it| it.status == Some(Status::Ok));
        if let Some(line) = self.line().filter(|_| has_worked && !self.has_no_asks) {
            let ran = [parts(line), vec![line.trim().to_owned()]].concat();
            let here = self.event.checkouts.clone().distinct();
            self.use_up(self.select("allows IS NOT NULL", None)?, |record| {
                // The call may have left its branch since it started.
                let is_here =
                    |asked: &Checkout| here.iter().any(|it| it.worktree == asked.worktree);
                record.command.as_ref().is_some_and(|command| ran.contains(command))
                    && record.checkouts.iter().all(is_here)
            })?;
        }
        self.adopt()?;
        self.error.into_result()
    }

    /// An agent that runs `sakshi ask` does not know its session, but its hook sees the id come back.
    fn adopt(&self) -> Result<()> {
        let EventKind::Tool(call, report) = &self.event.kind else { return Ok(()) };
        if !call.input.contains("sakshi") || !call.input.contains(" ask ") {
            return Ok(());
        }
        let is_ours =
            |record: &AskRecord| record.unnamed_askers > 0 && report.output.contains(record.id());
        for mut record in self.select("1", None)?.into_iter().filter(is_ours) {
            record.unnamed_askers -= 1;
            record.join(Some(&self.asker()));
            rows::save(self.db, &record)?;
        }
        Ok(())
    }

    fn line(&self) -> Option<&str> {
        match &self.event.kind {
            EventKind::Call(call) | EventKind::Tool(call, _) if call.tool == Tool::Shell => {
                Some(&call.input)
            }
            _ => None,
        }
    }

    /// Where the event's line, or a part of it, runs.
    fn checkouts_of(&self, line: &str) -> Vec<Checkout> {
        self.event.checkouts.of_part(line, checkouts::start(self.event)).distinct()
    }

    fn asker(&self) -> AskingRun {
        AskingRun::new(self.origin.session, self.event.agent.as_deref())
    }

    /// The asks in force that meet a condition, on one topic or on any.
    fn select(&self, condition: &str, topic: Option<&str>) -> Result<Vec<AskRecord>> {
        if self.has_no_asks {
            return Ok(Vec::new());
        }
        let condition =
            format!("project = ? AND until > ? AND topic = coalesce(?, topic) AND {condition}");
        let values = params![self.project, self.origin.now.as_millisecond(), topic];
        rows::select(self.db, &condition, values)
    }

    fn use_up(&self, records: Vec<AskRecord>, ran: impl Fn(&AskRecord) -> bool) -> Result<()> {
        let mut used = records.into_iter().filter(|record| record.allows_once() && ran(record));
        used.try_for_each(|record| rows::save(self.db, &AskRecord { is_spent: true, ..record }))
    }

    fn keep(&self, question: &Question) -> Result<FiledQuestion> {
        let (name, now) =
            (projects::load(self.db, self.project)?.name().to_owned(), self.origin.now);
        let mut new = AskRecord::new(question, (self.project, name), Some(self.asker()), now);
        let line = question.command.as_deref().or(self.line());
        let runs = line.filter(|_| question.matter == question::QuestionKind::Permission);
        new.checkouts = self.checkouts_of(runs.unwrap_or_default());
        let filer = AskFiler::new(self.db, self.policy, now);
        let (record, is_new) = filer.file(new, question.debate.as_ref())?;
        // The team's budget has yet to see a queued ask, but no bar stops high stakes.
        let high_stakes = || self.policy.budget().kernel_policy().settings().budget.high_stakes;
        let is_admitted = record.state != AskState::Deferred
            || (record.is_queued() && record.ask.stakes >= high_stakes());
        Ok(FiledQuestion { id: record.id().to_owned(), is_admitted, is_new })
    }

    fn find_permit(&self, wanted: &str) -> Result<Permit> {
        let (db, now) = (self.db, self.origin.now);
        let grants = grants::of_project(db, self.project)?;
        let asks = self.select("1", None)?;

        let folder = self.event.cwd.as_deref().map(|cwd| self.origin.project.folder(cwd.as_ref()));
        let (folder, line) = (&*folder.unwrap_or_default(), self.line().unwrap_or_default());

        Ok(permit(&grants, &asks, wanted, (folder, line), |it| self.checkouts_of(it), now))
    }

    fn withdraw(&self, topic: &str, how: Settlement) -> Result<()> {
        for mut record in self.select(&format!("stage >= {}", rows::DEFERRED), Some(topic))? {
            record.settlement = Some(how);
            record.close(AskState::Withdrawn, self.origin.now);
            rows::save_closed(self.db, &record)?;
        }
        Ok(())
    }

    fn take_untold_answer(&self, is_starting: bool) -> Result<Option<question::AnswerDelivery>> {
        if self.has_no_asks {
            return Ok(None);
        }
        let (untold, run) =
            (self.select(&format!("stage = {}", rows::UNTOLD), None)?, self.asker());
        // A run that has not asked gets only the answers of its own worktree.
        let is_near = |record: &AskRecord| {
            let here = checkouts::of_line("", checkouts::start(self.event), self.origin.project)
                .distinct();
            let is_here = |asked: &Checkout| here.iter().any(|it| it.worktree == asked.worktree);
            record.checkouts.is_empty() || record.checkouts.iter().any(is_here)
        };
        let ours = untold
            .into_iter()
            .filter(|record| record.is_for(&run, || is_near(record), is_starting));
        let Some(mut record) = ours.min_by_key(|record| record.closed) else { return Ok(None) };
        record.tell(Some(&run));
        record.unnamed_askers = 0;
        rows::save(self.db, &record)?;
        Ok(record.into_agents_answer(self.origin.now))
    }
}

impl question::QuestionStore for StoredQuestions<'_> {
    fn file(&mut self, question: &Question) -> FiledQuestion {
        self.has_no_asks = false;
        let lost =
            || FiledQuestion { id: question.ask.id.to_string(), is_admitted: false, is_new: false };
        self.error.check(self.keep(question)).unwrap_or_else(lost)
    }

    fn ban(&self, line: &str) -> Option<String> {
        let grants = self.has_grants.then(|| grants::of_project(self.db, self.project))?;
        let grants = self.error.check(grants)?;
        ban(&grants, line)?.command.clone()
    }

    fn permit(&self, key: &str) -> Permit {
        self.error.check(self.find_permit(key)).unwrap_or(Permit::Unasked)
    }

    fn spend(&mut self, ran: &str) {
        let is_used = |ask: &AskRecord| key::is_used_by(&ask.key, ran);
        let used = self.select("1", None).and_then(|asks| self.use_up(asks, is_used));
        self.error.check(used);
    }

    fn settle(&mut self, topic: &str, how: Settlement) {
        self.error.check(self.withdraw(topic, how));
    }

    fn take_answer(&mut self, is_starting: bool) -> Option<question::AnswerDelivery> {
        self.error.check(self.take_untold_answer(is_starting)).flatten()
    }
}
