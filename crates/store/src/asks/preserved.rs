//! What the person has permitted and refused, carried across a restore.

use std::collections::HashSet;

use rusqlite::Connection;
use sakshi_asks::{AskRecord, Effect, Grant, Notification};
use sakshi_git::Project;
use sakshi_model::question::QuestionKind;

use super::{grants, rows};
use crate::json::Json;
use crate::{Result, Writer, outbox, projects};

/// Projects are named, since their rows differ between two stores.
pub(crate) struct PreservedAnswers {
    grants: Vec<(Project, String, Grant)>,
    asks: Vec<(Project, AskRecord)>,
}

/// Each with its project and the key of its question.
fn all_grants(connection: &Connection) -> rusqlite::Result<Vec<(Project, String, Grant)>> {
    let mut select = connection.prepare("SELECT project, key, terms FROM grants")?;
    let placed = |row: &rusqlite::Row<'_>| {
        let (project, key, Json(grant)) = row.try_into()?;
        Ok((projects::load(connection, project)?, key, grant))
    };
    select.query_map([], placed)?.collect()
}

impl PreservedAnswers {
    pub(crate) fn of(connection: &Connection) -> rusqlite::Result<Self> {
        let grants = all_grants(connection)?;
        let granted: HashSet<_> = grants.iter().map(|(.., grant)| grant.ask.clone()).collect();
        let mut asks = Vec::new();
        for record in rows::select(connection, "stage < ?", [rows::DEFERRED])? {
            let bears = record.matter == QuestionKind::Permission || granted.contains(record.id());
            if bears && !record.is_remote() {
                asks.push((projects::load(connection, record.project)?, record));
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
        let connection = writer.connection;
        let mut further = all_grants(connection)?;
        further.retain(|(project, key, _)| {
            !self.grants.iter().any(|(known, its, _)| known.key() == project.key() && its == key)
        });
        let (restored, withheld): (Vec<_>, Vec<_>) =
            further.into_iter().partition(|(.., it)| with_grants || it.effect == Effect::Never);
        connection.execute("DELETE FROM grants", [])?;
        for (project, key, grant) in restored.iter().chain(&self.grants) {
            grants::save(connection, writer.project_id(project)?, key, grant)?;
        }

        let is_restored =
            |record: &AskRecord| restored.iter().any(|(.., it)| it.ask == record.id());
        for mut record in rows::select(connection, "true", [])? {
            let was_kept = record.answer.as_ref().is_some_and(|answer| answer.grant.is_some());
            // A one-time approval may have been used since.
            if record.allows_once() || (was_kept && !is_restored(&record)) {
                record.annul();
                rows::save(connection, &record)?;
            }
        }
        for (project, mut record) in self.asks.into_iter().filter(|(_, it)| !is_restored(it)) {
            record.project = writer.project_id(&project)?;
            rows::overwrite(connection, &record)?;
            outbox::cancel(connection, &Notification::subject_of(&record))?;
        }
        let bare = |placed: Vec<(Project, String, Grant)>| {
            placed
                .into_iter()
                .map(|(at, _, grant)| Grant { project: at.name().to_owned(), ..grant })
                .collect()
        };
        Ok((bare(restored), bare(withheld)))
    }
}
