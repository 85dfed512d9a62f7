//! Why an event could not be stored, and what is logged of that.

use std::path::Path;

use jiff::Timestamp;
use sakshi_files::{FaultKind, FaultLog};
use sakshi_store::{Store, StoreError};

pub(crate) struct Outage {
    kind: FaultKind,
    cause: String,
    /// It ends by itself, and nothing is lost.
    pub(crate) is_transient: bool,
}

impl Outage {
    /// A corrupt store is set aside. `opened_at` is when it was opened.
    pub(crate) fn of_store(error: &StoreError, folder: &Path, opened_at: Timestamp) -> Self {
        let is_corrupt = matches!(error, StoreError::Corrupt(_));
        let aside = match is_corrupt.then(|| Store::set_aside(folder, opened_at)) {
            Some(Ok(Some(path))) => format!("; it was set aside in {}", path.display()),
            Some(Err(error)) => format!("; setting it aside failed ({error})"),
            _ => String::new(),
        };
        let is_transient = matches!(error, StoreError::Locked);
        let is_intact =
            is_transient || matches!(error, StoreError::Newer { .. } | StoreError::Older { .. });
        let kind = if is_intact { FaultKind::Store } else { FaultKind::Outage };
        Self { kind, cause: format!("{error}{aside}"), is_transient }
    }

    pub(crate) fn of_hook(kind: FaultKind, cause: String) -> Self {
        Self { kind, cause, is_transient: matches!(kind, FaultKind::Time) }
    }

    /// Logs it with what became of the event, and returns both as a sentence for the person.
    pub(crate) fn log(&self, folder: &Path, spooled: &std::io::Result<()>) -> String {
        let (kind, fate) = match spooled {
            Ok(()) => (self.kind, "the event was spooled".to_owned()),
            Err(error) => {
                (FaultKind::Outage, format!("the event is lost, since spooling failed: {error}"))
            }
        };
        let text = format!("{}; {fate}", self.cause);
        FaultLog::of(folder).record(Timestamp::now(), kind, &text).ok();
        text
    }
}
