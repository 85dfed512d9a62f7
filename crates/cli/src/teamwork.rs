//! Syncs with a team.
// SWEEP: call these on `places::environment()`, and delete this file.

#![allow(dead_code, reason = "its callers are moving")]

use sakshi_store::Store;
use sakshi_store::asks::{Answered, Reply};
use sakshi_supervisor::Policy;
use sakshi_team::{Reach, TeamError, Urge};

use crate::places::environment;
use crate::{storage, terminal};

pub(crate) fn summon(_: &std::path::Path, policy: &Policy, urge: Urge) {
    environment().start_sync(policy, urge)
}

pub(crate) fn summon_if_due(urge: Urge) -> Option<()> {
    environment().start_sync_if_due(urge)
}

pub(crate) fn consult(store: &mut Store, reach: Reach) -> Result<(), TeamError> {
    environment().sync_now(store, reach)
}

pub(crate) fn answer(
    store: &mut Store,
    id: &str,
    reply: Reply<'_>,
) -> Result<(Answered, Option<TeamError>), TeamError> {
    environment().answer(store, id, reply)
}

/// The store, as fresh as the team's database can make it.
pub(crate) fn open_existing(reach: Reach) -> anyhow::Result<Option<Store>> {
    let mut store = storage::open_existing()?;
    if let Some(Err(error)) = store.as_mut().map(|store| consult(store, reach)) {
        terminal::warning(&format!("{error}\nWhat is shown of the team may be out of date."));
    }
    Ok(store)
}
