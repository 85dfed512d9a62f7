//! The store, its spool and the log of faults.

use std::collections::HashMap;
use std::path::Path;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use sakshi_files::{FaultKind, FaultLog, Spool};
use sakshi_store::{Health, Store, StoreError, set_aside_files};

use super::{Diagnosis, Severity};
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
            Severity::Note.of("Store", format!("none yet; the first event makes it in {place}"))
        }
        Ok(Some(Health { bytes, runs, events, .. })) => {
            let (runs, events) = (counted(*runs, "run"), counted(*events, "event"));
            let megabytes = *bytes as f64 / 1e6;
            Severity::Ok.of("Store", format!("{runs} and {events} in {place} ({megabytes:.1} MB)"))
        }
        Err(error) => {
            Severity::Problem.of("Store", format!("{error} ({place})")).remedy(remedy(error))
        }
    }];
    let waiting = Spool::of(folder).waiting().len() as u64;
    if waiting > 0 {
        let events = counted(waiting, "event");
        let detail = format!("{events} could not be stored in time and will be taken in later");
        report.push(Severity::Note.of("Spool", detail));
    }
    let aside = |path: &std::path::PathBuf| {
        let detail = format!("a corrupt store was set aside in {}", shorten(path));
        Severity::Warning
            .of("Store", detail)
            .remedy("`sakshi restore FILE` brings a backup back, and `sqlite3 sakshi.db .recover` may read this one. Delete the folder when you are done.")
    };
    report.extend(set_aside_files(folder).iter().map(aside));
    report.extend(sakshi_backup::replaced_files(folder).iter().map(|path| {
        Severity::Note
            .of("Store", format!("what a restore replaced is kept in {}", shorten(path)))
            .remedy("`sakshi restore` with that file undoes it. Delete the file when you are sure.")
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
    let faults = FaultLog::of(folder).read().into_iter();
    for fault in faults.filter(|fault| now.duration_since(fault.at) < LATELY) {
        let (last, count) = causes.entry((fault.part, fault.cause)).or_default();
        (*last, *count) = (fault.at, *count + 1);
    }
    let mut causes: Vec<_> = causes.into_iter().collect();
    let is_grave = |part: &str| FaultKind::of_id(part).is_some_and(FaultKind::is_grave);
    causes.sort_by_key(|((part, _), (last, _))| std::cmp::Reverse((is_grave(part), *last)));
    let diagnose = |((part, cause), (last, count)): &((String, String), (Timestamp, u64))| {
        let times = if *count == 1 { String::new() } else { format!("{count} times, last ") };
        let (known, when) = (FaultKind::of_id(part), format!("({times}{})", ago(*last)));
        let state = if is_grave(part) { Severity::Problem } else { Severity::Warning };
        let remedy = match known {
            Some(FaultKind::Outbox) => {
                return Severity::Warning.of("Outbox", format!("{cause} {when}"));
            }
            Some(FaultKind::Team) => {
                return Severity::Warning.of("Team", format!("{cause} {when}"));
            }
            known => known.and_then(fault_remedy).map(String::from),
        };
        Diagnosis { remedy, ..state.of("Hook fault", format!("{part}: {cause} {when}")) }
    };
    let mut report: Vec<_> = causes.iter().take(MOST_CAUSES).map(diagnose).collect();
    report.push(match causes.len() {
        0 => Severity::Ok.of("Hook faults", "none in the last week"),
        count => {
            let causes = counted(count as u64, "cause");
            let detail = format!("{causes} in the last week; `sakshi doctor --clear` forgets them");
            Severity::Note.of("Hook faults", detail)
        }
    });
    report
}

fn fault_remedy(kind: FaultKind) -> Option<&'static str> {
    Some(match kind {
        FaultKind::Command => "Run `sakshi install` to register the right command.",
        FaultKind::Payload => {
            "If it keeps coming, the host's format may have changed: upgrade sakshi."
        }
        FaultKind::Time => "If it keeps coming, put SAKSHI_HOME on a faster, local disk.",
        FaultKind::Bug => "This is a bug in sakshi. Please report it with this line.",
        FaultKind::Outage => "Once its cause is mended, run `sakshi doctor --clear`.",
        FaultKind::Store | FaultKind::Outbox | FaultKind::Team => return None,
    })
}
