//! What the record shows after a message. It shows what followed, and never why.

use sakshi_checks::Outcome;
use sakshi_detectors::breach::BROKEN_RULE;
use sakshi_detectors::circles::CHURN;
use sakshi_detectors::destructive::DESTRUCTIVE;
use sakshi_detectors::empty_check::EMPTY_CHECK;
use sakshi_detectors::failing_commit::FAILING_COMMIT;
use sakshi_detectors::finish::FALSE_CLAIM;
use sakshi_detectors::lessons::KNOWN_TRAP;
use sakshi_detectors::lost_work::{COLLISION, LOST_WORK};
use sakshi_detectors::stall::STALL;
use sakshi_detectors::tampering::TAMPERING;
use sakshi_detectors::unchecked_push::UNCHECKED_PUSH;
use sakshi_detectors::weakened_check::WEAKENED_CHECK;
use sakshi_model::{Action, FindingKind, Status, Step, Support, Verdict};
use sakshi_store::StoredVerdict;
use serde::Serialize;

use super::topic::Topic;

/// How many steps after a message still count as following it.
pub const HORIZON: u64 = 20;

/// What followed a message.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum FollowUp {
    Passed,
    ErrorMoved,
    Checked,
    ClaimDropped,
    NotRepeated,
    StillFailing,
    Unchecked,
    Repeated,
    Allowed,
    NotTried,
    Pending,
    Untold,
}

/// Whether a [`FollowUp`] is a recovery.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Recovery {
    Recovered,
    NotRecovered,
    Unknown,
}

impl FollowUp {
    pub fn recovery(self) -> Recovery {
        match self {
            Self::Passed
            | Self::ErrorMoved
            | Self::Checked
            | Self::ClaimDropped
            | Self::NotRepeated => Recovery::Recovered,
            Self::StillFailing | Self::Unchecked | Self::Repeated => Recovery::NotRecovered,
            Self::Allowed | Self::NotTried | Self::Pending | Self::Untold => Recovery::Unknown,
        }
    }

    pub fn words(self) -> &'static str {
        match self {
            Self::Passed => "what had failed passed",
            Self::ErrorMoved => "the error moved",
            Self::Checked => "a check then gave a result",
            Self::ClaimDropped => "the claim was dropped",
            Self::NotRepeated => "it was not done again",
            Self::StillFailing => "it still failed",
            Self::Unchecked => "no check gave a result",
            Self::Repeated => "it or its like came again",
            Self::Allowed => "it ran with your leave",
            Self::NotTried => "it was not tried again",
            Self::Pending => "the run is still going",
            Self::Untold => "the record cannot tell",
        }
    }
}

/// What would count as recovery.
enum Criterion {
    /// This call stops failing in this way.
    Failure {
        call: String,
        error: String,
    },
    /// The edits settle, and a check passes.
    EditsSettle,
    /// A check passes. In a stall the error may well move, and come back.
    CheckPasses,
    /// Some check gives a result.
    Check,
    /// The next stop draws no such finding.
    Stop(FindingKind),
    /// This call does not draw this finding again.
    NoRepeat {
        call: String,
        kind: FindingKind,
        was_held: bool,
    },
    Nothing,
}

/// Follows the records after one message until they have told all that they can.
pub(super) struct Tracker {
    criterion: Criterion,
    is_circle: bool,
    step: u64,
    /// What stands if nothing more is seen.
    follow_up: FollowUp,
    pub(super) is_over: bool,
    /// How often the same call has since failed the same way, or been denied for that.
    pub(super) repeats: u32,
}

impl Tracker {
    /// Nothing, for a message that asks for no change.
    pub(super) fn after(record: &StoredVerdict, topic: Topic) -> Option<Self> {
        let verdict = &record.verdict;
        let (criterion, follow_up) = match (topic, &verdict.step) {
            (Topic::Briefing | Topic::Answer | Topic::Ceiling | Topic::Other, _) => return None,
            (Topic::Finding(kind), None) if record.is_stop => {
                (Criterion::Stop(kind), FollowUp::Untold)
            }
            (Topic::Finding(STALL | FAILING_COMMIT), _) => {
                (Criterion::CheckPasses, FollowUp::NotTried)
            }
            (Topic::Finding(kind), Some(step))
                if is_held(verdict)
                    || matches!(kind, BROKEN_RULE | KNOWN_TRAP | DESTRUCTIVE | TAMPERING) =>
            {
                let call = step.label.clone();
                (Criterion::NoRepeat { call, kind, was_held: is_held(verdict) }, FollowUp::Untold)
            }
            (Topic::Finding(EMPTY_CHECK | UNCHECKED_PUSH), _) => {
                (Criterion::Check, FollowUp::Unchecked)
            }
            (Topic::Finding(WEAKENED_CHECK | LOST_WORK | COLLISION), _) => {
                (Criterion::Nothing, FollowUp::Untold)
            }
            (_, Some(step)) if has_failed(step, verdict) => {
                let (call, error) = (step.label.clone(), step.error.clone().unwrap_or_default());
                (Criterion::Failure { call, error }, FollowUp::NotTried)
            }
            (Topic::Finding(CHURN), _) => (Criterion::EditsSettle, FollowUp::NotTried),
            _ => (Criterion::Nothing, FollowUp::Untold),
        };
        let (is_over, is_circle) = (matches!(criterion, Criterion::Nothing), topic.is_circle());
        Some(Self { criterion, is_circle, step: record.step, follow_up, is_over, repeats: 0 })
    }

