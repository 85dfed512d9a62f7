//! Events that could not reach the store: spooled now, taken in by whoever reaches it next.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::time::Instant;

use jiff::Timestamp;
use sakshi_store::{Origin, Project, Spool, Spooled, Store, StoreError, Weight, Writer};
use sakshi_supervisor::event::{Event, EventKind};
use sakshi_supervisor::policy::Mode;
use sakshi_supervisor::{Policy, redact_and_shorten};
use serde::{Deserialize, Serialize};

use super::Part;
use super::delivery::Delivery;
use crate::policy_files;

/// As much of each end of a text as the loop reads of an output.
const SPOOLED_EDGE: usize = 40 << 10;
/// A call that was held is kept whole, so that it is held for the same cause again.
const HELD_EDGE: usize = 1 << 20;
/// Files to a transaction, so that others get their turn at the store.
const BATCH: usize = 32;
/// A stand-in is given this many of a session's latest events of each [`Weight`].
const REPLAYED: usize = 16;

/// An event line of `sakshi observe`.
#[derive(Serialize, Deserialize)]
pub(crate) struct Observed {
    pub(crate) event: Event,
    pub(crate) session: String,
    pub(crate) project: Project,
    /// The working directory, whose policy counts.
    pub(crate) start: PathBuf,
    pub(crate) now: Timestamp,
    pub(crate) mode: Mode,
}

enum Waiting {
    Hook(Delivery),
    Line(Observed),
}

impl Waiting {
    fn read(content: &[u8]) -> Option<Self> {
        let hook = serde_json::from_slice(content).map(Self::Hook);
        hook.or_else(|_| serde_json::from_slice(content).map(Self::Line)).ok()
    }

    fn start(&self) -> &Path {
        match self {
            Self::Hook(delivery) => &delivery.start,
            Self::Line(line) => &line.start,
        }
    }

    fn record(&self, writer: &mut Writer<'_>, policy: Policy) -> Result<(), StoreError> {
        match self {
            Self::Hook(delivery) => delivery.record(writer, policy),
            Self::Line(Observed { event, session, project, now, mode, .. }) => {
                let origin = Origin::new(session, project, *now);
                writer.observe(&origin, event, &policy.limited_to(*mode)).map(drop)
            }
        }
    }
}

fn weight(is_held: bool, is_about_call: bool) -> (Weight, usize) {
    let weight = if is_held || !is_about_call { Weight::Telling } else { Weight::Routine };
    (weight, if is_held { HELD_EDGE } else { SPOOLED_EDGE })
}

pub(super) fn put(delivery: &Delivery, is_held: bool, folder: &Path) -> std::io::Result<()> {
    let mut delivery = Delivery { is_held, ..delivery.clone() };
    let (weight, edge) = weight(is_held, delivery.hook.is_about_call());
    delivery.hook.redact_file_values();
    delivery.hook.edit_text(|text| *text = redact_and_shorten(text, edge));
    let content = serde_json::to_vec(&delivery)?;
    Spool::of(folder).put(delivery.now, (delivery.hook.session(), weight), &content)
}

pub(crate) fn put_line(mut line: Observed, is_held: bool, folder: &Path) -> std::io::Result<()> {
    let is_about_call = matches!(line.event.kind, EventKind::Call(_) | EventKind::Tool(..));
    let (weight, edge) = weight(is_held, is_about_call);
    line.event = line.event.for_keeping(edge);
    line.session = sakshi_supervisor::redact(&line.session).into_owned();
    Spool::of(folder).put(line.now, (&line.session, weight), &serde_json::to_vec(&line)?)
}

/// A stand-in for the store that has had the latest of what a session has spooled.
pub(crate) fn stand_in(folder: &Path, session: &str, policy: &Policy) -> Result<Store, StoreError> {
    // The spool is read first. A file that is taken in meanwhile then has its receipt.
    let (files, is_whole) = Spool::of(folder).latest(session, REPLAYED);
    let read = |file: Spooled| Some((file.name(), Waiting::read(&file.read().ok()?)?));
    let events = Vec::from_iter(files.into_iter().filter_map(read));
    let mut store = Store::stand_in(folder, session)?;
    if !is_whole {
        store.drop_single_leaves()?;
    }
    store.write(|writer| {
        for (name, event) in &events {
            if writer.first_sight(name, Timestamp::now())? {
                event.record(writer, policy.clone())?;
            }
        }
        Ok(())
    })?;
    Ok(store)
}

/// Takes in what waits, oldest first. False if some of it was still waiting at the deadline.
pub(crate) fn take_in(
    store: &mut Store,
    folder: &Path,
    deadline: Instant,
) -> Result<bool, StoreError> {
    let spool = Spool::of(folder);
    if spool.is_diverting() {
        return Ok(false);
    }
    let mut waiting = spool.waiting();
    while !waiting.is_empty() && Instant::now() < deadline {
        let batch: Vec<_> = waiting.drain(..waiting.len().min(BATCH)).collect();
        store.set_patience(deadline.saturating_duration_since(Instant::now()));
        let usable = store.write(|writer| {
            let take = |file: &Spooled| {
                // Another process may have taken it in, and removed it, since it was listed.
                let Ok(content) = file.read() else { return Ok(true) };
                let Some(event) = Waiting::read(&content) else { return Ok(false) };
                if !writer.first_sight(&file.name(), Timestamp::now())? {
                    return Ok(true);
                }
                let (policy, _) = policy_files::for_guard(event.start());
                // One event that cannot be judged must not stop all behind it.
                let judged = catch_unwind(AssertUnwindSafe(|| event.record(writer, policy)));
                judged.map_or(Ok(false), |stored| stored.map(|()| true))
            };
            let usable = batch.iter().map(take).collect::<Result<Vec<_>, _>>();
            super::log_problems(writer, folder);
            usable
        })?;
        for (file, usable) in batch.into_iter().zip(usable) {
            if usable {
                file.remove();
            } else {
                Part::Outage.log(
                    folder,
                    &format!(
                        "the spooled event {} could not be taken in, and was kept as .rejected",
                        file.name()
                    ),
                );
                file.reject();
            }
        }
    }
    Ok(waiting.is_empty())
}
