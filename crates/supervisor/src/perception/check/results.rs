//! Reads the checks of one call in turn, each from its own part of the output.

use sakshi_checks::{Exit, Fault, Gap, Outcome, Shown, View};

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

/// A check's result, and the place of its command in the call.
pub(in crate::perception) struct Run {
    pub(in crate::perception) at: usize,
    pub(in crate::perception) result: CheckResult,
}

/// `cut_short` says why the call as a whole did not end by itself.
pub(in crate::perception) fn read(act: &Act, exits: Exits<'_>, cut_short: Option<Gap>) -> Vec<Run> {
    let is_check = |candidate: &&Candidate| {
        candidate.is_certain
            || (!act
                .candidates
                .iter()
                .any(|other| other.is_certain && other.check.runs_tests_in(exits.output))
                && !exits.shows_other_log()
                && candidate.check.runs_tests_in(exits.output))
    };
    let checks: Vec<_> = act.candidates.iter().filter(is_check).collect();
    let mut runs: Vec<Run> = Vec::new();
    let mut rest = if checks.is_empty() || exits.shows_other_log() { "" } else { exits.output };
    for (index, candidate) in checks.iter().enumerate() {
        let (at, later) = (candidate.at, &checks[index + 1..]);
        let stopped = |run: &Run| has_stopped_chain(&run.result) && exits.guards(run.at, at);
        if runs.iter().any(stopped) {
            continue;
        }
        let view = exits.view(at);
        let part = if view.is_some() { take_part(&mut rest, exits, candidate, later) } else { "" };
        if exits.is_fallback(at) && !candidate.check.speaks_in(part) && exits.code == Some(0) {
            continue;
        }
        let turn = Turn { exits, candidate, part, view: view.unwrap_or(View::Whole) };
        let went_on = later.iter().any(|next| next.check.speaks_in(rest));
        let shown = match cut_short {
            _ if exits.is_in_background(at) => turn.unfinished(Gap::Running),
            Some(gap) if !went_on => turn.unfinished(gap),
            _ => turn.judge(later.iter().any(|next| {
                exits.guards(at, next.at) && next.check.speaks_in(rest) && !turn.fails()
            })),
        };
        runs.push(Run { at, result: result(exits.command(at), candidate, shown, &act.folder) });
    }
    runs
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
    let mut between = exits.after(candidate.at).take_while(|(at, _)| *at < next.at);
    let captioned = between.find_map(|(at, _)| exits.caption(at, rest));
    let Some(end) = captioned.or_else(|| candidate.check.end_in(rest)) else { return rest };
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
    view: View,
}

impl Turn<'_> {
    fn read(&self, exit: Exit) -> Shown {
        self.candidate.check.read(self.part, exit, &self.view)
    }

    fn unfinished(&self, gap: Gap) -> Shown {
        self.read(Exit::Hidden).missing(gap)
    }

    fn fails(&self) -> bool {
        self.candidate.check.speaks_in(self.part)
            && self.read(Exit::Hidden).outcome == Outcome::Fail
    }

    /// `let_next_run`: a later check ran that needed this one to succeed.
    fn judge(&self, let_next_run: bool) -> Shown {
        let at = self.candidate.at;
        let code = match self.exits.code_of(at) {
            Code::Own(0) | Code::Printed(0) => return self.read(Exit::Code(0)),
            _ if let_next_run => return self.read(Exit::Code(0)),
            Code::Own(code) => return self.read(Exit::Code(code)),
            Code::Printed(code) | Code::Shared(code) => Some(code),
            Code::Hidden => None,
        };
        let by_output = self.read(Exit::Hidden);
        let speaks = self.candidate.check.speaks_in(self.part);
        match self.culprit().filter(|_| !speaks) {
            Some(other) if other < at && self.exits.guards(other, at) => {
                return by_output.missing(Gap::NotRun);
            }
            Some(other) if self.exits.guards(at, other) => {
                return self.candidate.check.read("", Exit::Code(0), &self.view);
            }
            Some(_) if code.is_none() => return by_output.missing(Gap::Hidden),
            _ => {}
        }
        let is_printed = matches!(self.exits.code_of(at), Code::Printed(_));
        let can_fail = |(later, _): (usize, _)| {
            later > self.exits.pipeline_end(at) && self.exits.commands[later].1 != Role::Inert
        };
        match code {
            Some(code) if is_printed || !self.exits.after(at).any(can_fail) => {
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
        let mut others = (0..self.exits.commands.len()).filter(|at| *at != own).take(64);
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
    let label = match way.unwrap_or(&command.folder) {
        "" => command.line(),
        way if way.contains(' ') => format!("cd \"{way}\" && {}", command.line()),
        way => format!("cd {way} && {}", command.line()),
    };
    let quotable = |name: &String| excerpt(&crate::redact(name), LONGEST_NAME);
    CheckResult {
        kind: shown.kind,
        label: excerpt(&label, LONGEST_LABEL),
        family: Digest::of(folder).and(&check.suite),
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
