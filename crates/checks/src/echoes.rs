//! The commands that a task runner prints as it starts them.

use sakshi_text::among;

use crate::check::Breadth;
use crate::output::bare;
use crate::recognise::{Purpose, recognise};
use crate::shown::CheckKind;
use crate::{labels, pattern, tasks};

const MOST_ECHOES: usize = 32;
const LONGEST_ECHO: usize = 600;
const WRAPPERS: &str = "npx bunx uvx uv poetry bundle exec cross-env env python python3 -m";

/// What runners and hosts say of their own work, whatever comes of it.
const SMALL_TALK: [&str; 15] = [
    "# *",
    "*:{n}: warning: *",
    "Finished in *",
    "Done in *",
    "Done",
    "yarn run v*",
    "Scope: * workspace projects",
    "npm warn *",
    "npm WARN *",
    "npm notice*",
    "go: downloading *",
    "? * [no test files]",
    "make*: *ing directory *",
    "Shell cwd was reset to *",
    "(* completed with no output)",
];

/// A line that starts checks.
#[derive(Debug)]
pub(crate) struct Echo {
    /// Of each check in the line, in order.
    pub(crate) kinds: Vec<CheckKind>,
    /// The lines of its task are labelled, so that its place says nothing of the others.
    pub(crate) is_labelled: bool,
    pub(crate) end: usize,
}

impl Echo {
    /// The kind of all its checks, if they have one.
    pub(crate) fn kind(&self) -> Option<CheckKind> {
        self.kinds.first().copied().filter(|first| self.kinds.iter().all(|kind| kind == first))
    }
}

pub(crate) fn of(output: &str) -> Vec<Echo> {
    let mut end = 0;
    let echoes = output.split_inclusive('\n').filter_map(|line| {
        end += line.len();
        let (task, commands) = echoed(line)?;
        // Success says nothing of a command that has a fallback.
        let commands = commands.split("&&").filter(|_| !commands.contains(['|', ';']));
        let mut kinds: Vec<_> = commands.filter_map(kind_of).collect();
        if kinds.is_empty() {
            kinds.extend(task.and_then(tasks::kind_of));
        }
        (!kinds.is_empty()).then_some(Echo { kinds, is_labelled: task.is_some(), end })
    });
    echoes.take(MOST_ECHOES).collect()
}

/// Whether the checks themselves have printed nothing.
pub(crate) fn is_silent(output: &str) -> bool {
    output.lines().all(|line| {
        let said = labels::unlabelled(line);
        said.is_empty()
            || echoed(line).is_some()
            || SMALL_TALK.iter().any(|talk| pattern::matches(talk, said).is_some())
    })
}

/// Whether a task runner has spoken, but of no command that it started.
pub(crate) fn starts_nothing(output: &str) -> bool {
    output.starts_with("Scope: ")
        && is_silent(output)
        && output.lines().all(|it| echoed(it).is_none())
}

/// The task, if it is named, and its command line.
pub(crate) fn echoed(line: &str) -> Option<(Option<&str>, &str)> {
    let is_task = line.starts_with("task: [");
    if line.len() > LONGEST_ECHO
        || line.starts_with([' ', '\t'])
        || !(is_task || memchr::memchr3(b'$', b'>', b'+', line.as_bytes()).is_some())
    {
        return None;
    }
    let line = bare(if is_task { &line["task: ".len()..] } else { line });
    let (task, rest) = labels::split(line).unwrap_or((None, line));
    if let Some((environment, after)) = rest.split_once(": commands[") {
        return Some((Some(environment), after.split_once("]> ")?.1));
    }
    let prompted = ["$ ", "> ", "+ ", "nox > "].iter().find_map(|it| rest.strip_prefix(it));
    Some((task, prompted.or(is_task.then_some(rest))?))
}

fn kind_of(command: &str) -> Option<CheckKind> {
    let mut words =
        command.split_whitespace().skip_while(|it| it.contains('=') || among(it, WRAPPERS));
    let program = words.find(|word| *word != "run")?;
    // npm's heading is `> shop@1.0.0 test`.
    if program.contains('@') {
        return None;
    }
    match recognise(program, &words.map(str::to_owned).collect::<Vec<_>>()) {
        Purpose::Check(check) if check.breadth == Breadth::One => Some(check.kind),
        _ => None,
    }
}
