//! Ends a hook that takes too long, without losing its event or letting its call pass unjudged.
//!
//! Its thread costs a tenth of a hook. So the usual hook, a small payload about a call, goes without:
//! its work and its waits for the store are bounded, and the host's own time-out stands behind it.

use std::io::Write;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};
use std::time::{Duration, Instant};

use sakshi_files::FaultKind;
use sakshi_model::MARK;

use super::{active_folder, guard_only};
use crate::Environment;
use crate::outage::Outage;
use crate::pipeline::HookInput;

const LIMIT: Duration = Duration::from_millis(850);
/// A call that is in hand at the limit is judged until then. Hosts give up after five seconds.
const LAST_CALL: Duration = Duration::from_millis(4000);
/// The stand-in runs the loop on the watchdog's thread.
const STACK: usize = 8 << 20;

/// Holds the event until it is safe on disk. Whoever has the lock stores it and replies, so it is
/// either committed or spooled, and never both.
pub(super) struct Watchdog {
    environment: &'static Environment,
    started: Instant,
    started_once: Once,
    /// The payload has arrived, and is not yet an event.
    is_parsing: AtomicBool,
    event: Mutex<Option<Arc<HookInput>>>,
    /// Time granted beyond the limit.
    extra_time: Mutex<Duration>,
}

pub(super) struct PendingEvent<'a>(MutexGuard<'a, Option<Arc<HookInput>>>);

impl Watchdog {
    /// It lives as long as the process, so that its thread can borrow it.
    pub(super) fn new(environment: &'static Environment, started: Instant) -> &'static Self {
        let (is_parsing, event, extra_time) = Default::default();
        let started_once = Once::new();
        Box::leak(Box::new(Self {
            environment,
            started,
            started_once,
            is_parsing,
            event,
            extra_time,
        }))
    }

    /// Starts the watchdog, unless it runs already.
    pub(super) fn start(&'static self) {
        self.started_once.call_once(|| {
            // Without a thread, the host's own time-out is left.
            std::thread::Builder::new().stack_size(STACK).spawn(|| self.cut_off()).ok();
        });
    }

    pub(super) fn is_running(&self) -> bool {
        self.started_once.is_completed()
    }

    fn cut_off(&self) {
        std::thread::sleep(LIMIT.saturating_sub(self.started.elapsed()));
        std::thread::sleep(self.extra_time.lock().map(|time| *time).unwrap_or_default());
        while self.is_parsing.load(Ordering::Acquire) && self.started.elapsed() < LAST_CALL {
            std::thread::sleep(Duration::from_millis(5));
        }
        let mut pending = self.lock();
        if let Some(folder) = active_folder(self.environment) {
            let cause = format!("a hook was cut off after {} ms", LIMIT.as_millis());
            match pending.0.clone() {
                Some(input) => {
                    self.refuse_at_last_call(input);
                    let outage = Outage::of_hook(FaultKind::Time, cause);
                    pending.respond_without_store(self.environment, &outage, folder);
                }
                None => FaultKind::Time.log(folder, &cause),
            }
        }
        std::process::exit(0);
    }

    /// A host lets a call run when its hook times out.
    fn refuse_at_last_call(&self, input: Arc<HookInput>) {
        let left = LAST_CALL.saturating_sub(self.started.elapsed());
        let refuse = move || {
            std::thread::sleep(left);
            let reason = format!(
                "{MARK} This command could not be checked in time, and was not run. Try it again, in smaller calls if it is long."
            );
            let reason = input.hook.is_before_command().then_some(reason);
            print(input.hook.reply_alone(reason, Vec::new()).as_deref());
            std::process::exit(0);
        };
        std::thread::Builder::new().spawn(refuse).ok();
    }

    /// Makes the event, and holds it.
    pub(super) fn receive<E>(
        &self,
        parse: impl FnOnce() -> Result<Option<HookInput>, E>,
    ) -> Result<Option<Arc<HookInput>>, E> {
        self.is_parsing.store(true, Ordering::Release);
        let input = parse().map(|it| it.map(Arc::new));
        *self.lock().0 = input.as_ref().ok().cloned().flatten();
        self.is_parsing.store(false, Ordering::Release);
        input
    }

    pub(super) fn lock(&self) -> PendingEvent<'_> {
        PendingEvent(self.event.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub(super) fn extend(&self, time: Duration) {
        *self.extra_time.lock().unwrap_or_else(PoisonError::into_inner) = time;
    }
}

impl PendingEvent<'_> {
    /// The event has been committed.
    pub(super) fn release(mut self) {
        *self.0 = None;
    }

    /// Holds the event with what has been added to it, unless it has been answered.
    pub(super) fn update(mut self, input: &Arc<HookInput>) {
        self.0.iter_mut().for_each(|held| *held = Arc::clone(input));
    }

    /// Replies without the store and spools the event, if there is one. Returns whether its call is held.
    pub(super) fn respond_without_store(
        &mut self,
        environment: &Environment,
        outage: &Outage,
        folder: &Path,
    ) -> bool {
        let Some(input) = self.0.take() else { return false };
        let (reply, is_held) = guard_only::respond(environment, outage, &input, folder);
        print(reply.as_deref());
        is_held
    }
}

/// Only the first reply of a hook is printed.
pub(super) fn print(reply: Option<&str>) {
    static PRINTED: Once = Once::new();
    PRINTED.call_once(|| {
        if let Some(reply) = reply {
            writeln!(std::io::stdout(), "{}", sakshi_text::escaped(reply)).ok();
        }
    });
}
