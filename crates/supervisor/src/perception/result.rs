//! How a call went, from its command, exit code and output together.

use serde::{Deserialize, Serialize};

use crate::event::{Ending, Report, Tool};
use crate::text::{contains_any, head, starts_with_any, tail};

use super::Act;
use super::check::{self, CheckKind, Outcome};
use super::role::Role;
use super::signature::{self, Signature};

/// How a step went.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Status {
    /// It worked.
    Ok,
    /// It failed or timed out.
    Failed,
    /// A search found nothing.
    Empty,
    /// It goes on in the background.
    Running,
    /// It was refused or broken off.
    NotRun,
}

/// A report, understood.
#[derive(Debug)]
pub(crate) struct Reading {
    pub(crate) status: Status,
    /// For a check only.
    pub(crate) outcome: Option<Outcome>,
    /// For a failure only.
    pub(crate) error: Option<Signature>,
}

pub(crate) fn read(act: &Act, report: &Report) -> Reading {
    let ending = report.ending.or_else(|| ending_in_words(act, report));
    let mut status = match (ending, report.exit_code) {
        (Some(Ending::Denied | Ending::Interrupted), _) => Status::NotRun,
        (Some(Ending::Running), _) => Status::Running,
        (Some(Ending::TimedOut), _) => Status::Failed,
        // `xargs` passes a failure on as 123.
        (_, Some(1 | 123)) if found_nothing(act, report) => Status::Empty,
        (Some(Ending::Failed), _) => Status::Failed,
        (_, None | Some(0)) => Status::Ok,
        (_, Some(_)) => Status::Failed,
    };
    let outcome = act.check().map(|kind| match status {
        Status::NotRun | Status::Running => Outcome::Missing,
        _ if ending == Some(Ending::TimedOut) => Outcome::Missing,
        _ => outcome(act, kind, report, status),
    });
    if outcome == Some(Outcome::Fail) {
        status = Status::Failed;
    }
    let error = (status == Status::Failed).then(|| {
        let mut error = signature::of(&report.output);
        if let Some(code) = report.exit_code.filter(|_| error.silent) {
            error.headline = format!("exit code {code}, no output");
            error.digest = error.digest.and(code.to_le_bytes());
        }
        error
    });
    Reading { status, outcome, error }
}

fn outcome(act: &Act, kind: CheckKind, report: &Report, status: Status) -> Outcome {
    let tally = check::tally(&report.output);
    let trusted = act.owns_exit_code() && (report.exit_code.is_some() || report.ending.is_some());
    let nothing_ran =
        ["Ran 0 tests", "no tests ran", ": command not found", "No module named pytest"];
    if kind == CheckKind::Test && contains_any(tail(&report.output, 1024), &nothing_ran) {
        Outcome::Missing
    } else if status == Status::Failed && (trusted || tally.passed == 0) {
        Outcome::Fail
    } else if trusted && status == Status::Ok {
        Outcome::Pass
    } else if tally.failed > 0 {
        Outcome::Fail
    } else if tally.passed > 0 {
        Outcome::Pass
    } else {
        Outcome::Missing
    }
}

/// Exit code 1 from a search is an answer, unless an earlier command may have failed.
fn found_nothing(act: &Act, report: &Report) -> bool {
    let ends_in_search = || {
        let mut roles = act.commands.iter().map(|(_, role)| *role);
        roles.rfind(|role| *role != Role::Inert) == Some(Role::Search)
    };
    (act.tool == Tool::Search
        && !contains_any(&head(&report.output, 200).to_ascii_lowercase(), &["error", "invalid"]))
        || (act.tool == Tool::Shell && act.role == Role::Search)
        || (ends_in_search() && !signature::of(&report.output).names_error)
}

/// Scaffolds that record no status say it in the output's first or last words.
fn ending_in_words(act: &Act, report: &Report) -> Option<Ending> {
    const REFUSALS: [&str; 5] = [
        "ERROR",
        "Error:",
        "<tool_use_error>",
        "Your proposed edit has introduced",
        "Please always provide EXACTLY ONE",
    ];
    const STILL_RUNNING: [&str; 4] = [
        "(Background shell started",
        "(Command still running)",
        "The previous command is still running",
        "[The command has no new output after",
    ];
    const SHELL_FAULTS: [&str; 3] =
        [": command not found", ": No such file or directory", "Traceback (most recent call last)"];
    if report.exit_code.is_some() {
        return None;
    }
    let (start, end) = (head(report.output.trim_start(), 200), tail(&report.output, 2000));
    if starts_with_any(start, &STILL_RUNNING)
        || (act.tool == Tool::Shell && contains_any(end, &STILL_RUNNING))
    {
        Some(Ending::Running)
    } else if act.tool != Tool::Shell {
        let first_line = start.lines().next().unwrap_or_default().to_ascii_lowercase();
        let is_only_complaint = match act.tool {
            Tool::Edit => true,
            Tool::Read => report.output.trim().len() == first_line.len(),
            _ => false,
        } && contains_any(
            &first_line,
            &["not found", "does not exist", "no such file", "failed to", "could not"],
        );
        (is_only_complaint || starts_with_any(start, &REFUSALS)).then_some(Ending::Failed)
    } else if start.starts_with("The command timed out") {
        Some(Ending::TimedOut)
    } else {
        let is_own_fault = !act.role.only_looks() || end.trim_end().lines().count() == 1;
        (is_own_fault && (contains_any(end, &SHELL_FAULTS) || signature::of(end).names_cause))
            .then_some(Ending::Failed)
    }
}
