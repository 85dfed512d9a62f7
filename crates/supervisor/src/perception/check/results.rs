//! Reads the checks of one call in turn, each from its own part of the output.

use sakshi_checks::{CheckKind, Exit, Fault, Gap, Outcome, Scan, Shown, View};

use super::exits::{Code, Exits};
use super::{Candidate, CheckResult};
use crate::digest::Digest;
use crate::path::{self, file_name};
use crate::perception::Act;
use crate::perception::role::{Role, inline_code};
use crate::shell::{Command, is_python};
use crate::text::excerpt;

const LONGEST_LABEL: usize = 240;
const LONGEST_NAME: usize = 160;
/// How many later checks are asked whether they ran.
const LOOKAHEAD: usize = 3;
/// How many other commands are looked for in a check's output.
const MOST_NEIGHBOURS: usize = 32;

/// A check's result, and the place of its command in the call.
pub(in crate::perception) struct Run {
    pub(in crate::perception) at: usize,
    pub(in crate::perception) result: CheckResult,
}

/// `cut_short` says why the call as a whole did not end by itself.
pub(in crate::perception) fn read(act: &Act, exits: Exits<'_>, cut_short: Option<Gap>) -> Vec<Run> {
    let mut rest = if exits.shows_other_log() { "" } else { exits.output };
    let checks = checks_among(&act.candidates, rest);
    let mut runs: Vec<Run> = Vec::new();
    for (index, candidate) in checks.iter().enumerate() {
        let (at, later) = (candidate.at, &checks[index + 1..]);
        if runs.iter().any(|run| has_stopped_chain(&run.result) && exits.guards(run.at, at)) {
            continue;
        }
        let view = exits.view(at);
        let part = if view.is_some() { take_part(&mut rest, exits, candidate, later) } else { "" };
        let scan = candidate.check.scan(part);
        if exits.is_fallback(at) && !scan.shows_runner() && exits.code == Some(0) {
            continue;
        }
        let turn = Turn { exits, candidate, part, scan, view: view.unwrap_or(View::Whole) };
        let mut upcoming = later.iter().take(LOOKAHEAD);
        let next_heard = upcoming.find(|next| next.check.scan(rest).shows_runner());
        let shown = match cut_short {
            _ if exits.is_in_background(at) => turn.unfinished(Gap::Running),
            Some(gap) if next_heard.is_none() && (later.is_empty() || !turn.shows_pass()) => {
                turn.unfinished(gap)
            }
            _ => turn.judge(next_heard.is_some_and(|next| exits.guards(at, next.at))),
        };
        runs.push(Run { at, result: result(exits.command(at), candidate, shown, &act.folder) });
    }
    runs
}

/// A test run that no command is known for is put down to the last script or task.
fn checks_among<'a>(candidates: &'a [Candidate], output: &str) -> Vec<&'a Candidate> {
    let is_explained =
        candidates.iter().any(|it| it.is_certain && it.check.kind == CheckKind::Test);
    let unclear = candidates.iter().rfind(|it| !it.is_certain && !is_explained);
    let revealed = unclear.filter(|_| sakshi_checks::shows_test_run(output)).map(|it| it.at);
    candidates.iter().filter(|it| it.is_certain || Some(it.at) == revealed).collect()
}

fn has_stopped_chain(result: &CheckResult) -> bool {
    result.outcome == Outcome::Fail
        || matches!(result.gap, Some(Gap::NotInstalled | Gap::NotRun | Gap::TimedOut))
}

/// Takes a check's part off the front of the output. Where its end cannot be told, the part is
/// everything, and stays there for the next check too.
fn take_part<'a>(
    rest: &mut &'a str,
    exits: Exits<'_>,
    candidate: &Candidate,
    later: &[&Candidate],
) -> &'a str {
    let Some(next) = later.first() else { return std::mem::take(rest) };
    let between = exits.after(candidate.at).take_while(|(at, _)| *at < next.at);
    let captioned = between.take(MOST_NEIGHBOURS).find_map(|(at, _)| exits.caption(at, rest));
    // In `make && make test`, the tests are not the first command's.
    let tests_follow =
        candidate.check.kind != CheckKind::Test && next.check.kind == CheckKind::Test;
    let by_runners = || {
        let start_of_tests = tests_follow.then(|| next.check.scan(rest).start_of_tests()).flatten();
        candidate.check.scan(rest).end().into_iter().chain(start_of_tests).min()
    };
    let Some(end) = captioned.or_else(by_runners) else { return rest };
    let (part, after) = rest.split_at_checked(end).unwrap_or((rest, ""));
    // One summary for two runs that both took place may be the second's.
    let is_ambiguous = captioned.is_none()
        && next.check.suite == candidate.check.suite
        && !exits.guards(candidate.at, next.at)
        && after.trim().is_empty();
    if is_ambiguous {
        return "";
    }
    *rest = after;
    part
}

/// One check, and the part of the output that may be its own.
struct Turn<'a> {
    exits: Exits<'a>,
    candidate: &'a Candidate,
    part: &'a str,
    scan: Scan<'a>,
    view: View,
}

