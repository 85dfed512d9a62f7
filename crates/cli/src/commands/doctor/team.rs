//! The team, as far as the last sync knows it. The database is not tried.

use std::path::Path;

use sakshi_store::Store;
use sakshi_team::{SyncSchedule, Team};

use super::{Diagnosis, Severity};
use crate::policy_files;
use crate::terminal::{ago, counted};

const SUBJECT: &str = "Team";

pub(super) fn examine(folder: &Path, store: Option<&Store>) -> Option<Diagnosis> {
    let policy = policy_files::own();
    let Some(membership) = store.and_then(|store| store.membership().ok()?) else {
        policy.team().url.as_ref()?;
        let note = Severity::Note.of(SUBJECT, "a database is set, and this machine has not joined");
        return Some(
            note.remedy("`sakshi team share` joins, and shares the project that you are in."),
        );
    };
    let status = SyncSchedule::of(folder).status().unwrap_or_default();
    let synced =
        status.synced.map_or_else(|| "never synced".to_owned(), |at| format!("synced {}", ago(at)));
    let shared = counted(store?.shares().ok()?.len() as u64, "project");
    Some(match (Team::new(folder, &policy).protection(), status.error) {
        (Err(error), _) => Severity::Problem
            .of(SUBJECT, error.to_string())
            .remedy("Mend that, or run `sakshi team leave`."),
        (_, Some(error)) => Severity::Problem.of(SUBJECT, format!("{error} ({synced})")).remedy(
            "Agents go on, and asks are under the fallback budget. `sakshi team sync` tries again.",
        ),
        _ => Severity::Ok.of(
            SUBJECT,
            format!("{} at {}, {shared} shared, {synced}", membership.name, membership.address),
        ),
    })
}
