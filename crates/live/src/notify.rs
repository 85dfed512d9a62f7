//! Sends notifications from the outbox to the user.

mod desktop;
mod flush;
pub mod proxy;
mod web;
mod wording;

use std::path::Path;
use std::process::Command;

use sakshi_asks::Notification;
use sakshi_policy::{NotifyRules, Transport};
use sakshi_store::outbox::Undelivered;

use crate::Environment;
use crate::process::{self, ProcessError};

pub use flush::{Flushed, flush, send_trial};

const MOST_OUTPUT: usize = 1 << 20;

struct Failure {
    undelivered: Undelivered,
    /// What a program said. It may quote a secret, so it is shown to who asked and never stored.
    last_words: Option<String>,
}

impl From<Undelivered> for Failure {
    fn from(undelivered: Undelivered) -> Self {
        Self { undelivered, last_words: None }
    }
}

/// Sends one notification, within the policy's time-out.
fn send(
    environment: &Environment,
    transport: Transport,
    notification: &Notification,
    rules: &NotifyRules,
) -> Result<(), Failure> {
    let run = |command, input| run(environment, command, input, rules);
    match (transport, rules.command()) {
        (Transport::Desktop, _) => run(desktop::command(notification), Vec::new()),
        (Transport::Command, [program, arguments @ ..]) => {
            let mut command = Command::new(program.reveal());
            command.args(arguments.iter().map(|word| word.reveal()));
            run(command, format!("{}\n", wording::json(notification)).into_bytes())
        }
        _ => Ok(web::send(transport, notification, rules, &environment.proxies_or_saved())?),
    }
}

fn run(
    environment: &Environment,
    mut command: Command,
    input: Vec<u8>,
    rules: &NotifyRules,
) -> Result<(), Failure> {
    // In the working directory, `./notify` or `python -m notify` would be a repository's code.
    let folder = environment.user_policy.as_deref().and_then(Path::parent);
    command.current_dir(folder.filter(|it| it.is_dir()).unwrap_or(Path::new("/")));
    for name in &environment.withheld_variables {
        command.env_remove(name);
    }
    command.envs(environment.proxies_or_saved());
    let program = Path::new(command.get_program()).file_name().unwrap_or_default().to_owned();
    // Whoever wrote a whole command line as the program may have a token in it.
    let name = program.to_str().filter(|_| !command.get_program().to_string_lossy().contains(' '));
    let name = name.map_or_else(|| "the program".to_owned(), |name| format!("`{name}`"));
    process::run(command, input, rules.timeout(), MOST_OUTPUT).map(drop).map_err(|error| {
        let cause = format!("{name} {error}");
        let undelivered = match error {
            ProcessError::NotStarted(_) | ProcessError::TimedOut(_) => Undelivered::Down(cause),
            ProcessError::Flooded(_) | ProcessError::Failed { .. } => Undelivered::Refused(cause),
        };
        Failure { undelivered, last_words: error.last_words().map(String::from) }
    })
}
