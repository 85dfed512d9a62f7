//! `sakshi flush`: delivers what waits in the outbox, each transport in a thread of its own.

use std::process::ExitCode;

use anyhow::bail;
use jiff::{SignedDuration, Timestamp};
use sakshi_store::Store;
use sakshi_store::outbox::{Letter, LetterKind, Round, Undelivered};
use sakshi_supervisor::Policy;
use sakshi_supervisor::policy::Transport;
use serde::Serialize;

use crate::courier::{self, Failure};
use crate::terminal::{self, ALERT, BAD, BOLD, DIM, GOOD, counted, paint};
use crate::{environment, places, policy_files, storage};

/// A lease outlasts an attempt by this much, in which its outcome is stored.
const LEASE_MARGIN: SignedDuration = SignedDuration::from_secs(12);

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Send only a trial notification, by each transport under [notify] in your policy
    #[arg(long, conflicts_with = "due")]
    test: bool,
    /// Pass over notifications that failed a short while ago, as hooks and the timer do
    #[arg(long)]
    due: bool,
    /// Print a line of JSON for each transport: `transport`, `sent`, `waiting`, `held`, `error`, `given_up`
    #[arg(long)]
    json: bool,
}

/// What came of one transport.
#[derive(Serialize)]
struct Outcome {
    transport: Transport,
    sent: u64,
    waiting: u64,
    /// By quiet hours.
    held: bool,
    error: Option<String>,
    given_up: Vec<Letter>,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let policy = policy_files::own_aloud();
    if !args.due {
        environment::save_proxies()?;
    }
    let outcomes = match args.test {
        true => try_out(&policy)?,
        // Nobody reads what a flusher in the background prints.
        false => flush(args, &policy).inspect_err(|error| courier::log(&format!("{error:#}")))?,
    };
    if args.due {
        crate::teamwork::sync_if_due();
    }
    if args.json {
        terminal::print_json(&outcomes)?;
    } else if outcomes.is_empty() {
        terminal::print(&[terminal::clean(&format!("Nothing is sent: {}.", how_to_set()))])?;
    } else {
        terminal::print(&Vec::from_iter(outcomes.iter().flat_map(Outcome::draw)))?;
    }
    let has_failed = outcomes.iter().any(|outcome| outcome.error.is_some());
    Ok(if has_failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

fn how_to_set() -> String {
    let file = places::user_policy().map_or("your policy".to_owned(), |it| places::shorten(&it));
    format!("no transport is set under [notify] in {file}")
}

fn try_out(policy: &Policy) -> anyhow::Result<Vec<Outcome>> {
    if policy.notify().transports().next().is_none() {
        bail!("{}; `sakshi policy --default` shows the keys", how_to_set());
    }
    let letter = Letter::new(LetterKind::Test, "test", "This is a trial", Timestamp::now())
        .with_body("Word from your agents will reach you this way.");
    side_by_side(policy, |outcome| {
        outcome.count(courier::send(outcome.transport, &letter, policy.notify()));
        Ok(())
    })
}

fn flush(args: &Args, policy: &Policy) -> anyhow::Result<Vec<Outcome>> {
    let Some(mut store) = storage::open_existing()? else {
        return side_by_side(policy, |_| Ok(()));
    };
    store.move_on(policy, Timestamp::now())?;
    let mut outcomes = side_by_side(policy, |outcome| deliver(outcome, args, policy))?;
    for queue in store.queues()? {
        let known = outcomes.iter().position(|outcome| outcome.transport == queue.transport);
        let (outcome, before) = match known {
            Some(place) => {
                let days = policy.retention().event_days;
                (&mut outcomes[place], store.age_limit(days, Timestamp::now())?)
            }
            // The transport is no longer set. Only a person's own flush gives up its letters.
            None if args.due => continue,
            None => (outcomes.push_mut(Outcome::new(queue.transport)), Timestamp::MAX),
        };
        outcome.give_up(&mut store, before)?;
        outcome.waiting = u64::from(queue.waiting).saturating_sub(outcome.given_up.len() as u64);
    }
    store.tidy()?;
    Ok(outcomes)
}

fn side_by_side(
    policy: &Policy,
    work: impl Fn(&mut Outcome) -> anyhow::Result<()> + Sync,
) -> anyhow::Result<Vec<Outcome>> {
    let mut outcomes: Vec<_> = policy.notify().transports().map(Outcome::new).collect();
    std::thread::scope(|scope| {
        let threads: Vec<_> = outcomes.iter_mut().map(|it| scope.spawn(|| work(it))).collect();
        threads.into_iter().try_for_each(|thread| {
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    })?;
    Ok(outcomes)
}

fn deliver(outcome: &mut Outcome, args: &Args, policy: &Policy) -> anyhow::Result<()> {
    let (transport, rules) = (outcome.transport, policy.notify());
    let mut store = storage::open()?;
    let mut round = if args.due { Round::due(transport) } else { Round::all(transport) };
    let term = SignedDuration::try_from(rules.timeout())? + LEASE_MARGIN;
    loop {
        outcome.held = sakshi_store::asks::is_quiet(policy, Timestamp::now());
        if outcome.held {
            return Ok(());
        }
        let lease = store.write(|writer| writer.lease(&mut round, Timestamp::now(), term))?;
        let Some(lease) = lease else { return Ok(()) };
        let sent = courier::send(transport, &lease.letter, rules);
        let result = sent.as_ref().copied().map_err(|failure| &failure.undelivered);
        store.write(|writer| writer.settle(&lease, result, Timestamp::now()))?;
        let is_down = matches!(result, Err(Undelivered::Down(_)));
        outcome.count(sent);
        if is_down {
            return Ok(());
        }
    }
}

impl Outcome {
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

    fn give_up(&mut self, store: &mut Store, before: Timestamp) -> anyhow::Result<()> {
        self.given_up = store.write(|writer| writer.give_up_letters(self.transport, before))?;
        if let [first, ..] = &self.given_up[..] {
            let count = counted(self.given_up.len() as u64, "letter");
            let transport = self.transport;
            courier::log(&format!("{count} for {transport} given up, from \"{}\" on", first.title));
        }
        Ok(())
    }

    fn draw(&self) -> Vec<String> {
        let mark = match self {
            Self { error: Some(_), .. } => paint(BAD, "✗"),
            Self { given_up, .. } if !given_up.is_empty() => paint(ALERT, "!"),
            Self { sent: 1.., .. } => paint(GOOD, "✓"),
            _ => paint(DIM, "-"),
        };
        let state = if self.held { "held for quiet hours" } else { "waiting" };
        let counts =
            [(self.sent, "sent"), (self.waiting, state), (self.given_up.len() as u64, "given up")];
        let counts = counts.into_iter().filter(|(count, _)| *count > 0);
        let counts = counts.map(|(count, state)| format!("{} {state}", counted(count, "letter")));
        let parts: Vec<_> = counts.chain(self.error.clone()).collect();
        let words = if parts.is_empty() { "nothing to send".to_owned() } else { parts.join("; ") };
        let name = paint(BOLD, format!("{:8}", self.transport.to_string()));
        let titles =
            self.given_up.iter().map(|it| format!("{:11}{}", "", terminal::clean(&it.title)));
        [format!("{mark} {name} {}", terminal::clean(&words))].into_iter().chain(titles).collect()
    }
}
