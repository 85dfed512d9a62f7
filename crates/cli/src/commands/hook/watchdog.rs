//! Ends a hook that takes too long, without losing its event.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::Part;
use super::delivery::Delivery;

const LIMIT: Duration = Duration::from_millis(850);

/// The event that is not yet safe on disk. Whoever holds the lock decides its fate, so it is
/// either committed or spooled, and never both.
#[derive(Clone, Default)]
pub(super) struct Custody {
    event: Arc<Mutex<Option<Arc<Delivery>>>>,
    /// Time granted beyond the limit.
    reprieve: Arc<Mutex<Duration>>,
}

pub(super) struct Held<'a>(MutexGuard<'a, Option<Arc<Delivery>>>);

pub(super) fn start(folder: Option<PathBuf>) -> Custody {
    let custody = Custody::default();
    let watched = custody.clone();
    let watch = move || {
        std::thread::sleep(LIMIT);
        std::thread::sleep(watched.reprieve.lock().map(|time| *time).unwrap_or_default());
        let mut held = watched.lock();
        if let Some(folder) = folder {
            let fate = held.spool(&folder);
            Part::Time
                .log(&folder, &format!("a hook was cut off after {} ms{fate}", LIMIT.as_millis()));
        }
        std::process::exit(0);
    };
    // Without a thread, the host's own time-out is left.
    std::thread::Builder::new().stack_size(256 << 10).spawn(watch).ok();
    custody
}

impl Custody {
    pub(super) fn hold(&self, delivery: &Arc<Delivery>) {
        *self.lock().0 = Some(Arc::clone(delivery));
    }

    pub(super) fn lock(&self) -> Held<'_> {
        Held(self.event.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub(super) fn extend(&self, time: Duration) {
        *self.reprieve.lock().unwrap_or_else(PoisonError::into_inner) = time;
    }
}

impl Held<'_> {
    /// The event has been committed.
    pub(super) fn release(mut self) {
        *self.0 = None;
    }

    /// Spools the event if there is one, and says what became of it.
    pub(super) fn spool(&mut self, folder: &Path) -> String {
        match self.0.take().map(|delivery| super::backlog::put(&delivery, folder)) {
            None => String::new(),
            Some(Ok(())) => "; the event was spooled".to_owned(),
            Some(Err(error)) => format!("; the event is lost, since spooling failed: {error}"),
        }
    }
}
