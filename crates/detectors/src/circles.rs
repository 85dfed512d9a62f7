//! Notices a run going round: `loop` and `churn`.

mod detections;
mod rereads;

use sakshi_analysis::edits::{Change, Edit};
use sakshi_analysis::role::Role;
use sakshi_analysis::signature::Signature;
use sakshi_analysis::{CompletedCall, ParsedCall, RecentMap};
use sakshi_checks::Outcome;
use sakshi_evidence::TreeState;
use sakshi_model::event::Tool;
use sakshi_model::question::Settlement;
use sakshi_model::question::key::stuck_topic;
use sakshi_model::{FindingKind, Status};
use sakshi_policy::{Faculty, Policy};
use sakshi_text::{Digest, contains_any, excerpt, path};
use serde::{Deserialize, Serialize};

use crate::{Context, Detection, Detector, Kind, rut};
use detections::Round;
use rereads::Rereads;

pub const LOOP: FindingKind = FindingKind::named("loop");
pub const CHURN: FindingKind = FindingKind::named("churn");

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
struct PersistentError {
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
struct Reversal {
    to: Digest,
    undos: u32,
    since: u64,
    passes: u64,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Circles {
    repeats: RecentMap<Repeat, 16>,
    struggles: RecentMap<PersistentError, 16>,
    swings: RecentMap<Reversal, 24>,
    /// Each command's passing faults in a row, and the step of the first.
    faults: RecentMap<(u32, u64), 8>,
    /// Each file's last change, as the texts before and after it.
    last_changes: RecentMap<(Digest, Digest), 16>,
    /// What each wholly written file holds.
    contents: RecentMap<Digest, 16>,
    rereads: Rereads,
    waits: u64,
    /// Counts runs of the code that went well.
    passes: u64,
    job_started: Option<u64>,
}

impl Detector for Circles {
    const KINDS: &[Kind] = &[
        Kind::new(
            LOOP,
            "Going in circles",
            "The same call fails or shows the same, with nothing changed",
        ),
        Kind::new(
            CHURN,
            "Edits miss the cause",
            "Edits go on and the error stays, or edits undo each other",
        ),
    ];

    /// Edits after a new request are for that request, and no attempts at an old error.
    fn on_guidance(&mut self, is_request: bool, _: &mut Context<'_>) {
        if is_request {
            self.struggles = RecentMap::default();
        }
    }

    fn before_running(&mut self, parsed: &ParsedCall, cx: &mut Context<'_>) {
        let Some(repeat) = self.repeats.get(parsed.identity) else { return };
        let now = (parsed.exact, cx.tree.changes, self.waits);
        if (repeat.exact, repeat.changes, repeat.waits) == now
            && repeat.count >= cx.policy.repeats.failures
        {
            cx.report(detections::about_to_repeat(&repeat.round(parsed), parsed, &repeat.headline));
        }
    }

    fn on_result(&mut self, completed: &CompletedCall<'_>, cx: &mut Context<'_>) {
        let CompletedCall { step, parsed, result, .. } = *completed;
        self.waits += u64::from(parsed.sleeps());
        if result.status == Status::Running || parsed.starts_job() {
            self.job_started = Some(step);
        }
        if sakshi_analysis::took_effect(parsed, result.status) {
            let swings = parsed.edits.iter().filter_map(|it| self.swing(completed, it, cx.policy));
            swings.last().into_iter().for_each(|it| cx.report(it));
        }
        let earlier_faults = self.faults.take(parsed.subject);
        match &result.error {
            Some(error) => self.on_failure(completed, error, earlier_faults, cx),
            None if result.status == Status::Running => {}
            None => self.on_success(completed, earlier_faults, cx),
        }
        rut::leave(parsed, cx);
        // A command that works ends any question about its failing.
        if result.status == Status::Ok && result.outcome.is_none_or(Outcome::is_result) {
            cx.questions.settle(&stuck_topic(parsed.aim), Settlement::Recovered);
        }
    }
}

impl Circles {
    fn on_failure(
        &mut self,
        completed: &CompletedCall<'_>,
        error: &Signature,
        earlier_faults: Option<(u32, u64)>,
        cx: &mut Context<'_>,
    ) {
        let CompletedCall { step, parsed, .. } = *completed;
        let is_waiting = parsed.role.only_looks() && parsed.waits();
        // A passing fault neither goes on with a circle nor ends one.
        if error.is_transient && cx.policy.has(Faculty::Budget) && !is_waiting {
            let (count, since) =
                earlier_faults.map_or((1, step), |(count, since)| (count.saturating_add(1), since));
            self.faults.put(parsed.subject, (count, since));
            cx.notes.polling = count <= cx.policy.budget().convergence.max_transient_retries;
            (cx.notes.is_transient, cx.notes.same_failures) = (true, count);
            if !cx.notes.polling {
                let cause = parsed.subject.and("transient").and_count(since);
                let round = Round { cause, count, since };
                cx.report(detections::exhausted(&round, parsed, &error.headline));
            }
        } else if self.is_poll(step, parsed, error) {
            cx.notes.polling = true;
        } else {
            if !parsed.sleeps()
                && let Some(found) = self.repeat(completed, error, cx.tree, cx.policy)
            {
                cx.report(found);
            }
            self.struggle(completed, error, cx);
        }
    }

