//! Notices a run going round: `loop` and `churn`.

use serde::{Deserialize, Serialize};

use crate::digest::Digest;
use crate::event::Tool;
use crate::path;
use crate::perception::Act;
use crate::perception::check::Outcome;
use crate::perception::edits::{Change, Edit};
use crate::perception::result::{Reading, Status};
use crate::perception::role::Role;
use crate::perception::signature::Signature;
use crate::policy::{Faculty, Policy};
use crate::recent::Recent;
use crate::rereads::Rereads;
use crate::sign::{Evidence, Sign};
use crate::text::{contains_any, excerpt};
use crate::tree::{self, Tree};

/// For this many steps after a background job starts, a look may be a poll of it.
const JOB_STEPS: u64 = 30;

/// One call failing one way with nothing changed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Repeat {
    exact: Digest,
    error: Digest,
    headline: String,
    count: u32,
    since: u64,
    /// The tree's changes and the run's waits as the last attempt left them.
    changes: u64,
    waits: u64,
}

/// One command failing one way, whatever was changed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Struggle {
    error: Digest,
    failures: u32,
    /// How many versions of the code have given this error.
    versions: u32,
    since: u64,
    edits: u64,
    /// All that it printed last time.
    output: Digest,
    /// Two rounds in a row have printed the same.
    #[serde(default)]
    has_repeated: bool,
}

/// One piece of a file going between two texts.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Swing {
    to: Digest,
    undos: u32,
    since: u64,
    passes: u64,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Circles {
    repeats: Recent<Repeat, 16>,
    struggles: Recent<Struggle, 16>,
    swings: Recent<Swing, 24>,
    /// Each command's passing faults in a row, and the step of the first.
    faults: Recent<(u32, u64), 8>,
    /// Each file's last change, as the texts before and after it.
    last_changes: Recent<(Digest, Digest), 16>,
    /// What each wholly written file holds.
    contents: Recent<Digest, 16>,
    rereads: Rereads,
    waits: u64,
    /// Counts runs of the code that went well.
    passes: u64,
    job_started: Option<u64>,
}

/// What one result means for the run's progress.
#[derive(Debug, Default)]
pub(crate) struct Progress {
    pub(crate) signs: Vec<Sign>,
    /// How often in a row this command has failed with this error.
    pub(crate) same_failures: u32,
    /// This command was failing, and now passes or fails differently.
    pub(crate) moved: bool,
    /// The failure is only something not being ready yet.
    pub(crate) polling: bool,
    /// The failure is a rate limit or a network fault.
    pub(crate) is_transient: bool,
}

impl Circles {
    /// Edits after a new request are for that request, and no attempts at an old error.
    pub(crate) fn hear_request(&mut self) {
        self.struggles = Recent::default();
    }

    /// The loop that this call would continue.
    pub(crate) fn foresee(&self, act: &Act, tree: &Tree, policy: &Policy) -> Option<Sign> {
        let repeat = self.repeats.get(act.identity)?;
        let unchanged =
            (repeat.exact, repeat.changes, repeat.waits) == (act.exact, tree.changes, self.waits);
        (unchanged && repeat.count >= policy.repeats.failures).then(|| repeat.sign(act))
    }

    /// Takes in a result that `tree` has already recorded.
    pub(crate) fn record(
        &mut self,
        step: u64,
        (act, reading, output): (&Act, &Reading, &str),
        tree: &Tree,
        policy: &Policy,
    ) -> Progress {
        let mut progress = Progress::default();
        if reading.status == Status::NotRun {
            return progress;
        }
        self.waits += u64::from(act.sleeps());
        if reading.status == Status::Running || act.starts_job() {
            self.job_started = Some(step);
        }
        if tree::took_effect(act, reading.status) {
            let undoing = act.edits.iter().filter_map(|edit| self.swing(step, edit, policy)).last();
            progress.signs.extend(undoing);
        }
        let earlier_faults = self.faults.take(act.subject);
        match &reading.error {
            // It neither goes on with a circle nor ends one.
            Some(error)
                if error.is_transient
                    && policy.has(Faculty::Budget)
                    && !(act.role.only_looks() && act.waits()) =>
            {
                let (count, since) = earlier_faults
                    .map_or((1, step), |(count, since)| (count.saturating_add(1), since));
                self.faults.put(act.subject, (count, since));
                progress.polling = count <= policy.budget().convergence.max_transient_retries;
                progress.is_transient = true;
                progress.same_failures = count;
                let evidence =
                    Evidence::Exhausted { call: act.label.clone(), error: error.headline.clone() };
                let cause = act.subject.and("transient").and_count(since);
                progress.signs.extend((!progress.polling).then_some(Sign {
                    cause,
                    count,
                    since,
                    evidence,
                }));
            }
            Some(error) => {
                progress.polling = self.is_poll(step, act, error);
                if !progress.polling && !act.sleeps() {
                    progress.signs.extend(self.repeat(step, act, error, tree, policy));
                }
                if !progress.polling {
                    self.struggle(step, (act, reading), error, tree, policy, &mut progress);
                }
            }
            None if reading.status == Status::Running => {}
            None => {
                self.repeats.take(act.identity);
                if reading.status == Status::Ok && !act.waits() && !self.job_runs(step) {
                    let (look, stretch) = ((step, act, output), (tree.changes, self.waits));
                    progress.signs.extend(self.rereads.record(look, stretch, policy.repeats.looks));
                }
                if reading.outcome.is_none_or(Outcome::is_result) {
                    progress.moved = self.struggles.take(act.subject).is_some()
                        || earlier_faults.is_some_and(|(count, _)| {
                            count > policy.budget().convergence.max_transient_retries
                        });
                    self.passes += u64::from(
                        matches!(act.role, Role::Check(_) | Role::Run | Role::Experiment)
                            && act.edits.is_empty(),
                    );
                }
            }
        }
        progress
    }

