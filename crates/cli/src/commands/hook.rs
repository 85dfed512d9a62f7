//! `sakshi hook HOST`: the path that every tool call of a live agent takes.
//!
//! It exits with 0 whatever happens; `watchdog` says how its time is bounded. After a fault only the
//! guard speaks (`outage`), the person is told, and the cause goes to the log that `sakshi doctor` shows.

pub(crate) mod backlog;
mod delivery;
mod intake;
mod notices;
pub(crate) mod outage;
mod permission;
mod vigil;
mod watchdog;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use jiff::Timestamp;
use sakshi_hosts::Host;
use sakshi_hosts::hook::Hook;
use sakshi_store::{Faults, Notices, Project, Store, StoreError, Writer};
use sakshi_supervisor::MARK;

use crate::places;
use delivery::{Delivery, Response};
use notices::Telling;
use outage::Outage;
use watchdog::{Custody, print};

/// How long after its start a hook stops waiting for the store.
const PATIENCE: Duration = Duration::from_millis(550);
const LARGEST_PAYLOAD: u64 = 128 << 20;

/// What failed, as the fault log names it.
#[derive(Clone, Copy)]
pub(crate) enum Part {
    Command,
    Payload,
    /// The store was out of reach for a while.
    Store,
    /// The store needs mending, or something is lost.
    Outage,
    Time,
    Bug,
}

impl Part {
    pub(crate) const ALL: [Self; 6] =
        [Self::Command, Self::Payload, Self::Store, Self::Outage, Self::Time, Self::Bug];

    pub(crate) fn id(self) -> &'static str {
        match self {
            Self::Command => "command",
            Self::Payload => "payload",
            Self::Outage => Faults::OUTAGE,
            Self::Store => "store",
            Self::Time => "time",
            Self::Bug => "bug",
        }
    }

    /// Whether such a fault has lost an event, or let a call pass unjudged, or soon may.
    pub(crate) fn is_grave(self) -> bool {
        !matches!(self, Self::Store | Self::Time)
    }

    /// Logs a fault that this hook cannot tell of. The next one does, if it is grave.
    fn log(self, folder: &Path, cause: &str) {
        self.record(folder, cause);
        if self.is_grave() {
            Notices::of(folder).leave(cause).ok();
        }
    }

    fn record(self, folder: &Path, cause: &str) {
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
    // A write past a limit on the size of files then fails, and does not end the process.
    #[cfg(unix)]
    nix::sys::signal::SigSet::from(nix::sys::signal::Signal::SIGXFSZ).thread_block().ok();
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
            .and_then(|payload| custody.receive(|| receive(arguments, &payload)))
        {
            Ok(Some(delivery)) => answer(&delivery, &folder, started + PATIENCE, &custody),
            Ok(None) => {}
            Err((part, cause)) => part.log(&folder, &cause),
        };
        let rescue = || {
            let outage = Outage::of_hook(Part::Bug, "sakshi met a bug".to_owned());
            custody.lock().bridge(&outage, &folder);
        };
        catch_unwind(AssertUnwindSafe(work))
            .or_else(|_| catch_unwind(AssertUnwindSafe(rescue)))
            .ok();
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
        let reason = format!(
            "{MARK} This call is too large to be checked, and was not run. Make smaller ones."
        );
        print(Hook::refuse_unread(host, payload, reason).as_deref());
        return Err(bad(format!("the payload is larger than {} MiB", LARGEST_PAYLOAD >> 20)));
    }
    let now = Timestamp::now();
    let hook = Hook::read(host, payload, now).map_err(|error| bad(error.to_string()))?;
    Ok(hook.map(|hook| {
        let start = places::start_folder(host).or_else(|| hook.cwd().map(PathBuf::from));
        let start = start.or_else(|| std::env::current_dir().ok()).unwrap_or_default();
        Delivery { project: Project::at(&start), start, now, hook, is_held: false }
    }))
}

fn answer(delivery: &Delivery, folder: &Path, deadline: Instant, custody: &Custody) {
    let hook = &delivery.hook;
    // The watchdog may have to read the store to judge a call.
    let may_be_cut_off = hook.is_before_call() && custody.is_watched();
    if !hook.is_about_call() {
        custody.watch();
    }
    let (policy, slips) = delivery.policy();
    let telling = Telling::new(folder, hook.session(), slips);
    let opened_at = Timestamp::now();
    let left = || deadline.saturating_duration_since(Instant::now());
    let is_brief = policy.budget().wait_seconds == 0 && !may_be_cut_off;
    let open = if is_brief { Store::open_briefly } else { Store::open };
    let stored = open(folder, left()).and_then(|mut store| {
        // Events keep their order, so this one queues behind any that still wait.
        if !backlog::take_in(&mut store, folder, deadline)? {
            return Err(StoreError::Locked);
        }
        store.set_patience(left());
        let (response, committing) = store.write(|writer| {
            let response = delivery.deliver(writer, &policy, telling.texts())?;
            log_problems(writer, folder);
            Ok((response, custody.lock()))
        })?;
        // Before the watchdog can end the process.
        if !response.may_wait {
            print(response.reply.as_deref());
        }
        committing.release();
        Ok((store, response))
    });
    let (mut store, Response { mut reply, may_wait, urge }) = match stored {
        Ok(stored) => stored,
        Err(error) => {
            return custody.lock().bridge(&Outage::of_store(&error, folder, opened_at), folder);
        }
    };
    if may_wait {
        // The person must hear of the question while there is time to answer it.
        crate::courier::summon(&store, &policy);
        crate::teamwork::summon(folder, &policy, urge);
        match vigil::keep(&mut store, delivery, (&policy, folder), custody) {
            Ok(resumed) => reply = resumed.or(reply),
            Err(error) => Part::Store.log(folder, &error.to_string()),
        }
        print(reply.as_deref());
    }
    telling.finish(reply.as_deref());
    crate::courier::summon(&store, &policy);
    crate::teamwork::summon(folder, &policy, urge);
    if let Err(error) = store.tidy() {
        Part::Store.log(folder, &error.to_string());
    }
    // The system closes it sooner than SQLite would.
    std::mem::forget(store);
}

/// Stored state that could not be read is lost.
fn log_problems(writer: &mut Writer<'_>, folder: &Path) {
    writer.take_problems().iter().for_each(|problem| Part::Outage.log(folder, problem));
}
