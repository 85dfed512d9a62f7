//! Judges one check of a call, among the commands around it.

use sakshi_checks::{Check, Exit, Fault, Gap, Outcome, Scan, Shown, View};
use sakshi_shell::{Command, is_python};
use sakshi_text::contains_any;
use sakshi_text::path::file_name;

use super::Candidate;
use super::exits::{ExitCode, ShellRun};
use crate::role::{Role, inline_code};

/// How many other commands are looked for in a check's output.
pub(super) const MOST_NEIGHBOURS: usize = 32;

/// One check, and the part of the output that may be its own.
pub(super) struct CheckOutput<'a> {
    pub(super) shell: ShellRun<'a>,
    pub(super) candidate: &'a Candidate,
    pub(super) part: &'a str,
    pub(super) scan: Scan<'a>,
    pub(super) view: View,
    /// All tests in the output are those of later commands.
    pub(super) tests_follow: bool,
}

impl CheckOutput<'_> {
    pub(super) fn read(&self, exit: Exit) -> Vec<Shown> {
        let results = self.scan.results(exit, &self.view).into_iter();
        results.map(|shown| self.unless_cut(shown, exit)).collect()
    }

    /// Of an output that the host has cut, only a failure says anything without an exit code.
    fn unless_cut(&self, shown: Shown, exit: Exit) -> Shown {
        let is_decided = match (shown.outcome, exit) {
            (Outcome::Fail, _) | (Outcome::Pass, Exit::Code(0)) => true,
            _ => matches!(shown.gap, Some(Gap::TimedOut | Gap::NotInstalled | Gap::NotRun)),
        };
        if self.shell.cut.is_none() || is_decided { shown } else { shown.missing(Gap::Hidden) }
    }

    pub(super) fn by_output(&self) -> Shown {
        self.unless_cut(self.scan.judge(Exit::Hidden, &self.view), Exit::Hidden)
    }

    pub(super) fn shows_pass(&self) -> bool {
        self.by_output().outcome == Outcome::Pass
    }

    pub(super) fn unfinished(&self, gap: Gap) -> Vec<Shown> {
        self.read(Exit::Hidden).into_iter().map(|shown| shown.missing(gap)).collect()
    }

    /// `next_ran`: the output shows a later check, which needed this one to succeed.
    pub(super) fn judge(&self, next_ran: bool) -> Vec<Shown> {
        let (shell, at) = (self.shell, self.candidate.at);
        let code = shell.code_of(at);
        if let ExitCode::Own(code) | ExitCode::Printed(code) = code {
            return self.read(Exit::Code(code));
        }
        let by_output = self.by_output();
        let spoke = self.scan.shows_runner();
        if next_ran && !(self.scan.shows_start() && by_output.outcome == Outcome::Fail) {
            return self.read(Exit::Code(0));
        }
        let can_fail = |(later, _): (usize, _)| {
            later > shell.pipeline_end(at) && shell.commands[later].1 != Role::Inert
        };
        // A refusal or a crash does not say which program it came from.
        let may_be_anothers = by_output.gap == Some(Gap::NotRun)
            || (by_output.outcome == Outcome::Fail && !self.scan.shows_start());
        match (if spoke { None } else { self.culprit() }, code) {
            (Some(other), _) if shell.guards(other, at) => self.unfinished(Gap::NotRun),
            (Some(other), _) if shell.guards(at, other) => {
                self.candidate.check.scan("").results(Exit::Code(0), &self.view)
            }
            (Some(_), ExitCode::Hidden) => self.unfinished(Gap::Hidden),
            (_, ExitCode::Shared(code)) if !shell.after(at).any(can_fail) && self.was_reached() => {
                self.read(Exit::Code(code))
            }
            _ if may_be_anothers && self.has_company() => self.unfinished(Gap::Hidden),
            _ if by_output.outcome == Outcome::Unknown => {
                self.by_silence().unwrap_or_else(|| self.read(Exit::Hidden))
            }
            _ => self.read(Exit::Hidden),
        }
    }

    /// The pass of a tool that says nothing when all is well.
    fn by_silence(&self) -> Option<Vec<Shown>> {
        let (printed, view) =
            self.shell.all_printed(self.candidate.at).filter(|_| self.shell.cut.is_none())?;
        let is_merged = self.shell.command(self.candidate.at).merges_errors;
        let tests = (self.tests_follow && is_merged)
            .then(|| Check::open("").scan(&printed).start_of_tests());
        let scan = self.candidate.check.scan(&printed[..tests.flatten().unwrap_or(printed.len())]);
        let passes = |exit| scan.judge(exit, &view).outcome == Outcome::Pass;
        (passes(Exit::Ended) && !passes(Exit::Hidden)).then(|| scan.results(Exit::Ended, &view))
    }

    /// Whether it is certain that no program before it has ended its `&&` chain.
    fn was_reached(&self) -> bool {
        let (shell, at) = (self.shell, self.candidate.at);
        let may_have_failed = |earlier: usize| {
            matches!(shell.commands[earlier].1, Role::Run | Role::Experiment | Role::Check(_))
                && shell.guards(earlier, at)
        };
        self.scan.shows_start()
            || self.is_named(at)
            || !(0..at).rev().take(MOST_NEIGHBOURS).any(may_have_failed)
    }

    /// Whether another program of the call may have caused a fault in its output.
    fn has_company(&self) -> bool {
        if self.is_named(self.candidate.at) {
            return false;
        }
        let mut commands = self.shell.commands.iter().enumerate();
        commands.any(|(at, (_, role))| {
            at != self.candidate.at
                && matches!(role, Role::Run | Role::Experiment)
                && !self.shell.guards(self.candidate.at, at)
        })
    }

    /// Whether a fault in the output says that it is that of the command at `at`.
    fn is_named(&self, at: usize) -> bool {
        sakshi_checks::faults(self.part).iter().any(|fault| names(fault, self.shell.command(at)))
    }

    /// Another command of the call that the output names as having failed.
    fn culprit(&self) -> Option<usize> {
        let faults = sakshi_checks::faults(self.part);
        let is_named = |at: &usize| {
            let command = self.shell.command(*at);
            faults.iter().any(|fault| names(fault, command)) || complains(command, self.part)
        };
        let own = self.candidate.at;
        let mut others =
            (0..self.shell.commands.len()).filter(|at| *at != own).take(MOST_NEIGHBOURS);
        others.find(is_named).filter(|_| !is_named(&own))
    }
}

/// Whether a fault says that it is this command's.
pub(super) fn names(fault: &Fault<'_>, command: &Command) -> bool {
    let runs = |name: &str| {
        let script = is_python(command.program()).then(|| command.operand(0));
        let mut words = command.front().map(String::as_str).chain(script);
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
        "cd" => contains_any(output, &[" cd: ", ":cd:"]),
        "git" => output.starts_with("fatal: ") || output.starts_with("error: pathspec"),
        "pip" | "pip3" => output.contains("ERROR: No matching distribution"),
        program => output.strip_prefix(program).is_some_and(|rest| rest.starts_with(": ")),
    }
}
