//! The optional wait at a stop, so that an answer can set the agent going again.

use std::time::{Duration, Instant};

use sakshi_policy::Policy;
use sakshi_store::asks::AskFilter;
use sakshi_store::{Result, Store};

use super::watchdog::Watchdog;
use crate::Environment;
use crate::pipeline::HookInput;

const POLL: Duration = Duration::from_millis(200);
const PATIENCE: Duration = Duration::from_secs(2);

/// The reply that brings an answer, if one comes while the session still waits for any.
pub(super) fn for_answer(
    environment: &Environment,
    store: &mut Store,
    input: &HookInput,
    policy: &Policy,
    watchdog: &Watchdog,
) -> Result<Option<String>> {
    let wait = Duration::from_secs(policy.budget().wait_seconds.into());
    let deadline = Instant::now() + wait;
    watchdog.extend(wait + 2 * PATIENCE);
    store.set_patience(PATIENCE);
    let awaited = |store: &Store| -> Result<usize> {
        let asks = store.inbox(AskFilter::Waiting, policy)?.into_iter();
        let here =
            asks.filter(|ask| ask.project == input.project.name() && ask.teammate().is_none());
        // An agent that asks through the shell may not know its own session.
        let is_ours = |askers: &[sakshi_asks::AskingRun]| {
            askers.is_empty() || askers.iter().any(|it| it.run == input.hook.session())
        };
        Ok(here.filter(|ask| is_ours(&ask.askers)).count())
    };
    let mut open = awaited(store)?;
    while open > 0 && Instant::now() < deadline {
        std::thread::sleep(POLL);
        environment.start_sync(policy, sakshi_team::SyncPriority::Waiting);
        let before = std::mem::replace(&mut open, awaited(store)?);
        if open != before
            && let Some(reply) = store.write(|writer| input.resume(writer, policy))?
        {
            return Ok(Some(reply));
        }
    }
    Ok(None)
}
