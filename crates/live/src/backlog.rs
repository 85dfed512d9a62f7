//! Events that could not reach the store: spooled now, taken in by whoever reaches it next.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::time::Instant;

use jiff::Timestamp;
use sakshi_files::{FaultKind, Priority, Spool, SpoolFile};
use sakshi_git::Project;
use sakshi_model::event::{Event, EventKind};
use sakshi_policy::{Mode, Policy};
use sakshi_secrets::redact_and_shorten;
use sakshi_store::{Origin, Result, Store, Writer};
use serde::{Deserialize, Serialize};

use crate::pipeline::HookInput;
use crate::{Environment, step};

/// As much of each end of a text as the loop reads of an output.
const SPOOLED_EDGE: usize = 40 << 10;
/// A call that was held is kept whole, so that it is held for the same cause again.
const HELD_EDGE: usize = 1 << 20;
/// Files to a transaction, so that others get their turn at the store.
const BATCH: usize = 32;
/// A stand-in is given this many of a session's latest events of each [`Priority`].
const REPLAYED: usize = 16;

/// An event line of `sakshi observe`.
#[derive(Serialize, Deserialize)]
pub(crate) struct EventLine {
    pub(crate) event: Event,
    pub(crate) session: String,
    pub(crate) project: Project,
    /// The working directory, whose policy counts.
    pub(crate) start: PathBuf,
    pub(crate) now: Timestamp,
    pub(crate) mode: Mode,
}

enum SpooledEvent {
    Hook(Box<HookInput>),
    Line(Box<EventLine>),
}

impl SpooledEvent {
    fn read(content: &[u8], environment: &Environment) -> Option<Self> {
        let hook = serde_json::from_slice(content).map(Self::Hook);
        let mut event = hook.or_else(|_| serde_json::from_slice(content).map(Self::Line)).ok()?;
        let project = match &mut event {
            Self::Hook(input) => &mut input.project,
            Self::Line(line) => &mut line.project,
        };
        *project = project.clone().with_home(environment.hosts.home());
        Some(event)
    }

    fn start(&self) -> &Path {
        match self {
            Self::Hook(input) => &input.start,
            Self::Line(line) => &line.start,
        }
    }

    fn record(&self, writer: &mut Writer<'_>, policy: Policy) -> Result<()> {
        match self {
            Self::Hook(input) => input.record(writer, policy),
            Self::Line(line) => {
                let EventLine { event, session, project, now, mode, .. } = &**line;
                let origin = Origin::new(session, project, *now);
                step(writer, &origin, event, &policy.limited_to(*mode)).map(drop)
            }
        }
    }
}

fn priority(is_held: bool, is_about_call: bool) -> (Priority, usize) {
    let priority = if is_held || !is_about_call { Priority::Important } else { Priority::Routine };
    (priority, if is_held { HELD_EDGE } else { SPOOLED_EDGE })
}

pub(crate) fn put(input: &HookInput, is_held: bool, folder: &Path) -> std::io::Result<()> {
    let mut input = HookInput { is_held, ..input.clone() };
    let (priority, edge) = priority(is_held, input.hook.is_about_call());
    // A loss is told at the next look, while it can still be acted on.
    input.seen.iter_mut().for_each(|it| it.facts.losses.clear());
    input.hook.redact_file_values();
    input.hook.edit_text(|text| *text = redact_and_shorten(text, edge));
    let content = serde_json::to_vec(&input)?;
    Spool::of(folder).put(input.now, (input.hook.session(), priority), &content)
}

pub(crate) fn put_line(mut line: EventLine, is_held: bool, folder: &Path) -> std::io::Result<()> {
    let is_about_call = matches!(line.event.kind, EventKind::Call(_) | EventKind::Tool(..));
    let (priority, edge) = priority(is_held, is_about_call);
    line.event = line.event.for_keeping(edge);
    line.session = sakshi_secrets::redact(&line.session).into_owned();
    Spool::of(folder).put(line.now, (&line.session, priority), &serde_json::to_vec(&line)?)
}

/// A stand-in for the store that has had the latest of what a session has spooled.
pub(crate) fn stand_in(
    environment: &Environment,
    folder: &Path,
    session: &str,
    policy: &Policy,
) -> Result<Store> {
    // The spool is read first. A file that is taken in meanwhile then has its receipt.
    let (files, is_whole) = Spool::of(folder).latest(session, REPLAYED);
    let read =
        |file: SpoolFile| Some((file.name(), SpooledEvent::read(&file.read().ok()?, environment)?));
    let events = Vec::from_iter(files.into_iter().filter_map(read));
    let mut store = Store::stand_in(folder, session)?;
    if !is_whole {
        store.drop_one_time_approvals()?;
    }
    store.write(|writer| {
        for (name, event) in &events {
            if writer.note_spool_file(name, Timestamp::now())? {
                event.record(writer, policy.clone())?;
            }
        }
        Ok(())
    })?;
    Ok(store)
}

/// Takes in what waits, oldest first. False if some of it was still waiting at the deadline.
pub fn take_in(
    environment: &Environment,
    store: &mut Store,
    folder: &Path,
    deadline: Instant,
) -> Result<bool> {
    let spool = Spool::of(folder);
    if spool.is_diverting() {
        return Ok(false);
    }
    let mut waiting = spool.waiting();
    while !waiting.is_empty() && Instant::now() < deadline {
        let batch: Vec<_> = waiting.drain(..waiting.len().min(BATCH)).collect();
        store.set_patience(deadline.saturating_duration_since(Instant::now()));
        let usable = store.write(|writer| {
            let take = |file: &SpoolFile| {
                // Another process may have taken it in, and removed it, since it was listed.
                let Ok(content) = file.read() else { return Ok(true) };
                let Some(event) = SpooledEvent::read(&content, environment) else {
                    return Ok(false);
                };
                if !writer.note_spool_file(&file.name(), Timestamp::now())? {
                    return Ok(true);
                }
                let (policy, _) = environment.guarding_policy(event.start());
                // One event that cannot be judged must not stop all behind it.
                let judged = catch_unwind(AssertUnwindSafe(|| event.record(writer, policy)));
                judged.map_or(Ok(false), |stored| stored.map(|()| true))
            };
            let usable = batch.iter().map(take).collect::<Result<Vec<_>, _>>();
            log_problems(writer, folder);
            usable
        })?;
        for (file, usable) in batch.into_iter().zip(usable) {
            if usable {
                file.remove();
            } else {
                let name = file.name();
                let cause = format!(
                    "the spooled event {name} could not be taken in, and was kept as .rejected"
                );
                FaultKind::Outage.log(folder, &cause);
                file.reject();
            }
        }
    }
    Ok(waiting.is_empty())
}

/// Logs the stored state that could not be read, and is lost.
pub(crate) fn log_problems(writer: &mut Writer<'_>, folder: &Path) {
    writer.take_problems().iter().for_each(|problem| FaultKind::Outage.log(folder, problem));
}
