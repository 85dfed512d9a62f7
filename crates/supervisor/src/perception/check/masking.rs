//! Failures that a call's exit code of 0 does not show.

use sakshi_checks::{Fault, Gap, Outcome};

use super::exits::{Code, Exits};
use super::results::{Run, names};
use crate::perception::role::{Role, inline_code};
use crate::shell::{Command, is_python};
use crate::text::contains_any;

/// Longer scripts are read no further.
const MOST_SUSPECTS: usize = 64;

pub(in crate::perception) fn is_masked(exits: Exits<'_>, runs: &[Run]) -> bool {
    if exits.code != Some(0) || exits.shows_files() {
        return false;
    }
    let is_unwatched = |at: usize| {
        !matches!(exits.code_of(at), Code::Printed(_)) && !exits.is_searched_for_errors(at)
    };
    // `a || b` expects that `a` may fail, unless `b` only silences it.
    let has_fallback = |at: usize| {
        let next = exits.after(exits.pipeline_end(at)).next();
        next.is_some_and(|(next, _)| {
            exits.is_fallback(next) && exits.commands[next].1 != Role::Inert
        })
    };
    let has_failed = |run: &&Run| {
        run.result.outcome == Outcome::Fail || run.result.gap == Some(Gap::NotInstalled)
    };
    if runs.iter().filter(has_failed).any(|run| is_unwatched(run.at) && !has_fallback(run.at)) {
        return true;
    }
    let acts = |at: &usize| !exits.commands[*at].1.only_looks();
    let actors: Vec<_> = (0..exits.commands.len()).filter(acts).take(MOST_SUSPECTS).collect();
    let is_suspect = |at: usize| {
        exits.code_of(at) == Code::Hidden
            && !exits.is_in_background(at)
            && is_unwatched(at)
            && !has_fallback(at)
            && !runs.iter().any(|run| run.at == at && run.result.outcome == Outcome::Pass)
    };
    if !actors.iter().any(|at| is_suspect(*at)) {
        return false;
    }
    sakshi_checks::faults(exits.output).iter().any(|fault| {
        let among = |fits: &dyn Fn(&Command, Role) -> bool| -> Vec<usize> {
            let fits = |at: &usize| fits(exits.command(*at), exits.commands[*at].1);
            actors.iter().copied().filter(fits).collect()
        };
        let named = among(&|command, _| names(fault, command));
        if named.is_empty() {
            let possible = among(&|command, role| could_cause(fault, command, role));
            !possible.is_empty() && possible.into_iter().all(is_suspect)
        } else {
            named.into_iter().any(|at| is_suspect(at) && !prints_tracebacks(exits.command(at)))
        }
    })
}

/// Whether a fault that names no command may be this one's.
fn could_cause(fault: &Fault<'_>, command: &Command, role: Role) -> bool {
    let runs_code = matches!(role, Role::Run | Role::Experiment | Role::Check(_));
    match fault {
        // A script carries on after one of its lines was not found.
        Fault::NotFound(_) | Fault::NoTarget(_) => false,
        Fault::Traceback(_) => {
            let is_pythonic = is_python(command.program())
                || command.prefix.iter().any(|word| word == "-m")
                || command.path.ends_with(".py");
            is_pythonic && !prints_tracebacks(command)
        }
        Fault::Crash => runs_code,
        Fault::GaveUp => runs_code || command.has("install"),
    }
}

/// Code that catches an exception and prints it has not crashed.
fn prints_tracebacks(command: &Command) -> bool {
    inline_code(command).is_some_and(|code| contains_any(code, &["print_exc", "format_exc"]))
}
