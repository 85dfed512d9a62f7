//! What a seed predicts, and how surprising an outcome is against that.

use crate::math::clamp;
use crate::{Outcome, Seed, Tuning};

/// What a situation's seed predicted before a contact.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Expectation {
    /// From −1 (it will go badly) to 1 (it will go well).
    pub lean: f64,
    /// How far the lean is trusted, from 0 to 1.
    pub confidence: f64,
    /// How many earlier contacts it rests on.
    pub precedents: u32,
}

impl Expectation {
    /// `kept` is the share of the seed that has survived since its last contact.
    pub(crate) fn of(tuning: &Tuning, seed: &Seed, kept: f64) -> Self {
        if tuning.expectation.from_outcomes.is_on() {
            let confidence = clamp(seed.evidence * kept);
            return Self { lean: seed.forecast, confidence, precedents: seed.trials };
        }
        let experience = f64::from(seed.count) / f64::from(tuning.expectation.confident_after);
        let confidence = clamp(experience.min(1.0) * (seed.potency * kept));
        Self { lean: seed.valence, confidence, precedents: seed.count }
    }

    pub(crate) fn surprise(&self, tuning: &Tuning, outcome: Outcome) -> f64 {
        let Self { lean, confidence, .. } = *self;
        if outcome == Outcome::Neutral {
            0.0
        } else if tuning.expectation.from_outcomes.is_on() {
            // Only agreement softens, so whatever goes against the forecast lands in full.
            1.0 - confidence * clamp(outcome.sign() * lean)
        } else {
            clamp(confidence * (outcome.sign() - lean).abs() / 2.0 + (1.0 - confidence))
        }
    }
}
