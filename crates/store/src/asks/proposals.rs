//! Rules that wait in the inbox for the user's yes, and what the answer does.

use jiff::Timestamp;
use rusqlite::Connection;
use sakshi_asks::{AskRecord, AskingRun, MOST_PROPOSALS, Proposal, ProposalRequest, StoredAsk};
use sakshi_git::Project;
use sakshi_recall::index::KeyKind;
use sakshi_recall::{Author, Change, Memory, Scope};

use super::rows;
use crate::sql::Sql;
use crate::{Result, StoreError, Writer, projects};

impl Writer<'_> {
    /// Puts an agent's rule in the inbox. Returns its ask, and false if the same rule was waiting,
    /// which then stays as it is.
    pub fn propose(
        &mut self,
        project: &Project,
        request: ProposalRequest,
        run: Option<&str>,
        now: Timestamp,
    ) -> Result<(StoredAsk, bool)> {
        let id = self.project_id(project)?;
        if self.is_marked(Scope(id), KeyKind::Decided, request.key())? {
            let cause = "the user has already decided on this rule; do not propose it again";
            return Err(StoreError::Refused(cause.to_owned()));
        }
        let waiting = waiting(self.db, id, true)?;
        if let Some(same) = waiting.iter().find(|it| it.key == request.key()) {
            return Ok((same.clone().view(), false));
        }
        if waiting.len() >= MOST_PROPOSALS {
            return Err(StoreError::Refused(format!(
                "{MOST_PROPOSALS} proposals wait in this project already; the user must answer some first"
            )));
        }
        let request = request.redacted(|text| self.without_file_values(text))?;
        let run = run.map(|run| AskingRun::new(run, None));
        Ok((file(self.db, id, request, run, now)?.view(), true))
    }

    /// Offers to make a new preference a rule. The oldest such offer gives way to it, since
    /// `memory confirm` still does the same.
    pub(crate) fn offer_rule(&self, project: i64, memory: &Memory, now: Timestamp) -> Result<()> {
        let request = ProposalRequest::of_correction(&memory.id, &memory.text, memory.global);
        let Some(request) = request.filter(|_| !memory.confirmed) else { return Ok(()) };
        withdraw(self.db, Scope(project), &memory.id)?;
        for old in waiting(self.db, project, false)?.iter().rev().skip(MOST_PROPOSALS - 1) {
            self.db.run("DELETE FROM asks WHERE id = ?", [old.id()])?;
        }
        file(self.db, project, request, None, now).map(drop)
    }

    /// Does what the answer to a proposal says. The record is saved as closed already.
    pub(super) fn decide_rule(&self, record: &mut AskRecord, now: Timestamp) -> Result<()> {
        let is_agreed = record.is_agreed();
        let Some(proposal) = &mut record.rule else { return Ok(()) };
        let project = Some(&projects::load(self.db, record.project)?);
        if proposal.is_agents {
            self.mark(Scope(record.project), KeyKind::Decided, &record.key)?;
        }
        match &proposal.memory {
            _ if !is_agreed => {}
            Some(id) => {
                let changes = [Change::IfText(proposal.text.clone()), Change::Confirmed(true)];
                self.revise(project, id, changes, now)?;
            }
            None => {
                let mut memory = Memory::new(&proposal.text, Author::Person, now);
                (memory.kind, memory.tags) = ("preference".to_owned(), vec!["proposed".to_owned()]);
                memory.source = record.payer.as_ref().map(|it| it.run.clone());
                let id = self.remember(project, memory)?.kept()?.id.clone();
                record.topic = Proposal::topic_of(&id);
                proposal.memory = Some(id);
                rows::save(self.db, record)?;
            }
        }
        Ok(())
    }
}

/// The oldest first.
fn waiting(db: &Connection, project: i64, is_agents: bool) -> Result<Vec<AskRecord>> {
    let mut records = rows::select(db, "project = ? AND stage = ?", (project, rows::DEFERRED))?;
    records.retain(|it| it.rule.as_ref().is_some_and(|it| it.is_agents == is_agents));
    Ok(records)
}

fn file(
    db: &Connection,
    project: i64,
    request: ProposalRequest,
    run: Option<AskingRun>,
    now: Timestamp,
) -> Result<AskRecord> {
    let name = projects::load(db, project)?.name().to_owned();
    let mut record = request.into_record((project, name), run, now)?;
    rows::insert(db, &mut record, None)?;
    Ok(record)
}

/// Deletes the ask that waits about a memory, which is confirmed or no longer what it showed.
pub(crate) fn withdraw(db: &Connection, scope: Scope, memory: &str) -> Result<()> {
    delete(db, scope, memory, rows::DEFERRED)
}

/// Deletes every ask about a memory that is gone, since each has its words.
pub(crate) fn erase(db: &Connection, scope: Scope, memory: &str) -> Result<()> {
    delete(db, scope, memory, rows::CLOSED)
}

fn delete(db: &Connection, scope: Scope, memory: &str, from_stage: u8) -> Result<()> {
    let delete = "DELETE FROM asks WHERE topic = ? AND ?2 IN (0, project) AND stage >= ?";
    db.run(delete, (Proposal::topic_of(memory), scope.0, from_stage))
}
