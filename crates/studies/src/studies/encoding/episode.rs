//! One unit: six policies that share their draws.

use sakshi_inference::{Belief, Channel, Family, Observation, Precision, Prospect, softmax_policy};

use super::regime::Regime;
use crate::Result;
use crate::sites::VALENCES;
use crate::stream::Stream;
use crate::studies::{kept_support, seen};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Policy {
    VisualOnly,
    Integrated,
    BoundaryOnly,
    Uniform,
    Restricted,
    YokedSham,
}

/// The sham comes after the policy that it follows.
pub(super) const POLICIES: [Policy; 6] = [
    Policy::VisualOnly,
    Policy::Integrated,
    Policy::BoundaryOnly,
    Policy::Uniform,
    Policy::Restricted,
    Policy::YokedSham,
];

impl Policy {
    pub(super) fn key(self) -> &'static str {
        ["visual-only", "integrated", "boundary-only", "uniform", "restricted", "yoked-sham"]
            [self as usize]
    }

    pub(super) fn family(self) -> Family {
        if self == Self::Restricted { Family::Restricted } else { Family::Open }
    }
}

#[derive(Default)]
pub(super) struct Scores {
    anchor_loss: f64,
    boundary_brier: f64,
    questions: f64,
    cost: f64,
    appearance_loss: f64,
    pub(super) kept_support: bool,
}

impl Scores {
    /// The two endpoints, then the three diagnostics.
    pub(super) fn levels(&self) -> [f64; 5] {
        [self.anchor_loss, self.boundary_brier, self.questions, self.cost, self.appearance_loss]
    }
}

/// What a unit holds for every policy.
struct Draws {
    scene: usize,
    encoding: usize,
    actions: Vec<f64>,
    /// By step, then query: the sites, and after them the questions.
    outcomes: Vec<f64>,
}

impl Regime<'_> {
    /// Scores for each of the [`POLICIES`].
    pub(super) fn unit(
        &self,
        scene: usize,
        encoding: usize,
        replicate: usize,
    ) -> Result<Vec<Scores>> {
        let mut stream = Stream::new(self.design.seed, &[self.index, scene, encoding, replicate]);
        let actions = stream.uniforms(self.design.steps);
        let outcomes = stream.uniforms(self.design.steps * self.queries());
        let draws = Draws { scene, encoding, actions, outcomes };
        let (mut schedule, mut prospects) = (Vec::new(), Vec::new());
        let uniform = Belief::uniform(self.queries())?;
        let run = |policy| {
            self.episode(policy, &draws, |step, belief, site| {
                let query = match policy {
                    Policy::YokedSham => schedule[step],
                    Policy::Uniform => uniform.draw(draws.actions[step])?,
                    _ => self.choose(policy, belief, site, draws.actions[step], &mut prospects)?,
                };
                if policy == Policy::Integrated {
                    schedule.push(query);
                }
                Ok(query)
            })
        };
        POLICIES.into_iter().map(run).collect()
    }

    fn queries(&self) -> usize {
        self.design.scene.sites.count() + self.questions.len()
    }

    /// Equations 15 and 19. The random action of a look says nothing, so its gain is the valence's.
    fn choose(
        &self,
        policy: Policy,
        belief: &Belief,
        site: usize,
        uniform: f64,
        prospects: &mut Vec<Prospect>,
    ) -> Result<usize> {
        let scene = &self.design.scene;
        prospects.clear();
        if policy != Policy::BoundaryOnly {
            let worth = |region: usize| {
                let look = &self.looks[region];
                let utility = look.predict(belief)?.expectation(&scene.sites.preferences)?;
                Ok((utility, look.information_gain(belief)?))
            };
            scene.add_sites(site, worth, prospects)?;
        }
        let skipped = scene.sites.count() - prospects.len();
        if policy != Policy::VisualOnly {
            for (question, cost) in self.questions.iter().zip(&self.design.question_costs) {
                let gain = question.information_gain(belief)?;
                prospects.push(Prospect { utility: 0.0, gain, cost: *cost });
            }
        }
        Ok(skipped
            + softmax_policy(prospects, scene.information_weight, scene.precision)?
                .draw(uniform)?)
    }

    fn episode(
        &self,
        policy: Policy,
        draws: &Draws,
        mut choose: impl FnMut(usize, &Belief, usize) -> Result<usize>,
    ) -> Result<Scores> {
        let (design, scene) = (self.design, &self.design.scene);
        let state = design.size() * draws.scene + draws.encoding;
        let appearance = self.appearance_of.columns()[state].most_probable();
        let (prior, share) = (self.prior(policy.family())?, 1.0 / design.steps as f64);
        let (mut belief, mut site, mut scores) = (prior.clone(), scene.start, Scores::default());
        for (step, uniforms) in draws.outcomes.chunks(self.queries()).enumerate() {
            scores.appearance_loss +=
                share * self.loss(&self.appearance_of.predict(&belief)?, appearance)?;
            let query = choose(step, &belief, site)?;
            let draw = |channel: &Channel| channel.columns()[state].draw(uniforms[query]);
            let (channel, observation, cost) = match query.checked_sub(scene.sites.count()) {
                Some(question) => {
                    let channel = &self.questions[question];
                    scores.questions += share;
                    let heard = if policy == Policy::YokedSham {
                        Observation::Missing
                    } else {
                        seen(draw(channel)?)
                    };
                    (channel, heard, design.question_costs[question])
                }
                None => {
                    let (region, from) =
                        (scene.sites.regions[query], std::mem::replace(&mut site, query));
                    let valence = draw(&self.padded_looks[region])? % VALENCES;
                    (&self.looks[region], seen(valence), scene.moves[from][query])
                }
            };
            scores.cost += share * cost;
            belief = belief.updated(channel, observation, Precision::UNIT)?;
        }
        Ok(Scores {
            anchor_loss: self.loss(&self.scene_of.predict(&belief)?, draws.scene)?
                - self.least_loss(draws.scene)?,
            appearance_loss: scores.appearance_loss - self.least_loss(appearance)?,
            boundary_brier: brier(&self.encoding_of.predict(&belief)?, draws.encoding),
            kept_support: kept_support(&prior, &belief),
            ..scores
        })
    }

    /// The log loss over the whole scene. Less [`Self::least_loss`], it is equation 21.
    fn loss(&self, belief: &Belief, truth: usize) -> Result<f64> {
        let scene = &self.design.scene;
        scene.sites.mean(|region| {
            let channel = &scene.channels[region];
            Ok(channel.columns()[truth].cross_entropy(&channel.predict(belief)?)?.nats())
        })
    }

    fn least_loss(&self, truth: usize) -> Result<f64> {
        let scene = &self.design.scene;
        scene.sites.mean(|region| Ok(scene.channels[region].columns()[truth].entropy().nats()))
    }
}

pub(super) fn brier(belief: &Belief, truth: usize) -> f64 {
    let misses =
        belief.probabilities().iter().enumerate().map(|(at, p)| p - f64::from(at == truth));
    misses.map(|miss| miss * miss).sum()
}
