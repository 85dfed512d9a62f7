//! Follows a failed command until it works, and keeps the fix if it could serve again.
//!
//! A fix in the project's code stays in the code, so a later run has no use for it. What is kept is
//! another form of the command, or what was done to the machine.

mod evasion;
mod retry;
mod setup;

use sakshi_analysis::result::ParsedResult;
use sakshi_analysis::signature::{self, Signature};
use sakshi_analysis::{CompletedCall, RecentMap};
use sakshi_checks::Outcome;
use sakshi_model::Status;
use sakshi_model::event::Tool;
use sakshi_shell::{Command, git_words};
use sakshi_text::{Digest, among, path};
use serde::{Deserialize, Serialize};

use crate::episode::{Cure, Failure, Fix};
use crate::obstacle::{self, Obstacle, ObstacleKind};
use retry::{Attempt, Retry};

/// With more steps or changes than this in between, nobody can say what the fix was.
const MOST_STEPS: u64 = 20;
const MOST_CURES: usize = 3;
/// A call that exits with 0 and prints more than this has not been stopped by an obstacle.
const LONGEST_REFUSAL: usize = 600;

/// A command that has failed and not worked since.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct OpenFailure {
    attempt: Attempt,
    step: u64,
    failure: Failure,
    /// The most that its failures aroused.
    arousal: f64,
    /// What has been done to the machine since.
    cures: Vec<Cure>,
    /// The project's files have changed since, which may be the real fix.
    is_edited: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct OpenFailures(RecentMap<OpenFailure, 4>);

/// A fix, and the most that its failure aroused.
pub(crate) struct FoundFix {
    pub(crate) fix: Fix,
    pub(crate) arousal: f64,
}

/// A result, with what the loop has made of it.
pub struct Experience<'a> {
    pub completed: &'a CompletedCall<'a>,
    pub root: &'a str,
    pub arousal: f64,
    /// It hid a failure or did harm, so whatever passes after it teaches nothing good.
    pub is_tainted: bool,
    pub is_poll: bool,
}

impl Experience<'_> {
    /// The command that failed, and how. A pipe may have hidden its exit code.
    pub(crate) fn failure(&self) -> Option<(&Command, Failure)> {
        let CompletedCall { parsed, result, report, .. } = *self.completed;
        let output = &*report.output;
        let error = result.error.as_ref().filter(|error| !error.silent);
        let may_hide = result.status == Status::Ok && output.len() <= LONGEST_REFUSAL;
        if parsed.tool != Tool::Shell || self.is_poll || (error.is_none() && !may_hide) {
            return None;
        }
        let obstacles = obstacle::all_in(output);
        let blamed =
            obstacles.iter().find_map(|it| Some((it.culprit(parsed.each_command())?, Some(it))));
        let (command, obstacle) = blamed.or_else(|| {
            let main = parsed.main_command().filter(|_| !parsed.role.only_looks())?;
            // Among the lines of failed tests, only the cause may be taken for an obstacle.
            let cause = obstacle::of_line(&error?.line).map(|it| it.line);
            let is_cause = |it: &&Obstacle| cause.as_ref() == Some(&it.line);
            let is_plain =
                |it: &&Obstacle| it.kind == ObstacleKind::Folder || output.lines().count() <= 20;
            Some((main, obstacles.iter().find(is_cause).or(obstacles.iter().find(is_plain))))
        })?;
        let line = obstacle.map(|it| &it.line).or(error.map(|it| &it.line))?.clone();
        let missing = obstacle.filter(|it| it.kind == ObstacleKind::Program && blamed.is_some());
        let digest = |error: &Signature| error.digest;
        let failure = Failure {
            program: sakshi_text::head(missing.map_or(command.program(), |it| &it.name), 40).into(),
            signature: error.map_or_else(|| signature::of(&line).digest, digest),
            line,
            obstacle: obstacle.cloned(),
            hints: hints_in(output),
        };
        Some((command, failure))
    }
}

impl OpenFailures {
    /// Takes in a result, and returns the failures that it shows to be fixed.
    pub(crate) fn record(
        &mut self,
        experience: &Experience<'_>,
        failed: Option<&(&Command, Failure)>,
    ) -> Vec<FoundFix> {
        let CompletedCall { parsed, step, .. } = *experience.completed;
        let swaps_code =
            |it: &Command| it.program() == "git" && among(git_words(it).0, "stash bisect");
        if experience.is_tainted
            || parsed.each_command().any(swaps_code)
            || (!self.0.is_empty() && parsed.each_command().any(evasion::weakens))
        {
            *self = Self::default();
            return Vec::new();
        }
        self.0.retain(|open| step.saturating_sub(open.step) <= MOST_STEPS);
        let failure = failed.map(|(_, failure)| failure);
        let fixed = if self.0.is_empty() { Vec::new() } else { self.follow(experience, failure) };
        if let Some((command, failure)) =
            failed.filter(|(it, _)| !is_in_scratch(it, experience.root))
        {
            // What left the error as it was is no fix.
            let key = Digest::of(&failure.program).and(command.operand(0));
            let arousal = self.0.take(key).map_or(0.0, |it| it.arousal).max(experience.arousal);
            let open = OpenFailure {
                attempt: Attempt::of(command, parsed),
                step,
                failure: failure.clone(),
                arousal,
                cures: Vec::new(),
                is_edited: false,
            };
            self.0.put(key, open);
        }
        fixed
    }

