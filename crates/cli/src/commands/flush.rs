//! `sakshi flush`: delivers what waits in the outbox.

use std::process::ExitCode;

use anyhow::bail;
use sakshi_live::notify::{self, Flushed};

use crate::terminal::{self, ALERT, BAD, BOLD, DIM, GOOD, counted, paint};
use crate::{places, policy_files};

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

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let policy = policy_files::own_with_warnings();
    let environment = places::environment();
    if !args.due {
        environment.save_proxies()?;
    }
    if args.test && policy.notify().transports().next().is_none() {
        bail!("{}; `sakshi policy --default` shows the keys", how_to_set());
    }
    let outcomes = match args.test {
        true => notify::send_trial(environment, &policy)?,
        false => notify::flush(environment, &policy, args.due)?,
    };
    if args.due {
        environment.sync_if_due();
    }
    if args.json {
        terminal::print_json(&outcomes)?;
    } else if outcomes.is_empty() {
        terminal::print([terminal::clean(&format!("Nothing is sent: {}.", how_to_set()))])?;
    } else {
        terminal::print(outcomes.iter().flat_map(draw))?;
    }
    let has_failed = outcomes.iter().any(|outcome| outcome.error.is_some());
    Ok(if has_failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

fn how_to_set() -> String {
    let file = places::user_policy().map_or("your policy".to_owned(), |it| places::shorten(&it));
    format!("no transport is set under [notify] in {file}")
}

fn draw(outcome: &Flushed) -> Vec<String> {
    let mark = match outcome {
        Flushed { error: Some(_), .. } => paint(BAD, "✗"),
        Flushed { given_up, .. } if !given_up.is_empty() => paint(ALERT, "!"),
        Flushed { sent: 1.., .. } => paint(GOOD, "✓"),
        _ => paint(DIM, "-"),
    };
    let state = if outcome.held { "held for quiet hours" } else { "waiting" };
    let counts = [
        (outcome.sent, "sent"),
        (outcome.waiting, state),
        (outcome.given_up.len() as u64, "given up"),
    ];
    let counts = counts.into_iter().filter(|(count, _)| *count > 0);
    let counts = counts.map(|(count, state)| format!("{} {state}", counted(count, "letter")));
    let parts: Vec<_> = counts.chain(outcome.error.clone()).collect();
    let words = if parts.is_empty() { "nothing to send".to_owned() } else { parts.join("; ") };
    let name = paint(BOLD, format!("{:8}", outcome.transport.to_string()));
    let titles =
        outcome.given_up.iter().map(|it| format!("{:11}{}", "", terminal::clean(&it.title)));
    [format!("{mark} {name} {}", terminal::clean(&words))].into_iter().chain(titles).collect()
}
