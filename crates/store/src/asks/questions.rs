//! The loop's view of questions and answers, served from the store.

use rusqlite::{Connection, params};
use sakshi_git::checkouts;
use sakshi_supervisor::asking::{self, Answer, Filed, Permit, Question, Settlement, key, parts};
use sakshi_supervisor::event::{Checkout, Event, EventKind, Tool};
use sakshi_supervisor::policy::Mode;
use sakshi_supervisor::{Policy, Status, Verdict};

use super::entry::{Entry, Subject};
use super::filing::Clerk;
use super::{Asker, Cover, Effect, State, grants, letters, rows};
use crate::error::FirstError;
use crate::{Origin, StoreError, projects};

const LAPSED: &str = "that has since been used or has lapsed, and allows nothing now";

/// A project's questions, as one event sees them. [`Self::finish`] reports any error.
#[derive(Debug)]
pub struct StoredQuestions<'a> {
    connection: &'a Connection,
    project: i64,
    origin: &'a Origin<'a>,
    event: &'a Event,
    policy: &'a Policy,
    /// No ask of the project is in force, which spares every further query but those for grants.
    is_clear: bool,
    has_grants: bool,
    error: FirstError,
}

impl<'a> StoredQuestions<'a> {
    pub(crate) fn open(
        connection: &'a Connection,
        project: i64,
        origin: &'a Origin<'a>,
        event: &'a Event,
        policy: &'a Policy,
    ) -> Result<Self, StoreError> {
        let glance = "SELECT EXISTS (SELECT 1 FROM asks WHERE project = ? AND until > ?2),
            EXISTS (SELECT 1 FROM ledger WHERE book = 'due' AND number <= ?2),
            EXISTS (SELECT 1 FROM grants WHERE project = ?1)";
        let (has_asks, is_due, has_grants): (bool, bool, bool) = connection
            .prepare_cached(glance)?
            .query_row([project, origin.now.as_millisecond()], |row| row.try_into())?;
        if is_due && policy.mode() != Mode::Watch {
            Clerk::new(connection, policy, origin.now).catch_up()?;
        }

        Ok(Self {
            connection,
            project,
            origin,
            event,
            policy,
            is_clear: !has_asks,
            has_grants,
            error: FirstError::default(),
        })
    }

    /// Ends the step. It uses up the one-time approval of a harmless command that has run, since
    /// the loop uses up only those that it asked for itself.
    pub fn finish(self, verdict: &Verdict) -> Result<(), StoreError> {
        let has_worked = verdict.step.as_ref().is_some_and(|it| it.status == Some(Status::Ok));
        if let Some(line) = self.line().filter(|_| has_worked && !self.is_clear) {
            let ran = [parts(line), vec![line.trim().to_owned()]].concat();
            let here = self.event.checkouts.clone().distinct();
            self.use_up(self.select("allows IS NOT NULL", None)?, |entry| {
                // The call may have left its branch since it started.
                let is_here =
                    |asked: &Checkout| here.iter().any(|it| it.worktree == asked.worktree);
                entry.command.as_ref().is_some_and(|command| ran.contains(command))
                    && entry.checkouts.iter().all(is_here)
            })?;
        }
        self.adopt()?;
        self.error.into_result()
    }

