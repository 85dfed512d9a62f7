//! How runners are started, as rows of data.

mod rows;

use sakshi_text::{WordFilter, among};

use crate::CheckKind;
use crate::formats::Format;
use crate::tasks::Task;

pub(crate) use rows::{ANY_RUNNER, TASK_RUNNERS, TOOLS};

const MOST_SELECTED: usize = 64;

/// Of the programs in all rows.
pub(crate) static PROGRAMS: WordFilter = {
    let (mut programs, mut row) = (WordFilter::NONE, 0);
    while row < TOOLS.len() + TASK_RUNNERS.len() {
        programs = programs.and(match row.checked_sub(TOOLS.len()) {
            None => TOOLS[row].programs,
            Some(row) => TASK_RUNNERS[row].programs,
        });
        row += 1;
    }
    programs
};

/// A program that is a check. Every list is of space-separated words.
pub(crate) struct Tool {
    pub(crate) programs: &'static str,
    /// One of these must be its first operand, if any are listed.
    pub(crate) subcommands: &'static str,
    /// One of these flags must be given, if any are listed.
    pub(crate) needs: &'static str,
    pub(crate) suite: &'static str,
    pub(crate) kind: CheckKind,
    /// None, if it may start any runner.
    pub(crate) formats: &'static [&'static Format],
    pub(crate) flags: &'static Flags,
}

/// A program that runs tasks, whose names say whether they are checks.
pub(crate) struct TaskRunner {
    pub(crate) programs: &'static str,
    pub(crate) suite: &'static str,
    /// Every operand is a task, rather than only the first.
    pub(crate) takes_many: bool,
    /// Words that come before the tasks, as `run` does.
    pub(crate) verbs: &'static str,
    /// Without a verb, it takes only these for tasks. Any word, if none are listed.
    pub(crate) shortcuts: &'static str,
    /// What it does when it is given no task.
    pub(crate) default: Option<Task>,
    /// Tasks that build, beyond those that do so everywhere.
    pub(crate) builds: &'static str,
    pub(crate) flags: &'static Flags,
}

/// What a program's flags mean. A flag that is not listed changes only how it reports.
pub(crate) struct Flags {
    /// They narrow the run by their value.
    filters: &'static str,
    /// They narrow the run by themselves.
    switches: &'static str,
    /// Their value is the folder to work in.
    folders: &'static str,
    /// Their value names tasks.
    tasks: &'static str,
    /// Others whose value is the next word.
    valued: &'static str,
    /// With these it only lists or explains.
    pub(crate) idle: &'static str,
}

/// A command's arguments, sorted by what they mean.
#[derive(Default)]
pub(crate) struct Arguments<'a> {
    pub(crate) operands: Vec<&'a str>,
    pub(crate) folder: Option<&'a str>,
    pub(crate) tasks: Vec<&'a str>,
    filters: Vec<String>,
}

impl Flags {
    pub(crate) fn split<'a>(&self, args: &'a [String]) -> Arguments<'a> {
        let mut sorted = Arguments::default();
        let mut args = args.iter().map(String::as_str);
        while let Some(arg) = args.next() {
            if !arg.starts_with('-') {
                sorted.operands.push(arg);
                continue;
            }
            let (flag, attached) = arg.split_once('=').map_or((arg, None), |it| (it.0, Some(it.1)));
            let mut value = || attached.or_else(|| args.next()).unwrap_or_default();
            if among(flag, self.filters) || among(flag, self.tasks) {
                let value = value();
                sorted.tasks.extend(value.split(',').filter(|_| among(flag, self.tasks)));
                sorted.filters.extend(among(flag, self.filters).then(|| format!("{flag} {value}")));
            } else if among(flag, self.switches) {
                sorted.filters.push(flag.to_owned());
            } else if among(flag, self.folders) {
                sorted.folder = Some(value());
            } else if among(flag, self.valued) {
                value();
            }
        }
        sorted
    }
}

impl Arguments<'_> {
    pub(crate) fn selection(self) -> Vec<String> {
        // A number is the value of a flag that no row lists.
        let narrows = |operand: &&str| {
            !among(operand, ". ./ ./... ...")
                && operand.parse::<f64>().is_err()
                && !operand.is_empty()
        };
        let plain =
            |operand: &str| operand.trim_start_matches("./").trim_end_matches('/').to_owned();
        let operands = self.operands.into_iter().filter(narrows).map(plain);
        operands.chain(self.filters).take(MOST_SELECTED).collect()
    }
}
