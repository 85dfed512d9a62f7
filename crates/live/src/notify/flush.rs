//! Empties the outbox, each transport in a thread of its own.

use jiff::{SignedDuration, Timestamp};
use sakshi_asks::Notification;
use sakshi_files::FaultKind;
use sakshi_policy::{NotificationKind, Policy, Transport};
use sakshi_store::outbox::{DeliveryRound, Undelivered};
use serde::Serialize;

use super::{Failure, send};
use crate::Environment;

/// A lease outlasts an attempt by this much, in which its outcome is stored.
const LEASE_MARGIN: SignedDuration = SignedDuration::from_secs(12);

/// What came of one transport.
#[derive(Debug, Serialize)]
pub struct Flushed {
    pub transport: Transport,
    /// How many notifications it took.
    pub sent: u64,
    /// How many still wait for it.
    pub waiting: u64,
    /// Whether quiet hours hold them back.
    pub held: bool,
    /// Why the last attempt failed.
    pub error: Option<String>,
    /// Those that will not be tried again.
    pub given_up: Vec<Notification>,
}

/// Sends what waits. `only_due` passes over notifications that failed a short while ago.
pub fn flush(
    environment: &Environment,
    policy: &Policy,
    only_due: bool,
) -> anyhow::Result<Vec<Flushed>> {
    // Nobody reads what a flush in the background prints.
    flush_all(environment, policy, only_due)
        .inspect_err(|error| environment.log(FaultKind::Outbox, &format!("{error:#}")))
}

/// Sends a trial by each transport, past the outbox.
pub fn send_trial(environment: &Environment, policy: &Policy) -> anyhow::Result<Vec<Flushed>> {
    let notification =
        Notification::new(NotificationKind::Test, "test", "This is a trial", Timestamp::now())
            .with_body("Word from your agents will reach you this way.");
    for_each_transport(policy, |outcome| {
        outcome.count(send(environment, outcome.transport, &notification, policy.notify()));
        Ok(())
    })
}

fn flush_all(
    environment: &Environment,
    policy: &Policy,
    only_due: bool,
) -> anyhow::Result<Vec<Flushed>> {
    let Some(mut store) = environment.open_existing_store()? else {
        return for_each_transport(policy, |_| Ok(()));
    };
    store.reconsider_deferred(policy, Timestamp::now())?;
    let mut outcomes =
        for_each_transport(policy, |outcome| deliver(environment, outcome, policy, only_due))?;
    for queue in store.queues()? {
        let known = outcomes.iter().position(|outcome| outcome.transport == queue.transport);
        let (outcome, before) = match known {
            Some(place) => {
                let days = policy.retention().event_days;
                (&mut outcomes[place], store.age_limit(days, Timestamp::now())?)
            }
            // The transport is no longer set. Only a person's own flush gives up its notifications.
            None if only_due => continue,
            None => (outcomes.push_mut(Flushed::new(queue.transport)), Timestamp::MAX),
        };
        outcome.given_up = store.write(|it| it.give_up_notifications(queue.transport, before))?;
        outcome.log_given_up(environment);
        outcome.waiting = u64::from(queue.waiting).saturating_sub(outcome.given_up.len() as u64);
    }
    store.tidy()?;
    Ok(outcomes)
}

fn for_each_transport(
    policy: &Policy,
    work: impl Fn(&mut Flushed) -> anyhow::Result<()> + Sync,
) -> anyhow::Result<Vec<Flushed>> {
    let mut outcomes: Vec<_> = policy.notify().transports().map(Flushed::new).collect();
    std::thread::scope(|scope| {
        let threads: Vec<_> = outcomes.iter_mut().map(|it| scope.spawn(|| work(it))).collect();
        threads.into_iter().try_for_each(|thread| {
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    })?;
    Ok(outcomes)
}

fn deliver(
    environment: &Environment,
    outcome: &mut Flushed,
    policy: &Policy,
    only_due: bool,
) -> anyhow::Result<()> {
    let (transport, rules) = (outcome.transport, policy.notify());
    let mut store = environment.open_store()?;
    let mut round = DeliveryRound::new(transport, only_due);
    let term = SignedDuration::try_from(rules.timeout())? + LEASE_MARGIN;
    loop {
        outcome.held = sakshi_asks::is_quiet(policy, Timestamp::now());
        if outcome.held {
            return Ok(());
        }
        let lease = store.write(|writer| writer.lease(&mut round, Timestamp::now(), term))?;
        let Some(lease) = lease else { return Ok(()) };
        let sent = send(environment, transport, &lease.notification, rules);
        let result = sent.as_ref().copied().map_err(|failure| &failure.undelivered);
        store.write(|writer| writer.settle(&lease, result, Timestamp::now()))?;
        let is_down = matches!(result, Err(Undelivered::Down(_)));
        outcome.count(sent);
        if is_down {
            return Ok(());
        }
    }
}

impl Flushed {
    fn new(transport: Transport) -> Self {
        Self { transport, sent: 0, waiting: 0, held: false, error: None, given_up: Vec::new() }
    }

    fn count(&mut self, sent: Result<(), Failure>) {
        match sent {
            Ok(()) => self.sent += 1,
            Err(Failure { undelivered, last_words }) => {
                let said = last_words.map(|words| format!(": {words}")).unwrap_or_default();
                self.error = Some(format!("{}{said}", undelivered.cause()));
            }
        }
    }

    fn log_given_up(&self, environment: &Environment) {
        if let [first, ..] = &self.given_up[..] {
            let (count, transport) = (self.given_up.len(), self.transport);
            let letters = if count == 1 { "letter" } else { "letters" };
            let title = &first.title;
            let cause = format!("{count} {letters} for {transport} given up, from \"{title}\" on");
            environment.log(FaultKind::Outbox, &cause);
        }
    }
}