    fn on_success(
        &mut self,
        completed: &CompletedCall<'_>,
        earlier_faults: Option<(u32, u64)>,
        cx: &mut Context<'_>,
    ) {
        let CompletedCall { step, parsed, result, .. } = *completed;
        self.repeats.take(parsed.identity);
        if result.status == Status::Ok && !parsed.waits() && !self.job_runs(step) {
            let stretch = (cx.tree.changes, self.waits);
            if let Some(round) = self.rereads.record(completed, stretch, cx.policy.repeats.looks) {
                cx.report(detections::reread(&round, parsed));
            }
        }
        if result.outcome.is_none_or(Outcome::is_result) {
            let retries = cx.policy.budget().convergence.max_transient_retries;
            cx.notes.moved = self.struggles.take(parsed.subject).is_some()
                || earlier_faults.is_some_and(|(count, _)| count > retries);
            let runs_code = matches!(parsed.role, Role::Check(_) | Role::Run | Role::Experiment);
            self.passes += u64::from(runs_code && parsed.edits.is_empty());
        }
    }

    fn job_runs(&self, step: u64) -> bool {
        self.job_started.is_some_and(|start| step.saturating_sub(start) <= JOB_STEPS)
    }

    fn is_poll(&self, step: u64, parsed: &ParsedCall, error: &Signature) -> bool {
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
        let looks = parsed.role.only_looks();
        (looks && parsed.waits())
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
        &CompletedCall { step, parsed, .. }: &CompletedCall<'_>,
        error: &Signature,
        tree: &TreeState,
        policy: &Policy,
    ) -> Option<Detection> {
        let now = (error.digest, tree.changes, self.waits);
        let earlier =
            self.repeats.take(parsed.identity).filter(|r| (r.error, r.changes, r.waits) == now);
        let repeat = Repeat {
            exact: parsed.exact,
            error: error.digest,
            headline: error.headline.clone(),
            count: earlier.as_ref().map_or(0, |earlier| earlier.count).saturating_add(1),
            since: earlier.map_or(step, |earlier| earlier.since),
            changes: tree.changes,
            waits: self.waits,
        };
        let is_loop = repeat.count >= policy.repeats.failures;
        let detection =
            is_loop.then(|| detections::repeated(&repeat.round(parsed), parsed, &repeat.headline));
        self.repeats.put(parsed.identity, repeat);
        detection
    }

    fn struggle(&mut self, completed: &CompletedCall<'_>, error: &Signature, cx: &mut Context<'_>) {
        let CompletedCall { step, parsed, result, .. } = *completed;
        let (edits, policy) = (cx.tree.edits, cx.policy);
        let earlier = self.struggles.take(parsed.subject);
        cx.notes.moved = earlier.as_ref().is_some_and(|earlier| earlier.error != error.digest);
        let fresh = PersistentError {
            error: error.digest,
            failures: 0,
            versions: 1,
            since: step,
            edits,
            output: error.whole,
            has_repeated: false,
        };
        let mut struggle = earlier.filter(|_| !cx.notes.moved).unwrap_or(fresh);
        let edited = std::mem::replace(&mut struggle.edits, edits) != edits;
        // The advice is to look into the failure. An edit that makes it print more does just that.
        let shows_more = std::mem::replace(&mut struggle.output, error.whole) != error.whole;
        struggle.has_repeated |= edited && !shows_more;
        let edited = edited && !(shows_more && struggle.versions >= policy.churn.failures);
        struggle.failures = struggle.failures.saturating_add(1);
        struggle.versions = struggle.versions.saturating_add(edited.into());
        cx.notes.same_failures = struggle.failures;
        // A refused edit is not a result of the code, and silence hides whether the error moved.
        let speaks_of_code =
            parsed.tool == Tool::Shell && !parsed.role.only_looks() && !error.silent;
        if edited && speaks_of_code && struggle.versions >= policy.churn.failures {
            let cause = parsed.subject.with(error.digest).and_count(struggle.since);
            let round = Round { cause, count: struggle.versions, since: struggle.since };
            // A suite that printed something else each round beside its first error may have got further.
            let is_sure = struggle.has_repeated || result.checks.iter().all(|it| it.ad_hoc);
            let found = detections::survived(&round, parsed, &error.headline, struggle.failures);
            cx.report(Detection { is_sure, ..found });
        }
        self.struggles.put(parsed.subject, struggle);
    }

    fn swing(
        &mut self,
        &CompletedCall { step, parsed, .. }: &CompletedCall<'_>,
        edit: &Edit,
        policy: &Policy,
    ) -> Option<Detection> {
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
            Some(earlier) => Reversal { to, undos: earlier.undos.saturating_add(1), ..earlier },
            None => Reversal { to, undos: 0, since: step, passes: self.passes },
        };
        // Taking a working fix out to compare, and putting it back, is good practice.
        let allowance = u32::from(swing.passes != self.passes);
        let detection = (swing.undos >= policy.churn.undos.saturating_add(allowance)).then(|| {
            let round = Round { cause: place, count: swing.undos, since: swing.since };
            detections::undone(&round, parsed, &excerpt(path::file_name(&edit.path), 80))
        });
        self.swings.put(place, swing);
        detection
    }
}

impl Repeat {
    fn round(&self, parsed: &ParsedCall) -> Round {
        Round { cause: parsed.identity.and_count(self.since), count: self.count, since: self.since }
    }
}
