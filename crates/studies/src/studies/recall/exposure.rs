//! What one unit meets, drawn once for all its conditions.

use sakshi_inference::Precision;

use super::{Design, coin};
use crate::Result;
use crate::sites::VALENCES;
use crate::stream::Stream;
use crate::studies::seen;

pub(super) struct Exposure {
    pub(super) training: Vec<usize>,
    /// The share of the evaluation trials with each outcome and state, which is all a score needs.
    pub(super) evaluation: [[f64; 2]; VALENCES],
    /// Equation 24 in each mode. It is linear in the mixture of the two.
    pub(super) optimism: [f64; 2],
    /// Each condition chooses its replays from a copy of this.
    pub(super) choices: Stream,
}

impl Exposure {
    pub(super) fn draw(design: &Design, world: usize, replicate: usize) -> Result<Self> {
        let stream = |child| Stream::child(design.seed, &[world, replicate], child);
        let events = |mut stream: Stream, count| -> Result<Vec<(usize, usize)>> {
            let states = stream
                .uniforms(count)
                .into_iter()
                .map(|u| usize::from(u >= design.luckiness[world]));
            states
                .map(|state| Ok((design.world.columns()[state].draw(stream.uniform())?, state)))
                .collect()
        };
        let training = events(stream(0), design.days() * design.steps_per_day)?;
        let mut evaluation = [[0.0; 2]; VALENCES];
        for (outcome, state) in events(stream(1), design.evaluation_trials)? {
            evaluation[outcome][state] += 1.0;
        }

        let (low, high) = design.task_priors;
        let mut optimism = [0.0; 2];
        for uniform in stream(2).uniforms(design.task_trials) {
            let prior = coin((low + (high - low) * uniform).clamp(0.0, 1.0))?;
            for (sum, news) in optimism.iter_mut().zip(&design.news) {
                for kind in 0..news.outcomes() {
                    let posterior = prior.updated(news, seen(kind), Precision::UNIT)?;
                    *sum += posterior.probabilities()[0] - prior.probabilities()[0];
                }
            }
        }
        Ok(Self {
            training: training.into_iter().map(|(outcome, _)| outcome).collect(),
            evaluation: evaluation
                .map(|row| row.map(|count| count / design.evaluation_trials as f64)),
            optimism: optimism.map(|sum| sum / design.task_trials as f64),
            choices: stream(3),
        })
    }
}
