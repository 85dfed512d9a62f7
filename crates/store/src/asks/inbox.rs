//! Reading the asks of all projects.

use std::cmp::Reverse;

use sakshi_supervisor::Policy;
use serde::Serialize;

use super::entry::Entry;
use super::{StoredAsk, rows};
use crate::json::Json;
use crate::{Store, StoreError};

/// Which asks to list.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shelf {
    /// Those that are open or deferred.
    Waiting,
    /// Only the deferred.
    Deferred,
    /// All that are still stored.
    All,
}

/// How many asks wait for an answer.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Waiting {
    /// Those that the person was interrupted for.
    pub open: u32,
    /// The others.
    pub deferred: u32,
}

impl Store {
    /// Open asks and then deferred ones, each the most valuable first; then the rest, the latest
    /// first.
    pub fn inbox(&self, shelf: Shelf, policy: &Policy) -> Result<Vec<StoredAsk>, StoreError> {
        let stages = match shelf {
            Shelf::Waiting => [rows::DEFERRED, rows::OPEN],
            Shelf::Deferred => [rows::DEFERRED, rows::DEFERRED],
            Shelf::All => [rows::CLOSED, rows::OPEN],
        };
        let mut entries = self.read(|it| rows::select(it, "stage BETWEEN ? AND ?", stages))?;
        let kernel = policy.budget().kernel_policy();
        entries.sort_by_key(|entry| {
            (entry.closed.map(Reverse), entry.state, Reverse(kernel.value(&entry.ask)))
        });
        Ok(entries.into_iter().map(Entry::view).collect())
    }

    /// The ask whose id is, or alone starts with, `id`, with its debate.
    pub fn ask(&self, id: &str) -> Result<StoredAsk, StoreError> {
        let mut ask = rows::only(self.read(|it| rows::starting(it, id))?, id)?.view();
        let debate: Option<Json<_>> = self.read(|connection| {
            connection
                .query_row("SELECT debate FROM asks WHERE id = ?", [&ask.id], |row| row.get(0))
        })?;
        ask.debate = debate.map(|Json(debate)| debate);
        Ok(ask)
    }

    /// How many asks wait, in all projects.
    pub fn waiting(&self) -> Result<Waiting, StoreError> {
        let count =
            "SELECT count(*) FILTER (WHERE stage = ?), count(*) FILTER (WHERE stage = ?) FROM asks";
        let (open, deferred) = self.read(|connection| {
            connection.query_row(count, [rows::OPEN, rows::DEFERRED], |row| row.try_into())
        })?;
        Ok(Waiting { open, deferred })
    }
}
