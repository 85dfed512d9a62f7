//! What a server of ours would do by the clock. The first member to find it due does it for all.

use std::cmp::Reverse;

use sakshi_asks::Ruling;
use sakshi_asks::shared::AskBody;
use sakshi_budget::Scope;

use crate::Result;
use crate::database::{get, get_json};
use crate::ledger::{self, Counters};
use crate::session::Session;

const RECONSIDER: &str = "reconsider";
const SWEEP: &str = "sweep";
const MOST_RECONSIDERED: usize = 5000;

/// A member that has been away for longer than closed asks are kept has lost its row, and starts
/// over. Recent days' counters stay, since a sync may have begun in one.
const SWEEPING: &str = "
    DELETE FROM sakshi.members WHERE seen < now() - interval '30 days';
    DELETE FROM sakshi.asks WHERE closed < now() - interval '32 days';
    DELETE FROM sakshi.runs WHERE updated < now() - interval '30 days';
    DELETE FROM sakshi.spent WHERE day < to_char(now() - interval '4 days', 'YYYY-MM-DD')";

impl Session<'_> {
    pub(crate) fn do_upkeep(&self) -> Result<()> {
        let settings = self.settings;
        let (day, is_quiet) = (settings.day.to_string(), settings.quiet_until.is_some());
        let circumstances =
            serde_json::json!([day, is_quiet, settings.terms, ledger::exclusions(self.database)?]);
        let circumstances = circumstances.to_string();
        let select = "SELECT chore FROM sakshi.chores WHERE (chore, stamp) IN (($1, $2), ($3, $4))";
        let done: Vec<String> =
            self.database.column("chore", select, &[&RECONSIDER, &circumstances, &SWEEP, &day])?;
        if !done.iter().any(|chore| chore == RECONSIDER) {
            Counters::hold(self.database, (settings.day, Scope::default().as_str()), |counters| {
                self.claim(RECONSIDER, &circumstances)?
                    .then(|| self.reconsider(counters))
                    .transpose()
            })?;
        }
        // Claimed first: a sweep that fails waits for tomorrow, and keeps nobody from asking.
        if !done.iter().any(|chore| chore == SWEEP) && self.claim(SWEEP, &day)? {
            self.database.script(SWEEPING)?;
        }
        Ok(())
    }

    fn claim(&self, chore: &str, stamp: &str) -> Result<bool> {
        let claim = "INSERT INTO sakshi.chores VALUES ($1, $2) ON CONFLICT (chore)
            DO UPDATE SET stamp = $2 WHERE chores.stamp <> $2 RETURNING chore";
        Ok(!self.database.rows(claim, &[&chore, &stamp])?.is_empty())
    }

    /// Puts the deferred asks to the budget again, the most valuable first.
    fn reconsider(&self, counters: &mut Counters<'_>) -> Result<()> {
        let select = format!(
            "SELECT id, ruling, body FROM sakshi.asks WHERE closed IS NULL AND NOT is_open
            ORDER BY asked DESC LIMIT {MOST_RECONSIDERED}"
        );
        let mut deferred = Vec::new();
        for row in self.database.rows(&select, &[])?.iter().rev() {
            let last: Option<Ruling> = get_json(row, "ruling")?;
            let (id, body): (String, String) = (get(row, "id")?, get(row, "body")?);
            deferred.extend(AskBody::read(&body).map(|body| (id, last, body)));
        }
        let rules = &self.settings.rules;
        let kernel = rules.kernel_policy();
        deferred.sort_by_key(|(.., body)| Reverse(kernel.value(&body.ask)));
        counters.load(&Vec::from_iter(deferred.iter().map(|(.., body)| body.scope(rules))))?;
        let mut rulings = Vec::new();
        for (id, last, body) in deferred {
            let ruling = body.judge(rules, self.settings.occasion(), counters)?;
            if last.is_none_or(|last| (last.reason, last.bar) != (ruling.reason, ruling.bar)) {
                rulings.push((id, ruling));
            }
        }
        self.record_rulings(&rulings)
    }
}
