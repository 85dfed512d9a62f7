//! Why a check gives the results that it does, as an explanation that can be revised.
//!
//! The restricted family holds one candidate: the results follow from the agent's edits. The open
//! family adds those that this working assumption leaves out.

mod history;
mod model;
mod probe;
mod rules;
#[cfg(test)]
mod tests;

use std::f64::consts::LOG2_E;

use sakshi_inference::{Belief, Evidence, Families, Family, InferenceError, Prospect};
use sakshi_model::Explanation;
use sakshi_policy::InquiryRules as Rules;
use serde::{Deserialize, Serialize};

use history::History;
use model::{Symptom, Trial};

pub use history::{CheckResult, Code, Observation};
pub use probe::Probe;

/// A change of mind about a check.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Revision {
    /// An excluded explanation has taken the lead.
    Open {
        explanation: Explanation,
        probability: f64,
        /// The next step that teaches most for its cost, if any is worth it.
        probe: Option<Probe>,
        /// What that step is expected to teach, or 0 without one.
        gain_bits: f64,
    },
    /// The edits explain the results again.
    Closed,
}

/// What is believed about one check.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Inquiry {
    /// Log likelihoods in the order of [`Explanation::ALL`]. The priors stay in the policy.
    evidence: [f64; Explanation::ALL.len()],
    history: History,
    leading: Explanation,
}

impl Inquiry {
    /// The explanation in force: the one last opened, or else the edits.
    pub fn leading(&self) -> Explanation {
        self.leading
    }

    /// Takes in one run of the check.
    pub fn observe(&mut self, observation: &Observation, rules: &Rules) -> Option<Revision> {
        let (trial, symptom) = self.history.record(observation)?;
        self.weigh(trial, symptom, rules).unwrap_or_else(|_| {
            // Only damaged state is refused, and it must not silence this check for good.
            *self = Self::default();
            None
        })
    }

    fn weigh(
        &mut self,
        trial: Trial,
        symptom: Symptom,
        rules: &Rules,
    ) -> Result<Option<Revision>, InferenceError> {
        let families = Families::new(rules::prior(rules)?, &[Explanation::Edits as usize])?;
        let prior = families.prior(Family::Open);
        let mut evidence = Evidence::from_log_likelihoods(self.evidence)?;
        evidence.fade(prior, rules.fade)?;
        evidence.observe(&trial.channel()?, sakshi_inference::Observation::Seen(symptom.into()))?;
        self.evidence.copy_from_slice(evidence.log_likelihoods());

        let belief = evidence.posterior(prior)?;
        let explanation = self.choose(families.compare(&evidence)?.selected(), &belief, rules);
        if std::mem::replace(&mut self.leading, explanation) == explanation {
            return Ok(None);
        }
        if explanation == Explanation::Edits {
            return Ok(Some(Revision::Closed));
        }
        let best = self.best_probe(symptom, &belief, rules)?;
        Ok(Some(Revision::Open {
            explanation,
            probability: belief.probabilities()[explanation as usize],
            probe: best.map(|(probe, _)| probe),
            gain_bits: best.map_or(0.0, |(_, prospect)| prospect.gain.bits()),
        }))
    }

    /// Any one red result tips the evidence towards the open family, so an explanation must also be
    /// the most probable before it is voiced. It then stays while it is a close second to the
    /// edits, so that a near tie is not announced at every turn.
    fn choose(&self, favoured: Family, belief: &Belief, rules: &Rules) -> Explanation {
        let chance = |explanation: Explanation| belief.probabilities()[explanation as usize];
        let overtakes = |rival: &Explanation| chance(*rival) > chance(self.leading);
        if favoured == Family::Restricted || chance(Explanation::Edits) >= rules.settled {
            return Explanation::Edits;
        }
        match Explanation::ALL[belief.most_probable()] {
            Explanation::Edits if Explanation::ALL[1..].iter().any(overtakes) => Explanation::Edits,
            Explanation::Edits => self.leading,
            excluded => excluded,
        }
    }

    fn best_probe(
        &self,
        symptom: Symptom,
        belief: &Belief,
        rules: &Rules,
    ) -> Result<Option<(Probe, Prospect)>, InferenceError> {
        let (mut probes, mut prospects) = (Vec::new(), Vec::new());
        for probe in Probe::ALL {
            let channel = match probe {
                // Rerunning an error that has just repeated is the way into a loop.
                Probe::RerunUnchanged if symptom == Symptom::SameError => continue,
                Probe::RerunUnchanged => self.history.bare_rerun().channel()?,
                Probe::RunOnBase if self.history.knows_base() => continue,
                Probe::RunOnBase => self.history.trial(Code::Untouched).channel()?,
                Probe::CheckDependency => model::dependency_check()?,
            };
            let gain = channel.information_gain(belief)?;
            probes.push(probe);
            prospects.push(Prospect { utility: 0.0, gain, cost: rules::cost_bits(rules, probe) });
        }
        // Costs are in bits, and a nat is worth this many.
        let best = sakshi_inference::best_prospect(&prospects, LOG2_E)?;
        Ok(best.map(|index| (probes[index], prospects[index])))
    }
}
