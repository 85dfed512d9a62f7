//! Storing a question that an agent or a script asks of its own accord.

use jiff::Timestamp;
use sakshi_asks::{AskOutcome, AskRecord, AskState, AskingRun, Request};
use sakshi_budget::Status;
use sakshi_git::Project;
use sakshi_policy::Policy;

use super::filing::{AskFiler, precedent};
use super::rows;
use crate::sql::{self, Sql};
use crate::{Result, Writer, projects};

impl Writer<'_> {
    /// Takes a request through the seven decisions and keeps it. One that is malformed is an error
    /// that names the key, and nothing is charged.
    pub fn ask(
        &mut self,
        project: &Project,
        request: &Request,
        policy: &Policy,
        now: Timestamp,
    ) -> Result<AskOutcome> {
        let db = self.db;
        let request = request.placed(project).redacted(|text| self.without_file_values(text))?;
        let (question, exit) = request.frame(policy, now)?;
        let run = request.checked_run()?;
        let of_run = "SELECT project FROM runs WHERE session = ? AND agent = ''";
        let of_run = db.first(of_run, [&run], sql::value)?;
        let project = of_run.map_or_else(|| self.project_id(project), Ok)?;
        let name = projects::load(db, project)?.name().to_owned();
        let asker = run.map(|run| AskingRun::new(&run, None));
        let mut new = AskRecord::new(&question, (project, name), asker.clone(), now);
        (new.is_requested, new.is_unscored) = (true, request.is_unscored());
        new.checkouts = request.checkouts;

        let filer = AskFiler::new(db, policy, now);
        // What the person has said outranks the asker's confidence.
        let answered = precedent(db, &new, now)?.filter(|known| known.answer.is_some());
        let (status, is_new, record) = if let Some(mut known) = answered {
            known.tell(asker.as_ref());
            rows::save(db, &known)?;
            (Status::ResolvedOob, false, known)
        } else if let Some(status) = exit {
            filer.prune()?;
            new.close(AskState::Handled, now);
            rows::insert(db, &mut new, None)?;
            (status, true, new)
        } else {
            let (record, is_new) = filer.file(new, None)?;
            let is_open = record.state == AskState::Open;
            (if is_open { Status::Escalated } else { Status::Denied }, is_new, record)
        };
        Ok(AskOutcome { status, is_new, ask: record.view() })
    }
}
