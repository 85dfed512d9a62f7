//! The channels of one regime, over the joint state `size × scene + encoding`.

use sakshi_inference::{Belief, Channel, Family};

use super::Design;
use crate::Result;
use crate::sites::VALENCES;

pub(super) const REGIMES: [&str; 2] = ["diagnostic", "label-only"];

pub(super) struct Regime<'a> {
    pub(super) design: &'a Design,
    pub(super) index: usize,
    /// For each region, the valence seen in each state.
    pub(super) looks: Vec<Channel>,
    /// The same, paired with a random action that says nothing. Outcomes are drawn from these.
    pub(super) padded_looks: Vec<Channel>,
    /// For each question, the action and its response in each state (equation 18).
    pub(super) questions: Vec<Channel>,
    /// Channels that pass on one part of the state, so that a prediction is a marginal.
    pub(super) scene_of: Channel,
    pub(super) encoding_of: Channel,
    pub(super) appearance_of: Channel,
}

impl<'a> Regime<'a> {
    pub(super) fn new(design: &'a Design, index: usize) -> Result<Self> {
        let (size, diagnostic) = (design.size(), index == 0);
        let channel = |outcomes: usize, chance: &dyn Fn(usize, usize, usize) -> f64| {
            let column = |state| {
                (0..outcomes).map(|outcome| chance(outcome, state / size, state % size)).collect()
            };
            Channel::from_columns(&(0..size * size).map(column).collect::<Vec<Vec<f64>>>())
        };
        let appearance = |scene: usize, encoding: usize| {
            if diagnostic { (scene + encoding) % size } else { scene }
        };
        let looks = |actions: usize| -> Result<Vec<Channel>> {
            let look = |region: &Channel| {
                channel(actions * VALENCES, &|outcome, scene, encoding| {
                    region.columns()[appearance(scene, encoding)].probabilities()
                        [outcome % VALENCES]
                        / actions as f64
                })
            };
            design.scene.channels.iter().map(look).collect()
        };
        let question = |reliability: &f64| {
            channel(size * size, &|outcome, _, encoding| {
                let (action, response) = (outcome / size, outcome % size);
                let chance = match (diagnostic, response == (action + encoding) % size) {
                    (false, _) => 1.0 / size as f64,
                    (true, true) => *reliability,
                    (true, false) => (1.0 - reliability) / (size - 1) as f64,
                };
                chance / size as f64
            })
        };
        Ok(Self {
            design,
            index,
            looks: looks(1)?,
            padded_looks: looks(size)?,
            questions: design.reliabilities.iter().map(question).collect::<Result<_>>()?,
            scene_of: channel(size, &|part, scene, _| f64::from(part == scene))?,
            encoding_of: channel(size, &|part, _, encoding| f64::from(part == encoding))?,
            appearance_of: channel(size, &|part, scene, encoding| {
                f64::from(part == appearance(scene, encoding))
            })?,
        })
    }

    pub(super) fn is_diagnostic(&self) -> bool {
        self.index == 0
    }

    pub(super) fn prior(&self, family: Family) -> Result<Belief> {
        let encodings = self.design.encodings.prior(family).probabilities();
        let scenes = self.design.scene_prior.probabilities().iter();
        Belief::from_weights(
            scenes.flat_map(|scene| encodings.iter().map(move |it| scene * it)).collect::<Vec<_>>(),
        )
    }
}
