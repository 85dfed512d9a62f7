//! One agent: living a day, replaying it, and being scored.

use sakshi_inference::{Belief, Channel, Counts, Learning, Precision};

use super::exposure::Exposure;
use super::{Condition, Design, POSITIVE_EVENT};
use crate::Result;
use crate::stream::Stream;
use crate::studies::{mirrored, mirrored_states, seen};

/// What an agent starts with.
pub(super) struct AgentModel {
    /// The shape of its first counts.
    pub(super) shape: Channel,
    pub(super) transition: Channel,
    pub(super) prior: Belief,
    pub(super) learning: Learning,
}

impl AgentModel {
    /// The same mind with the names of its two states exchanged.
    pub(super) fn relabelled(&self) -> Result<Self> {
        let columns = self.transition.columns().iter().rev();
        let next = columns.map(|next| Ok(mirrored(next)?.probabilities().to_vec()));
        Ok(Self {
            shape: mirrored_states(&self.shape)?,
            transition: Channel::from_columns(&next.collect::<Result<Vec<_>>>()?)?,
            prior: mirrored(&self.prior)?,
            learning: self.learning,
        })
    }
}

#[derive(Clone)]
pub(super) struct Agent<'a> {
    design: &'a Design,
    mind: &'a AgentModel,
    counts: Counts,
    pub(super) days: Vec<f64>,
    pub(super) replayed: usize,
}

/// A model that has stopped learning, and its scores.
pub(crate) struct Frozen {
    pub(crate) likelihood: Channel,
    /// Its mean belief, over the evaluation trials, that things go well.
    pub(crate) well: f64,
    pub(super) optimism: f64,
    pub(super) brier: f64,
    pub(super) log_loss: f64,
}

impl<'a> Agent<'a> {
    /// An agent at the end of its baseline.
    pub(super) fn trained(
        design: &'a Design,
        mind: &'a AgentModel,
        concentration: f64,
        exposure: &Exposure,
    ) -> Result<Self> {
        let counts = Counts::concentrated(&mind.shape, concentration)?;
        let mut agent = Self { design, mind, counts, days: Vec::new(), replayed: 0 };
        let mut priors = Vec::with_capacity(design.steps_per_day);
        for day in exposure.training.chunks(design.steps_per_day).take(design.baseline_days) {
            agent.live(day, &mut priors)?;
        }
        Ok(agent)
    }

    /// A copy that has gone through the intervention.
    pub(super) fn after(
        &self,
        condition: Condition,
        precision: Precision,
        exposure: &Exposure,
    ) -> Result<Self> {
        let (mut agent, mut choices) = (self.clone(), exposure.choices.clone());
        let mut priors = Vec::with_capacity(self.design.steps_per_day);
        for day in
            exposure.training.chunks(self.design.steps_per_day).skip(self.design.baseline_days)
        {
            agent.live(day, &mut priors)?;
            for (_, step) in self.recalled(condition, day, &mut choices) {
                agent.take_in(day[step], &priors[step], precision)?;
                agent.replayed += 1;
            }
        }
        Ok(agent)
    }

    /// Learns from each event as it comes, and leaves the prior that it had for each in `priors`.
    fn live(&mut self, day: &[usize], priors: &mut Vec<Belief>) -> Result<()> {
        priors.clear();
        priors.push(self.mind.prior.clone());
        let mut well = 0.0;
        for (step, outcome) in day.iter().enumerate() {
            let posterior = self.take_in(*outcome, &priors[step], Precision::UNIT)?;
            well += posterior.probabilities()[0];
            priors.push(self.mind.transition.predict(&posterior)?);
        }
        self.days.push(well / day.len() as f64);
        Ok(())
    }

    fn take_in(&mut self, outcome: usize, prior: &Belief, precision: Precision) -> Result<Belief> {
        let posterior = prior.updated(self.counts.channel(), seen(outcome), precision)?;
        self.counts.learn(seen(outcome), &posterior, self.mind.learning)?;
        Ok(posterior)
    }

    /// The steps to replay, in the order of time: those that may be chosen each draw a lot, and
    /// the smallest lots win.
    fn recalled(
        &self,
        condition: Condition,
        day: &[usize],
        choices: &mut Stream,
    ) -> Vec<(f64, usize)> {
        let is_positive = |step: &usize| day[*step] == POSITIVE_EVENT;
        let eligible = (0..day.len()).filter(|step| match condition {
            Condition::Positive => is_positive(step),
            Condition::Random => true,
            Condition::None | Condition::Absence => false,
        });
        let mut lots: Vec<(f64, usize)> = eligible.map(|step| (choices.uniform(), step)).collect();
        lots.sort_by(|a, b| a.0.total_cmp(&b.0));
        lots.truncate((0..day.len()).filter(is_positive).count().min(self.design.recall_count));
        lots.sort_by_key(|(_, step)| *step);
        lots
    }

    /// Equations 22 to 24.
    pub(super) fn frozen(&self, exposure: &Exposure) -> Result<Frozen> {
        let (likelihood, prior) = (self.counts.channel().clone(), &self.mind.prior);
        let (mut well, mut brier) = (0.0, 0.0);
        let shares = exposure.evaluation.map(|[when_well, when_poor]| when_well + when_poor);
        for (outcome, [when_well, when_poor]) in exposure.evaluation.into_iter().enumerate() {
            if shares[outcome] > 0.0 {
                let belief =
                    prior.updated(&likelihood, seen(outcome), Precision::UNIT)?.probabilities()[0];
                well += shares[outcome] * belief;
                brier += when_well * (1.0 - belief) * (1.0 - belief) + when_poor * belief * belief;
            }
        }
        let log_loss = Belief::new(shares)?.cross_entropy(&likelihood.predict(prior)?)?.nats();
        let optimism = well * exposure.optimism[0] + (1.0 - well) * exposure.optimism[1];
        Ok(Frozen { likelihood, well: well.min(1.0), optimism, brier, log_loss })
    }
}