    /// An agent that runs `sakshi ask` does not know its session, but its hook sees the id come back.
    fn adopt(&self) -> rusqlite::Result<()> {
        let EventKind::Tool(call, report) = &self.event.kind else { return Ok(()) };
        if !call.input.contains("sakshi") || !call.input.contains(" ask ") {
            return Ok(());
        }
        let is_ours = |entry: &Entry| entry.strangers > 0 && report.output.contains(entry.id());
        for mut entry in self.select("1", None)?.into_iter().filter(is_ours) {
            entry.strangers -= 1;
            entry.join(Some(&self.asker()));
            rows::save(self.connection, &entry)?;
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

    fn asker(&self) -> Asker {
        Asker::new(self.origin.session, self.event.agent.as_deref())
    }

    /// The asks in force that meet a condition, on one topic or on any.
    fn select(&self, condition: &str, topic: Option<&str>) -> rusqlite::Result<Vec<Entry>> {
        if self.is_clear {
            return Ok(Vec::new());
        }
        let condition =
            format!("project = ? AND until > ? AND topic = coalesce(?, topic) AND {condition}");
        let values = params![self.project, self.origin.now.as_millisecond(), topic];
        rows::select(self.connection, &condition, values)
    }

    fn use_up(&self, entries: Vec<Entry>, ran: impl Fn(&Entry) -> bool) -> rusqlite::Result<()> {
        let mut used = entries.into_iter().filter(|entry| entry.allows_once() && ran(entry));
        used.try_for_each(|entry| rows::save(self.connection, &Entry { is_spent: true, ..entry }))
    }

    fn keep(&self, question: &Question) -> Result<Filed, StoreError> {
        let (name, now) =
            (projects::load(self.connection, self.project)?.name().to_owned(), self.origin.now);
        let mut new = Entry::new(question, (self.project, name), Some(self.asker()), now);
        let line = question.command.as_deref().or(self.line());
        let runs = line.filter(|_| question.matter == asking::Matter::Permission);
        new.checkouts = self.checkouts_of(runs.unwrap_or_default());
        let clerk = Clerk::new(self.connection, self.policy, now);
        let (entry, is_new) = clerk.file(new, question.debate.as_ref())?;
        // The team's budget has yet to see a queued ask, but no bar stops high stakes.
        let high_stakes = || self.policy.budget().kernel_policy().settings().budget.high_stakes;
        let is_admitted = entry.state != State::Deferred
            || (entry.is_queued() && entry.ask.stakes >= high_stakes());
        Ok(Filed { id: entry.id().to_owned(), is_admitted, is_new })
    }

    fn look_up(&self, wanted: &str) -> Result<Permit, StoreError> {
        let (connection, now) = (self.connection, self.origin.now);
        let grants = grants::of_project(connection, self.project)?;
        let asks = self.select("1", None)?;
        // A grant or an answer that came of `sakshi ask` knows the command, and not the loop's key.
        let folder = self.event.cwd.as_deref().map(|cwd| self.origin.project.folder(cwd.as_ref()));
        let (folder, line) = (&*folder.unwrap_or_default(), self.line().unwrap_or_default());
        let cover = grants::cover(&grants, &asks, (folder, line), |it| self.checkouts_of(it), now);
        let granted = grants.iter().filter(|(known, _)| key::covers(known, wanted));
        let granted = granted.max_by_key(|(_, grant)| grant.effect == Effect::Never);
        Ok(match (granted.map(|(_, grant)| grant), cover) {
            (_, Some(Cover::Deny(grant))) => Permit::Refused(grant.answer),
            (Some(grant), _) if grant.effect == Effect::Never => {
                Permit::Refused(grant.answer.clone())
            }
            (Some(_), _) | (_, Some(Cover::Allow)) => Permit::Allowed,
            (None, None) => {
                let (parts, checkouts) = (parts(line), &*self.checkouts_of(line));
                let is_whole = |ask: &Entry| matches!(&parts[..], [command] if ask.is_about(Subject { command, folder, checkouts }));
                let own = asks.iter().rev().find_map(|ask| match ask.permit(now)? {
                    permit if key::covers(&ask.key, wanted) => Some(permit),
                    _ if !is_whole(ask) => None,
                    // One that came of `sakshi ask` takes the loop's key as the loop joins it.
                    Permit::Pending(_) => Some(Permit::Pending(wanted.to_owned())),
                    permit => Some(permit),
                });
                let is_alike = |known: &str| key::is_same_harm(known, wanted);
                let never =
                    grants.iter().find(|(known, it)| it.effect == Effect::Never && is_alike(known));
                let alike = asks.iter().rev().filter(|ask| is_alike(&ask.key));
                let mut holding = alike.filter_map(|ask| {
                    Some((&ask.key, ask.permit(now).filter(|it| *it != Permit::Allowed)?))
                });
                let here = holding.clone().find(|(known, _)| key::is_same_place(known, wanted));
                own.or(never.map(|(_, grant)| Permit::Refused(grant.answer.clone())))
                    .or(here.map(|(_, permit)| permit))
                    .or_else(|| holding.next().map(|_| Permit::Elsewhere))
                    .unwrap_or(Permit::Unasked)
            }
        })
    }

    fn withdraw(&self, topic: &str, how: Settlement) -> Result<(), StoreError> {
        for mut entry in self.select(&format!("stage >= {}", rows::DEFERRED), Some(topic))? {
            entry.settlement = Some(how);
            entry.close(State::Withdrawn, self.origin.now);
            rows::save(self.connection, &entry)?;
            letters::cancel(self.connection, &entry)?;
        }
        Ok(())
    }

    fn hand_over(&self, is_starting: bool) -> Result<Option<Answer>, StoreError> {
        if self.is_clear {
            return Ok(None);
        }
        let (untold, run) =
            (self.select(&format!("stage = {}", rows::UNTOLD), None)?, self.asker());
        // A run that has not asked gets only the answers of its own worktree.
        let is_near = |entry: &Entry| {
            let here = checkouts::of_line("", checkouts::start(self.event), self.origin.project)
                .distinct();
            entry.checkouts.is_empty()
                || entry
                    .checkouts
                    .iter()
                    .any(|it| here.iter().any(|own| own.worktree == it.worktree))
        };
        let ours =
            untold.into_iter().filter(|entry| entry.is_for(&run, || is_near(entry), is_starting));
        let Some(mut entry) = ours.min_by_key(|entry| entry.closed) else { return Ok(None) };
        entry.tell(Some(&run));
        entry.strangers = 0;
        rows::save(self.connection, &entry)?;
        let (id, question) = (entry.id().to_owned(), entry.ask.question().into_owned());
        let has_lapsed = !entry.stands(self.origin.now);
        let text = |answer: super::Answer| match (answer.allows, answer.grant) {
            (Some(true), None) if has_lapsed => format!("{} ({LAPSED})", answer.text),
            _ if let Some(name) = answer.by.filter(|_| answer.is_teammates) => {
                format!("{} (from {name}, for the team)", answer.text)
            }
            _ => answer.text,
        };
        Ok(entry.answer.map(|answer| Answer {
            id,
            question,
            allows: answer.allows,
            text: text(answer),
        }))
    }
}

impl asking::Desk for StoredQuestions<'_> {
    fn file(&mut self, question: &Question) -> Filed {
        self.is_clear = false;
        let lost = || Filed { id: question.ask.id.to_string(), is_admitted: false, is_new: false };
        self.error.check(self.keep(question)).unwrap_or_else(lost)
    }

    fn ban(&self, line: &str) -> Option<String> {
        let grants = self.has_grants.then(|| grants::of_project(self.connection, self.project))?;
        let grants = self.error.check(grants)?;
        grants::ban(&grants, line)?.command.clone()
    }

    fn permit(&self, key: &str) -> Permit {
        self.error.check(self.look_up(key)).unwrap_or(Permit::Unasked)
    }

    fn spend(&mut self, ran: &str) {
        let is_used = |ask: &Entry| key::is_used_by(&ask.key, ran);
        let used = self.select("1", None).and_then(|asks| self.use_up(asks, is_used));
        self.error.check(used);
    }

    fn settle(&mut self, topic: &str, how: Settlement) {
        self.error.check(self.withdraw(topic, how));
    }

    fn take_answer(&mut self, is_starting: bool) -> Option<Answer> {
        self.error.check(self.hand_over(is_starting)).flatten()
    }
}
