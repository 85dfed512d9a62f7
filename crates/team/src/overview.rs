//! Summaries of runs on their way up, and the team as a person looks at it. Runs are fetched only
//! for that: if every agent mirrored every other's, traffic would grow with the square of a fleet.

use jiff::Timestamp;
use sakshi_asks::Exclusion;
use sakshi_secrets::untrusted::label;
use sakshi_store::team::{Overview, Share};
use sakshi_text::excerpt;

use crate::database::get;
use crate::feed::PAGE;
use crate::session::Session;
use crate::settings::{from_millis, millis};
use crate::{Result, ledger};

const MOST_RUNS: usize = 500;
const MOST_SCOPES: usize = 500;

impl Session<'_> {
    pub(crate) fn push_runs(&mut self, share: &Share) -> Result<()> {
        let upsert = format!(
            "INSERT INTO sakshi.runs SELECT $1, key, $2, {}, body FROM unnest($3, $4, $5) AS new (key, at, body)
            ON CONFLICT (member, key) DO UPDATE SET name = $2, updated = excluded.updated, body = excluded.body",
            from_millis("at")
        );
        let deleted = self.store.deleted_runs()?;
        if !deleted.is_empty() {
            let delete = "DELETE FROM sakshi.runs WHERE member = $1 AND key = ANY ($2)";
            self.database.run(delete, &[&self.membership.member, &deleted])?;
            self.commit(|writer, _| writer.deletions_sent(&deleted))?;
        }
        loop {
            let runs = self.store.change(|writer| writer.unsent_runs(share, PAGE))?;
            if runs.is_empty() {
                return Ok(());
            }
            self.database.check_deadline()?;
            let keys = Vec::from_iter(runs.iter().map(|run| run.key.as_str()));
            let times =
                Vec::from_iter(runs.iter().map(|run| self.settings.clock.write(run.updated)));
            let bodies = Vec::from_iter(runs.iter().map(|run| run.body.as_str()));
            let (member, name) = (&self.membership.member, &self.membership.name);
            self.database.run(&upsert, &[member, name, &keys, &times, &bodies])?;
            self.commit(|writer, _| writer.runs_sent(share, &runs))?;
            self.report.runs_sent += runs.len() as u64;
        }
    }

    pub(crate) fn fetch_overview(&mut self) -> Result<()> {
        let (database, settings, member) = (self.database, self.settings, &self.membership.member);
        let others = "SELECT count(*) FROM sakshi.members WHERE id <> $1 AND seen > now() - interval '7 days'";
        let others: i64 = get(&database.row(others, &[member])?, "count")?;
        let exclusion = |(source, end): (String, Option<i64>)| Exclusion {
            source: label(&source),
            until: end.map(|end| settings.clock.read(end)),
        };
        let mut overview = Overview {
            at: Timestamp::now(),
            day: settings.day,
            time_zone: settings.time_zone.clone(),
            renews: settings.renews,
            quiet_until: settings.quiet_until,
            terms: settings.terms.clone(),
            spent: Default::default(),
            exclusions: ledger::exclusions(database)?.into_iter().map(exclusion).collect(),
            members: others.saturating_add(1).try_into().unwrap_or(u32::MAX),
            runs: Vec::new(),
        };
        // No scope has spent more than the one above it, so what is cut off leaves a tree.
        let spent = format!(
            "SELECT scope, count FROM sakshi.spent WHERE day = $1 AND count > 0
            ORDER BY count DESC, length(scope) LIMIT {MOST_SCOPES}"
        );
        for row in database.rows(&spent, &[&settings.day.to_string()])? {
            let count = get::<i64>(&row, "count")?.min(u32::MAX.into());
            overview.spent.insert(excerpt(&get::<String>(&row, "scope")?, 1500), count);
        }
        let runs = format!(
            "SELECT name, {} AS at, body FROM sakshi.runs WHERE member <> $1 ORDER BY updated DESC LIMIT {MOST_RUNS}",
            millis("updated")
        );
        for row in database.rows(&runs, &[member])? {
            let (name, body): (String, String) = (get(&row, "name")?, get(&row, "body")?);
            overview.add_run(&name, settings.clock.read(get(&row, "at")?), &body);
        }
        Ok(self.store.change(|writer| writer.keep_overview(&overview))?)
    }
}
