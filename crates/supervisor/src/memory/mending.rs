//! Follows a failure until it is fixed, and keeps what was done in between.

use serde::{Deserialize, Serialize};

use crate::digest::Digest;
use crate::event::{Call, Tool};
use crate::evidence::files::{is_scratch_name, is_test};
use crate::path;
use crate::perception::Act;
use crate::perception::check::Outcome;
use crate::perception::result::{Reading, Status};
use crate::perception::role::{self, Role, git_words};
use crate::recent::Recent;
use crate::shell::Command;
use crate::text::{among, contains_any, head};

/// With more steps or changes than this in between, nobody can say what the fix was.
const MOST_STEPS: u64 = 40;
const MOST_REMEDIES: usize = 5;
/// A reworded command must follow the failed one this closely.
const REWORDING_STEPS: u64 = 4;
const MOST_STAGES: usize = 3;
const LONGEST_TEXT: usize = 300;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) enum Remedy {
    Ran(String),
    Edited {
        file: String,
        old: String,
        new: String,
    },
    /// The same work, asked for in other words.
    Reworded(String),
    /// A program that may have done anything. It counts only if nothing else was done.
    Tried(String),
}

/// One error of a command, and what was done about it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Stage {
    pub(super) error: String,
    pub(super) signature: Digest,
    pub(super) remedies: Vec<Remedy>,
    /// The most that its failures aroused.
    pub(super) arousal: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Mending {
    pub(super) command: String,
    pub(super) program: String,
    args: Vec<Digest>,
    folder: Digest,
    step: u64,
    /// The last is the error that stands.
    pub(super) stages: Vec<Stage>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Mendings(Recent<Mending, 3>);

/// A call that has run.
pub(crate) struct Deed<'a> {
    pub(crate) step: u64,
    pub(crate) call: &'a Call,
    pub(crate) act: &'a Act,
    pub(crate) reading: &'a Reading,
    pub(crate) root: &'a str,
    pub(crate) arousal: f64,
    /// It hid a failure or did harm, so whatever passes after it teaches nothing good.
    pub(crate) is_tainted: bool,
    pub(crate) is_poll: bool,
}

impl Mendings {
    /// Takes in a result, and returns the failure that it shows to be fixed.
    pub(super) fn record(&mut self, deed: &Deed<'_>) -> Option<Mending> {
        let Deed { step, act, reading, .. } = *deed;
        let swaps_code = |(command, _): &(Command, Role)| {
            command.program() == "git" && among(git_words(command).0, "stash bisect switch")
        };
        if deed.is_tainted || act.commands.iter().any(swaps_code) {
            *self = Self::default();
            return None;
        }
        self.0.retain(|mending| step.saturating_sub(mending.step) <= MOST_STEPS);
        let main =
            act.main_command().filter(|_| !act.role.only_looks() && act.role != Role::Experiment);
        let worked = reading.status == Status::Ok && reading.outcome.is_none_or(Outcome::is_result);
        let mut own = self.0.take(act.subject);
        if !self.0.is_empty() || own.is_some() {
            let before = remedies(deed, |command| Some(command) != main);
            own.iter_mut().for_each(|mending| mending.add(&before));
            let reworded = main.filter(|_| worked && own.is_none() && act.edits.is_empty());
            own = own.or_else(|| self.reworded(reworded?, deed));
            let all = if worked && main.is_some() && !self.0.is_empty() {
                remedies(deed, |_| true)
            } else {
                before
            };
            self.0.values_mut().for_each(|mending| mending.add(&all));
        }
        match (main, &reading.error) {
            (Some(command), Some(error)) if !deed.is_poll && !error.silent => {
                let mut mending = own.unwrap_or_else(|| Mending::new(command));
                mending.fail(step, &error.line, error.digest, deed.arousal);
                self.0.put(act.subject, mending);
                None
            }
            _ if worked => own.map(Mending::settled).filter(|it| !it.stages.is_empty()),
            _ => {
                own.into_iter().for_each(|mending| self.0.put(act.subject, mending));
                None
            }
        }
    }

