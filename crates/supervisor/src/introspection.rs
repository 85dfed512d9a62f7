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
use serde::{Deserialize, Serialize};

use crate::event::SelfReport;
use crate::evidence::Scope;
use crate::evidence::record::Record;
use crate::policy::Policy;
use crate::text::excerpt;
use crate::verdict::{Support, Verdict};

pub use deliberation::{Candidate, Undecidable};
pub(crate) use deliberation::{Floor, deliberate};
pub use reflection::Reflection;
pub(crate) use reflection::reflect;

/// The tools of sakshi's own MCP server. A call of one neither does nor shows anything.
pub const OWN_TOOLS: [&str; 13] = [
    "reflect",
    "appraise",
    "transform",
    "deliberate",
    "receipt",
    "ask",
    "remember",
    "recall",
    "revise",
    "connect",
    "forget",
    "ceremony_batch",
    "ceremony_rewrite",
];

const MOST_REPORTS: usize = 8;
const LONGEST_WORDS: usize = 240;
/// A report is dropped after this many half-lives of a factor.
const LASTS: f64 = 6.0;
/// What claiming more than the record shows adds to self-delusion.
const OVERCLAIM: f64 = 0.1;

/// Which of [`OWN_TOOLS`] a host's name for a tool, such as `mcp__sakshi__reflect`, stands for.
pub fn own_tool(name: &str) -> Option<&'static str> {
    let (_, tool) = name.strip_prefix("mcp_")?.rsplit_once("_sakshi_").or_else(|| {
        let tool = name.strip_prefix("mcp_sakshi_")?;
        Some(("", tool))
    })?;
    OWN_TOOLS.into_iter().find(|own| *own == tool.trim_start_matches('_'))
}

/// A self-report, and what the record makes of it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Testimony {
    /// What was said, redacted and on one short line.
    pub report: SelfReport,
    /// For an impression: the nature that it was granted.
    pub nature: Option<Support>,
    /// Why that is less than it claimed, as a clause.
    pub shortfall: Option<String>,
    /// Why it no longer counts, as a clause.
    pub withdrawn: Option<String>,
    at_ms: i64,
    /// For a turning: the level that the record last gave its target, and when.
    basis: Option<(f64, i64)>,
}

/// What a testimony is held against.
pub(crate) struct Facts<'a> {
    pub(crate) policy: &'a Policy,
    /// The mind that the record alone has made.
    pub(crate) mind: &'a Mind,
    pub(crate) record: &'a Record,
    pub(crate) scope: &'a Scope,
    pub(crate) at_ms: i64,
}

/// A run's latest testimonies, and the mind with those that stand.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Account {
    testimonies: Vec<Testimony>,
    mind: Option<Box<Mind>>,
}

impl Account {
    pub(crate) fn is_empty(&self) -> bool {
        self.testimonies.is_empty()
    }

    pub(crate) fn mind(&self) -> Option<&Mind> {
        self.mind.as_deref()
    }

    pub(crate) fn hear(&mut self, report: &SelfReport, facts: &Facts<'_>) -> Testimony {
        // Only what is kept is judged, so that the stored event replays alike.
        let words = excerpt(&crate::redact_and_shorten(report.words(), 512), LONGEST_WORDS);
        let mut testimony = Testimony {
            report: report.reworded(words),
            nature: None,
            shortfall: None,
            withdrawn: None,
            at_ms: facts.at_ms,
            basis: None,
        };
        match &testimony.report {
            SelfReport::Appraise(impression, words) => {
                let (nature, shortfall) = grounds::grant(impression, words, facts);
                (testimony.nature, testimony.shortfall) = (Some(nature), shortfall);
            }
            SelfReport::Transform(target, _) => {
                testimony.basis = Some((facts.mind.level(*target), facts.mind.at_ms()));
            }
        }
        // Saying it again does not make it count twice.
        self.testimonies.retain(|earlier| !earlier.is_like(&testimony));
        self.testimonies.push(testimony.clone());
        self.testimonies.drain(..self.testimonies.len().saturating_sub(MOST_REPORTS));
        testimony
    }

    /// Withdraws what the record no longer bears out, and lays the rest over its mind.
    pub(crate) fn review(&mut self, facts: &Facts<'_>, verdict: &mut Verdict) {
        let tuning = &facts.policy.appraisal;
        self.testimonies.retain(|it| half_lives(tuning, it.at_ms, facts.at_ms) <= LASTS);
        self.mind = None;
        for testimony in self.testimonies.iter_mut().filter(|it| it.withdrawn.is_none()) {
            testimony.withdrawn = testimony.contradiction(facts, verdict);
            if testimony.withdrawn.is_some() {
                verdict.testimonies.push(testimony.clone());
            } else {
                let mind = self.mind.get_or_insert_with(|| Box::new(facts.mind.clone()));
                testimony.lay_over(mind, tuning, facts.at_ms);
            }
        }
    }
}

fn half_lives(tuning: &Tuning, from_ms: i64, to_ms: i64) -> f64 {
    to_ms.saturating_sub(from_ms).max(0) as f64 / tuning.decay.factor_half_life_ms as f64
}

impl Testimony {
    fn is_like(&self, other: &Self) -> bool {
        match (&self.report, &other.report) {
            (SelfReport::Appraise(one, _), SelfReport::Appraise(other, _)) => {
                (one.gate, one.outcome) == (other.gate, other.outcome)
            }
            (SelfReport::Transform(one, _), SelfReport::Transform(other, _)) => one == other,
            _ => false,
        }
    }

    fn contradiction(&mut self, facts: &Facts<'_>, verdict: &Verdict) -> Option<String> {
        match &self.report {
            SelfReport::Appraise(impression, words) => {
                let (nature, shortfall) = grounds::grant(impression, words, facts);
                shortfall.filter(|_| Some(nature) < self.nature)
            }
            SelfReport::Transform(target, _) => {
                let (level, at_ms) = (facts.mind.level(*target), facts.mind.at_ms());
                let (before, since) = self.basis.replace((level, at_ms))?;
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

    fn lay_over(&self, mind: &mut Mind, tuning: &Tuning, at_ms: i64) {
        let kept = (-half_lives(tuning, self.at_ms, at_ms)).exp2();
        match &self.report {
            SelfReport::Appraise(it, _) => {
                let intensity = it.intensity.min(1.0) * kept;
                // Good news that the record denies lifts nothing.
                let is_denied = self.shortfall.is_some() && self.nature == Some(Support::Assumed);
                let outcome = if is_denied { Outcome::Neutral } else { it.outcome };
                let mut contact = Contact::new(at_ms, it.gate, outcome, intensity, "report");
                contact.nature = self.nature.map(Support::nature);
                // A seed would let the agent teach its project what to expect.
                mind.meet(tuning, &contact.with_streak(0), &mut Seeds::new());
                // What is read or heard can never be granted in full, so claiming that is no fault.
                if self.shortfall.is_some() && matches!(it.gate, Gate::Tongue | Gate::Body) {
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
}

#[cfg(test)]
mod tests {
    use super::own_tool;

    #[test]
    fn our_tools_are_known_in_each_hosts_spelling() {
        for name in ["mcp__sakshi__ask", "mcp_sakshi_ask", "mcp__plugin_x_sakshi__ask"] {
            assert_eq!(own_tool(name), Some("ask"), "{name}");
        }
        for name in ["ask", "mcp__other__ask", "mcp_sakshi_files_write", "mcp__notsakshi__ask"] {
            assert_eq!(own_tool(name), None, "{name}");
        }
    }
}
