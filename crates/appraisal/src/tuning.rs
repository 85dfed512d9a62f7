//! Every weight, threshold and half-life of the model, as data.
//!
//! A [`Tuning`] serialises as nested tables of numbers. To apply a partial override, merge it key
//! by key into a serialised profile, deserialise the result and [`validate`](Tuning::validate) it.
//! Deserialising refuses a key that is unknown or missing.

mod effects;
mod profiles;
mod sections;
mod setting;

use serde::{Deserialize, Serialize};

use crate::Factor;

pub use self::effects::{Effect, Rules, Weights};
pub use self::sections::{
    Decay, Expecting, Recall, Report, Seeding, Thresholds, TurningRules, Valence,
};
pub(crate) use self::setting::Setting;
pub use self::setting::Switch;

/// The numbers that the model runs on. The default is [`Tuning::published`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Tuning {
    /// How levels fade.
    pub decay: Decay,
    /// How a seed predicts, and how much prediction softens a contact.
    pub expectation: Expecting,
    /// The valence of each feeling at full size.
    pub valence: Valence,
    /// Where rules start to fire.
    pub thresholds: Thresholds,
    /// How seeds grow, and how many are kept.
    pub seeds: Seeding,
    /// How seeds come to mind.
    pub recall: Recall,
    /// What a turning does.
    pub turning: TurningRules,
    /// What a summary of a mind shows.
    pub report: Report,
    /// The share of each factor that is taken out of the impulse of a predicted failure.
    pub resignation_replaces: Weights<Factor>,
    /// What each rule stirs and moves.
    pub rules: Rules,
}

/// A number in a [`Tuning`] that is out of its range.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{key}` {problem}")]
#[non_exhaustive]
pub struct InvalidTuning {
    /// The dotted path of the number, such as `rules.body_adverse.factors.krodha`.
    pub key: String,
    /// What is wrong with it, worded to follow the key.
    pub problem: String,
}

impl Tuning {
    /// Checks that every number is in its range. A tuning that fails still cannot cause a panic or
    /// push a level out of range, but what it computes is of no use.
    pub fn validate(&self) -> Result<(), InvalidTuning> {
        self.settings().iter().chain(&self.weights()).try_for_each(Setting::check)
    }

    /// Every number that has a name of its own.
    pub(crate) fn settings(&self) -> Vec<Setting> {
        let sections = [
            self.decay.settings("decay"),
            self.expectation.settings("expectation"),
            self.valence.settings("valence"),
            self.thresholds.settings("thresholds"),
            self.seeds.settings("seeds"),
            self.recall.settings("recall"),
            self.turning.settings("turning"),
            self.report.settings("report"),
        ];
        sections.concat()
    }

    /// Every number that is named after a factor or a grasping.
    pub(crate) fn weights(&self) -> Vec<Setting> {
        let mut weights = self.resignation_replaces.settings("resignation_replaces", 0.0);
        for (rule, effect) in self.rules.iter() {
            let table = |name| format!("rules.{rule}.{name}");
            weights.extend(effect.factors.settings(&table("factors"), 0.0));
            weights.extend(effect.grasping.settings(&table("grasping"), -1.0));
            weights.extend(effect.factor_caps.settings(&table("factor_caps"), 0.0));
            weights.extend(effect.grasping_caps.settings(&table("grasping_caps"), 0.0));
        }
        weights
    }
}
