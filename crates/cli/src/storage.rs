//! The store as commands other than the hook use it.

use std::time::{Duration, Instant};

use anyhow::{Context, bail};
use sakshi_store::{RunSummary, Store};

use crate::commands::hook::backlog;
use crate::{places, policy_files, terminal};

/// A person can wait longer than a hook.
const PATIENCE: Duration = Duration::from_secs(10);

/// Opens or creates the store, with everything that was spooled taken in and the deferred asks
/// moved on.
pub(crate) fn open() -> anyhow::Result<Store> {
    open_within(PATIENCE)
}

pub(crate) fn open_within(patience: Duration) -> anyhow::Result<Store> {
    let folder = places::data()?;
    let opened = Store::open(&folder, patience).and_then(|mut store| {
        backlog::take_in(&mut store, &folder, Instant::now() + patience)?;
        move_on(&mut store);
        Ok(store)
    });
    opened.with_context(|| format!("cannot use {} (`sakshi doctor` says more)", folder.display()))
}

/// Reconsiders the deferred asks. That needs the user's own rules, and is never worth a command.
pub(crate) fn move_on(store: &mut Store) {
    let (layers, complaints) = policy_files::here();
    if !policy_files::is_users_broken(&complaints)
        && let Err(error) = store.move_on(layers.policy(), jiff::Timestamp::now())
    {
        terminal::warning(&format!("the deferred asks were not reconsidered: {error}"));
    }
}

/// The same as [`open`], but a command that only reads leaves no empty store behind.
pub(crate) fn open_existing() -> anyhow::Result<Option<Store>> {
    has_content()?.then(open).transpose()
}

pub(crate) fn has_content() -> anyhow::Result<bool> {
    let folder = places::data()?;
    Ok(Store::exists(&folder) || !sakshi_store::Spool::of(&folder).waiting().is_empty())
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
