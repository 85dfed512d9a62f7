//! `sakshi rules`: what agents are held to in this project.

mod listing;
mod trial;

use std::process::ExitCode;

use sakshi_app::rules::{ConfirmRule, ListRules, SwitchRule};
use sakshi_rules::Rule;

use crate::operations::call;
use crate::places;
use crate::terminal::{self, clean};

#[derive(clap::Args)]
#[command(after_help = "Exit code: 1 if a written rule has a fault, or if an example fails.")]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    /// Also list every line that cannot be checked, and every built-in rule
    #[arg(long)]
    all: bool,
    /// Print a line of JSON for each rule: `id`, `kind`, `source`, `text`, `enforced`
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Run the rules' examples, and try the rules on past sessions
    Test(trial::Args),
    /// Make a rule that was read from prose hold against insisting
    Confirm(Named),
    /// Switch a rule off in this project
    Off(Named),
    /// Switch it on again
    On(Named),
}

#[derive(clap::Args)]
struct Named {
    /// The rule; the start of its id is enough
    id: String,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let (rule, closing): (Rule, _) = match &args.action {
        None => return listing::run(args.all, args.json),
        Some(Action::Test(trial)) => return trial::run(trial, args.json),
        Some(Action::Confirm(Named { id })) => {
            let file = places::abbreviate(places::environment().user_policy_file()?);
            (
                call(ConfirmRule(id))?,
                format!("It now holds against insisting, and is written in {file}."),
            )
        }
        Some(Action::Off(Named { id })) => {
            let rule = call(SwitchRule { id, is_on: false })?;
            let closing = format!(
                "It is off in this project. To take this back: sakshi rules on {}",
                rule.id
            );
            (rule, closing)
        }
        Some(Action::On(Named { id })) => {
            (call(SwitchRule { id, is_on: true })?, "It is on.".to_owned())
        }
    };
    match args.json {
        true => terminal::print_json(&[rule])?,
        false => terminal::print([clean(&sakshi_rulefiles::describe(&rule)), clean(&closing)])?,
    }
    Ok(ExitCode::SUCCESS)
}

/// What the files here give, as a clause, and those that could not be read whole.
pub(super) fn summary() -> (String, Vec<String>) {
    match call(ListRules { with_store: false }) {
        Ok(found) => (listing::summary(&found), found.unread),
        Err(error) => (format!("they cannot be read: {error}"), Vec::new()),
    }
}
