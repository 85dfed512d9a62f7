//! The store, its spool and the log of faults.

use std::collections::HashMap;
use std::path::Path;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use sakshi_files::{FaultKind, FaultLog, Spool};
use sakshi_store::{Health, Store, StoreError, set_aside_files};

use super::{Diagnosis, State};
use crate::places::shorten;
use crate::terminal::{ago, counted};

const LATELY: SignedDuration = SignedDuration::from_hours(7 * 24);
const MOST_CAUSES: usize = 12;

/// Also returns the store, if it is fit to be read as it is.
pub(super) fn examine(folder: &Path) -> (Vec<Diagnosis>, Option<Store>) {
    let place = shorten(folder);
    let health = Health::of(folder);
    let mut report = vec![match &health {
        Ok(None) => {
            State::Note.of("Store", format!("none yet; the first event makes it in {place}"))
        }
        Ok(Some(Health { bytes, runs, events, .. })) => State::Ok.of(
            "Store",
            format!(
                "{} and {} in {place} ({:.1} MB)",
                counted(*runs, "run"),
                counted(*events, "event"),
                *bytes as f64 / 1e6
            ),
        ),
        Err(error) => State::Problem.of("Store", format!("{error} ({place})")).mend(remedy(error)),
    }];
    let waiting = Spool::of(folder).waiting().len() as u64;
    if waiting > 0 {
        let detail = format!(
            "{} could not be stored in time and will be taken in later",
            counted(waiting, "event")
        );
        report.push(State::Note.of("Spool", detail));
    }
    let aside = |path: &std::path::PathBuf| {
        let detail = format!("a corrupt store was set aside in {}", shorten(path));
        State::Warning
            .of("Store", detail)
            .mend("`sakshi restore FILE` brings a backup back, and `sqlite3 sakshi.db .recover` may read this one. Delete the folder when you are done.")
    };
    report.extend(set_aside_files(folder).iter().map(aside));
    report.extend(sakshi_backup::replaced_files(folder).iter().map(|path| {
        State::Note
            .of("Store", format!("what a restore replaced is kept in {}", shorten(path)))
            .mend("`sakshi restore` with that file undoes it. Delete the file when you are sure.")
    }));
    let is_readable = health.is_ok_and(|health| health.is_some_and(|health| health.current));
    (report, is_readable.then(|| Store::open(folder, Duration::from_secs(1)).ok()).flatten())
}

fn remedy(error: &StoreError) -> &'static str {
    match error {
        StoreError::Locked => {
            "Close the program that has sakshi.db open. Hooks spool their events until then."
        }
        StoreError::Corrupt(_) => {
            "`sakshi restore FILE` sets it aside and brings a backup back. Without one, move the files sakshi.db* away, as a hook that meets the damage does."
        }
        StoreError::ReadOnly(_) => {
            "Make the folder and its files writable, or point SAKSHI_HOME at another."
        }
        StoreError::Full => "Free some space, or lower store.most_events in your policy.",
        StoreError::Newer { .. } => {
            "Upgrade this sakshi and run `sakshi install` again. Hooks spool their events until then."
        }
        StoreError::Older { .. } => {
            "Move the files sakshi.db* away, and a new store is made. Hooks spool their events until then."
        }
        _ => "Check the folder, or point SAKSHI_HOME at another.",
    }
}

/// Each cause once, the grave ones first, and then the latest.
pub(super) fn faults(folder: &Path) -> Vec<Diagnosis> {
    let now = Timestamp::now();
    let mut causes: HashMap<_, (Timestamp, u64)> = HashMap::new();
    for fault in FaultLog::of(folder)
        .read()
        .into_iter()
        .filter(|fault| now.duration_since(fault.at) < LATELY)
    {
        let (last, count) = causes.entry((fault.part, fault.cause)).or_default();
        (*last, *count) = (fault.at, *count + 1);
    }
    let mut causes: Vec<_> = causes.into_iter().collect();
    let is_grave = |part: &str| FaultKind::of_id(part).is_some_and(FaultKind::is_grave);
    causes.sort_by_key(|((part, _), (last, _))| std::cmp::Reverse((is_grave(part), *last)));
    let diagnose = |((part, cause), (last, count)): &((String, String), (Timestamp, u64))| {
        let times = if *count == 1 { String::new() } else { format!("{count} times, last ") };
        let (known, when) = (FaultKind::of_id(part), format!("({times}{})", ago(*last)));
        let state = if is_grave(part) { State::Problem } else { State::Warning };
        let diagnosis = state.of("Hook fault", format!("{part}: {cause} {when}"));
        match known {
            Some(FaultKind::Outbox) => State::Warning.of("Outbox", format!("{cause} {when}")),
            Some(FaultKind::Team) => State::Warning.of("Team", format!("{cause} {when}")),
            Some(FaultKind::Command) => {
                diagnosis.mend("Run `sakshi install` to register the right command.")
            }
            Some(FaultKind::Payload) => diagnosis
                .mend("If it keeps coming, the host's format may have changed: upgrade sakshi."),
            Some(FaultKind::Time) => {
                diagnosis.mend("If it keeps coming, put SAKSHI_HOME on a faster, local disk.")
            }
            Some(FaultKind::Bug) => {
                diagnosis.mend("This is a bug in sakshi. Please report it with this line.")
            }
            Some(FaultKind::Outage) => {
                diagnosis.mend("Once its cause is mended, run `sakshi doctor --clear`.")
            }
            Some(FaultKind::Store) | None => diagnosis,
        }
    };
    let mut report: Vec<_> = causes.iter().take(MOST_CAUSES).map(diagnose).collect();
    report.push(match causes.len() {
        0 => State::Ok.of("Hook faults", "none in the last week"),
        count => State::Note.of(
            "Hook faults",
            format!(
                "{} in the last week; `sakshi doctor --clear` forgets them",
                counted(count as u64, "cause")
            ),
        ),
    });
    report
}
