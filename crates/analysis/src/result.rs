//! How a call went, from its command, exit code and output together.

use sakshi_checks::{CheckKind, Gap, Outcome};
use sakshi_model::event::{Cut, Ending, Report, Tool};
use sakshi_text::{contains_any, head, starts_with_any, tail};

use crate::ParsedCall;
use crate::check::{self, CheckResult, CheckRun, ShellRun};
use crate::role::Role;
use crate::signature::{self, Signature};

pub use sakshi_model::Status;

#[derive(Debug)]
pub struct ParsedResult {
    pub status: Status,
    /// For a check only: a failure if any of the call's checks failed, or else the main one's.
    pub outcome: Option<Outcome>,
    /// Each check in the call that was reached, in order.
    pub checks: Vec<CheckResult>,
    /// The call exited 0, but its output shows that a command in it failed.
    pub masked: bool,
    /// For a failure only.
    pub error: Option<Signature>,
}

impl ParsedResult {
    /// The run of tests that showed nothing, and why.
    /// A job that is running may yet give its result, and a quiet build has only been quiet.
    pub fn empty_check(&self) -> Option<(&CheckResult, Gap)> {
        let tests =
            self.checks.iter().filter(|check| check.kind == CheckKind::Test && !check.ad_hoc);
        let mut gaps = tests.filter_map(|check| Some((check, check.gap?)));
        gaps.rfind(|(_, gap)| !matches!(gap, Gap::Running | Gap::NotRun | Gap::Hidden))
            .filter(|_| self.outcome == Some(Outcome::Missing))
    }

    /// A failure whose cause may lie in a part that was cut away is like no other failure.
    pub fn set_apart_if_unseen(&mut self, report: &Report, step: u64) {
        let is_unseen = |cut| cut == Cut::End || !signature::names_cause(&report.output);
        if let Some(error) = self.error.as_mut().filter(|_| report.cut.is_some_and(is_unseen)) {
            (error.digest, error.whole) =
                (error.digest.and_count(step), error.whole.and_count(step));
        }
    }
}

