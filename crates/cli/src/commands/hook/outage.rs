//! The guard while the store cannot be written.
//!
//! A call is judged on a stand-in for the store, after what its session has spooled. So the user's
//! "go ahead" counts as it always does. The event is spooled, and its question is filed from there.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use jiff::Timestamp;
use sakshi_store::{Store, StoreError};
use sakshi_supervisor::event::{Event, EventKind};
use sakshi_supervisor::{Action, MARK, Policy, Verdict};

use super::delivery::Delivery;
use super::notices::Telling;
use super::{Part, backlog};

/// Why an event was not stored.
pub(crate) struct Outage {
    part: Part,
    cause: String,
    /// It mends itself, and nothing is lost.
    is_passing: bool,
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
        let is_passing = matches!(error, StoreError::Locked);
        let is_intact = is_passing || matches!(error, StoreError::Newer { .. } | StoreError::Older { .. });
        let part = if is_intact { Part::Store } else { Part::Outage };
        Self { part, cause: format!("{error}{aside}"), is_passing }
    }

    pub(super) fn of_hook(part: Part, cause: String) -> Self {
        Self { part, cause, is_passing: matches!(part, Part::Time) }
    }

    /// Logs it with what became of the event, and returns both as a sentence for the person.
    pub(crate) fn log(&self, folder: &Path, spooled: &std::io::Result<()>) -> String {
        let (part, fate) = match spooled {
            Ok(()) => (self.part, "the event was spooled".to_owned()),
            Err(error) => {
                (Part::Outage, format!("the event is lost, since spooling failed: {error}"))
            }
        };
        let text = format!("{}; {fate}", self.cause);
        part.record(folder, &text);
        text
    }

    /// Judges the hook without the store, spools it, and returns what to print.
    pub(super) fn bridge(&self, delivery: &Delivery, folder: &Path) -> Option<String> {
        let (policy, slips) = delivery.policy();
        let hook = &delivery.hook;
        let held = hook.is_before_call().then(|| judge(delivery, &policy, folder)).flatten();
        let spooled = backlog::put(delivery, held.is_some(), folder);
        let account = self.log(folder, &spooled);

        let mut telling = Telling::new(folder, hook.session(), slips);
        if !self.is_passing || spooled.is_err() || held.is_some() || !hook.is_about_call() {
            telling
                .add(&format!("Only the guard is at work: {account}. `sakshi doctor` says more."));
        }
        let way_on = held.as_ref().and_then(|it| it.question.as_deref()).map(|detail| match spooled {
            Ok(()) => format!(
                "{MARK} Held: {detail} Tell the agent in words whether to go ahead. The question reaches your inbox once the store is back."
            ),
            Err(_) => format!(
                "{MARK} Held: {detail} No answer can be recorded now, so if you want it, run it yourself."
            ),
        });
        let notices = Vec::from_iter(way_on.into_iter().chain(telling.texts()));
        let reply = hook.reply_alone(held.map(|it| it.reason), notices);
        telling.finish(reply.as_deref());
        reply
    }
}

/// A call that the guard keeps from running.
pub(crate) struct Hold {
    /// For the agent.
    pub(super) reason: String,
    /// What the call would do, if the person is asked about it.
    pub(super) question: Option<String>,
}

impl Hold {
    /// A call past a ceiling is not looked into, so a halt holds it too.
    pub(crate) fn of(event: &Event, verdict: &Verdict) -> Option<Self> {
        let is_guarded = verdict.halt || verdict.findings.iter().any(|it| it.unguarded().is_some());
        let is_refused = verdict.halt || matches!(verdict.action, Action::Deny | Action::Ask);
        let is_held = matches!(event.kind, EventKind::Call(_)) && is_guarded && is_refused;
        let reason = verdict.message.as_ref().filter(|_| is_held)?.clone();
        let question = verdict.ask.as_ref().and(verdict.finding()).map(|it| it.detail.clone());
        Some(Self { reason, question })
    }
}

/// If what is known of the session cannot be used, the rules alone are; if they cannot, the policy.
fn judge(delivery: &Delivery, policy: &Policy, folder: &Path) -> Option<Hold> {
    let stores: [&dyn Fn() -> Result<Store, StoreError>; 3] = [
        &|| backlog::stand_in(folder, delivery.hook.session(), policy),
        &|| Store::stand_in(folder, "").and_then(|mut it| it.drop_single_leaves().map(|()| it)),
        &Store::in_memory,
    ];
    stores.iter().find_map(|store| {
        let attempt = || store()?.write(|writer| delivery.hold(writer, policy));
        catch_unwind(AssertUnwindSafe(attempt)).ok()?.ok()
    })?
}