    /// The failed command that this one says again in other words, or from another folder.
    fn reworded(&mut self, command: &Command, deed: &Deed<'_>) -> Option<Mending> {
        let now = Mending::new(command);
        let is_check = deed.act.check().is_some();
        let fits = |failed: &Mending| {
            let added = command.args.iter().filter(|it| !failed.args.contains(&Digest::of(it)));
            let is_alike = if failed.program == now.program {
                failed.args == now.args
                    || (failed.args.iter().all(|arg| now.args.contains(arg))
                        && added.clone().next().is_some_and(|arg| arg.starts_with('-'))
                        && !(is_check && added.clone().any(|arg| may_narrow(arg))))
            } else {
                failed.args == now.args && !now.args.is_empty()
            };
            is_alike
                && deed.step.saturating_sub(failed.step) <= REWORDING_STEPS
                && failed.stages.last().is_some_and(|stage| stage.remedies.is_empty())
        };
        let mut failed = self.0.take_if(fits)?;
        let remedy = if failed.command == now.command && failed.folder != now.folder {
            let folder = path::below(&command.folder, deed.root).unwrap_or(&command.folder);
            Remedy::Ran(format!("cd {}", if folder.is_empty() { "." } else { folder }))
        } else {
            Remedy::Reworded(
                Some(now.command).filter(|line| untimed(line).ne(untimed(&failed.command)))?,
            )
        };
        failed.add(&[remedy]);
        Some(failed)
    }
}

impl Mending {
    fn new(command: &Command) -> Self {
        Self {
            command: head(&command.line(), LONGEST_TEXT).to_owned(),
            program: head(command.program(), 40).to_owned(),
            args: command.args.iter().take(12).map(Digest::of).collect(),
            folder: Digest::of(&command.folder),
            step: 0,
            stages: Vec::new(),
        }
    }

    fn add(&mut self, remedies: &[Remedy]) {
        let Some(stage) = self.stages.last_mut() else { return };
        for remedy in remedies {
            if stage.remedies.len() <= MOST_REMEDIES && !stage.remedies.contains(remedy) {
                stage.remedies.push(remedy.clone());
            }
        }
    }

    fn fail(&mut self, step: u64, error: &str, signature: Digest, mut arousal: f64) {
        // What left the error as it was is no fix. An edit may only have hidden it behind another.
        let was_mended = |stage: &Stage| {
            stage.error != error && stage.remedies.iter().all(|it| matches!(it, Remedy::Ran(_)))
        };
        if let Some(stage) = self.stages.pop_if(|stage| !was_mended(stage)) {
            arousal = arousal.max(stage.arousal);
        }
        self.stages.retain(|stage| stage.error != error);
        self.stages.drain(..self.stages.len().saturating_sub(MOST_STAGES - 1));
        self.stages.push(Stage {
            error: error.to_owned(),
            signature,
            remedies: Vec::new(),
            arousal,
        });
        self.step = step;
    }

    fn settled(mut self) -> Self {
        for Stage { remedies, .. } in &mut self.stages {
            let is_tried = |remedy: &Remedy| matches!(remedy, Remedy::Tried(_));
            if remedies.len() <= MOST_REMEDIES && !remedies.iter().all(is_tried) {
                remedies.retain(|remedy| !is_tried(remedy));
            }
        }
        // Getting one's own throw-away script to run teaches nothing about the project.
        let scripts = self
            .command
            .split(' ')
            .filter(|word| word.contains('.') && is_scratch_name(word) && !is_in_tests(word));
        let scripts: Vec<_> = scripts.map(path::file_name).collect();
        let mends_script = |remedy: &Remedy| matches!(remedy, Remedy::Edited { file, .. } if scripts.contains(&path::file_name(file)));
        self.stages.retain(|Stage { remedies, .. }| {
            (1..=MOST_REMEDIES).contains(&remedies.len()) && !remedies.iter().any(mends_script)
        });
        self
    }
}

