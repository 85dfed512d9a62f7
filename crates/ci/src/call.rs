//! Which of a project's tasks a command starts.

use sakshi_checks::{Check, Purpose, recognise};
use sakshi_shell::Command;
use sakshi_text::{among, path, until};
use serde::{Deserialize, Serialize};

use crate::holes::cut;
use crate::part::{home, value};

const MOST_NAMES: usize = 32;

/// A sort of task file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Family {
    Make,
    Just,
    Task,
    Mise,
    Npm,
    Composer,
    Tox,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct TaskName {
    pub(crate) family: Family,
    pub(crate) folder: String,
    pub(crate) name: String,
}

impl TaskName {
    pub(crate) fn new(family: Family, folder: &str, name: &str) -> Self {
        Self { family, folder: folder.to_owned(), name: name.to_owned() }
    }
}

struct Runner {
    programs: &'static str,
    family: Family,
    /// Words that come before a task, as `run` does.
    verbs: &'static str,
    /// Without a verb, only these are tasks. Any word, if none are listed.
    shortcuts: &'static str,
    /// Every operand is a task, rather than only the first.
    takes_many: bool,
    folder_flags: &'static str,
    /// Other flags whose value is the next word.
    valued: &'static str,
    /// With these it runs another file's tasks, or none.
    foreign: &'static str,
}

const fn runner(programs: &'static str, family: Family, folder_flags: &'static str) -> Runner {
    let (verbs, shortcuts, valued, foreign) = ("", "", "", "");
    Runner { programs, family, verbs, shortcuts, takes_many: true, folder_flags, valued, foreign }
}

const PACKAGES: Runner = Runner {
    verbs: "run run-script",
    takes_many: false,
    valued: "--loglevel --reporter",
    foreign: "-r --recursive --filter -F -w --workspace --workspaces -ws",
    ..runner("pnpm yarn", Family::Npm, "--prefix -C --cwd --dir")
};

const RUNNERS: &[Runner] = &[
    PACKAGES,
    Runner { programs: "npm", shortcuts: "test t", ..PACKAGES },
    Runner { programs: "bun", ..PACKAGES },
    Runner { programs: "node", verbs: "--run", shortcuts: "-", foreign: "", ..PACKAGES },
    runner("run-s run-p npm-run-all npm-run-all2", Family::Npm, ""),
    Runner {
        foreign: "-f --file -n --dry-run -q -p",
        ..runner("make gmake", Family::Make, "-C --directory")
    },
    Runner {
        foreign: "-f --justfile -n --dry-run -l --list -s",
        ..runner("just", Family::Just, "")
    },
    Runner { foreign: "-t --taskfile --dry -l --list", ..runner("task", Family::Task, "-d --dir") },
    Runner {
        verbs: "run r",
        takes_many: false,
        valued: "-j --jobs -E --env",
        foreign: "-n --dry-run",
        ..runner("mise", Family::Mise, "-C --cd")
    },
    Runner {
        verbs: "run run-script",
        takes_many: false,
        ..runner("composer", Family::Composer, "-d --working-dir")
    },
    Runner {
        verbs: "run r run-parallel p",
        valued: "-e --installpkg --workdir --skip-missing-interpreters",
        foreign: "-c -l -a -f -m --notest --showconfig",
        ..runner("tox", Family::Tox, "")
    },
];

pub(crate) struct Call {
    /// The default task has the empty name.
    pub(crate) tasks: Vec<TaskName>,
    /// The words that are handed on to the task.
    pub(crate) rest: Vec<String>,
}

impl Call {
    pub(crate) fn of(command: &Command) -> Option<Self> {
        let runner = RUNNERS.iter().find(|runner| among(command.program(), runner.programs))?;
        let own = command.args.split(|arg| arg == "--").next().unwrap_or_default();
        if command.has("--help --version")
            || own.iter().any(|it| among(until(it, b'='), runner.foreign))
        {
            return None;
        }
        let (mut names, mut rest, mut has_verb) = (Vec::new(), Vec::new(), false);
        let mut words = own.iter().map(String::as_str);
        while let Some(word) = words.next() {
            if among(word, runner.folder_flags) || among(word, runner.valued) {
                words.next();
            } else if names.is_empty() && !has_verb && among(word, runner.verbs) {
                has_verb = true;
            } else if word == ":::" {
                names.extend(words.next());
            } else if word.contains('=') && !word.starts_with('-')
                || !runner.takes_many && !names.is_empty()
            {
                rest.push(word.to_owned());
            } else if !word.starts_with('-') && word.parse::<u32>().is_err() {
                names.push(if word == "t" { "test" } else { word });
            }
        }
        rest.extend(command.args.iter().skip(own.len() + 1).cloned());
        if runner.family == Family::Tox {
            names.extend(value(own, "-e").into_iter().flat_map(|list| list.split(',')));
        }
        let first = names.first().copied().unwrap_or_default();
        // These are Bun's own runner and bundler, whatever the scripts say.
        let is_built_in = command.program() == "bun" && among(first, "test build")
            || !runner.takes_many && among(first, "install ci")
            || !runner.shortcuts.is_empty() && !among(first, runner.shortcuts);
        if is_built_in && !has_verb {
            return None;
        }
        names.extend(names.is_empty().then_some(""));
        let entered = value(own, runner.folder_flags).unwrap_or_default();
        let folder = path::resolve(&home(command), entered);
        let task = |name: &&str| TaskName::new(runner.family, &folder, name);
        Some(Self { tasks: names.iter().take(MOST_NAMES).map(task).collect(), rest })
    }

    /// The files and filters among the words that are handed on.
    pub(crate) fn selection(&self) -> Vec<String> {
        let args = [&["test".to_owned()], &self.rest[..]].concat();
        let is_tox = self.tasks.iter().any(|task| task.family == Family::Tox);
        let read = if is_tox { recognise("pytest", &self.rest) } else { recognise("yarn", &args) };
        if let Purpose::Check(check) = read { check.selection } else { Vec::new() }
    }
}

/// Whether the command would start another task once its unknown words are cut. Plain `tox` runs
/// every environment, and so loses none.
pub(crate) fn loses_task(command: &Command) -> bool {
    let tasks = |command: &Command| Call::of(command).map(|call| call.tasks).unwrap_or_default();
    let (whole, left) = (tasks(command), tasks(&cut(command.clone())));
    command.program() != "tox" && left.first().map_or(!whole.is_empty(), |it| !whole.contains(it))
}

/// The check that a task's name stands for.
pub(crate) fn named(name: &str) -> Option<Check> {
    match recognise("just", &[name.to_owned()]) {
        Purpose::Check(check) => Some(check),
        _ => None,
    }
}
