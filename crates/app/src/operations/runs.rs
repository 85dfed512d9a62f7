//! Stored runs: listing and deleting them, how each is going, and why sakshi spoke.

mod list;
mod page;
mod state;
mod status;
mod why;

use sakshi_store::{RunSummary, Store};

use crate::{Error, Result};

pub use self::list::{DeleteRun, DeletedRun, ExportEvents, ListRuns, ListedRun};
pub use self::page::{Overview, Pulse, ShowRecord, ShowRun};
pub use self::status::{GetStatus, RunStatus, Status};
pub use self::why::Why;

/// The runs of the one session whose name is, or starts with, `name`. There is at least one.
pub(crate) fn session(store: Option<&Store>, name: &str) -> Result<Vec<RunSummary>> {
    let runs = store.map(|store| store.session(name)).transpose()?.unwrap_or_default();
    match (runs.first(), runs.last()) {
        (Some(first), Some(last)) if first.run != last.run => Err(Error::Invalid(format!(
            "`{name}` could be {} or {}; give more of the name",
            first.run, last.run
        ))),
        (Some(_), _) => Ok(runs),
        _ => Err(Error::NotFound(format!("there is no run `{name}`; `sakshi runs` lists them"))),
    }
}
