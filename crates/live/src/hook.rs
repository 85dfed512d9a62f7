//! The process that a host starts for each hook, around the [pipeline](crate::pipeline).
//!
//! It exits with 0 whatever happens, and `watchdog` bounds its time. After a fault only the guard
//! speaks (`guard_only`), the user is told, and the cause goes to the log that `sakshi doctor` shows.

mod guard_only;
mod notices;
mod snapshot;
mod stdin;
mod wait;
mod watchdog;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use sakshi_files::FaultKind;
use sakshi_hosts::Host;
use sakshi_hosts::hook::Hook;
use sakshi_model::MARK;
use sakshi_store::{Store, StoreError};

use crate::outage::Outage;
use crate::pipeline::{HookInput, Response};
use crate::{Environment, backlog};
use notices::PendingNotices;
use snapshot::Snapshot;
use watchdog::{Watchdog, print};

/// How long after its start a hook stops waiting for the store.
const PATIENCE: Duration = Duration::from_millis(550);
/// The same after a snapshot, whose time is added up to this.
const LATEST_WRITE: Duration = Duration::from_millis(750);
const LARGEST_PAYLOAD: u64 = 128 << 20;

/// Answers the payload on standard input, and ends the process. `arguments` follow `sakshi hook`.
pub fn run(environment: &'static Environment, arguments: &[String]) -> ! {
    let started = Instant::now();
    // A write past a limit on the size of files then fails, and does not end the process.
    #[cfg(unix)]
    nix::sys::signal::SigSet::from(nix::sys::signal::Signal::SIGXFSZ).thread_block().ok();

    let watchdog = Watchdog::new(environment, started);
    // Read even when it is not wanted: a host may report a closed pipe as a failed hook.
    let read = stdin::read(watchdog);
    if let Some(folder) = active_folder(environment) {
        std::panic::set_hook(Box::new(move |panic| {
            // Only the place: the message may quote the user's text.
            let place = panic.location().map(ToString::to_string).unwrap_or_default();
            FaultKind::Bug
                .log(folder, &format!("sakshi {} panicked at {place}", env!("CARGO_PKG_VERSION")));
        }));
        let work = || match read
            .map_err(|error| (FaultKind::Payload, error.to_string()))
            .and_then(|payload| watchdog.receive(|| receive(environment, arguments, &payload)))
        {
            Ok(Some(input)) => answer(environment, input, folder, started, watchdog),
            Ok(None) => {}
            Err((kind, cause)) => kind.log(folder, &cause),
        };
        let rescue = || {
            let outage = Outage::of_hook(FaultKind::Bug, "sakshi met a bug".to_owned());
            watchdog.lock().respond_without_store(environment, &outage, folder);
        };
        catch_unwind(AssertUnwindSafe(work))
            .or_else(|_| catch_unwind(AssertUnwindSafe(rescue)))
            .ok();
    }
    std::process::exit(0)
}

/// The store's folder, unless the supervisor is turned off.
fn active_folder(environment: &Environment) -> Option<&Path> {
    environment.data_folder.as_deref().filter(|_| !environment.is_off)
}

fn receive(
    environment: &Environment,
    arguments: &[String],
    payload: &[u8],
) -> Result<Option<HookInput>, (FaultKind, String)> {
    let usage = |cause: String| {
        (FaultKind::Command, format!("`sakshi hook {}`: {cause}", arguments.join(" ")))
    };
    let host: Host = match arguments {
        [name] => name.parse().map_err(|error| usage(format!("{error}")))?,
        _ => return Err(usage("it takes one host's name and no flags".to_owned())),
    };
    let bad = |cause: String| (FaultKind::Payload, format!("{}: {cause}", host.name()));
    if payload.len() as u64 > LARGEST_PAYLOAD {
        let reason = format!(
            "{MARK} This call is too large to be checked, and was not run. Make smaller ones."
        );
        print(Hook::refuse_unread(host, payload, reason).as_deref());
        return Err(bad(format!("the payload is larger than {} MiB", LARGEST_PAYLOAD >> 20)));
    }
    HookInput::read(host, payload, environment).map_err(|error| bad(error.to_string()))
}

/// Runs the pipeline in a transaction and prints its reply. Then starts what is due in the background.
fn answer(
    environment: &Environment,
    mut input: Arc<HookInput>,
    folder: &Path,
    started: Instant,
    watchdog: &'static Watchdog,
) {
    if !input.hook.is_about_call() {
        watchdog.start();
    }
    let (policy, policy_faults) = environment.guarding_policy(&input.start);
    let snapshot = Snapshot::take(environment, &mut input, &policy, started, watchdog);
    let concerns_tree = snapshot.is_some();
    let Snapshot { witness, store, time } = snapshot.unwrap_or_default();
    let (input, deadline) = (&*input, started + (PATIENCE + time).min(LATEST_WRITE));
    let hook = &input.hook;
    // The watchdog may have to read the store to judge a call.
    let may_be_cut_off = hook.is_before_call() && watchdog.is_running();
    let pending = PendingNotices::new(folder, hook.session(), policy_faults);
    let opened_at = Timestamp::now();
    let left = || deadline.saturating_duration_since(Instant::now());
    let is_brief = policy.budget().wait_seconds == 0 && !may_be_cut_off && !concerns_tree;
    let open = if is_brief { Store::open_briefly } else { Store::open };
    let stored = store.map_or_else(|| open(folder, left()), Ok).and_then(|mut store| {
        // Events keep their order, so this one queues behind any that still wait.
        if !backlog::take_in(environment, &mut store, folder, deadline)? {
            return Err(StoreError::Locked);
        }
        store.set_patience(left());
        let (response, committing) = store.write(|writer| {
            let response = input.respond(writer, &policy, pending.texts())?;
            backlog::log_problems(writer, folder);
            Ok((response, watchdog.lock()))
        })?;
        // Before the watchdog can end the process.
        if !response.may_wait {
            print(response.reply.as_deref());
        }
        committing.release();
        Ok((store, response))
    });
    let (mut store, Response { mut reply, may_wait, priority, conclusions }) = match stored {
        Ok(stored) => stored,
        Err(error) => {
            let mut event = watchdog.lock();
            let outage = Outage::of_store(&error, folder, opened_at);
            let is_held = event.respond_without_store(environment, &outage, folder);
            return witness.into_iter().for_each(|it| it.conclude(&[], is_held));
        }
    };
    // A call whose event the loop has not had will have no result either.
    witness.into_iter().for_each(|it| it.conclude(&conclusions, true));
    if may_wait {
        // The person must hear of the question while there is time to answer it.
        environment.start_flush(&store, &policy);
        environment.start_sync(&policy, priority);
        match wait::for_answer(environment, &mut store, input, &policy, watchdog) {
            Ok(resumed) => reply = resumed.or(reply),
            Err(error) => FaultKind::Store.log(folder, &error.to_string()),
        }
        print(reply.as_deref());
    }
    pending.finish(reply.as_deref());
    environment.start_flush(&store, &policy);
    environment.start_sync(&policy, priority);
    if let Err(error) = store.tidy() {
        FaultKind::Store.log(folder, &error.to_string());
    }
    // The process is about to exit, so SQLite's slow close is skipped.
    std::mem::forget(store);
}
