//! Ends a hook that takes too long, without losing its event or letting its call pass unjudged.
//!
//! Its thread costs a tenth of a hook. So the usual hook, a small payload about a call, goes without:
//! its work and its waits for the store are bounded, and the host's own time-out stands behind it.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};
use std::time::{Duration, Instant};

use sakshi_supervisor::MARK;

use super::Part;
use super::delivery::Delivery;
use super::outage::Outage;

const LIMIT: Duration = Duration::from_millis(850);
/// A call that is in hand at the limit is judged until then. Hosts give up after five seconds.
const LAST_CALL: Duration = Duration::from_millis(4000);
/// The stand-in runs the loop on the watchdog's thread.
const STACK: usize = 8 << 20;

/// The event that is not yet safe on disk. Whoever holds the lock decides its fate and replies, so
/// it is either committed or spooled, and never both.
#[derive(Clone)]
pub(super) struct Custody {
    folder: Option<PathBuf>,
    started: Instant,
    is_watched: Arc<Once>,
    /// The payload has arrived, and is not yet an event.
    is_parsing: Arc<AtomicBool>,
    event: Arc<Mutex<Option<Arc<Delivery>>>>,
    /// Time granted beyond the limit.
    reprieve: Arc<Mutex<Duration>>,
}

pub(super) struct Held<'a>(MutexGuard<'a, Option<Arc<Delivery>>>);

impl Custody {
    pub(super) fn new(folder: Option<PathBuf>, started: Instant) -> Self {
        let (is_watched, is_parsing) = (Arc::new(Once::new()), Arc::default());
        Self {
            folder,
            started,
            is_watched,
            is_parsing,
            event: Arc::default(),
            reprieve: Arc::default(),
        }
    }

    /// Starts the watchdog, unless it runs already.
    pub(super) fn watch(&self) {
        self.is_watched.call_once(|| {
            let watched = self.clone();
            // Without a thread, the host's own time-out is left.
            std::thread::Builder::new().stack_size(STACK).spawn(move || watched.cut_off()).ok();
        });
    }

    pub(super) fn is_watched(&self) -> bool {
        self.is_watched.is_completed()
    }

    fn cut_off(&self) {
        std::thread::sleep(LIMIT.saturating_sub(self.started.elapsed()));
        std::thread::sleep(self.reprieve.lock().map(|time| *time).unwrap_or_default());
        while self.is_parsing.load(Ordering::Acquire) && self.started.elapsed() < LAST_CALL {
            std::thread::sleep(Duration::from_millis(5));
        }
        let mut held = self.lock();
        if let Some(folder) = &self.folder {
            let cause = format!("a hook was cut off after {} ms", LIMIT.as_millis());
            match held.0.clone() {
                Some(delivery) => {
                    self.refuse_at_last_call(delivery);
                    held.bridge(&Outage::of_hook(Part::Time, cause), folder);
                }
                None => Part::Time.log(folder, &cause),
            }
        }
        std::process::exit(0);
    }

    /// A host lets a call run when its hook times out.
    fn refuse_at_last_call(&self, delivery: Arc<Delivery>) {
        let left = LAST_CALL.saturating_sub(self.started.elapsed());
        let refuse = move || {
            std::thread::sleep(left);
            let reason = format!(
                "{MARK} This command could not be checked in time, and was not run. Try it again, in smaller calls if it is long."
            );
            let reason = delivery.hook.is_before_command().then_some(reason);
            print(delivery.hook.reply_alone(reason, Vec::new()).as_deref());
            std::process::exit(0);
        };
        std::thread::Builder::new().spawn(refuse).ok();
    }

    /// Makes the event, and holds it.
    pub(super) fn receive<E>(
        &self,
        parse: impl FnOnce() -> Result<Option<Delivery>, E>,
    ) -> Result<Option<Arc<Delivery>>, E> {
        self.is_parsing.store(true, Ordering::Release);
        let delivery = parse().map(|it| it.map(Arc::new));
        *self.lock().0 = delivery.as_ref().ok().cloned().flatten();
        self.is_parsing.store(false, Ordering::Release);
        delivery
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

    /// Replies without the store and spools the event, if there is one.
    pub(super) fn bridge(&mut self, outage: &Outage, folder: &Path) {
        if let Some(delivery) = self.0.take() {
            print(outage.bridge(&delivery, folder).as_deref());
        }
    }
}

/// Only the first reply of a hook is printed.
pub(super) fn print(reply: Option<&str>) {
    static PRINTED: Once = Once::new();
    PRINTED.call_once(|| {
        if let Some(reply) = reply {
            writeln!(std::io::stdout(), "{}", sakshi_supervisor::escaped(reply)).ok();
        }
    });
}
