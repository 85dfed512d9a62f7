//! Ends a hook that takes too long, without losing its event.
//!
//! Its thread costs a tenth of a hook. So the usual hook, a small payload about a call, goes without:
//! its work and its waits for the store are bounded, and the host's own time-out stands behind it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};
use std::time::{Duration, Instant};

use super::Part;
use super::delivery::Delivery;

const LIMIT: Duration = Duration::from_millis(850);

/// The event that is not yet safe on disk. Whoever holds the lock decides its fate, so it is
/// either committed or spooled, and never both.
#[derive(Clone)]
pub(super) struct Custody {
    folder: Option<PathBuf>,
    started: Instant,
    is_watched: Arc<Once>,
    event: Arc<Mutex<Option<Arc<Delivery>>>>,
    /// Time granted beyond the limit.
    reprieve: Arc<Mutex<Duration>>,
}

pub(super) struct Held<'a>(MutexGuard<'a, Option<Arc<Delivery>>>);

impl Custody {
    pub(super) fn new(folder: Option<PathBuf>, started: Instant) -> Self {
        let is_watched = Arc::new(Once::new());
        Self { folder, started, is_watched, event: Arc::default(), reprieve: Arc::default() }
    }

    /// Starts the watchdog, unless it runs already.
    pub(super) fn watch(&self) {
        self.is_watched.call_once(|| {
            let watched = self.clone();
            // Without a thread, the host's own time-out is left.
            std::thread::Builder::new().stack_size(256 << 10).spawn(move || watched.cut_off()).ok();
        });
    }

    fn cut_off(&self) {
        std::thread::sleep(LIMIT.saturating_sub(self.started.elapsed()));
        std::thread::sleep(self.reprieve.lock().map(|time| *time).unwrap_or_default());
        let mut held = self.lock();
        if let Some(folder) = &self.folder {
            let fate = held.spool(folder);
            Part::Time
                .log(folder, &format!("a hook was cut off after {} ms{fate}", LIMIT.as_millis()));
        }
        std::process::exit(0);
    }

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
