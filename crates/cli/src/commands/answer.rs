//! `sakshi answer`: a person's answer, and what will come of it.

use sakshi_app::asks::AnswerAsk;
use sakshi_asks::{Answered, Effect, Proposal, StoredAnswer};

use super::inbox::words;
use crate::operations::call;
use crate::terminal;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The question's id, as `sakshi inbox` shows it; its start is enough
    id: String,
    /// An option's number from 1, its label or the start of that, or your own words, which
    /// never allow a command
    #[arg(required = true, allow_negative_numbers = true)]
    option: Vec<String>,
    /// Keep the answer as a grant, which settles the same question in this project from now on
    #[arg(long)]
    keep: bool,
    /// Print the answered question as one line of JSON
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<()> {
    let (id, text) = (args.id.clone(), args.option.join(" "));
    let answered = call(AnswerAsk { id, text, keep: args.keep, refuses: false })?;
    if args.json {
        return terminal::print_json([&answered]);
    }
    let Some(answer) = &answered.ask.answer else { return Ok(()) };
    let own = if answer.option.is_none() { " in your own words" } else { "" };
    terminal::print_wrapped([
        format!("Answered {}{own}: {}", answered.ask.id, answer.text),
        match &answered.ask.rule {
            Some(proposal) => decision(proposal, answer),
            None => format!("{} {}", meaning(&answered, answer), delivery(&answered)),
        },
    ])
}

fn decision(proposal: &Proposal, answer: &StoredAnswer) -> String {
    match (&proposal.memory, answer.option) {
        (Some(id), Some(Proposal::YES)) => {
            let standing = sakshi_memory::bans(&proposal.text).standing(true);
            format!("{standing} `sakshi memory forget {id}` ends that.")
        }
        (Some(id), _) => format!("It goes on advising; `sakshi memory forget {id}` ends that."),
        (None, _) => "It is discarded, and cannot be proposed again.".to_owned(),
    }
}

fn meaning(Answered { ask, grant, is_unkeepable, .. }: &Answered, answer: &StoredAnswer) -> String {
    let reading = match (answer.option, answer.allows) {
        _ if *is_unkeepable && ask.teammate().is_some() => "No grant is kept for another machine. ",
        _ if *is_unkeepable => "The command holds a secret or is too long, so no grant is kept. ",
        (None, Some(false)) => "Only an option can allow a command, so that counts as a refusal. ",
        _ => "",
    };
    let effect = match (grant.as_ref().map(|grant| grant.effect), answer.allows) {
        (Some(Effect::Always), _) => "The command may run from now on",
        (Some(Effect::Never), _) => "The command is refused from now on",
        (Some(_), _) => "The same question gets this answer from now on",
        (None, Some(true)) => "The command may run once within a day",
        (None, Some(false)) => "The command is refused for a day",
        (None, None) => "For a day the same question gets this answer",
    };
    if ask.teammate().is_some() {
        return format!("{reading}{effect} for {}.", words::origin(ask));
    }
    let (id, checkouts) =
        grant.as_ref().map_or((&ask.id, &ask.checkouts), |it| (&it.id, &it.checkouts));
    let place = words::reach(&ask.project, &ask.folder, checkouts);
    format!("{reading}{effect} in {place}; `sakshi grants revoke {id}` ends that.")
}

fn delivery(answered: &Answered) -> &'static str {
    match answered.ask.askers.len() {
        _ if answered.ask.teammate().is_some() => {
            "Their agent is told once their machine has synced."
        }
        0 => "An asker that is waiting gets it now; otherwise the next agent to act there does.",
        1 => "The agent is told at its next step; if it has ended, the project's next run is.",
        _ => "Each agent that asked is told at its next step; if all have ended, the next run is.",
    }
}
