//! A script that CI or a task runs.

use sakshi_shell::{Command, Link};
use sakshi_text::{among, any_among, head, lowered, path, words};

const LONGEST_SCRIPT: usize = 16 << 10;
const MOST_COMMANDS: usize = 128;
const SHIPPING: &str = "deploy deploys deployment publish publishing release releases upload";
const CHECKING: &str = "test tests check checks lint verify validate";

#[derive(Debug, Clone, Default)]
pub(crate) struct Script {
    pub(crate) text: String,
    pub(crate) folder: String,
    /// Its task goes on if it fails.
    pub(crate) may_fail: bool,
}

impl Script {
    pub(crate) fn new(text: &str, folder: &str) -> Self {
        let text = head(text, LONGEST_SCRIPT).to_owned();
        Self { text, folder: path::resolve("", folder), may_fail: false }
    }

    /// Its commands, without their secrets.
    pub(crate) fn commands(&self) -> Vec<Command> {
        let mut all = sakshi_shell::commands(&sakshi_secrets::redact(&self.text), &self.folder);
        all.truncate(MOST_COMMANDS);
        all
    }

    /// Those whose failure is the script's, and which need no other command to feed them.
    pub(crate) fn binding_commands(&self) -> Vec<Command> {
        let all = if self.may_fail { Vec::new() } else { self.commands() };
        let is_binding = |(at, command): &(usize, &Command)| {
            let mut rest = all[*at..].iter().skip_while(|it| it.link == Link::Pipe);
            let is_forgiven = match rest.next().map(|last| last.link) {
                Some(Link::Or) => !rest.take(4).any(|next| fails(next) || is_retry(next, command)),
                link => link == Some(Link::Background),
            };
            let is_fallback =
                all[..*at].last().is_some_and(|it| it.link == Link::Or && is_retry(command, it));
            !is_forgiven && !is_fallback && !command.captured && !command.piped
        };
        all.iter().enumerate().filter(is_binding).map(|(_, command)| command.clone()).collect()
    }
}

/// `pytest || pytest --lf`
fn is_retry(second: &Command, first: &Command) -> bool {
    second.path == first.path && second.args.starts_with(&first.args)
}

/// `exit 1`, or `status=1` for a later exit.
fn fails(command: &Command) -> bool {
    among(command.program(), "exit false") && command.operand(0) != "0" || command.path.is_empty()
}

/// A script that may hold checks, and where it was found.
#[derive(Debug, Clone, Default)]
pub(crate) struct Step {
    pub(crate) script: Script,
    pub(crate) source: String,
    /// The workflow's filters of changed files.
    pub(crate) filters: Vec<String>,
    /// It runs only after a merge or on another system, so other steps are named before it.
    pub(crate) is_remote: bool,
}

impl Step {
    pub(crate) fn new(text: &str, folder: &str, source: &str) -> Self {
        Self { script: Script::new(text, folder), source: source.to_owned(), ..Self::default() }
    }
}

/// Whether the name of a workflow, a job or a stage says that it only ships the work.
pub(crate) fn ships(name: &str) -> bool {
    // `performRelease` has two words.
    let name = head(name, 200).replace("Release", " release").replace("Publish", " publish");
    let name = lowered(&name);
    let words = Vec::from_iter(words(&name));
    any_among(&words, SHIPPING) && !any_among(&words, CHECKING)
}
