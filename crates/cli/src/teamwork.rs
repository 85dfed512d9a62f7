//! Keeps the store in step with its team: in the background for agents, and at once for a person.

use std::path::Path;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use sakshi_store::asks::{Answered, Reply};
use sakshi_store::{Faults, Store};
use sakshi_supervisor::event::{Event, EventKind};
use sakshi_supervisor::{Policy, Verdict};
use sakshi_team::{Pace, Reach, Team, TeamError, Urge};

use crate::{child, courier, places, policy_files, storage, terminal};

/// What the fault log calls all of this.
pub(crate) const PART: &str = "team";
/// A background sync begins no round after this,
const LIFE: Duration = Duration::from_secs(60);
/// and no step of a round after this, so that a new ask never waits for a large project's lessons.
const ROUND: Duration = Duration::from_secs(5);
const REST: Duration = Duration::from_millis(500);

/// How soon the team should hear of a step.
pub(crate) fn urge(event: &Event, verdict: &Verdict) -> Urge {
    match event.kind {
        _ if verdict.ask.is_some() => Urge::Pressing,
        EventKind::Stop(_) => Urge::Pressing,
        EventKind::Start => Urge::News,
        _ if !verdict.learned.is_empty() => Urge::News,
        _ => Urge::Routine,
    }
}

/// Starts a sync in the background if one is due. Without a team it does nothing.
pub(crate) fn summon(folder: &Path, policy: &Policy, urge: Urge) {
    if is_due(folder, policy, urge)
        && let Err(error) = child::detach(&["team", "sync", "--background"])
    {
        log(folder, &format!("`sakshi team sync` could not be started: {error}"));
    }
}

fn is_due(folder: &Path, policy: &Policy, urge: Urge) -> bool {
    policy.team().url.is_some() && Pace::of(folder).calls_for_sync(urge, policy.team().interval())
}

/// The same for a command that has nothing at hand, and may have left something to send. It leaves
/// every fault to others to report.
pub(crate) fn summon_if_due(urge: Urge) -> Option<()> {
    let (folder, policy) = joined().filter(|_| !places::is_off())?;
    let store = Store::open(&folder, Duration::from_millis(100)).ok()?;
    store.membership().ok()??;
    // A store that was restored from a backup comes without the files beside it.
    Pace::of(&folder).start();
    let has_news = store.unsent().is_ok_and(|it| it != Default::default());
    summon(&folder, &policy, if has_news { urge.max(Urge::News) } else { urge });
    Some(())
}

/// For a timer, whose service manager would end whatever it left running.
pub(crate) fn sync_if_due() {
    if let Some((folder, policy)) =
        joined().filter(|(at, policy)| is_due(at, policy, Urge::Routine))
    {
        in_background(&folder, &policy);
    }
}

/// The store's folder and the user's policy, if both are set for a team.
fn joined() -> Option<(std::path::PathBuf, Policy)> {
    let policy = Some(policy_files::own()).filter(|it| it.team().url.is_some())?;
    Some((places::data().ok().filter(|folder| Store::exists(folder))?, policy))
}

/// Syncs for as long as there is news, and ends the process if that should ever take too long.
pub(crate) fn in_background(folder: &Path, policy: &Policy) {
    let (started, limit) = (Instant::now(), LIFE + 3 * policy.team().timeout());
    std::thread::spawn(move || {
        std::thread::sleep(limit);
        std::process::exit(1)
    });
    let pace = Pace::of(folder);
    pace.in_background(started + LIFE, REST, || {
        // Opening would make a store that has been removed anew.
        let Ok(Some(mut store)) = storage::open_existing() else { return false };
        let known = pace.pulse().and_then(|pulse| pulse.error);
        let synced =
            Team::new(folder, policy).until(Instant::now() + ROUND).sync(&mut store, Reach::Work);
        courier::summon(&store, policy);
        match synced {
            Err(TeamError::OutOfTime) => return true,
            // A database that stays away is one fault, and must not push all others out of the log.
            Err(error) if known != Some(error.to_string()) => log(folder, &error.to_string()),
            _ => {}
        }
        false
    });
}

fn log(folder: &Path, cause: &str) {
    Faults::of(folder).record(Timestamp::now(), PART, cause).ok();
}

/// Syncs now, for someone who is about to look or has just asked. Without a team it does nothing.
pub(crate) fn consult(store: &mut Store, reach: Reach) -> Result<(), TeamError> {
    let Some((folder, policy)) = joined() else { return Ok(()) };
    match Team::new(&folder, &policy)
        .until(Instant::now() + 4 * policy.team().timeout())
        .sync(store, reach)
    {
        Err(TeamError::NotMember) => Ok(()),
        result => result.map(drop),
    }
}

/// The store, as fresh as the team's database can make it.
pub(crate) fn open_existing(reach: Reach) -> anyhow::Result<Option<Store>> {
    let mut store = storage::open_existing()?;
    if let Some(Err(error)) = store.as_mut().map(|store| consult(store, reach)) {
        terminal::warning(&format!("{error}\nWhat is shown of the team may be out of date."));
    }
    Ok(store)
}

/// A person's answer, and why the team has not had it yet if it has not.
pub(crate) fn answer(
    store: &mut Store,
    id: &str,
    reply: Reply<'_>,
) -> Result<(Answered, Option<TeamError>), TeamError> {
    // A broken policy must not keep anyone from answering.
    let (folder, policy) = (places::data().unwrap_or_default(), policy_files::own());
    Team::new(&folder, &policy).answer(store, id, reply)
}
