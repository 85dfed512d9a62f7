//! The store.
// SWEEP: call these on `places::environment()`, and delete this file.

#![allow(dead_code, reason = "its callers are moving")]

use anyhow::bail;
use sakshi_store::{RunSummary, Store};

use crate::places::environment;

pub(crate) fn open() -> anyhow::Result<Store> {
    environment().open_store()
}

pub(crate) fn open_within(patience: std::time::Duration) -> anyhow::Result<Store> {
    environment().open_store_within(patience)
}

pub(crate) fn move_on(store: &mut Store) {
    environment().reconsider_asks(store)
}

pub(crate) fn open_existing() -> anyhow::Result<Option<Store>> {
    environment().open_existing_store()
}

pub(crate) fn has_content() -> anyhow::Result<bool> {
    environment().has_store()
}

/// The runs of the one session whose name is, or starts with, `name`.
pub(crate) fn session(store: Option<&Store>, name: &str) -> anyhow::Result<Vec<RunSummary>> {
    let runs = store.map(|store| store.session(name)).transpose()?.unwrap_or_default();
    match (runs.first(), runs.last()) {
        (Some(first), Some(last)) if first.run != last.run => {
            bail!("`{name}` could be {} or {}; give more of the name", first.run, last.run)
        }
        (Some(_), _) => Ok(runs),
        _ => bail!("there is no run `{name}`; `sakshi runs` lists them"),
    }
}
