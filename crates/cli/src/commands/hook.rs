//! `sakshi hook HOST`: the path that every tool call of a live agent takes.
//!
//! It exits with 0 whatever happens; `watchdog` says how its time is bounded. After a fault it prints
//! nothing, and leaves the cause in the log that `sakshi doctor` shows.

pub(crate) mod backlog;
mod delivery;
mod intake;
mod permission;
mod vigil;
mod watchdog;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use sakshi_hosts::Host;
use sakshi_hosts::hook::Hook;
use sakshi_store::{Faults, Project, Store, StoreError};

use crate::places;
use delivery::{Delivery, Response};
use watchdog::Custody;

/// How long after its start a hook stops waiting for the store.
const PATIENCE: Duration = Duration::from_millis(550);
const LARGEST_PAYLOAD: u64 = 128 << 20;

/// What failed, as the fault log names it.
#[derive(Clone, Copy)]
pub(crate) enum Part {
    Command,
    Payload,
    Policy,
    Store,
    Time,
    Bug,
}

impl Part {
    pub(crate) const ALL: [Self; 6] =
        [Self::Command, Self::Payload, Self::Policy, Self::Store, Self::Time, Self::Bug];

    pub(crate) fn id(self) -> &'static str {
        match self {
            Self::Command => "command",
            Self::Payload => "payload",
            Self::Policy => "policy",
            Self::Store => "store",
            Self::Time => "time",
            Self::Bug => "bug",
        }
    }

    fn log(self, folder: &Path, cause: &str) {
        // If even this cannot be written, `doctor` finds that out by trying.
        Faults::of(folder).record(Timestamp::now(), self.id(), cause).ok();
    }
}

/// The other arguments, if this process was started as a hook.
pub(crate) fn arguments() -> Option<Vec<String>> {
    let mut arguments: Vec<_> =
        std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    let place = arguments.iter().position(|word| !word.starts_with('-'))?;
    let wants_help = arguments.iter().any(|word| word == "--help" || word == "-h");
    (arguments.remove(place) == "hook" && !wants_help).then_some(arguments)
}

pub(crate) fn run(arguments: &[String]) -> ! {
    let started = Instant::now();
    let folder = places::data().ok().filter(|_| !places::is_off());
    let custody = Custody::new(folder.clone(), started);
    // Read even when it is not wanted: a host may report a closed pipe as a failed hook.
    let read = intake::read(&custody);
    if let Some(folder) = folder {
        let log_folder = folder.clone();
        std::panic::set_hook(Box::new(move |panic| {
            // Only the place: the message may quote the user's text.
            let place = panic.location().map(ToString::to_string).unwrap_or_default();
            Part::Bug.log(
                &log_folder,
                &format!("sakshi {} panicked at {place}", env!("CARGO_PKG_VERSION")),
            );
        }));
        let work = || match read
            .map_err(|error| (Part::Payload, error.to_string()))
            .and_then(|payload| receive(arguments, &payload))
        {
            Ok(Some(delivery)) => {
                answer(&Arc::new(delivery), &folder, started + PATIENCE, &custody)
            }
            Ok(None) => {}
            Err((part, cause)) => part.log(&folder, &cause),
        };
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).ok();
    }
    std::process::exit(0)
}

fn receive(arguments: &[String], payload: &[u8]) -> Result<Option<Delivery>, (Part, String)> {
    let usage =
        |cause: String| (Part::Command, format!("`sakshi hook {}`: {cause}", arguments.join(" ")));
    let host: Host = match arguments {
        [name] => name.parse().map_err(|error| usage(format!("{error}")))?,
        _ => return Err(usage("it takes one host's name and no flags".to_owned())),
    };
    let bad = |cause: String| (Part::Payload, format!("{}: {cause}", host.name()));
    if payload.len() as u64 > LARGEST_PAYLOAD {
        return Err(bad(format!("the payload is larger than {} MiB", LARGEST_PAYLOAD >> 20)));
    }
    let now = Timestamp::now();
    let hook = Hook::read(host, payload, now).map_err(|error| bad(error.to_string()))?;
    Ok(hook.map(|hook| {
        let start = places::start_folder(host).or_else(|| hook.cwd().map(PathBuf::from));
        let start = start.or_else(|| std::env::current_dir().ok()).unwrap_or_default();
        Delivery { project: Project::at(&start), start, now, hook }
    }))
}

fn answer(delivery: &Arc<Delivery>, folder: &Path, deadline: Instant, custody: &Custody) {
    custody.hold(delivery);
    if !delivery.hook.is_about_call() {
        custody.watch();
    }
    let policy = delivery.policy(folder);
    let opened_at = Timestamp::now();
    let left = || deadline.saturating_duration_since(Instant::now());
    let open = if policy.budget().wait_seconds == 0 { Store::open_briefly } else { Store::open };
    let stored = open(folder, left()).and_then(|mut store| {
        store.set_patience(left());
        // Events keep their order, so this one queues behind any that still wait.
        if !backlog::take_in(&mut store, folder, deadline)? {
            return Err(StoreError::Other("it is still taking in spooled events".to_owned()));
        }
        store.set_patience(left());
        let (reply, committing) = store
            .write(|writer| Ok((delivery.deliver(writer, &policy, folder)?, custody.lock())))?;
        committing.release();
        Ok((store, reply))
    });
    match stored {
        Ok((mut store, Response { mut reply, may_wait, urge })) => {
            if may_wait {
                // The person must hear of the question while there is time to answer it.
                crate::courier::summon(&store, &policy);
                crate::teamwork::summon(folder, &policy, urge);
                match vigil::keep(&mut store, delivery, (&policy, folder), custody) {
                    Ok(resumed) => reply = resumed.or(reply),
                    Err(error) => Part::Store.log(folder, &error.to_string()),
                }
            }
            if let Some(reply) = reply {
                writeln!(std::io::stdout(), "{}", sakshi_supervisor::escaped(&reply)).ok();
            }
            crate::courier::summon(&store, &policy);
            crate::teamwork::summon(folder, &policy, urge);
            if let Err(error) = store.tidy() {
                Part::Store.log(folder, &error.to_string());
            }
            // The system closes it sooner than SQLite would.
            std::mem::forget(store);
        }
        Err(error) => {
            let fate = custody.lock().spool(folder);
            let aside = matches!(error, StoreError::Corrupt(_))
                .then(|| Store::set_aside(folder, opened_at));
            let aside = match aside {
                Some(Ok(Some(path))) => format!("; it was set aside in {}", path.display()),
                Some(Err(error)) => format!("; setting it aside failed ({error})"),
                _ => String::new(),
            };
            Part::Store.log(folder, &format!("{error}{aside}{fate}"));
        }
    }
}
