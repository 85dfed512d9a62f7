//! When each rule fires. What it then does is in the tuning.

use crate::{Contact, Expectation, Gate, Nature, Outcome, Rule, Tuning};

/// All that the rules may look at. None sees what another has done.
pub(crate) struct Conditions<'a> {
    pub(crate) contact: &'a Contact,
    pub(crate) expectation: Expectation,
    pub(crate) surprise: f64,
    pub(crate) grip: f64,
    /// The length of the run of this contact's outcome, this contact included.
    pub(crate) streak: u32,
}

impl Conditions<'_> {
    /// Calls `fire` for each rule that holds, in order, with how many times over it applies.
    #[inline]
    pub(crate) fn rules(&self, tuning: &Tuning, mut fire: impl FnMut(Rule, u32)) {
        let Contact { gate, outcome, nature, .. } = *self.contact;
        let limits = &tuning.thresholds;
        let adverse = outcome == Outcome::Adverse;

        fire(Rule::EveryContact, 1);
        if let Some(rule) = at_gate(gate, outcome) {
            fire(rule, 1);
        }
        if gate == Gate::Ear && adverse {
            let tight = self.grip >= limits.tight_grip;
            fire(if tight { Rule::CorrectionResisted } else { Rule::CorrectionAccepted }, 1);
        }
        for (rule, of, from) in [
            (Rule::FavorableStreak, Outcome::Favorable, limits.favorable_streak),
            (Rule::AdverseStreak, Outcome::Adverse, limits.adverse_streak),
            (Rule::LongAdverseStreak, Outcome::Adverse, limits.long_adverse_streak),
        ] {
            if outcome == of && self.streak >= from {
                fire(rule, (self.streak - from).saturating_add(1));
            }
        }
        let as_foretold = self.expectation.lean * outcome.sign() > 0.0;
        if adverse && as_foretold && self.expectation.precedents >= limits.entrenched {
            fire(Rule::Entrenched, 1);
        }
        if let Some(nature) = nature {
            fire(declared(nature), 1);
            if nature == Nature::Parinispanna && gate == Gate::Tongue {
                fire(Rule::VerifiedByCheck, 1);
            }
        }
        if outcome != Outcome::Neutral && self.surprise >= limits.news {
            fire(Rule::News, 1);
            fire(if adverse { Rule::BadNews } else { Rule::GoodNews }, 1);
        }
        if as_foretold && self.surprise <= limits.expected {
            fire(if adverse { Rule::ExpectedFailure } else { Rule::ExpectedSuccess }, 1);
        }
        let own = self.contact.situation.starts_with("self:");
        fire(if own { Rule::OwnOutput } else { Rule::OtherObject }, 1);
    }
}

pub(crate) fn at_gate(gate: Gate, outcome: Outcome) -> Option<Rule> {
    let (favorable, adverse) = match gate {
        Gate::Eye => (Rule::EyeFavorable, Rule::EyeAdverse),
        Gate::Ear => (Rule::EarFavorable, Rule::EarAdverse),
        Gate::Nose => (Rule::NoseFavorable, Rule::NoseAdverse),
        Gate::Tongue => (Rule::TongueFavorable, Rule::TongueAdverse),
        Gate::Body => (Rule::BodyFavorable, Rule::BodyAdverse),
    };
    match outcome {
        Outcome::Favorable => Some(favorable),
        Outcome::Adverse => Some(adverse),
        Outcome::Neutral => None,
    }
}

pub(crate) fn declared(nature: Nature) -> Rule {
    match nature {
        Nature::Parikalpita => Rule::Assumed,
        Nature::Paratantra => Rule::Inferred,
        Nature::Parinispanna => Rule::Verified,
    }
}
