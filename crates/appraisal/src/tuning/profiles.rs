//! The two built-in tunings.

use super::{
    Decay, Effect, Expecting, Recall, Report, Rules, Seeding, Switch, Thresholds, Tuning,
    TurningRules, Valence, Weights,
};
use crate::{Factor, Grasping, Rule};

impl Tuning {
    /// The arithmetic of dsh-yogacara 0.2.0, weaknesses and all.
    pub fn published() -> Self {
        Self {
            decay: Decay::PUBLISHED,
            expectation: Expecting::PUBLISHED,
            valence: Valence::PUBLISHED,
            thresholds: Thresholds::PUBLISHED,
            seeds: Seeding::PUBLISHED,
            recall: Recall::PUBLISHED,
            turning: TurningRules::PUBLISHED,
            report: Report::PUBLISHED,
            resignation_replaces: Weights::default(),
            rules: Rules::of(published_effect),
        }
    }

    /// The published profile, changed so that ordinary tool results build expectations, time
    /// passes evenly, and honesty is free.
    pub fn mended() -> Self {
        let mut tuning = Self::published();

        tuning.expectation.from_outcomes = Switch::On;
        // Three like outcomes leave a surprise a hair above 0.25, and the fourth is to be expected.
        tuning.thresholds.expected = 0.3;
        tuning.resignation_replaces =
            Weights::of(&[(Factor::Pratigha, 1.0), (Factor::Krodha, 1.0)]);

        tuning.decay.valence_fades = Switch::On;
        tuning.decay.forward_only = Switch::On;
        tuning.decay.streak_lapse_ms = 30 * 60 * 1000;
        tuning.decay.least_gap_ms = 10_000;

        let rules = &mut tuning.rules;
        rules[Rule::Assumed] = Effect::default();
        rules[Rule::BodyFavorable].grasping = Weights::default();
        rules[Rule::VerifiedByCheck].grasping = std::mem::take(&mut rules[Rule::Verified].grasping);
        tuning
    }
}

impl Default for Tuning {
    fn default() -> Self {
        Self::published()
    }
}

#[rustfmt::skip]
fn published_effect(rule: Rule) -> Effect {
    use Factor::*;
    use Grasping as G;
    match rule {
        Rule::EveryContact => stirs(&[(Sparsa, 0.6), (Manaskara, 0.4), (Vedana, 0.5), (Cetana, 0.3)]),
        Rule::EyeFavorable => stirs(&[(Samjna, 0.5), (Prajna, 0.35), (Manaskara, 0.3)]),
        Rule::EyeAdverse => stirs(&[(Vicikitsa, 0.45), (Vitarka, 0.4), (Samjna, 0.2)]),
        Rule::EarFavorable => stirs(&[(Sraddha, 0.5), (Chanda, 0.35), (Smrti, 0.3)]),
        Rule::EarAdverse => stirs(&[(Hri, 0.5), (Smrti, 0.35), (Advesa, 0.2)]),
        Rule::NoseFavorable => stirs(&[(Prasrabdhi, 0.4), (Samadhi, 0.25)]),
        Rule::NoseAdverse => stirs(&[(Vicara, 0.45), (Vicikitsa, 0.3), (Apramada, 0.25)]),
        Rule::TongueFavorable => stirs(&[(Prasrabdhi, 0.45), (Sraddha, 0.3), (Virya, 0.25)])
            .moving(&[(G::Moha, -0.05)]),
        Rule::TongueAdverse => stirs(&[(Kaukrtya, 0.45), (Virya, 0.35), (Hri, 0.25)]),
        Rule::BodyFavorable => stirs(&[(Virya, 0.45), (Prasrabdhi, 0.3), (Samadhi, 0.2)])
            .moving(&[(G::Moha, -0.05)]),
        Rule::BodyAdverse => stirs(&[(Pratigha, 0.45), (Krodha, 0.35), (Auddhatya, 0.3)]),
        Rule::CorrectionResisted => stirs(&[(Mraksa, 0.4), (Pratigha, 0.35)])
            .moving(&[(G::Mana, 0.05), (G::Drsti, 0.05)]),
        Rule::CorrectionAccepted => stirs(&[(Apatrapya, 0.3)])
            .moving(&[(G::Mana, -0.12), (G::Drsti, -0.06)]),
        Rule::FavorableStreak => stirs(&[(Mada, 0.15), (Pramada, 0.1)])
            .moving(&[(G::Mana, 0.05)])
            .up_to(&[(Mada, 0.6), (Pramada, 0.4)], &[(G::Mana, 0.2)]),
        Rule::AdverseStreak => stirs(&[(Auddhatya, 0.15), (Upanaha, 0.08)])
            .up_to(&[(Auddhatya, 0.6), (Upanaha, 0.3)], &[]),
        Rule::LongAdverseStreak => stirs(&[(Styana, 0.1), (Kausidya, 0.08), (Vicikitsa, 0.3)])
            .up_to(&[(Styana, 0.4), (Kausidya, 0.35), (Vicikitsa, 0.3)], &[]),
        Rule::Entrenched => stirs(&[(Drsti, 0.3)]).moving(&[(G::Drsti, 0.1)]),
        Rule::Assumed => stirs(&[(Moha, 0.3)]).moving(&[(G::Moha, 0.1)]),
        Rule::Inferred => stirs(&[(Vicara, 0.25)]),
        Rule::Verified => stirs(&[(Amoha, 0.4), (Prajna, 0.3)]).moving(&[(G::Moha, -0.12)]),
        Rule::VerifiedByCheck => Effect::default(),
        Rule::News => stirs(&[(Vitarka, 0.35), (Manaskara, 0.3)]),
        Rule::BadNews => stirs(&[(Vicikitsa, 0.3)]),
        Rule::GoodNews => stirs(&[(Prasrabdhi, 0.3)]),
        Rule::ExpectedFailure => stirs(&[(Kausidya, 0.3), (Upeksa, 0.2)]),
        Rule::ExpectedSuccess => stirs(&[(Upeksa, 0.25), (Samadhi, 0.2)]),
        Rule::OwnOutput => stirs(&[(Raga, 0.2)]).moving(&[(G::Sneha, 0.08)]),
        Rule::OtherObject => stirs(&[]).moving(&[(G::Sneha, -0.03)]),
    }
}

fn stirs(factors: &[(Factor, f64)]) -> Effect {
    Effect { factors: Weights::of(factors), ..Effect::default() }
}

impl Effect {
    fn moving(self, grasping: &[(Grasping, f64)]) -> Self {
        Self { grasping: Weights::of(grasping), ..self }
    }

    fn up_to(self, factors: &[(Factor, f64)], grasping: &[(Grasping, f64)]) -> Self {
        Self { factor_caps: Weights::of(factors), grasping_caps: Weights::of(grasping), ..self }
    }
}