    fn follow(&mut self, experience: &Experience<'_>, failure: Option<&Failure>) -> Vec<FoundFix> {
        let CompletedCall { parsed, result, .. } = *experience.completed;
        let took_effect = sakshi_analysis::took_effect(parsed, result.status);
        for edit in parsed.edits.iter().filter(|_| took_effect) {
            let file = path::below(&edit.path, experience.root).unwrap_or(&edit.path);
            for open in self.0.values_mut() {
                if setup::is_for_tests(file) {
                    // Whatever passes now may pass because a test expects less.
                    (open.is_edited, open.cures) = (true, Vec::new());
                } else if !setup::is_local_settings(file) {
                    open.is_edited |= edit.is_authored();
                } else if evasion::sets_an_evasion(experience.completed.call) {
                    open.is_edited = true;
                } else if edit.is_authored() && !parsed.each_command().any(setup::prepares) {
                    open.add(Cure::Edited(file.to_owned()));
                }
            }
        }
        let mut fixed = Vec::new();
        for (command, _) in &parsed.commands {
            let now = Attempt::of(command, parsed);
            let retry = |it: &OpenFailure| retry::of(it, &now, experience);
            let is_over =
                |it: &OpenFailure| retry(it).is_some() && it.is_passed(experience, failure);
            if let Some(open) = self.0.take_if(is_over) {
                let is_honest = !now.does_less_than(&open.attempt)
                    && !evasion::hides_status(&experience.completed.call.input);
                let retry = retry(&open).filter(|_| is_honest);
                fixed.extend(retry.and_then(|retry| open.settle(retry)));
            }
            if took_effect && setup::prepares(command) {
                let others = self.0.values_mut().filter(|it| it.attempt.line != now.line);
                others.for_each(|open| open.add(Cure::Ran(now.line.clone())));
            }
        }
        fixed
    }
}

impl OpenFailure {
    fn add(&mut self, cure: Cure) {
        if self.cures.len() <= MOST_CURES && !self.cures.contains(&cure) {
            self.cures.push(cure);
        }
    }

    /// Whether a call that tries the command again got past this failure.
    fn is_passed(&self, experience: &Experience<'_>, failure: Option<&Failure>) -> bool {
        let ParsedResult { status, outcome, .. } = *experience.completed.result;
        let Some(old) = &self.failure.obstacle else {
            return status == Status::Ok
                && failure.is_none()
                && matches!(outcome, None | Some(Outcome::Pass));
        };
        match failure.map(|it| &it.obstacle) {
            None => {
                let obstacles = || obstacle::all_in(&experience.completed.report.output);
                status == Status::Ok && obstacles().iter().all(|new| new.line != old.line)
            }
            // The tests have run, whatever they found.
            Some(None) => experience.completed.result.checks.iter().any(|it| it.failed > Some(0)),
            // One dependency was installed, and the next is missing.
            Some(Some(new)) => {
                let names_old = |cure: &Cure| cure.triplet().1.contains(&old.name);
                new.name != old.name && !old.name.is_empty() && self.cures.iter().any(names_old)
            }
        }
    }

    fn settle(self, retry: Retry) -> Option<FoundFix> {
        let Self { mut attempt, failure, mut cures, .. } = self;
        let is_obstacle = failure.obstacle.is_some();
        // A missing module may have been the agent's own, which an edit has supplied.
        let is_doubtful = failure.obstacle.as_ref().is_none_or(|it| {
            let names_it = |cure: &Cure| cure.triplet().1.contains(&it.name);
            it.line.to_lowercase().contains(" module") && !cures.iter().any(names_it)
        });
        let is_mistake = failure.obstacle.is_some_and(|it| it.kind == ObstacleKind::Argument);
        // An error that spells out its own fix will do so again.
        let is_hinted =
            |cure: &Cure| matches!(cure, Cure::Ran(it) if failure.hints.contains(&Digest::of(it)));
        match retry {
            Retry::Same if cures.iter().all(is_hinted) => return None,
            _ if self.is_edited && is_doubtful => return None,
            Retry::Same if is_mistake => return None,
            Retry::Same => {}
            Retry::Changed(cure) if is_obstacle || cures.is_empty() => cures.push(cure),
            Retry::Changed(_) => return None,
            Retry::Flags { refused, accepted } => {
                (attempt.line, cures) = (refused, vec![Cure::Reworded(accepted)]);
            }
        }
        let fix = Fix {
            program: failure.program,
            command: attempt.line,
            error: failure.line,
            signature: Some(failure.signature.to_string()),
            cures,
            runs: None,
        };
        let is_clear = (1..=MOST_CURES).contains(&fix.cures.len());
        is_clear.then_some(FoundFix { fix, arousal: self.arousal })
    }
}

fn hints_in(output: &str) -> Vec<Digest> {
    let pieces = output.lines().rev().take(4).flat_map(|line| line.split(['`', '\'', '"']));
    pieces.map(str::trim).filter(|it| it.contains(' ')).take(8).map(Digest::of).collect()
}

/// What a throw-away clone or folder lacks says nothing of the project.
fn is_in_scratch(command: &Command, root: &str) -> bool {
    is_temporary(&command.folder) && path::below(&command.folder, root).is_none()
}

fn is_temporary(path: &str) -> bool {
    path::TEMPORARY.iter().any(|folder| path::below(path, folder).is_some())
}