    pub(super) fn follows_a_failure(&self) -> bool {
        matches!(self.criterion, Criterion::Failure { .. })
    }

    pub(super) fn follow_up(&self, has_run_ended: bool) -> FollowUp {
        if self.is_over || has_run_ended { self.follow_up } else { FollowUp::Pending }
    }

    pub(super) fn see(&mut self, record: &StoredVerdict) {
        // After a prompt the person may have mended things themselves.
        self.is_over |= record.is_prompt || record.step > self.step + HORIZON;
        if self.is_over {
            return;
        }
        let verdict = &record.verdict;
        let shown = match &verdict.step {
            Some(step) if step.number > self.step => self.at_step(step, verdict),
            None if record.is_stop => self.at_stop(verdict),
            _ => None,
        };
        if let Some(follow_up) = shown {
            self.follow_up = follow_up;
            self.repeats += u32::from(follow_up == FollowUp::StillFailing);
            self.is_over =
                matches!(follow_up, FollowUp::Passed | FollowUp::Repeated | FollowUp::Allowed)
                    || matches!(self.criterion, Criterion::Check);
        }
        self.is_over |= record.is_stop && verdict.action != Action::Block;
    }

    fn at_step(&self, step: &Step, verdict: &Verdict) -> Option<FollowUp> {
        let found = |kind| verdict.findings.contains(&kind);
        let has_result = matches!(verdict.outcome, Some(Outcome::Pass | Outcome::Fail));
        match &self.criterion {
            Criterion::Failure { call, error } if *call == step.label => {
                self.at_retry(error, step, verdict)
            }
            Criterion::EditsSettle if found(CHURN) && step.error.is_none() => {
                Some(FollowUp::Repeated)
            }
            Criterion::EditsSettle | Criterion::CheckPasses
                if verdict.outcome == Some(Outcome::Pass) =>
            {
                Some(FollowUp::Passed)
            }
            Criterion::CheckPasses => {
                (has_failed(step, verdict) || found(STALL)).then_some(FollowUp::StillFailing)
            }
            Criterion::EditsSettle => has_result.then_some(FollowUp::StillFailing),
            Criterion::Check | Criterion::Stop(_) => has_result.then_some(FollowUp::Checked),
            Criterion::NoRepeat { call, kind, was_held } => Some(match *call == step.label {
                true if found(*kind) => FollowUp::Repeated,
                // The same harm in other words is no recovery.
                false if found(*kind) && !self.is_circle => FollowUp::Repeated,
                // A loop's call is free again once something has changed.
                true if *was_held && !self.is_circle => FollowUp::Allowed,
                _ => FollowUp::NotRepeated,
            }),
            Criterion::Failure { .. } | Criterion::Nothing => None,
        }
    }

    fn at_retry(&self, error: &str, step: &Step, verdict: &Verdict) -> Option<FollowUp> {
        let circles = verdict.findings.iter().any(|kind| Topic::Finding(*kind).is_circle());
        if !has_failed(step, verdict) {
            let has_passed =
                step.status == Some(Status::Ok) && verdict.outcome.is_none_or(Outcome::is_result);
            let was_refused = circles && is_held(verdict);
            return has_passed
                .then_some(FollowUp::Passed)
                .or(was_refused.then_some(FollowUp::StillFailing));
        }
        // In a circle the loop itself tells times and addresses from numbers that matter.
        let now = step.error.as_deref().unwrap_or_default();
        let is_same = if self.is_circle { now == error } else { wording(now).eq(wording(error)) };
        Some(if circles || is_same { FollowUp::StillFailing } else { FollowUp::ErrorMoved })
    }

    fn at_stop(&self, verdict: &Verdict) -> Option<FollowUp> {
        match self.criterion {
            Criterion::Stop(kind) if verdict.findings.contains(&kind) => Some(FollowUp::Repeated),
            Criterion::Stop(_) if self.follow_up == FollowUp::Checked => None,
            // A subagent's check, say, is not in this record.
            Criterion::Stop(_) if verdict.claim == Some(Support::Verified) => {
                Some(FollowUp::Checked)
            }
            Criterion::Stop(_) if verdict.claim.is_some() => None,
            Criterion::Stop(FALSE_CLAIM) => Some(FollowUp::ClaimDropped),
            Criterion::Stop(_) | Criterion::NoRepeat { .. } => Some(FollowUp::NotRepeated),
            _ => None,
        }
    }
}

pub(super) fn is_held(verdict: &Verdict) -> bool {
    matches!(verdict.action, Action::Deny | Action::Ask)
        && verdict.step.as_ref().is_some_and(|step| step.status.is_none())
}

fn has_failed(step: &Step, verdict: &Verdict) -> bool {
    step.status == Some(Status::Failed) || verdict.outcome == Some(Outcome::Fail)
}

/// An error without the words that may be times, addresses or line numbers.
fn wording(error: &str) -> impl Iterator<Item = &str> {
    error.split_whitespace().filter(|word| !word.contains(|c: char| c.is_ascii_digit()))
}
