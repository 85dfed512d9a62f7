//! Failures that a call's exit code of 0 does not show.

use sakshi_checks::{Fault, Gap, Outcome};
use sakshi_shell::{Command, Link, is_python};
use sakshi_text::{among, contains_any};

use super::exits::{ExitCode, ShellRun};
use super::judging::names;
use super::results::CheckRun;
use crate::role::{Role, inline_code};

/// Longer scripts are read no further.
const MOST_ACTORS: usize = 64;

/// A command that does more than look, and so can fail.
struct Actor<'a> {
    command: &'a Command,
    role: Role,
    /// It could have failed without the agent's noticing.
    is_suspect: bool,
}

pub(crate) fn is_masked(shell: ShellRun<'_>, runs: &[CheckRun]) -> bool {
    if shell.code != Some(0) || shell.shows_files() {
        return false;
    }
    let has_failed = |run: &CheckRun| {
        run.result.outcome == Outcome::Fail || run.result.gap == Some(Gap::NotInstalled)
    };
    if runs.iter().any(|run| has_failed(run) && !is_watched(shell, run.at)) {
        return true;
    }
    let actors = actors(shell, runs);
    actors.iter().any(|actor| actor.is_suspect)
        && sakshi_checks::faults(shell.output).iter().any(|fault| falls_on_suspect(fault, &actors))
}

fn actors<'a>(shell: ShellRun<'a>, runs: &[CheckRun]) -> Vec<Actor<'a>> {
    let acting = shell.commands.iter().enumerate().filter(|(_, (_, role))| !role.only_looks());
    let actor = |(at, (command, role)): (usize, &'a (Command, Role))| Actor {
        command,
        role: *role,
        is_suspect: shell.code_of(at) == ExitCode::Hidden
            && !shell.is_in_background(at)
            && !is_watched(shell, at)
            && !prints_tracebacks(command)
            && !runs.iter().any(|run| run.at == at && run.result.outcome == Outcome::Pass),
    };
    acting.take(MOST_ACTORS).map(actor).collect()
}

/// Whether the call shows that the agent expects this command's failure.
fn is_watched(shell: ShellRun<'_>, at: usize) -> bool {
    let command = shell.command(at);
    let asks_for_it = |(other, _): &(Command, Role)| {
        among!(other.program(), "which command type") && other.has(command.program())
    };
    let is_real_fallback = |(place, next): (usize, &Command)| {
        shell.is_fallback(place) && !among!(next.program(), "true : echo printf exit")
    };
    matches!(shell.code_of(at), ExitCode::Printed(_))
        || shell.is_searched_for_errors(at)
        || shell.after(shell.pipeline_end(at)).next().is_some_and(is_real_fallback)
        || shell.commands.iter().any(asks_for_it)
        || probes_import(command)
// Agents write such a script to reproduce a failure, and nothing stands between it and them.
|| (is_python(command.program()) && shell.code_of(at) == ExitCode::Own(0))
}

/// A fault that names no command counts only if all that could have caused it are suspects.
fn falls_on_suspect(fault: &Fault<'_>, actors: &[Actor<'_>]) -> bool {
    let mut named = actors.iter().filter(|actor| names(fault, actor.command)).peekable();
    if named.peek().is_some() {
        return named.any(|actor| actor.is_suspect);
    }
    let mut possible = actors.iter().filter(|actor| could_cause(fault, actor)).peekable();
    possible.peek().is_some() && possible.all(|actor| actor.is_suspect)
}

fn could_cause(fault: &Fault<'_>, Actor { command, role, .. }: &Actor<'_>) -> bool {
    let runs_code = matches!(role, Role::Run | Role::Experiment | Role::Check(_));
    match fault {
        // A script carries on after one of its lines was not found.
        Fault::NotFound(_) | Fault::NoTarget(_) => false,
        Fault::Traceback(_) => {
            is_python(command.program())
                || command.prefix.iter().any(|word| word == "-m")
                || command.path.ends_with(".py")
        }
        Fault::Crash => runs_code,
        Fault::GaveUp => runs_code || command.has("install"),
    }
}

/// Code that catches an exception and prints it has not crashed.
fn prints_tracebacks(command: &Command) -> bool {
    inline_code(command).is_some_and(|code| contains_any(code, &["print_exc", "format_exc"]))
}

/// `python -c "import x; print(x.__version__)"` asks whether `x` is there.
fn probes_import(command: &Command) -> bool {
    let only_asks = |statement: &str| {
        ["import ", "from ", "print("].iter().any(|start| statement.trim_start().starts_with(start))
    };
    inline_code(command).is_some_and(|code| {
        !code.contains('\n')
            && code.split(';').all(only_asks)
            && (command.link != Link::Pipe || code.contains("__version__"))
    })
}
