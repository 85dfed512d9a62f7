//! The policy's scores on labelled runs, beside the baselines'.

use sakshi_scoring::{Contender, Labels, Omission, Pairing, PolicyRun, RunName, Scorecard, Trial};
use serde::Serialize;

use crate::review::Review;
use crate::run::RunReview;

/// The JSON of `sakshi review --labels`.
#[derive(Serialize)]
pub struct Scores<'a> {
    by: Option<&'a str>,
    #[serde(flatten)]
    pub card: Scorecard,
    /// The runs and labels that found no partner.
    pub left_out: Vec<Omission>,
    pub notes: Vec<String>,
}

impl Review {
    pub fn pair(&self, labels: &Labels) -> Pairing {
        labels.pair(&self.runs.iter().map(name).collect::<Vec<_>>())
    }
}

impl<'a> Scores<'a> {
    /// Holds a review against the baselines, and its variants against it. `cap` fixes the step cap.
    pub fn of(
        review: &Review,
        variants: &[(String, Review)],
        (labels, pairing): (&'a Labels, Pairing),
        cap: Option<u64>,
    ) -> Self {
        let trials = pairing.pairs.iter().map(|(at, label)| {
            let RunReview { steps, score_inputs, .. } = &review.runs[*at];
            Trial {
                resolved: label.resolved,
                steps: *steps,
                task: label.task.clone(),
                source: label.source.clone(),
                group: label.group.clone(),
                flags: score_inputs.as_ref().map(|it| it.baselines.flags).unwrap_or_default(),
            }
        });
        let variants = variants.iter().map(|(name, variant)| (&**name, variant));
        let contenders = [("sakshi", review)].into_iter().chain(variants).map(|(name, review)| {
            let scored = pairing.pairs.iter().filter_map(|(at, _)| review.runs.get(*at));
            Contender { name: name.to_owned(), policy_runs: scored.map(policy_run).collect() }
        });
        let card = Scorecard::of(&Vec::from_iter(trials), &Vec::from_iter(contenders), cap);
        Self { by: labels.by.as_deref(), card, left_out: pairing.omissions, notes: pairing.notes }
    }
}

fn name(review: &RunReview) -> RunName<'_> {
    let (file, run) = (&*review.file, review.run.as_deref());
    RunName { file, run, is_subagent: review.agent.is_some(), duplicate_of: review.duplicate_of }
}

fn policy_run(review: &RunReview) -> PolicyRun {
    let noise = review.score_inputs.as_ref().map(|it| it.noise).unwrap_or_default();
    PolicyRun { stuck_at: review.stuck_at, noise }
}