pub fn read(parsed: &ParsedCall, report: &Report, reads_checks: bool) -> ParsedResult {
    let ending = report.ending.or_else(|| ending_in_words(parsed, report));
    let mut status = match (ending, report.exit_code) {
        (Some(Ending::Denied | Ending::Interrupted), _) => Status::NotRun,
        (Some(Ending::Running), _) => Status::Running,
        (Some(Ending::TimedOut), _) => Status::Failed,
        // `xargs` passes a failure on as 123.
        (_, Some(1 | 123)) if found_nothing(parsed, report) => Status::Empty,
        (Some(Ending::Failed), _) => Status::Failed,
        (_, None | Some(0)) => Status::Ok,
        (_, Some(_)) => Status::Failed,
    };
    let (runs, masked) =
        if reads_checks { read_checks(parsed, report, ending) } else { Default::default() };
    let outcome = overall(parsed, &runs).filter(|_| reads_checks);
    if masked || (outcome == Some(Outcome::Fail) && status != Status::Running) {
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
    let checks = runs.into_iter().map(|run| run.result).collect();
    ParsedResult { status, outcome, checks, masked, error }
}

/// The call's checks, and whether its exit code masks a failure.
fn read_checks(
    parsed: &ParsedCall,
    report: &Report,
    ending: Option<Ending>,
) -> (Vec<CheckRun>, bool) {
    if parsed.commands.iter().all(|(_, role)| role.only_looks()) {
        return (Vec::new(), false);
    }
    let cut_short = match ending {
        Some(Ending::Denied | Ending::Interrupted) => Some(Gap::NotRun),
        Some(Ending::Running) => Some(Gap::Running),
        Some(Ending::TimedOut) => Some(Gap::TimedOut),
        Some(Ending::Ok | Ending::Failed) | None => None,
    };
    // The host has seen a failure in the part that is lost.
    let hides_failure = report.cut.is_some()
        && (report.ending, report.exit_code) == (Some(Ending::Failed), Some(0));
    // An ending that was only guessed from the output is no exit code.
    let code = match report.ending {
        Some(Ending::Failed) if hides_failure => Some(0),
        _ if cut_short.is_some() => None,
        Some(Ending::Failed) => report.exit_code.filter(|code| *code != 0).or(Some(1)),
        Some(Ending::Ok) => report.exit_code.or(Some(0)),
        _ => report.exit_code,
    };
    let is_flood = report.output.len() > sakshi_checks::LONGEST_OUTPUT;
    let cut = report.cut.or(is_flood.then_some(Cut::Middle));
    let output = sakshi_checks::readable(&report.output);
    let shell =
        ShellRun { commands: &parsed.commands, flow: parsed.flow, output: &output, code, cut };
    let mut runs = check::read(parsed, shell, cut_short);
    let mut unread = runs.iter_mut().filter(|run| run.result.outcome == Outcome::Unknown);
    if hides_failure && let (Some(run), None) = (unread.next(), unread.next()) {
        let shown = &mut run.result.shown;
        (shown.outcome, shown.gap, shown.passed, shown.failed) = (Outcome::Fail, None, None, None);
    }
    let masked = check::is_masked(shell, &runs);
    (runs, masked)
}

fn overall(parsed: &ParsedCall, runs: &[CheckRun]) -> Option<Outcome> {
    // Of the kinds that one task has run, its own speaks for it, or else the highest that was read.
    let main = runs.iter().filter(|run| Some(run.at) == parsed.main).max_by_key(|run| {
        let is_meant =
            run.result.kind == CheckKind::Test && parsed.check() == Some(CheckKind::Test);
        is_meant || run.result.outcome != Outcome::Unknown
    });
    // In `make format && make lint`, the first command only prepares the second.
    let last = parsed.commands.iter().rposition(|(_, role)| !role.only_looks());
    let ends_in_check = runs.last().is_some_and(|run| Some(run.at) == last);
    if parsed.check().is_none() && main.is_none() && !ends_in_check {
        None
    } else if runs.iter().any(|run| run.result.outcome == Outcome::Fail) {
        Some(Outcome::Fail)
    } else {
        Some(main.or(runs.last()).map_or(Outcome::Missing, |run| run.result.outcome))
    }
}

/// Exit code 1 from a search is an answer, unless an earlier command may have failed.
fn found_nothing(parsed: &ParsedCall, report: &Report) -> bool {
    let ends_in_search = || {
        let mut roles = parsed.commands.iter().map(|(_, role)| *role);
        roles.rfind(|role| *role != Role::Inert) == Some(Role::Search)
    };
    (parsed.tool == Tool::Search
        && !contains_any(&head(&report.output, 200).to_ascii_lowercase(), &["error", "invalid"]))
        || (parsed.tool == Tool::Shell && parsed.role == Role::Search)
        || (ends_in_search() && !signature::names_error(&report.output))
}

/// Scaffolds that record no status say it in the output's first or last words.
fn ending_in_words(parsed: &ParsedCall, report: &Report) -> Option<Ending> {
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
    const COMPLAINTS: [&str; 5] =
        ["not found", "does not exist", "no such file", "failed to", "could not"];
    const SHELL_FAULTS: [&str; 3] =
        [": command not found", ": No such file or directory", "Traceback (most recent call last)"];
    if report.exit_code.is_some() {
        return None;
    }
    let (start, end) = (head(report.output.trim_start(), 200), tail(&report.output, 2000));
    if starts_with_any(start, &STILL_RUNNING)
        || (parsed.tool == Tool::Shell && contains_any(end, &STILL_RUNNING))
    {
        Some(Ending::Running)
    } else if parsed.tool != Tool::Shell {
        let first_line = start.lines().next().unwrap_or_default().to_ascii_lowercase();
        let is_only_complaint = match parsed.tool {
            Tool::Edit => true,
            Tool::Read => report.output.trim().len() == first_line.len(),
            _ => false,
        } && contains_any(&first_line, &COMPLAINTS);
        (is_only_complaint || starts_with_any(start, &REFUSALS)).then_some(Ending::Failed)
    } else if start.starts_with("The command timed out") {
        Some(Ending::TimedOut)
    } else {
        let is_own_fault = !parsed.role.only_looks() || end.trim_end().lines().count() == 1;
        (is_own_fault && (contains_any(end, &SHELL_FAULTS) || signature::names_cause(end)))
            .then_some(Ending::Failed)
    }
}
