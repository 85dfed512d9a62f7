//! Carries letters from the outbox to the person.

mod desktop;
pub(crate) mod proxy;
mod web;
mod wording;

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use jiff::Timestamp;
use sakshi_store::asks::is_quiet;
use sakshi_store::outbox::{Letter, Undelivered};
use sakshi_store::{Faults, Store};
use sakshi_supervisor::Policy;
use sakshi_supervisor::policy::{NotifyRules, Transport};

use crate::child::{self, Mishap};
use crate::{environment, places, policy_files};

/// What the fault log calls all of this.
pub(crate) const PART: &str = "outbox";
const MOST_OUTPUT: usize = 1 << 20;

/// A failed attempt.
pub(crate) struct Failure {
    pub(crate) undelivered: Undelivered,
    /// What a program said. It may quote a secret, so it is shown to who asked and never stored.
    pub(crate) last_words: Option<String>,
}

impl From<Undelivered> for Failure {
    fn from(undelivered: Undelivered) -> Self {
        Self { undelivered, last_words: None }
    }
}

/// Sends one letter, within the policy's time-out.
pub(crate) fn send(
    transport: Transport,
    letter: &Letter,
    rules: &NotifyRules,
) -> Result<(), Failure> {
    match (transport, rules.command()) {
        (Transport::Desktop, _) => run(desktop::command(letter), Vec::new(), rules),
        (Transport::Command, [program, arguments @ ..]) => {
            let mut command = Command::new(program.reveal());
            command.args(arguments.iter().map(|word| word.reveal()));
            run(command, format!("{}\n", wording::json(letter)).into_bytes(), rules)
        }
        _ => Ok(web::send(transport, letter, rules)?),
    }
}

fn run(mut command: Command, input: Vec<u8>, rules: &NotifyRules) -> Result<(), Failure> {
    // In the working directory, `./notify` or `python -m notify` would be a repository's code.
    let folder = places::user_policy().and_then(|file| Some(file.parent()?.to_owned()));
    command.current_dir(folder.filter(|it| it.is_dir()).unwrap_or_else(|| "/".into()));
    // Gemini CLI passes an unset variable on as empty, and a desktop takes that for its bus's address.
    const BUS: &str = "DBUS_SESSION_BUS_ADDRESS";
    if std::env::var_os(BUS).is_some_and(|address| address.is_empty()) {
        command.env_remove(BUS);
    }
    command.envs(environment::proxies_or_saved());
    let program = Path::new(command.get_program()).file_name().unwrap_or_default().to_owned();
    // Whoever wrote a whole command line as the program may have a token in it.
    let name = program.to_str().filter(|_| !command.get_program().to_string_lossy().contains(' '));
    let name = name.map_or_else(|| "the program".to_owned(), |name| format!("`{name}`"));
    child::run(command, input, rules.timeout(), MOST_OUTPUT).map(drop).map_err(|mishap| {
        let cause = format!("{name} {mishap}");
        let undelivered = match mishap {
            Mishap::NotStarted(_) | Mishap::TimedOut(_) => Undelivered::Down(cause),
            Mishap::Flooded(_) | Mishap::Failed { .. } => Undelivered::Refused(cause),
        };
        Failure { undelivered, last_words: mishap.last_words().map(String::from) }
    })
}

/// Starts a flusher in the background if a letter is due. Without a transport it does nothing.
pub(crate) fn summon(store: &Store, policy: &Policy) {
    let transports: Vec<_> = policy.notify().transports().collect();
    if transports.is_empty() {
        return;
    }
    let (queues, now) = (store.queues().unwrap_or_default(), Timestamp::now());
    let is_due = queues.iter().any(|it| it.due <= now && transports.contains(&it.transport));
    if is_due
        && !is_quiet(policy, now)
        && let Err(error) = child::detach(&["flush", "--due"])
    {
        log(&format!("`sakshi flush` could not be started: {error}"));
    }
}

/// The same for a command that has neither at hand. It leaves every fault to others to report.
pub(crate) fn summon_if_due() -> Option<()> {
    let policy = Some(policy_files::own()).filter(|_| !places::is_off())?;
    policy.notify().transports().next()?;
    let folder = places::data().ok().filter(|folder| Store::exists(folder))?;
    summon(&Store::open(&folder, Duration::from_millis(100)).ok()?, &policy);
    Some(())
}

pub(crate) fn log(cause: &str) {
    if let Ok(folder) = places::data() {
        Faults::of(&folder).record(Timestamp::now(), PART, cause).ok();
    }
}
