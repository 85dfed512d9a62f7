//! An agent looks at its own run, and has its say about it.
//!
//! A [`SelfReport`] is laid over the mind that the record has made, and is lifted off again when
//! the record stops agreeing. [`Run::mind`](crate::Run::mind), a [`Reflection`] and a
//! [deliberation](crate::Run::deliberate) show the mind with them. The loop's own votes are held on
//! the mind without them, so no report can buy silence, and no admission costs anything.

mod deliberation;
mod grounds;
mod reflection;

use sakshi_appraisal::{Contact, Gate, Grasping, Mind, Outcome, Seeds, Tuning};
use sakshi_evidence::EvidenceScope;
use sakshi_evidence::record::WorkRecord;
use sakshi_model::event::SelfReport;
use sakshi_model::{JudgedReport, Support, Verdict};
use sakshi_policy::Policy;
use sakshi_text::excerpt;
use serde::{Deserialize, Serialize};

pub use deliberation::{Candidate, Undecidable};
pub(crate) use deliberation::{Deliberation, deliberate};
pub use reflection::Reflection;
pub(crate) use reflection::reflect;

const MOST_REPORTS: usize = 8;
const LONGEST_WORDS: usize = 240;
/// A report is dropped after this many half-lives of a factor.
const LASTS: f64 = 6.0;
/// What claiming more than the record shows adds to self-delusion.
const OVERCLAIM: f64 = 0.1;

/// What a self-report is held against.
pub(crate) struct Facts<'a> {
    pub(crate) policy: &'a Policy,
    /// The mind that the record alone has made.
    pub(crate) mind: &'a Mind,
    pub(crate) record: &'a WorkRecord,
    pub(crate) scope: &'a EvidenceScope,
    pub(crate) at_ms: i64,
}

/// A run's latest self-reports, and the mind with those that stand.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct SelfReports {
    testimonies: Vec<JudgedReport>,
    mind: Option<Box<Mind>>,
}

impl SelfReports {
    pub(crate) fn is_empty(&self) -> bool {
        self.testimonies.is_empty()
    }

    pub(crate) fn mind(&self) -> Option<&Mind> {
        self.mind.as_deref()
    }

    pub(crate) fn add(&mut self, report: &SelfReport, facts: &Facts<'_>) -> JudgedReport {
        // Only what is kept is judged, so that the stored event replays alike.
        let words =
            excerpt(&sakshi_secrets::redact_and_shorten(report.words(), 512), LONGEST_WORDS);
        let mut judged = JudgedReport {
            report: report.reworded(words),
            nature: None,
            shortfall: None,
            withdrawn: None,
            at_ms: facts.at_ms,
            basis: None,
        };
        match &judged.report {
            SelfReport::Appraise(impression, words) => {
                let (nature, shortfall) = grounds::grant(impression, words, facts);
                (judged.nature, judged.shortfall) = (Some(nature), shortfall);
            }
            SelfReport::Transform(target, _) => {
                judged.basis = Some((facts.mind.level(*target), facts.mind.at_ms()));
            }
        }
        // Saying it again does not make it count twice.
        self.testimonies.retain(|earlier| !is_like(earlier, &judged));
        self.testimonies.push(judged.clone());
        self.testimonies.drain(..self.testimonies.len().saturating_sub(MOST_REPORTS));
        judged
    }

    /// Withdraws what the record no longer bears out, and lays the rest over its mind.
    pub(crate) fn review(&mut self, facts: &Facts<'_>, verdict: &mut Verdict) {
        let tuning = &facts.policy.appraisal;
        self.testimonies.retain(|it| half_lives(tuning, it.at_ms, facts.at_ms) <= LASTS);
        self.mind = None;
        for judged in self.testimonies.iter_mut().filter(|it| it.withdrawn.is_none()) {
            judged.withdrawn = contradiction(judged, facts, verdict);
            if judged.withdrawn.is_some() {
                verdict.testimonies.push(judged.clone());
            } else {
                let mind = self.mind.get_or_insert_with(|| Box::new(facts.mind.clone()));
                lay_over(judged, mind, tuning, facts.at_ms);
            }
        }
    }
}

fn half_lives(tuning: &Tuning, from_ms: i64, to_ms: i64) -> f64 {
    to_ms.saturating_sub(from_ms).max(0) as f64 / tuning.decay.factor_half_life_ms as f64
}

fn is_like(judged: &JudgedReport, other: &JudgedReport) -> bool {
    match (&judged.report, &other.report) {
        (SelfReport::Appraise(one, _), SelfReport::Appraise(other, _)) => {
            (one.gate, one.outcome) == (other.gate, other.outcome)
        }
        (SelfReport::Transform(one, _), SelfReport::Transform(other, _)) => one == other,
        _ => false,
    }
}

fn contradiction(
    judged: &mut JudgedReport,
    facts: &Facts<'_>,
    verdict: &Verdict,
) -> Option<String> {
    match &judged.report {
        SelfReport::Appraise(impression, words) => {
            let (nature, shortfall) = grounds::grant(impression, words, facts);
            shortfall.filter(|_| Some(nature) < judged.nature)
        }
        SelfReport::Transform(target, _) => {
            let (level, at_ms) = (facts.mind.level(*target), facts.mind.at_ms());
            let (before, since) = judged.basis.replace((level, at_ms))?;
            let tuning = &facts.policy.appraisal;
            let slower = match target {
                sakshi_appraisal::Target::Grasping(_) => tuning.decay.grasping_slower,
                sakshi_appraisal::Target::Factor(_) => 1.0,
            };
            let faded = before * (-half_lives(tuning, since, at_ms) / slower).exp2();
            // A level that is full cannot show that it was stirred again.
            let recurs = level > faded + 1e-9 || (level >= 1.0 && verdict.finding().is_some());
            recurs.then(|| match &verdict.step {
                Some(step) => {
                    format!("step {} (`{}`) stirred it again", step.number, step.label)
                }
                None => "the same trouble came back".to_owned(),
            })
        }
    }
}

fn lay_over(judged: &JudgedReport, mind: &mut Mind, tuning: &Tuning, at_ms: i64) {
    let kept = (-half_lives(tuning, judged.at_ms, at_ms)).exp2();
    match &judged.report {
        SelfReport::Appraise(it, _) => {
            let intensity = it.intensity.min(1.0) * kept;
            // Good news that the record denies lifts nothing.
            let is_denied = judged.shortfall.is_some() && judged.nature == Some(Support::Assumed);
            let outcome = if is_denied { Outcome::Neutral } else { it.outcome };
            let mut contact = Contact::new(at_ms, it.gate, outcome, intensity, "report");
            contact.nature = judged.nature.map(Support::nature);
            // A seed would let the agent teach its project what to expect.
            mind.meet(tuning, &contact.with_streak(0), &mut Seeds::new());
            // What is read or heard can never be granted in full, so claiming that is no fault.
            if judged.shortfall.is_some() && matches!(it.gate, Gate::Tongue | Gate::Body) {
                mind.shift(tuning, at_ms, Grasping::Moha, OVERCLAIM);
            }
        }
        SelfReport::Transform(target, commitment) => {
            let mut tuning = tuning.clone();
            tuning.turning.antidote *= kept;
            // A factor without an antidote stays as it is.
            mind.turn(&tuning, at_ms, *target, Some(commitment)).ok();
        }
    }
}
