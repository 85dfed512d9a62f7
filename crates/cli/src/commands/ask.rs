//! `sakshi ask`: a question for the person, from an agent or a script.

use std::num::NonZeroUsize;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use sakshi_app::Error;
use sakshi_app::asks::{Ask, CollectAnswer, PollAsk};
use sakshi_asks::{AskOutcome, AskState, Request, StoredAsk};
use sakshi_budget::{Status, Unit};
use serde::Serialize;

use super::inbox::words;
use crate::operations::call;
use crate::places;
use crate::policy_files;
use crate::terminal::{self, BOLD, paint, wrap};

const POLL: Duration = Duration::from_millis(200);
/// A waiting asker may be the only process there is to send its notification, or to end quiet hours.
const FLUSH_INTERVAL: Duration = Duration::from_secs(30);
const NO_ANSWER: u8 = 3;
const REFUSED: u8 = 4;

const AFTER: &str =
    "With neither --stakes nor --confidence, an ask reaches the person while the day's
budget lasts. One that the budget turns down waits in the inbox, and can still be answered.

With --wait, the exit code is 0 for an answer, 3 for none and 4 for a refused command.";

#[derive(clap::Args)]
#[command(after_help = AFTER)]
pub(crate) struct Args {
    /// The question
    #[arg(long, required_unless_present = "command", allow_hyphen_values = true)]
    question: Option<String>,
    /// A possible answer; give 2 to 4
    #[arg(long = "option", value_name = "LABEL", allow_hyphen_values = true)]
    options: Vec<String>,
    /// Ask whether this command may run in this folder, in place of a question and options
    #[arg(long, conflicts_with_all = ["question", "options"])]
    command: Option<String>,
    /// What the person needs to know. With another context, the same question is asked anew
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    context: Option<String>,
    /// The option to recommend, counted from 1 [default: the first]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    recommend: Option<NonZeroUsize>,
    /// How much rides on it, from 0 to 1 [default: 0.5]
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    stakes: Option<Unit>,
    /// How sure you are of deciding alone, from 0 to 1; from 0.6 on it is left to you [default: 0]
    #[arg(long, value_name = "Y", allow_negative_numbers = true)]
    confidence: Option<Unit>,
    /// The session that is to get the answer [default: the next to act in this project]
    #[arg(long)]
    run: Option<String>,
    /// Who raises it; `sakshi budget exclude` silences a source [default: ask]
    #[arg(long)]
    source: Option<String>,
    /// Wait for the answer; without a number, for up to 12 hours
    #[arg(long, value_name = "SECONDS", num_args = 0..=1, default_missing_value = "43200")]
    wait: Option<u32>,
    /// Print one line of JSON: `id`, `status`, `answer`, `guidance` and the rest of the ask
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report<'a> {
    #[serde(flatten)]
    asked: &'a AskOutcome,
    guidance: &'a str,
}

impl Args {
    fn request(&self, folder: &str) -> Request {
        let mut request = match &self.command {
            Some(command) => Request::permission(command, folder),
            None => Request::choice(self.question.as_deref().unwrap_or_default(), &self.options),
        };
        request.context = self.context.clone().unwrap_or_default();
        request.recommended = self.recommend.map(|it| it.get() - 1).or(request.recommended);
        (request.stakes, request.confidence) = (self.stakes, self.confidence);
        (request.run, request.source) = (self.run.clone(), self.source.clone());
        request
    }
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    policy_files::warn_of_faults();
    let folder = places::project().folder(&std::env::current_dir()?);
    let mut asked = call(Ask(args.request(&folder)))?;
    let limit = args.wait.filter(|_| asked.ask.state.is_waiting());
    if let Some(seconds) = limit {
        let (id, explanation) = (&asked.ask.id, explanation(&asked));
        terminal::note(&format!(
            "ask {id}: {explanation} Waiting for `sakshi answer {id} OPTION`."
        ));
        asked.ask = wait(id, Duration::from_secs(seconds.into()))?;
    }
    let printed = if args.json {
        terminal::print_json([Report { asked: &asked, guidance: asked.guidance() }])
    } else {
        terminal::print(draw(&asked))
    };
    // As a plain I/O error, a closed pipe would end in success, which a script takes for consent.
    printed.map_err(|error| anyhow::anyhow!("cannot report on ask {}: {error}", asked.ask.id))?;
    // Only now: an asker that dies before printing leaves the answer to a hook.
    if limit.is_some() || (asked.ask.team.is_some() && asked.ask.answer.is_some()) {
        call(CollectAnswer { id: &asked.ask.id, run: args.run.as_deref() })?;
    }
    Ok(match (args.wait, &asked.ask.answer) {
        (Some(_), None) => NO_ANSWER.into(),
        (Some(_), Some(answer)) if answer.allows == Some(false) => REFUSED.into(),
        _ => ExitCode::SUCCESS,
    })
}

fn wait(id: &str, limit: Duration) -> anyhow::Result<StoredAsk> {
    let (started, mut next_flush) = (Instant::now(), FLUSH_INTERVAL);
    loop {
        if started.elapsed() >= next_flush {
            places::environment().start_flush_if_due();
            next_flush = started.elapsed() + FLUSH_INTERVAL;
        }
        let is_late = started.elapsed() >= limit;
        match call(PollAsk { id }) {
            Ok(ask) if ask.state.is_waiting() && !is_late => {}
            // The question is filed, so a store that cannot be opened for a while is no failure.
            Err(Error::Other(_)) if !is_late => {}
            result => return Ok(result?),
        }
        std::thread::sleep(POLL);
    }
}

fn explanation(AskOutcome { status, is_new, ask, .. }: &AskOutcome) -> String {
    match status {
        Status::Escalated if *is_new => "The user has been asked.".to_owned(),
        Status::Escalated => "The same question is open, and this one joined it.".to_owned(),
        Status::Denied => {
            format!("It waits in the inbox, with no interruption: {}.", words::deferral(ask))
        }
        Status::ResolvedOob => "The user has answered this before.".to_owned(),
        _ => "You are sure enough of it.".to_owned(),
    }
}

fn draw(asked: &AskOutcome) -> Vec<String> {
    let (ask, width) = (&asked.ask, terminal::width());
    let status = match asked.status {
        Status::Escalated => "asked",
        Status::Denied => "deferred",
        Status::ResolvedOob => "answered before",
        _ => "left to you",
    };
    let mut lines = vec![paint(BOLD, format!("{} {status}", ask.id))];
    if asked.status == Status::ResolvedOob
        || !matches!(ask.state, AskState::Answered | AskState::Withdrawn)
    {
        lines.extend(wrap(&explanation(asked), width));
    }
    lines.extend(ask.answer.iter().flat_map(|it| wrap(&format!("Answer: {}", it.text), width)));
    lines.extend(wrap(asked.guidance(), width));
    lines
}
