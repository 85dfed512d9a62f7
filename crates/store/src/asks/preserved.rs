//! What the person has permitted and refused, carried across a restore.

use std::collections::HashSet;

use rusqlite::Connection;
use sakshi_asks::{AskRecord, Effect, Grant, Notification};
use sakshi_git::Project;
use sakshi_model::question::QuestionKind;

use super::{grants, rows};
use crate::sql::{self, Json, Sql};
use crate::{Result, Writer, outbox, projects};

/// Projects are named, since their rows differ between two stores.
pub(crate) struct PreservedAnswers {
    grants: Vec<(Project, String, Grant)>,
    asks: Vec<(Project, AskRecord)>,
}

/// Each with its project and the key of its question.
fn all_grants(db: &Connection) -> Result<Vec<(Project, String, Grant)>> {
    let grants = db.all("SELECT project, key, terms FROM grants", [], sql::tuple)?;
    let with_project = |(id, key, Json(grant))| Ok((projects::load(db, id)?, key, grant));
    grants.into_iter().map(with_project).collect()
}

impl PreservedAnswers {
    pub(crate) fn of(db: &Connection) -> Result<Self> {
        let grants = all_grants(db)?;
        let granted: HashSet<_> = grants.iter().map(|(.., grant)| grant.ask.clone()).collect();
        let mut asks = Vec::new();
        for record in rows::select(db, "stage < ?", [rows::DEFERRED])? {
            let bears = record.matter == QuestionKind::Permission || granted.contains(record.id());
            if bears && !record.is_remote() {
                asks.push((projects::load(db, record.project)?, record));
            }
        }
        Ok(Self { grants, asks })
    }

    /// Writes these over a backup's rows. Of its further grants, returns those that now hold and
    /// those that were left out.
    pub(crate) fn reapply(
        self,
        writer: &Writer<'_>,
        with_grants: bool,
    ) -> Result<(Vec<Grant>, Vec<Grant>)> {
        let db = writer.db;
        let mut further = all_grants(db)?;
        further.retain(|(project, key, _)| {
            !self.grants.iter().any(|(known, its, _)| known.key() == project.key() && its == key)
        });
        let (restored, withheld): (Vec<_>, Vec<_>) =
            further.into_iter().partition(|(.., it)| with_grants || it.effect == Effect::Never);
        db.execute("DELETE FROM grants", [])?;
        for (project, key, grant) in restored.iter().chain(&self.grants) {
            grants::save(db, writer.project_id(project)?, key, grant)?;
        }

        let is_restored =
            |record: &AskRecord| restored.iter().any(|(.., it)| it.ask == record.id());
        for mut record in rows::select(db, "true", [])? {
            let was_kept = record.answer.as_ref().is_some_and(|answer| answer.grant.is_some());
            // A one-time approval may have been used since.
            if record.allows_once() || (was_kept && !is_restored(&record)) {
                record.annul();
                rows::save(db, &record)?;
            }
        }
        for (project, mut record) in self.asks.into_iter().filter(|(_, it)| !is_restored(it)) {
            record.project = writer.project_id(&project)?;
            rows::overwrite(db, &record)?;
            outbox::cancel(db, &Notification::subject_of(&record))?;
        }
        let bare = |placed: Vec<(Project, String, Grant)>| {
            let named =
                |(at, _, grant): (Project, _, _)| Grant { project: at.name().into(), ..grant };
            placed.into_iter().map(named).collect()
        };
        Ok((bare(restored), bare(withheld)))
    }
}
