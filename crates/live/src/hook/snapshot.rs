//! A hook's look at the working tree. It comes before the store's transaction, so that no other
//! project's hook waits for it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use sakshi_analysis::ParsedCall;
use sakshi_hosts::hook::HookSession;
use sakshi_model::event::{Call, Tool};
use sakshi_policy::Policy;
use sakshi_store::Store;
use sakshi_worktree::HOOK_TIME;

use super::watchdog::Watchdog;
use crate::Environment;
use crate::pipeline::HookInput;
use crate::witness::Witness;

const STORE_PATIENCE: Duration = Duration::from_millis(100);

#[derive(Default)]
pub(super) struct Snapshot<'a> {
    /// It keeps the tree's lock until the verdicts are known, so that hooks are judged in the order of their looks.
    pub(super) witness: Option<Witness<'a>>,
    /// The store, if it has been opened.
    pub(super) store: Option<Store>,
    pub(super) time: Duration,
}

impl<'a> Snapshot<'a> {
    /// Adds the tree's facts to the input. `None` if the hook can change no file.
    pub(super) fn take(
        environment: &'a Environment,
        input: &mut Arc<HookInput>,
        policy: &Policy,
        started: Instant,
        watchdog: &'static Watchdog,
    ) -> Option<Self> {
        let (hook, began) = (&input.hook, Instant::now());
        let may_write = |call: &Call| {
            !matches!(call.tool, Tool::Read | Tool::Search)
                && ParsedCall::of(call, "", &policy.checks).may_write()
        };
        if !policy.snapshots.enabled || !hook.may_concern_tree(may_write) {
            return None;
        }
        let Ok(mut witness) =
            environment.witness(&input.project, hook.cwd(), policy, started + HOOK_TIME)
        else {
            return Some(Self { time: began.elapsed(), ..Self::default() });
        };
        // A file system can hang.
        watchdog.start();
        // Which events are new depends on the session's state. The transaction admits them again.
        let store = Store::open(environment.data_folder.as_deref()?, STORE_PATIENCE).ok();
        let mut session: HookSession =
            store.as_ref().and_then(|it| it.host_state(hook.session()).ok()?).unwrap_or_default();
        let events = session.admit(hook);
        let look = AssertUnwindSafe(|| witness.look(&events, hook, policy, input.now));
        let Ok(seen) = catch_unwind(look) else {
            return Some(Self { witness: None, store, time: began.elapsed() });
        };
        *input = Arc::new(HookInput { seen, ..HookInput::clone(input) });
        watchdog.lock().update(input);
        Some(Self { witness: Some(witness), store, time: began.elapsed() })
    }
}