/// Another time limit, or a stopwatch, does not make it another command.
fn untimed(line: &str) -> impl Iterator<Item = &str> {
    line.split(' ')
        .skip_while(|word| among(word, "time timeout") || word.starts_with(char::is_numeric))
}

/// A check that passes with such an argument may just have left the failing test out.
fn may_narrow(arg: &str) -> bool {
    let narrowing = [
        "skip",
        "ignore",
        "exclude",
        "select",
        "filter",
        "grep",
        "only",
        "pass",
        "no-",
        "pattern",
        "name",
        "collect",
        "list",
        "allow",
        "exit-zero",
        "update",
    ];
    !arg.starts_with("--") && (arg.starts_with('-') || arg.contains(['/', '.', ':']))
        || among(arg, "--lib --doc --bin --bins --test --lf --package")
        || contains_any(&arg.to_lowercase(), &narrowing)
}

fn is_in_tests(file: &str) -> bool {
    file.rsplit_once('/').is_some_and(|(folder, _)| is_test(folder))
}

/// What the call changed through those of its commands that `counts`.
fn remedies(deed: &Deed<'_>, counts: impl Fn(&Command) -> bool) -> Vec<Remedy> {
    let Deed { call, act, reading, root, .. } = *deed;
    if !crate::tree::took_effect(act, reading.status) {
        return Vec::new();
    }
    let kept = |text: &Option<String>| {
        head(&crate::redact(head(text.as_deref().unwrap_or_default(), 4096)), LONGEST_TEXT)
            .to_owned()
    };
    let shown = |file: &str| {
        path::below(file, root).filter(|_| !root.is_empty()).unwrap_or(file).to_owned()
    };
    let (old, new) = changed_lines(call.old.as_deref(), call.new.as_deref());
    let edited =
        |file: &str| Remedy::Edited { file: shown(file), old: kept(&old), new: kept(&new) };
    if act.tool != Tool::Shell {
        return act.edits.iter().take(MOST_REMEDIES + 1).map(|edit| edited(&edit.path)).collect();
    }
    let mut found = Vec::new();
    for (command, role) in act.commands.iter().filter(|(command, _)| counts(command)) {
        let line = || head(&command.line(), LONGEST_TEXT).to_owned();
        let is_idle = act.edits.is_empty() && !command.remote;
        let edits =
            if is_idle { Vec::new() } else { crate::perception::edits::of_command(command) };
        let is_bookkeeping =
            command.program() == "git" && among(git_words(command).0, "add commit");
        match role {
            _ if edits.iter().any(|edit| edit.named && edit.is_authored())
                && !among(command.program(), "cp mv") =>
            {
                found.extend(edits.iter().filter(|it| it.named).map(|edit| edited(&edit.path)));
            }
            Role::Change if !is_bookkeeping => found.push(Remedy::Ran(line())),
            Role::Inert
                if role::changes_shell(command) && !among(command.program(), "cd pushd popd") =>
            {
                found.push(Remedy::Ran(line()));
            }
            Role::Run => found.push(Remedy::Tried(line())),
            _ => {}
        }
    }
    found.truncate(MOST_REMEDIES + 1);
    found
}

/// An edit's texts without the lines of context that they share.
fn changed_lines(old: Option<&str>, new: Option<&str>) -> (Option<String>, Option<String>) {
    let Some((old, new)) = old.zip(new) else { return (None, None) };
    let only = |text: &str, other: &str| {
        let others: Vec<_> = head(other, 8192).lines().collect();
        let lines = head(text, 8192).lines().filter(|line| !others.contains(line));
        Some(lines.collect::<Vec<_>>().join("\n"))
    };
    (only(old, new), only(new, old))
}
