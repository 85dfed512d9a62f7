//! Reading the asks of all projects.

use std::cmp::Reverse;

use sakshi_asks::{AskRecord, StoredAsk, Waiting};
use sakshi_policy::Policy;

use super::rows;
use crate::sql::{self, Sql};
use crate::{Result, Store};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AskFilter {
    /// Those that are open or deferred.
    Waiting,
    Deferred,
    All,
}

impl Store {
    /// Open asks and then deferred ones, each the most valuable first; then the rest, the latest
    /// first.
    pub fn inbox(&self, filter: AskFilter, policy: &Policy) -> Result<Vec<StoredAsk>> {
        let stages = match filter {
            AskFilter::Waiting => [rows::DEFERRED, rows::OPEN],
            AskFilter::Deferred => [rows::DEFERRED, rows::DEFERRED],
            AskFilter::All => [rows::CLOSED, rows::OPEN],
        };
        let mut records = self.read(|it| rows::select(it, "stage BETWEEN ? AND ?", stages))?;
        let kernel = policy.budget().kernel_policy();
        records.sort_by_key(|record| {
            (record.closed.map(Reverse), record.state, Reverse(kernel.value(&record.ask)))
        });
        Ok(records.into_iter().map(AskRecord::view).collect())
    }

    /// The ask whose id is, or alone starts with, `id`, with its debate.
    pub fn ask(&self, id: &str) -> Result<StoredAsk> {
        let mut ask = self.read(|db| rows::named(db, id))?.view();
        let select = "SELECT coalesce(debate, 'null') FROM asks WHERE id = ?";
        ask.debate = self.read(|db| db.one(select, [&ask.id], sql::json))?;
        Ok(ask)
    }

    pub fn waiting(&self) -> Result<Waiting> {
        let count =
            "SELECT count(*) FILTER (WHERE stage = ?), count(*) FILTER (WHERE stage = ?) FROM asks";
        let (open, deferred) =
            self.read(|db| db.one(count, [rows::OPEN, rows::DEFERRED], sql::tuple))?;
        Ok(Waiting { open, deferred })
    }
}
