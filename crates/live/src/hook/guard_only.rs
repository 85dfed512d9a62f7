//! The guard while the store cannot be written.
//!
//! A call is judged on a stand-in for the store, after what its session has spooled. So the user's
//! "go ahead" counts as it always does. The event is spooled, and its question is filed from there.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use sakshi_model::MARK;
use sakshi_policy::Policy;
use sakshi_store::{Result, Store};

use super::notices::PendingNotices;
use crate::outage::Outage;
use crate::pipeline::{HookInput, Refusal};
use crate::{Environment, backlog};

/// Judges the hook without the store, spools it, and returns what to print and whether its call is held.
pub(super) fn respond(
    environment: &Environment,
    outage: &Outage,
    input: &HookInput,
    folder: &Path,
) -> (Option<String>, bool) {
    let (policy, policy_faults) = environment.guarding_policy(&input.start);
    let hook = &input.hook;
    let held = hook.is_before_call().then(|| judge(environment, input, &policy, folder)).flatten();
    let spooled = backlog::put(input, held.is_some(), folder);
    let account = outage.log(folder, &spooled);

    let mut pending = PendingNotices::new(folder, hook.session(), policy_faults);
    if !outage.is_transient || spooled.is_err() || held.is_some() || !hook.is_about_call() {
        pending.add(&format!("Only the guard is at work: {account}. `sakshi doctor` says more."));
    }
    let way_on = held.as_ref().and_then(|it| it.question.as_deref()).map(|detail| match spooled {
            Ok(()) => format!(
                "{MARK} Held: {detail} Tell the agent in words whether to go ahead. The question reaches your inbox once the store is back."
            ),
            Err(_) => format!(
                "{MARK} Held: {detail} No answer can be recorded now, so if you want it, run it yourself."
            ),
        });
    let notices = Vec::from_iter(way_on.into_iter().chain(pending.texts()));
    let is_held = held.is_some();
    let reply = hook.reply_alone(held.map(|it| it.reason), notices);
    pending.finish(reply.as_deref());
    (reply, is_held)
}

/// Tries a copy of the session's state, then the saved rules alone, then an empty store.
fn judge(
    environment: &Environment,
    input: &HookInput,
    policy: &Policy,
    folder: &Path,
) -> Option<Refusal> {
    let stores: [&dyn Fn() -> Result<Store>; 3] = [
        &|| backlog::stand_in(environment, folder, input.hook.session(), policy),
        &|| {
            Store::stand_in(folder, "").and_then(|mut it| it.drop_one_time_approvals().map(|()| it))
        },
        &Store::in_memory,
    ];
    stores.iter().find_map(|store| {
        let attempt = || store()?.write(|writer| input.hold(writer, policy));
        catch_unwind(AssertUnwindSafe(attempt)).ok()?.ok()
    })?
}
