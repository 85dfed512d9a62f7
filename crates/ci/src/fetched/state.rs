//! The states of jobs, and what they come to together.

use std::collections::BTreeSet;

use sakshi_checks::Outcome;
use sakshi_text::{among, head, lowered};

/// What a command asks for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Question {
    /// The checks of one commit.
    Checks,
    Run,
    FailedLog,
    /// Runs, the newest first.
    List,
}

/// In the order in which one outweighs another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum State {
    Skipped,
    Passed,
    /// It was cancelled, or its state has a name that is not known.
    Unsettled,
    Pending,
    Failed,
}

const STATES: &[(State, &str)] = &[
    (State::Passed, "pass passed success ✓"),
    (State::Failed, "fail failed failure error timed_out startup_failure x ✗"),
    (
        State::Pending,
        "pending queued in_progress waiting requested expected running created preparing waiting_for_resource *",
    ),
    (State::Skipped, "skipping skipped neutral manual -"),
    (State::Unsettled, "cancel cancelled canceled stale action_required"),
];

impl State {
    pub(super) fn named(word: &str) -> Option<Self> {
        let word = lowered(head(word.trim(), 32));
        STATES.iter().find(|row| among(&word, row.1)).map(|row| row.0)
    }
}

/// A job, a check or a run in a list.
pub(super) struct Job {
    pub(super) name: String,
    pub(super) state: State,
    pub(super) branch: String,
}

impl Job {
    pub(super) fn new(name: &str, state: State) -> Self {
        Self { name: name.trim().to_owned(), state, branch: String::new() }
    }
}

#[derive(Default)]
pub(super) struct Report {
    pub(super) jobs: Vec<Job>,
    /// The state of the whole, where the output gives it.
    pub(super) verdict: Option<State>,
    /// Some jobs may not be shown.
    pub(super) is_partial: bool,
}

impl Report {
    pub(super) fn of(jobs: Vec<Job>) -> Self {
        Self { jobs, ..Self::default() }
    }

    /// Keeps the newest run of each workflow. `None` if the runs may be of several branches.
    pub(super) fn keep_newest(&mut self, is_one_branch: bool, is_one_workflow: bool) -> Option<()> {
        let (first, others) = self.jobs.split_first()?;
        let is_comparable = |run: &Job| {
            (is_one_branch || !run.branch.is_empty() && run.branch == first.branch)
                && (is_one_workflow || !run.name.is_empty())
        };
        others.iter().all(is_comparable).then_some(())?;
        let mut seen = BTreeSet::new();
        self.jobs.retain(|run| seen.insert(run.name.clone()));
        Some(())
    }

    pub(super) fn outcome(&self) -> Option<Outcome> {
        let worst = self.jobs.iter().map(|job| job.state).max();
        let state = match self.verdict {
            // A job that has failed fails the run before the others end.
            Some(State::Pending) => worst.max(self.verdict),
            Some(verdict) => Some(verdict),
            None => worst.filter(|worst| *worst != State::Passed || !self.is_partial),
        };
        match state? {
            State::Passed => Some(Outcome::Pass),
            State::Failed => Some(Outcome::Fail),
            State::Pending => Some(Outcome::Missing),
            State::Skipped | State::Unsettled => None,
        }
    }
}
