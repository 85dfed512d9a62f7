//! The table `grants`.

use jiff::Timestamp;
use rusqlite::{Connection, Row, params};
use sakshi_asks::grants::cover;
use sakshi_asks::{Coverage, Grant};
use sakshi_git::{Project, checkouts};

use super::rows;
use crate::sql::{self, Json, Sql};
use crate::{Result, Store, StoreError, Writer};

/// A project's grants, each with the key of its question.
pub(super) fn of_project(db: &Connection, project: i64) -> Result<Vec<(String, Grant)>> {
    let grant = |row: &Row<'_>| row.try_into().map(|(key, Json(grant))| (key, grant));
    db.all("SELECT key, terms FROM grants WHERE project = ?", [project], grant)
}

fn all(db: &Connection) -> Result<Vec<Grant>> {
    db.all("SELECT terms FROM grants ORDER BY project, terms ->> 'at'", [], sql::json)
}

pub(super) fn save(db: &Connection, project: i64, key: &str, grant: &Grant) -> Result<()> {
    let insert = "INSERT OR REPLACE INTO grants (project, key, terms) VALUES (?, ?, ?)";
    db.run(insert, params![project, key, Json(grant)])
}

impl Writer<'_> {
    /// What stands for a command line in a [folder](Project::folder): denied if a part is a
    /// `never`; allowed if the whole line, or each of its parts, is exactly a command that is
    /// granted there or allowed once; otherwise nothing. It changes nothing: "once" is used up when
    /// the command is seen to have worked.
    pub fn cover(
        &self,
        project: &Project,
        folder: &str,
        line: &str,
        now: Timestamp,
    ) -> Result<Option<Coverage>> {
        let checkouts_of = |part: &str| checkouts::of_line(part, folder, project).distinct();
        let project = self.project_id(project)?;
        let grants = of_project(self.db, project)?;
        let mut asks = rows::in_force(self.db, project, now)?;
        // What a host lets run on this machine is for its user alone to say.
        asks.retain(|ask| !ask.answer.as_ref().is_some_and(|answer| answer.is_teammates));
        Ok(cover(&grants, &asks, (folder, line), checkouts_of, now))
    }

    /// Takes back the grant whose id is, or alone starts with, `id`, or that ask's answer.
    /// Its question is asked anew.
    pub fn revoke(&mut self, id: &str) -> Result<Grant> {
        let start = id.trim().to_lowercase();
        let mut found = all(self.db)?;
        found.retain(|grant| !start.is_empty() && grant.id.starts_with(&start));
        if found.len() > 1 {
            return Err(rows::ambiguous(id, found.into_iter().map(|grant| grant.id)));
        }
        let Some(grant) = found.pop() else { return self.revoke_answer(id) };
        self.db.execute("DELETE FROM grants WHERE terms ->> 'id' = ?", [&grant.id])?;
        if let Some(mut record) = rows::exact(self.db, &grant.ask)? {
            record.annul();
            rows::save(self.db, &record)?;
        }
        Ok(grant)
    }

    fn revoke_answer(&self, id: &str) -> Result<Grant> {
        let found = rows::starting(self.db, id)?;
        if found.is_empty() {
            return Err(StoreError::NoGrant(id.to_owned()));
        }
        let mut record = rows::only(found, id)?;
        let id = record.id().to_owned();
        if record.is_remote() {
            let cause = format!("ask {id} is another machine's, and can be revoked only there");
            return Err(StoreError::Refused(cause));
        }
        if let Some(kept) = record.answer.as_ref().and_then(|answer| answer.grant.as_ref()) {
            let cause = format!("ask {id} is kept as a grant; revoke {kept}");
            return Err(StoreError::Refused(cause));
        }
        let Some(answer) = Grant::for_a_day(&record) else {
            return Err(StoreError::Refused(format!(
                "ask {id} has no answer that still holds; `sakshi grants` lists the answers that hold"
            )));
        };
        record.annul();
        rows::save(self.db, &record)?;
        Ok(answer)
    }
}

impl Store {
    /// The grants of all projects, by project and then by age.
    pub fn grants(&self) -> Result<Vec<Grant>> {
        self.read(all)
    }

    /// All that can be [revoked](Writer::revoke): the grants, then the answers that hold for a day.
    pub fn answers_in_force(&self, now: Timestamp) -> Result<Vec<Grant>> {
        self.read(|db| {
            let asks = rows::select(db, "until > ?", [now.as_millisecond()])?;
            let own = asks.iter().filter(|ask| ask.stands(now) && !ask.is_remote());
            Ok(all(db)?.into_iter().chain(own.filter_map(Grant::for_a_day)).collect())
        })
    }
}
