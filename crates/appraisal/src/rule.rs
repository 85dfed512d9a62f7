//! When each rule fires. What it then does is in the tuning.

use crate::vocabulary::ids;
use crate::{Contact, Expectation, Gate, Nature, Outcome, Tuning};

ids! {
    /// A condition on a contact. Its id is its key under `rules` in the [`Tuning`].
    #[non_exhaustive]
    Rule, "rule" {
        EveryContact "every_contact" "any contact";
        EyeFavorable "eye_favorable" "reading that went well";
        EyeAdverse "eye_adverse" "reading that went badly";
        EarFavorable "ear_favorable" "a welcome message";
        EarAdverse "ear_adverse" "a correction, which is any adverse message";
        NoseFavorable "nose_favorable" "a good hunch";
        NoseAdverse "nose_adverse" "a bad hunch";
        TongueFavorable "tongue_favorable" "a check that passed";
        TongueAdverse "tongue_adverse" "a check that failed";
        BodyFavorable "body_favorable" "an action that worked";
        BodyAdverse "body_adverse" "an action that failed";
        CorrectionResisted "correction_resisted" "a correction while the grip is tight";
        CorrectionAccepted "correction_accepted" "a correction while the grip is loose";
        FavorableStreak "favorable_streak" "a run of favorable contacts";
        AdverseStreak "adverse_streak" "a run of adverse contacts";
        LongAdverseStreak "long_adverse_streak" "a long run of adverse contacts";
        Entrenched "entrenched" "one more failure in a situation with a bad record";
        Assumed "assumed" "a contact declared to be assumed";
        Inferred "inferred" "a contact declared to be inferred";
        Verified "verified" "a contact declared to be verified";
        VerifiedByCheck "verified_by_check" "a check declared to be verified";
        News "news" "a surprising outcome";
        BadNews "bad_news" "a surprising failure";
        GoodNews "good_news" "a surprising success";
        ExpectedFailure "expected_failure" "a failure that the seed predicted";
        ExpectedSuccess "expected_success" "a success that the seed predicted";
        OwnOutput "own_output" "a situation that starts with `self:`";
        OtherObject "other_object" "any other situation";
    }
}

/// All that the rules may look at. None sees what another has done.
pub(crate) struct Scene<'a> {
    pub(crate) contact: &'a Contact,
    pub(crate) expectation: Expectation,
    pub(crate) surprise: f64,
    pub(crate) grip: f64,
    /// The length of the run of this contact's outcome, this contact included.
    pub(crate) streak: u32,
}

impl Scene<'_> {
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

fn at_gate(gate: Gate, outcome: Outcome) -> Option<Rule> {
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

fn declared(nature: Nature) -> Rule {
    match nature {
        Nature::Parikalpita => Rule::Assumed,
        Nature::Paratantra => Rule::Inferred,
        Nature::Parinispanna => Rule::Verified,
    }
}