    fn job_runs(&self, step: u64) -> bool {
        self.job_started.is_some_and(|start| step.saturating_sub(start) <= JOB_STEPS)
    }

    fn is_poll(&self, step: u64, act: &Act, error: &Signature) -> bool {
        let headline = error.headline.to_ascii_lowercase();
        let says = |words: &[&str]| contains_any(&headline, words);
        // No amount of waiting mends these.
        if says(&[
            "unauthorized",
            "forbidden",
            "command not found",
            "unknown flag",
            "unknown command",
        ]) {
            return false;
        }
        let looks = act.role.only_looks();
        (looks && act.waits())
            || says(&[
                "starting up",
                "not ready",
                "still running",
                "try again later",
                " 503",
                "service unavailable",
            ])
            || (self.job_runs(step)
                && (looks || says(&["refused", "to connect", "not connect", " 502"])))
    }

    fn repeat(
        &mut self,
        step: u64,
        act: &Act,
        error: &Signature,
        tree: &Tree,
        policy: &Policy,
    ) -> Option<Sign> {
        let now = (error.digest, tree.changes, self.waits);
        let earlier =
            self.repeats.take(act.identity).filter(|r| (r.error, r.changes, r.waits) == now);
        let repeat = Repeat {
            exact: act.exact,
            error: error.digest,
            headline: error.headline.clone(),
            count: earlier.as_ref().map_or(0, |earlier| earlier.count).saturating_add(1),
            since: earlier.map_or(step, |earlier| earlier.since),
            changes: tree.changes,
            waits: self.waits,
        };
        let sign = (repeat.count >= policy.repeats.failures).then(|| repeat.sign(act));
        self.repeats.put(act.identity, repeat);
        sign
    }

    fn struggle(
        &mut self,
        step: u64,
        (act, reading): (&Act, &Reading),
        error: &Signature,
        tree: &Tree,
        policy: &Policy,
        progress: &mut Progress,
    ) {
        let earlier = self.struggles.take(act.subject);
        progress.moved = earlier.as_ref().is_some_and(|earlier| earlier.error != error.digest);
        let fresh = Struggle {
            error: error.digest,
            failures: 0,
            versions: 1,
            since: step,
            edits: tree.edits,
            output: error.whole,
            has_repeated: false,
        };
        let mut struggle = earlier.filter(|_| !progress.moved).unwrap_or(fresh);
        let edited = std::mem::replace(&mut struggle.edits, tree.edits) != tree.edits;
        // The advice is to look into the failure. An edit that makes it print more does just that.
        let shows_more = std::mem::replace(&mut struggle.output, error.whole) != error.whole;
        struggle.has_repeated |= edited && !shows_more;
        let edited = edited && !(shows_more && struggle.versions >= policy.churn.failures);
        struggle.failures = struggle.failures.saturating_add(1);
        struggle.versions = struggle.versions.saturating_add(edited.into());
        progress.same_failures = struggle.failures;
        // A refused edit is not a result of the code, and silence hides whether the error moved.
        let speaks_of_code = act.tool == Tool::Shell && !act.role.only_looks() && !error.silent;
        if edited && speaks_of_code && struggle.versions >= policy.churn.failures {
            progress.signs.push(Sign {
                cause: act.subject.with(error.digest).and_count(struggle.since),
                count: struggle.versions,
                since: struggle.since,
                evidence: Evidence::Survived {
                    call: act.label.clone(),
                    error: error.headline.clone(),
                    failures: struggle.failures,
                    is_same: struggle.has_repeated || reading.checks.iter().all(|it| it.ad_hoc),
                },
            });
        }
        self.struggles.put(act.subject, struggle);
    }

    fn swing(&mut self, step: u64, edit: &Edit, policy: &Policy) -> Option<Sign> {
        let file = Digest::of(&edit.path);
        let held = self.contents.take(file);
        let last_change = self.last_changes.take(file);
        let (from, to) = match edit.change {
            Change::Replace { from, to } => (from, to),
            Change::Write(content) => {
                self.contents.put(file, content);
                (held?, content)
            }
            Change::Undo => last_change.map(|(from, to)| (to, from))?,
            Change::Restore | Change::Delete | Change::Unknown => return None,
        };
        self.last_changes.put(file, (from, to));
        let place = file.with(from.min(to)).with(from.max(to));
        let swing = match self.swings.take(place).filter(|earlier| earlier.to == from && from != to)
        {
            Some(earlier) => Swing { to, undos: earlier.undos.saturating_add(1), ..earlier },
            None => Swing { to, undos: 0, since: step, passes: self.passes },
        };
        // Taking a working fix out to compare, and putting it back, is good practice.
        let allowance = u32::from(swing.passes != self.passes);
        let sign = (swing.undos >= policy.churn.undos.saturating_add(allowance)).then(|| Sign {
            cause: place,
            count: swing.undos,
            since: swing.since,
            evidence: Evidence::Undone { file: excerpt(path::file_name(&edit.path), 80) },
        });
        self.swings.put(place, swing);
        sign
    }
}

impl Repeat {
    fn sign(&self, act: &Act) -> Sign {
        Sign {
            cause: act.identity.and_count(self.since),
            count: self.count,
            since: self.since,
            evidence: Evidence::Repeated {
                tool: act.tool,
                call: act.label.clone(),
                error: self.headline.clone(),
            },
        }
    }
}