impl Turn<'_> {
    fn read(&self, exit: Exit) -> Shown {
        self.scan.judge(exit, &self.view)
    }

    fn shows_pass(&self) -> bool {
        self.read(Exit::Hidden).outcome == Outcome::Pass
    }

    fn unfinished(&self, gap: Gap) -> Shown {
        self.read(Exit::Hidden).missing(gap)
    }

    /// `next_ran`: the output shows a later check, which needed this one to succeed.
    fn judge(&self, next_ran: bool) -> Shown {
        let (exits, at) = (self.exits, self.candidate.at);
        let code = exits.code_of(at);
        if let Code::Own(code) | Code::Printed(code) = code {
            return self.read(Exit::Code(code));
        }
        let by_output = self.read(Exit::Hidden);
        let spoke = self.scan.shows_runner();
        if next_ran && !(spoke && by_output.outcome == Outcome::Fail) {
            return self.read(Exit::Code(0));
        }
        let can_fail = |(later, _): (usize, _)| {
            later > exits.pipeline_end(at) && exits.commands[later].1 != Role::Inert
        };
        match (if spoke { None } else { self.culprit() }, code) {
            (Some(other), _) if exits.guards(other, at) => by_output.missing(Gap::NotRun),
            (Some(other), _) if exits.guards(at, other) => {
                self.candidate.check.scan("").judge(Exit::Code(0), &self.view)
            }
            (Some(_), Code::Hidden) => by_output.missing(Gap::Hidden),
            (_, Code::Shared(code)) if !exits.after(at).any(can_fail) => {
                self.read(Exit::Code(code))
            }
            _ => by_output,
        }
    }

    /// Another command of the call that the output names as having failed.
    fn culprit(&self) -> Option<usize> {
        let faults = sakshi_checks::faults(self.part);
        let is_named = |at: &usize| {
            let command = self.exits.command(*at);
            faults.iter().any(|fault| names(fault, command)) || complains(command, self.part)
        };
        let own = self.candidate.at;
        let mut others =
            (0..self.exits.commands.len()).filter(|at| *at != own).take(MOST_NEIGHBOURS);
        others.find(is_named).filter(|_| !is_named(&own))
    }
}

/// Whether a fault says that it is this command's.
pub(super) fn names(fault: &Fault<'_>, command: &Command) -> bool {
    let runs = |name: &str| {
        let script = is_python(command.program()).then(|| command.operand(0));
        let mut words =
            command.prefix.iter().map(String::as_str).chain([&*command.path]).chain(script);
        !name.is_empty() && words.any(|word| file_name(word) == file_name(name))
    };
    match *fault {
        Fault::Traceback(Some("<string>" | "<stdin>")) => inline_code(command).is_some(),
        Fault::NotFound(name) | Fault::NoTarget(name) | Fault::Traceback(Some(name)) => runs(name),
        Fault::Traceback(None) | Fault::Crash | Fault::GaveUp => false,
    }
}

/// Small tools begin a complaint with their own name.
fn complains(command: &Command, output: &str) -> bool {
    match command.program() {
        "" => false,
        "cd" => output.contains(" cd: "),
        "git" => output.starts_with("fatal: ") || output.starts_with("error: pathspec"),
        "pip" | "pip3" => output.contains("ERROR: No matching distribution"),
        program => output.strip_prefix(program).is_some_and(|rest| rest.starts_with(": ")),
    }
}

fn result(command: &Command, candidate: &Candidate, shown: Shown, start: &str) -> CheckResult {
    let check = &candidate.check;
    let folder = path::resolve(&command.folder, check.folder.as_deref().unwrap_or_default());
    let way = path::below(&command.folder, start).filter(|_| !start.is_empty());
    let line = runnable(command);
    let label = match way.unwrap_or(&command.folder) {
        "" => line,
        way if way.contains(' ') => format!("cd \"{way}\" && {}", line),
        way => format!("cd {way} && {}", line),
    };
    let quotable = |name: &String| excerpt(&crate::redact(name), LONGEST_NAME);
    CheckResult {
        kind: shown.kind,
        label: excerpt(&label, LONGEST_LABEL),
        family: Digest::of(&folder).and(&check.suite),
        folder,
        is_launcher: check.is_launcher(),
        selection: check.selection.iter().map(quotable).collect(),
        ad_hoc: shown.ad_hoc,
        outcome: shown.outcome,
        gap: shown.gap,
        passed: shown.passed,
        failed: shown.failed,
        skipped: shown.skipped,
        failing: shown.failing.iter().map(quotable).collect(),
        environmental: shown.environmental,
    }
}

/// The command with quotes around what a shell would otherwise act on, as in `-run 'A|B'`.
fn runnable(command: &Command) -> String {
    let quoted = |arg: &String| {
        let is_bare =
            !arg.contains(char::is_whitespace) && !arg.contains('\'') && !arg.contains("$(");
        let is_special = arg.contains(['|', '&', ';', '(', ')', '<', '>', '[']);
        if is_bare && is_special { format!("'{arg}'") } else { arg.clone() }
    };
    let mut runnable = command.clone();
    runnable.args = command.args.iter().map(quoted).collect();
    runnable.line()
}
